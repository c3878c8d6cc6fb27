// The edges between the panels, which can be dragged. Their places are kept for all of this browser's pages.

import { byId, h } from "./dom.js";
import { storage } from "./memory.js";

const store = storage("localStorage");
const STEP_PIXELS = 24;
/**
 * Each edge sets the style property of its name.
 * @type {Record<string, {title: string, axis: 0 | 1, sign: number, least: number, share: number}>}
 */
const EDGES = {
  left: { title: "Width of the left panel", axis: 0, sign: 1, least: 150, share: 0.35 },
  side: { title: "Width of the right panel", axis: 0, sign: -1, least: 220, share: 0.4 },
  dock: { title: "Height of the log", axis: 1, sign: -1, least: 70, share: 0.7 },
};

/** @param {string} name @param {(typeof EDGES)[string]} edge */
function grip(name, { title, axis, sign, least, share }) {
  const key = `cgf-node ${name}`;
  /** @param {string | null} pixels With none, the style sheet's own size. */
  const apply = (pixels) =>
    document.body.style.setProperty(
      `--${name}`,
      pixels && `clamp(${least}px, ${Number(pixels)}px, ${100 * share}${axis ? "vh" : "vw"})`,
    );
  /** The size that puts the edge at a place in the window. @param {number} place */
  const moveTo = (place) => {
    const pixels = String(Math.round(sign > 0 ? place : [innerWidth, innerHeight][axis] - place));
    apply(pixels);
    store?.setItem(key, pixels);
  };
  /** @type {HTMLElement} */
  const element = h("div", {
    class: `grip ${name}`,
    role: "separator",
    tabindex: 0,
    "aria-label": title,
    "aria-orientation": axis ? "horizontal" : "vertical",
    pointerdown: (event) => {
      event.preventDefault();
      element.setPointerCapture(event.pointerId);
    },
    pointermove: ({ pointerId, clientX, clientY }) =>
      element.hasPointerCapture(pointerId) && moveTo([clientX, clientY][axis]),
    dblclick: () => {
      apply(null);
      store?.removeItem(key);
    },
    keydown: (event) => {
      const way = (axis ? ["ArrowUp", "ArrowDown"] : ["ArrowLeft", "ArrowRight"]).indexOf(event.key);
      const { x, y } = element.getBoundingClientRect();
      if (way >= 0) moveTo([x, y][axis] + (way ? STEP_PIXELS : -STEP_PIXELS));
    },
  });
  apply(store?.getItem(key) ?? null);
  return element;
}

/** A review has no log. */
export function startPanels() {
  for (const [name, edge] of Object.entries(EDGES)) {
    if (name !== "dock" || byId("dock")) document.body.append(grip(name, edge));
  }
}
