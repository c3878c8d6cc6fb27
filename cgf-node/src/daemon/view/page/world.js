// The page's copy of what is in view, kept true by the node's deltas and extrapolated between them.

import { camera } from "./camera.js";
import { keep } from "./memory.js";
import { post, Refusal } from "./node.js";

/**
 * @typedef {object} Figure An entity or a unit, with the attributes of the display manager's symbol.
 * @property {number[]} course Time, x, y, direction, speed, acceleration, turn rate and crab.
 * @property {string} name
 * @property {string} side
 * @property {boolean} local
 * @property {string} icon
 * @property {string} damage
 * @property {number[] | null} hull
 * @property {number | null} turret
 * @property {number[] | null} strength A unit's members that are not destroyed, and all of them.
 * @property {number | null} [damaged] How many of the former cannot move or cannot fire.
 * @property {string | null} [echelon] Only another simulator's unit has one.
 * @property {number | null} [riders] How many people ride in it.
 * @property {number | null} [height] An aircraft's, above sea level.
 * @property {number[] | null} [radar] The range and the field of a radar that is on.
 * @property {number[][]} route
 * @property {number[] | null} fix
 */
/** @typedef {{x: number, y: number, heading: number}} Pose */
/** @typedef {Record<string, any>} Reply A result of the console, as its manual describes it. */
/** @typedef {{key: string, name: string, isUnit: boolean}} Subject One of this node's entities or units. */

const PERIOD_MS = 200;
/** Counts change slowly, and cost the node more. */
const DENSE_PERIOD_MS = 1000;
/** With no frame for this long, things stop where they are. */
const COASTING_S = 3;
const PACING_MS = 2000;

export const world = {
  /** @type {Map<string, Figure>} */
  symbols: new Map(),
  /** @type {Map<string, [number, number, string, number]>} Position, side and count. */
  clusters: new Map(),
  /** @type {Record<string, any>} The latest of each other part of a frame. */
  parts: {},
  /** @type {string | null} An entity's id, a unit's name, or an aggregate's key. */
  selected: null,
  /** @type {Subject[]} All that are selected, if there are several. */
  group: [],
  /** @type {string | null} The name of the selected area, obstacle or minefield. */
  ground: null,
  /** @type {string[] | null} This page's own, once it has heard the node's. */
  layers: null,
  find: "",
  /** @type {string[]} The units whose parts the order of battle lists. */
  open: [],
  /** @type {number | null} How many rows the order of battle asks for, if not the usual number. */
  rows: null,
  network: false,
  /** @type {string | null} The force or the unit whose knowledge the instructor looks at. */
  side: null,
  /** Why there are no frames, if there are none. */
  trouble: "",
};

Object.assign(
  world,
  keep("world", () => {
    const { selected, group, ground, layers, find, rows } = world;
    return { selected, group, ground, layers, find, rows };
  }),
);

const bus = new EventTarget();
let received = 0;
/** The node's seconds to a real one, and the real and link times that it is next measured from. */
export const pace = { rate: 1, since: 0, link: Number.NaN };
let wake = () => {};
let hurried = false;

/** Listens for parts of frames, for any `frame`, for a change in the `view`, or in what is `selected`. @param {string} parts @param {() => void} listener */
export function on(parts, listener) {
  for (const part of parts.split(" ")) bus.addEventListener(part, listener);
}

/** @param {string} part */
export const emit = (part) => bus.dispatchEvent(new Event(part));

/** Says that the page looks at something else now, and asks for a frame soon. */
export function lookAgain() {
  hurried = true;
  wake();
  emit("view");
}

/**
 * Selects an entity or a unit, a piece of ground, or nothing.
 * @param {string | null} key
 * @param {string | null} ground
 * @param {Subject[]} group All that are selected with it, if there are several.
 */
export function select(key, ground = null, group = []) {
  Object.assign(world, { selected: key, ground, group });
  emit("selected");
  lookAgain();
}

/** @param {string} layer */
export const shows = (layer) => Boolean(world.layers?.includes(layer));

const coasted = () => pace.rate * Math.min(COASTING_S, (performance.now() - received) / 1000);
export const linkTime = () => (world.parts.link_time ?? 0) + coasted();
export const time = () => (world.parts.status?.time ?? 0) + (world.parts.status?.paused ? 0 : coasted());

/** Where a symbol is now, by the closed form of its activity. @param {Figure} symbol @returns {Pose} */
export function pose({ course: [start, x, y, direction, v, a, w, crab], local }) {
  let t = Math.max(0, (local ? time() : linkTime()) - start);
  // Braking ends at rest.
  if (v * a < 0) t = Math.min(t, -v / a);
  const [turn, speed] = [w * t, v + a * t];
  let ahead = (v + (a * t) / 2) * t;
  let aside = (ahead * turn) / 2;
  if (Math.abs(turn) > 1e-3) {
    ahead = (speed * Math.sin(turn) + (a * (Math.cos(turn) - 1)) / w) / w;
    aside = (v - speed * Math.cos(turn) + (a * Math.sin(turn)) / w) / w;
  }
  const [sin, cos] = [Math.sin(direction), Math.cos(direction)];
  return {
    x: x + sin * ahead + cos * aside,
    y: y + cos * ahead - sin * aside,
    heading: direction + turn + crab,
  };
}

/** @param {Reply} frame */
export function apply({ symbols = {}, clusters = {}, ...parts }) {
  received = performance.now();
  if (!(received - pace.since < PACING_MS && pace.link >= 0)) {
    const rate = ((parts.link_time - pace.link) * 1000) / (received - pace.since);
    // Near the speed that is set, the difference is only how long the frames took to come.
    const speed = world.parts.speed ?? 1;
    Object.assign(pace, {
      rate: Math.abs(rate / speed - 1) > 0.2 ? rate : speed,
      since: received,
      link: parts.link_time,
    });
  }
  if (parts.speed) Object.assign(pace, { rate: parts.speed, since: received, link: parts.link_time });
  if (parts.whole) {
    world.symbols.clear();
    world.clusters.clear();
  }
  for (const [key, changes] of Object.entries(symbols)) {
    if (changes) world.symbols.set(key, { ...world.symbols.get(key), ...changes });
    else world.symbols.delete(key);
  }
  for (const [key, cluster] of Object.entries(clusters)) {
    if (cluster) world.clusters.set(key, cluster);
    else world.clusters.delete(key);
  }
  Object.assign(world.parts, parts);
  for (const part of Object.keys(parts)) emit(part);
  if (Object.keys(symbols).length + Object.keys(clusters).length > 0) emit("symbols");
}

/** What the page looks at, as a frame is asked for. */
export const viewport = () => ({
  center: [camera.x, camera.y],
  pixel_m: camera.pixel,
  pixels: [camera.width, camera.height],
  origin: camera.origin,
  selected: world.selected,
  find: world.find,
  open: world.open,
  rows: world.rows,
  layers: world.layers,
  network: world.network,
  side: world.side,
});

/** Asks for one frame after another, for as long as the page is open and shown. */
export async function follow() {
  document.addEventListener("visibilitychange", lookAgain);
  for (;;) {
    const view = viewport();
    hurried = false;
    try {
      if (!document.hidden) {
        const frame = await post("frame", {
          after: world.parts.frame,
          seen: world.parts.events?.at(-1).seq,
          view,
        });
        world.trouble = "";
        apply(frame);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) reportError(error);
      const isNew = error instanceof Refusal && error.code === "403";
      world.trouble = isNew
        ? "the node has restarted; open its new address"
        : /** @type {Error} */ (error).message;
      emit("trouble");
    }
    await new Promise((resolve) => setTimeout(resolve, PERIOD_MS / 2));
    const period = world.clusters.size > 0 || world.trouble ? DENSE_PERIOD_MS : PERIOD_MS;
    await new Promise((resolve) => {
      wake = () => resolve(null);
      setTimeout(resolve, hurried ? 0 : period - PERIOD_MS / 2);
    });
  }
}
