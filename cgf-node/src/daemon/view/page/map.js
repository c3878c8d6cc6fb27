// The map under the operator's hand: panning, zooming, selecting and pointing.

import { aim, camera, position, toGround, toScreen, zoom } from "./camera.js";
import { byId, toast } from "./dom.js";
import { drawMap, placeSymbols } from "./layers.js";
import { keep } from "./memory.js";
import { post } from "./node.js";
import { pointer, startPicking } from "./picking.js";
import { emit, lookAgain, on, pace, select, shows, world } from "./world.js";

/** @import { Point } from "./camera.js" */
/** @import { Click } from "./picking.js" */
/**
 * @typedef {object} Drag
 * @property {(to: Point) => void} move
 * @property {(to: Point) => unknown} [drop]
 * @property {() => void} [end] After a drop, or in place of one.
 */
/**
 * @typedef {object} Gestures
 * @property {(click: Click) => unknown} click
 * @property {(click: Click) => unknown} [rightClick]
 * @property {(click: Click) => Drag | undefined} [grab] A drag that this gives nothing for pans the map.
 */

const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const REACH_PIXELS = 18;
const DRAG_PIXELS = 4;
/** How much of the map the tools cover at its top, and the footer at its bottom. */
const COVERED_PIXELS = [58, 22];

let isDirty = true;
/** Whether the selected symbol is kept in the middle. */
let follows = false;
/** @type {Record<string, any> | undefined} The node's camera, as this page last followed it. */
let obeyed;

/** Shows the whole arena, or in a review, all the ground that the entities were on. */
export function fitArena() {
  const [west, south, east, north] = world.parts.extent ?? [
    0,
    0,
    ...(world.parts.ground?.size ?? [1000, 1000]),
  ];
  const [top, bottom] = COVERED_PIXELS.map((it) => Math.min(it, camera.height / 8));
  const pixel =
    1.03 * Math.max((east - west) / camera.width, (north - south) / (camera.height - top - bottom));
  [camera.origin, follows] = [null, false];
  aim((west + east) / 2, (south + north + (top - bottom) * pixel) / 2, pixel);
  lookAgain();
}

/** Goes to an entity as `show` describes it, however far away it is. @param {Record<string, any>} shown */
export function jumpTo({ x, y, lat, lon }) {
  if (x === null && lat === undefined) return;
  camera.origin = x === null ? [lat, lon] : null;
  // An arena this wide is for aircraft, which would soon leave a closer view.
  const pixel = world.parts.ground?.size[0] > 1e5 ? 100 : 10;
  aim(x ?? 0, y ?? 0, Math.min(camera.pixel, pixel));
  lookAgain();
}

/** Brings some ground into view, unless all of it is in view. @param {number[][]} points */
export function showGround(points) {
  const size = [camera.width, camera.height];
  const isInView = (/** @type {number[]} */ at) =>
    toScreen(at).every((it, axis) => it > 0 && it < size[axis]);
  if (!camera.origin && points.every(isInView)) return;
  const [low, high] = [Math.min, Math.max].map((most) =>
    [0, 1].map((axis) => most(...points.map((it) => it[axis]))),
  );
  const fitting = [0, 1].map((axis) => (1.3 * (high[axis] - low[axis])) / size[axis]);
  [camera.origin, follows] = [null, false];
  aim((low[0] + high[0]) / 2, (low[1] + high[1]) / 2, Math.max(camera.pixel, ...fitting));
  lookAgain();
}

/** @param {boolean} isOn */
export function followSelection(isOn) {
  [follows, isDirty] = [isOn, true];
}

/** @param {MouseEvent} event @returns {Click} */
function clickAt({ offsetX, offsetY, shiftKey, ctrlKey, metaKey }) {
  let [key, nearest] = [/** @type {string | undefined} */ (undefined), REACH_PIXELS];
  for (const it of placeSymbols()) {
    const distance = Math.hypot(it.at[0] - offsetX, it.at[1] - offsetY);
    if (distance <= nearest) [key, nearest] = [it.key, distance];
  }
  return { at: toGround([offsetX, offsetY]), key, shift: shiftKey || ctrlKey || metaKey };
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

/** @param {Point} grip @returns {Drag} */
const pan = (grip) => ({
  move(to) {
    follows = false;
    aim(camera.x + grip[0] - to[0], camera.y + grip[1] - to[1]);
    lookAgain();
  },
});

/** A drag that gives the picker a place and a direction. @param {Click} click @returns {Drag | undefined} */
function grabForPicker(click) {
  const { picker } = pointer;
  if (!picker?.aims) return undefined;
  return {
    move: () => picker.points.splice(0, 1, click.at),
    drop: (toward) => picker.click({ ...click, toward }),
  };
}

/** @param {number} factor @param {Point} [about] */
function zoomBy(factor, about) {
  zoom(factor, about);
  lookAgain();
}

/** @param {Gestures} gestures */
function listenForPointer(gestures) {
  /** @type {{from: Point, drag: Drag} | null} While the button is down. */
  let press = null;
  let hasMoved = false;
  /** Whether a picker took the first click of what may become a double click. */
  let wasPicked = false;
  /** @param {unknown} [dropped] */
  const release = async (dropped) => {
    const drag = press?.drag;
    press = null;
    try {
      await dropped;
    } finally {
      drag?.end?.();
      emit("drawn");
    }
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const click = clickAt(event);
    const grabbed = pointer.picker ? grabForPicker(click) : gestures.grab?.(click);
    [press, hasMoved] = [{ from: [event.offsetX, event.offsetY], drag: grabbed ?? pan(click.at) }, false];
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    pointer.at = toGround([offsetX, offsetY]);
    isDirty ||= Boolean(press || pointer.picker?.points.length);
    if (!press) return void showCursor(pointer.at);
    hasMoved ||= Math.hypot(offsetX - press.from[0], offsetY - press.from[1]) > DRAG_PIXELS;
    if (hasMoved) press.drag.move(pointer.at);
  });
  canvas.addEventListener("pointerup", ({ offsetX, offsetY }) =>
    release(hasMoved && press?.drag.drop?.(toGround([offsetX, offsetY]))),
  );
  canvas.addEventListener("pointercancel", () => release());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && release());
  canvas.addEventListener("click", (event) => {
    const { picker } = pointer;
    isDirty = true;
    if (hasMoved) return;
    if (event.detail > 1 && wasPicked) return picker?.back && picker.end(true);
    wasPicked = Boolean(picker);
    if (event.detail === 2 && !picker) zoomBy(0.5, [event.offsetX, event.offsetY]);
    else (picker ?? gestures).click(clickAt(event));
  });
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (pointer.picker) pointer.picker.end(true);
    else gestures.rightClick?.(clickAt(event));
  });
}

function listenForSteering() {
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      zoomBy(2 ** (pixels / 300), [event.offsetX, event.offsetY]);
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", ({ key }) => {
    const [east, north] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[
      key
    ] ?? [0, 0];
    if (east || north) follows = false;
    aim(camera.x + 80 * east * camera.pixel, camera.y + 80 * north * camera.pixel);
    zoomBy({ "+": 0.5, "=": 0.5, "-": 2 }[key] ?? 1);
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
    drawMap(pen);
    // On a slow machine, drawing leaves most of the time to the operator.
    due = now + Math.max(stillForMs(), 3 * (performance.now() - now));
  };
  requestAnimationFrame(frame);
}

function resize() {
  [camera.width, camera.height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
  canvas.width = Math.round(camera.width * devicePixelRatio);
  canvas.height = Math.round(camera.height * devicePixelRatio);
  drawMap(pen);
  lookAgain();
}

/** Follows what the `view` commands have changed, and leaves the rest of this page's view alone. */
function obeyCamera() {
  const told = world.parts.camera;
  const { moves, x, y, scale, selected } = told;
  if (selected !== (obeyed?.selected ?? null)) {
    select(selected);
    if (obeyed) toast("good", `A command has selected ${selected ?? "nothing"}.`);
  }
  /** @type {string[][]} */
  const [own, before, now] = [world.layers ?? [], obeyed?.layers ?? [], told.layers];
  const changed = [...before, ...now].filter((it) => before.includes(it) !== now.includes(it));
  world.layers = [...own.filter((it) => !changed.includes(it)), ...now.filter((it) => changed.includes(it))];
  if (moves === 0 && !obeyed) fitArena();
  else if (moves !== obeyed?.moves) {
    [camera.origin, follows] = [null, false];
    aim(x, y, scale / camera.width);
  }
  obeyed = told;
  lookAgain();
}

/** @param {Gestures} gestures */
export function startMap(gestures) {
  const kept = keep("map", () => ({ camera, obeyed }));
  Object.assign(camera, kept?.camera);
  obeyed = kept?.obeyed;
  resize();
  new ResizeObserver(resize).observe(canvas);
  let wasPaused = false;
  on(
    "view drawn symbols shots patches areas fieldworks clouds missiles barrages orders camera selection unit",
    () => {
      isDirty = true;
    },
  );
  on("status", () => {
    // A step moves things while the node stays paused.
    isDirty ||= wasPaused || world.parts.status.paused;
    wasPaused = world.parts.status.paused;
  });
  on("camera", obeyCamera);
  on("ground", () => {
    const { credits, sources } = world.parts.ground;
    byId("credits").textContent = credits.length > 0 ? credits.join(" · ") : `Terrain: ${sources.join(", ")}`;
  });
  startPicking();
  listenForPointer(gestures);
  listenForSteering();
  animate();
}
