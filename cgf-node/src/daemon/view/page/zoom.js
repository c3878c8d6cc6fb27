// The picture that a diagram is drawn in: its scale, and which part of it is in view.

import { byId, svg } from "./dom.js";

/** @import { Shape } from "./layout.js" */

/** Below the least scale at which the small text is 8 px high, only names are drawn. */
const SCALES = { least: 0.2, legible: 0.75, fitting: 1.2, most: 2.5 };
const NAME_PIXELS = { usual: 13, least: 9 };
const STEP = 1.25;

const area = byId("diagram");
export const picture = svg("svg");
/** @type {Shape} */
let frame = { left: 0, top: 0, width: 1, height: 1 };
let scale = 1;

/** The point of the diagram that is at a place in the window. @param {{clientX: number, clientY: number}} place */
export function pointAt({ clientX, clientY }) {
  const { left, top } = picture.getBoundingClientRect();
  return [frame.left + (clientX - left) / scale, frame.top + (clientY - top) / scale];
}

function middle() {
  const { left, top, width, height } = area.getBoundingClientRect();
  return { clientX: left + width / 2, clientY: top + height / 2 };
}

/** Takes a frame and a scale. What is at the anchor stays there. @param {Shape} next @param {number} wanted */
export function reframe(next, wanted = scale, anchor = middle()) {
  const before = pointAt(anchor);
  [frame, scale] = [next, Math.max(SCALES.least, Math.min(SCALES.most, wanted))];
  picture.setAttribute("viewBox", [frame.left, frame.top, frame.width, frame.height].join(" "));
  picture.setAttribute("width", String(frame.width * scale));
  picture.setAttribute("height", String(frame.height * scale));
  picture.classList.toggle("overview", scale < SCALES.legible);
  picture.style.setProperty("--name", `${Math.max(NAME_PIXELS.usual, NAME_PIXELS.least / scale)}px`);
  byId("scale").textContent = `${Math.round(scale * 100)}%`;
  const after = pointAt(anchor);
  area.scrollBy((before[0] - after[0]) * scale, (before[1] - after[1]) * scale);
}

/** @param {Shape} shape */
const fitting = ({ width, height }) =>
  Math.min(SCALES.fitting, (area.offsetWidth - 4) / width, (area.offsetHeight - 4) / height);

/** Shows as much of a new diagram as can be read. @param {Shape} next */
export function showAfresh(next) {
  reframe(next, Math.max(SCALES.legible, fitting(next)));
  area.scrollTo(0, 0);
}

/** Gives a function that scrolls the diagram along with a pointer. @param {PointerEvent} start */
export function panning(start) {
  const [left, top] = [area.scrollLeft + start.clientX, area.scrollTop + start.clientY];
  return (/** @type {PointerEvent} */ event) => area.scrollTo(left - event.clientX, top - event.clientY);
}

export function startZoom() {
  area.append(picture);
  byId("enlarge").addEventListener("click", () => reframe(frame, scale * STEP));
  byId("shrink").addEventListener("click", () => reframe(frame, scale / STEP));
  byId("whole").addEventListener("click", () => reframe(frame, fitting(frame)));
  /** @param {WheelEvent} event */
  const wheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    reframe(frame, scale * STEP ** Math.max(-1, Math.min(1, -event.deltaY / 50)), event);
  };
  area.addEventListener("wheel", wheel, { passive: false });
}
