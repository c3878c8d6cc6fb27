// Asking the operator for a point, or for several, on the map.

import { camera, toScreen } from "./camera.js";
import { button, byId, h } from "./dom.js";
import { painters } from "./layers.js";
import { Refusal } from "./node.js";
import { circle, distanceText, label, MARK, stroke, trace } from "./pen.js";
import { emit } from "./world.js";

/** @import { Point } from "./camera.js" */
/**
 * @typedef {object} Click
 * @property {Point} at On the ground.
 * @property {string} [key] Of the symbol there.
 * @property {boolean} shift
 * @property {Point} [toward] Where the button was let go, after a drag.
 */
/**
 * @typedef {object} Picker
 * @property {(click: Click) => void} click
 * @property {(isDone: boolean) => void} end
 * @property {number[][]} points What is drawn, up to the cursor.
 * @property {boolean} [closed]
 * @property {boolean} [aims] Whether a drag gives a direction, in place of panning.
 * @property {() => void} [back] Takes the last point back.
 */

export const pointer = {
  /** @type {Picker | null} What takes the next click, in place of selecting. */
  picker: null,
  /** @type {Point | null} The cursor, on the ground. */
  at: null,
};

/** @param {Picker | null} picker @param {string} prompt */
function begin(picker, prompt = "") {
  pointer.picker = picker;
  byId("canvas").classList.toggle("picking", Boolean(picker));
  byId("prompt").hidden = !picker;
  emit("drawn");
  if (!picker) return;
  const done = picker.back ? [button("Done", () => picker.end(true), { class: "primary" })] : [];
  byId("prompt").replaceChildren(
    h("span", {}, prompt),
    ...done,
    button("Cancel", () => picker.end(false)),
  );
  byId("canvas").focus();
}

/** Refuses a point while the page looks at another part of the earth. */
export function checkOnArena() {
  if (camera.origin) throw new Refusal("outside_arena", "this is far from the arena; press Arena");
}

/**
 * Waits for a click on the map. Escape or a right click gives null.
 * @param {string} prompt
 * @param {{from?: number[], aims?: boolean}} options A line is drawn `from` a point.
 * @returns {Promise<Click | null>}
 */
export function pick(prompt, { from, aims } = {}) {
  checkOnArena();
  pointer.picker?.end(false);
  return new Promise((resolve) => {
    /** @param {Click | null} click */
    const click = (click) => {
      begin(null);
      resolve(click);
    };
    begin({ click, end: () => click(null), points: from ? [from] : [], aims }, prompt);
  });
}

/**
 * Collects clicks until Enter, a double click or a right click. Escape gives undefined.
 * @param {string} prompt
 * @param {{from?: number[], closed?: boolean}} options
 * @returns {Promise<number[][] | undefined>}
 */
export function pickMany(prompt, { from, closed } = {}) {
  checkOnArena();
  pointer.picker?.end(false);
  const points = from ? [from] : [];
  const first = points.length;
  return new Promise((resolve) => {
    /** @param {boolean} isDone */
    const end = (isDone) => {
      begin(null);
      resolve(isDone && points.length > first ? points.slice(first) : undefined);
    };
    const back = () => points.length > first && points.pop();
    begin(
      { click: ({ at }) => points.push(at), end, back, points, closed },
      `${prompt} A double click ends it.`,
    );
  });
}

/** The points so far and the line on to the cursor, with its length. @param {CanvasRenderingContext2D} pen */
function drawSketch(pen) {
  const { picker, at } = pointer;
  if (!picker || picker.points.length === 0) return;
  const line = at ? [...picker.points, at] : picker.points;
  trace(pen, line);
  if (picker.closed) pen.closePath();
  stroke(pen, MARK, 2);
  for (const point of picker.points) {
    circle(pen, toScreen(point), 3);
    stroke(pen, MARK, 3);
  }
  if (!at || picker.closed) return;
  const legs = line.slice(1).map(([x, y], nth) => Math.hypot(x - line[nth][0], y - line[nth][1]));
  const [x, y] = toScreen(at);
  label(pen, distanceText(legs.reduce((sum, it) => sum + it)), [x + 12, y - 10], MARK);
}

export function startPicking() {
  painters.push(drawSketch);
  document.addEventListener("keydown", (event) => {
    const { picker } = pointer;
    const isOnMap = event.target === byId("canvas");
    if (!picker) return;
    if (event.key === "Escape") picker.end(false);
    else if (event.key === "Enter" && isOnMap) picker.end(true);
    else if (event.key === "Backspace" && isOnMap) picker.back?.();
    else return;
    event.preventDefault();
    emit("drawn");
  });
}
