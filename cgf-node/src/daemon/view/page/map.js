// The map under the operator's hand: panning, zooming, selecting and pointing.

import { aim, camera, position, toGround, zoom } from "./camera.js";
import { byId } from "./dom.js";
import { drawMap, placeSymbols } from "./layers.js";
import { post } from "./node.js";
import { lookAgain, on, pace, select, shows, world } from "./world.js";

/** @import { Point } from "./camera.js" */
/** @typedef {{at: Point, key: string | undefined, shift: boolean}} Click On the ground, and perhaps on a symbol. */

const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const REACH_PIXELS = 18;
const DRAG_PIXELS = 4;

/** @type {((click: Click | null) => void) | null} Takes the next click, in place of selecting. */
let picker = null;
/** @type {Point[]} */
let sketch = [];
let isDirty = true;
/** Whether the selected symbol is kept in the middle. */
let follows = false;

/** Waits for a click on the map. Escape or a right click gives null. @param {string} prompt @returns {Promise<Click | null>} */
export function pick(prompt) {
  picker?.(null);
  /** @param {boolean} active */
  const show = (active) => {
    canvas.classList.toggle("picking", active);
    Object.assign(byId("prompt"), { textContent: prompt, hidden: !active });
  };
  show(true);
  return new Promise((resolve) => {
    picker = (click) => {
      picker = null;
      show(false);
      resolve(click);
    };
  });
}

/** Collects clicks until Escape, Enter or a right click. @param {string} prompt */
export async function pickMany(prompt) {
  /** @type {Point[]} */
  const points = [];
  for (let click = await pick(prompt); click; click = await pick(prompt)) {
    points.push(click.at);
    [sketch, isDirty] = [points, true];
  }
  [sketch, isDirty] = [[], true];
  return points;
}

/** Shows the whole arena, or in a review, all the ground that the entities were on. */
export function fitArena() {
  const [west, south, east, north] = world.parts.extent ?? [
    0,
    0,
    ...(world.parts.ground?.size ?? [1000, 1000]),
  ];
  const pixel = 1.08 * Math.max((east - west) / camera.width, (north - south) / camera.height);
  [camera.origin, follows] = [null, false];
  aim((west + east) / 2, (south + north) / 2, pixel);
  lookAgain();
}

/** Goes to an entity as `show` describes it, however far away it is. @param {Record<string, any>} shown */
export function jumpTo({ x, y, lat, lon }) {
  if (x === null && lat === undefined) return;
  camera.origin = x === null ? [lat, lon] : null;
  aim(x ?? 0, y ?? 0, Math.min(camera.pixel, 10));
  lookAgain();
}

/** @param {boolean} keep */
export function followSelection(keep) {
  [follows, isDirty] = [keep, true];
}

/** @param {MouseEvent} event @returns {Click} */
function clickAt({ offsetX, offsetY, shiftKey }) {
  let [key, nearest] = [/** @type {string | undefined} */ (undefined), REACH_PIXELS];
  for (const it of placeSymbols()) {
    const distance = Math.hypot(it.at[0] - offsetX, it.at[1] - offsetY);
    if (distance <= nearest) [key, nearest] = [it.key, distance];
  }
  return { at: toGround([offsetX, offsetY]), key, shift: shiftKey };
}

/** @type {Point | null} The latest place of the cursor that has not been looked up. */
let pointed = null;
let isAsking = false;

/** @param {Point} at */
async function showCursor(at) {
  pointed = at;
  if (isAsking) return;
  isAsking = true;
  while (pointed) {
    const center = pointed;
    pointed = null;
    const place = await post("place", { center, origin: camera.origin }).catch(() => null);
    /** @param {number} degrees @param {string} letters */
    const angle = (degrees, letters) => Math.abs(degrees).toFixed(5) + letters[Number(degrees < 0)];
    const earth = place ? [`${angle(place.lat, "NS")},${angle(place.lon, "EW")}`, place.mgrs] : [];
    byId("cursor").textContent = [camera.origin ? "far from the arena" : position(center), ...earth].join(
      "   ",
    );
    await new Promise((resolve) => setTimeout(resolve, 60));
  }
  isAsking = false;
}

/** @param {(click: Click) => void} order What a right click does. */
function listen(order) {
  /** @type {{from: Point, grip: Point, moved: boolean} | null} */
  let drag = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const from = /** @type {Point} */ ([event.offsetX, event.offsetY]);
    drag = { from, grip: toGround(from), moved: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    const at = toGround([offsetX, offsetY]);
    if (!drag) return void showCursor(at);
    drag.moved ||= Math.hypot(offsetX - drag.from[0], offsetY - drag.from[1]) > DRAG_PIXELS;
    if (!drag.moved) return;
    follows = false;
    aim(camera.x + drag.grip[0] - at[0], camera.y + drag.grip[1] - at[1]);
    lookAgain();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (drag && !drag.moved) {
      if (picker) picker(clickAt(event));
      else select(clickAt(event).key ?? null);
    }
    drag = null;
  });
  canvas.addEventListener("pointercancel", () => {
    drag = null;
  });
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (picker) picker(null);
    else order(clickAt(event));
  });
  /** @param {number} factor @param {Point} [about] */
  const zoomBy = (factor, about) => {
    zoom(factor, about);
    lookAgain();
  };
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      zoomBy(2 ** (pixels / 300), [event.offsetX, event.offsetY]);
    },
    { passive: false },
  );
  canvas.addEventListener("dblclick", (event) => picker || zoomBy(0.5, [event.offsetX, event.offsetY]));
  canvas.addEventListener("keydown", ({ key }) => {
    const [east, north] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[
      key
    ] ?? [0, 0];
    if (east || north) follows = false;
    aim(camera.x + 80 * east * camera.pixel, camera.y + 80 * north * camera.pixel);
    zoomBy({ "+": 0.5, "=": 0.5, "-": 2 }[key] ?? 1);
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" || key === "Enter") picker?.(null);
  });
  byId("zoom-in").addEventListener("click", () => zoomBy(0.5));
  byId("zoom-out").addEventListener("click", () => zoomBy(2));
  byId("fit").addEventListener("click", fitArena);
}

/** How long it is until something has moved enough to be drawn again. */
function stillForMs() {
  const { status, shots } = world.parts;
  let fastest = shots?.length > 0 && !status.paused ? 10 : 0;
  for (const { course, local } of world.symbols.values()) {
    if (local && status.paused) continue;
    const [speed, acceleration, turn] = course.slice(4).map(Math.abs);
    fastest = Math.max(fastest, (speed + acceleration) / camera.pixel + 20 * turn);
  }
  return Math.max(shows("fixes") ? 16 : 30, 300 / (fastest * pace.rate));
}

function animate() {
  let due = 0;
  /** @param {number} now */
  const frame = (now) => {
    requestAnimationFrame(frame);
    if (!isDirty && now < due) return;
    const key = world.parts.selection?.id ?? world.selected;
    const followed = follows && placeSymbols().find((it) => it.key === key);
    if (followed) aim(...toGround(followed.at));
    else if (follows && world.parts.unit) aim(world.parts.unit.x, world.parts.unit.y);
    isDirty = false;
    drawMap(pen, sketch);
    // On a slow machine, drawing leaves most of the time to the operator.
    due = now + Math.max(stillForMs(), 3 * (performance.now() - now));
  };
  requestAnimationFrame(frame);
}

function resize() {
  [camera.width, camera.height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
  canvas.width = Math.round(camera.width * devicePixelRatio);
  canvas.height = Math.round(camera.height * devicePixelRatio);
  drawMap(pen, sketch);
  lookAgain();
}

/** @param {(click: Click) => void} order What a right click does. */
export function startMap(order) {
  resize();
  new ResizeObserver(resize).observe(canvas);
  let wasPaused = false;
  on("view drawn symbols shots patches areas fieldworks clouds missiles camera selection unit", () => {
    isDirty = true;
  });
  on("status", () => {
    // A step moves things while the node stays paused.
    isDirty ||= wasPaused || world.parts.status.paused;
    wasPaused = world.parts.status.paused;
  });
  /** @type {Record<string, any> | undefined} */
  let obeyed;
  on("camera", () => {
    const { moves, x, y, scale, selected } = world.parts.camera;
    if (selected !== (obeyed?.selected ?? null)) select(selected);
    if (moves === 0 && !obeyed) fitArena();
    else if (moves !== obeyed?.moves) {
      [camera.origin, follows] = [null, false];
      aim(x, y, scale / camera.width);
      lookAgain();
    }
    obeyed = world.parts.camera;
  });
  on("ground", () => {
    const { credits, sources } = world.parts.ground;
    byId("credits").textContent = credits.length > 0 ? credits.join(" · ") : `Terrain: ${sources.join(", ")}`;
  });
  listen(order);
  animate();
}
