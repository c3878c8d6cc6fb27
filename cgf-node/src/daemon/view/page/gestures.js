// What clicks and drags on a running node's map do, besides panning.

import { toScreen } from "./camera.js";
import { groundAt } from "./ground.js";
import { deletePoint, grabHandle, isOnHandle } from "./handles.js";
import { painters, placeSymbols } from "./layers.js";
import { grabSelection, orderTo } from "./orders.js";
import { dash, MARK, ring, trace } from "./pen.js";
import { include, toggle } from "./selection.js";
import { select } from "./world.js";

/** @import { Drag, Gestures } from "./map.js" */

/** @type {number[][] | null} Two corners of the box that is being drawn around symbols. */
let box = null;

/** @param {number[]} from @returns {Drag} */
const grabBox = (from) => ({
  move(to) {
    box = [from, to];
  },
  drop(to) {
    const [a, b] = [toScreen(from), toScreen(to)];
    const isInside = (/** @type {number[]} */ at) =>
      at.every((it, axis) => (it - a[axis]) * (it - b[axis]) <= 0);
    const inside = placeSymbols().filter((it) => isInside(it.at) && it.symbol.damage !== "destroyed");
    include(inside.map((it) => it.key));
  },
  end() {
    box = null;
  },
});

/** @returns {Gestures} */
export function planningGestures() {
  painters.push((pen) => {
    if (!box) return;
    trace(pen, ring(box));
    pen.closePath();
    dash(pen, [4, 3], MARK, 1.5);
  });
  return {
    click({ at, key, shift }) {
      if (shift) return key && toggle(key);
      if (key || !isOnHandle(at)) select(key ?? null, key ? null : groundAt(at));
    },
    rightClick: (click) => deletePoint(click.at) || orderTo(click),
    grab: (click) => (click.shift ? grabBox(click.at) : (grabHandle(click.at) ?? grabSelection(click))),
  };
}
