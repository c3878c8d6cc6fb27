// Shapes on the map whose points can be dragged, added and deleted.

import { camera, toScreen } from "./camera.js";
import { painters } from "./layers.js";
import { circle, dash, label, MARK, stroke, trace } from "./pen.js";

/** @import { Drag } from "./map.js" */
/**
 * @typedef {object} Shape
 * @property {number[][]} points
 * @property {boolean} closed A closed shape has a handle in its middle, which moves all of it.
 * @property {number} least The fewest points that it can have. With 0, points cannot be added or deleted.
 * @property {number[]} [from] Where a line to the first point begins.
 * @property {string} [title]
 * @property {(points: number[][]) => Promise<unknown>} commit Gives the command for other points.
 */
/** @typedef {{kind: "corner" | "gap" | "middle", at: number[], index: number}} Handle */

const REACH_PIXELS = 8;
/** A shorter side has no handle for a new point. */
const GAP_PIXELS_MIN = 36;

/** @type {(() => Shape[])[]} Each gives the shapes that can be changed at present. */
export const shapeSources = [];
/** @type {Shape | null} The shape under the operator's hand, as it would be. */
let preview = null;

const shapes = () => (camera.origin ? [] : shapeSources.flatMap((source) => source()));

/** @param {number[][]} points */
const mean = (points) => [0, 1].map((axis) => points.reduce((sum, it) => sum + it[axis], 0) / points.length);

/** @param {Shape} shape @returns {Handle[]} */
function handles({ points, closed, least, from }) {
  /** @type {Handle[]} */
  const all = points.map((at, index) => ({ kind: "corner", at, index }));
  if (least === 0) return all;
  points.forEach((at, index) => {
    const before = index > 0 || closed ? points.at(index - 1) : from;
    if (before && Math.hypot(at[0] - before[0], at[1] - before[1]) > GAP_PIXELS_MIN * camera.pixel)
      all.push({ kind: "gap", at: mean([before, at]), index });
  });
  return closed ? [...all, { kind: "middle", at: mean(points), index: 0 }] : all;
}

/** @param {number[]} at */
function handleAt([x, y]) {
  const all = shapes().flatMap((shape) => handles(shape).map((handle) => ({ shape, ...handle })));
  const near = all.filter(({ at }) => Math.hypot(at[0] - x, at[1] - y) <= REACH_PIXELS * camera.pixel);
  return near.find((it) => it.kind === "corner") ?? near[0];
}

/** @param {number[]} at */
export const isOnHandle = (at) => Boolean(handleAt(at));

/** Begins to drag the handle at a place, if there is one. @param {number[]} from @returns {Drag | undefined} */
export function grabHandle(from) {
  const handle = handleAt(from);
  if (!handle) return undefined;
  const { shape, kind, index } = handle;
  /** @param {number[]} to */
  const moved = (to) =>
    kind === "middle"
      ? shape.points.map(([x, y]) => [x + to[0] - from[0], y + to[1] - from[1]])
      : shape.points.toSpliced(index, kind === "corner" ? 1 : 0, to);
  return {
    move(to) {
      preview = { ...shape, points: moved(to) };
    },
    drop: (to) => shape.commit(moved(to)),
    end() {
      preview = null;
    },
  };
}

/** Deletes the point at a place if its shape can spare it, and says whether there is a point. @param {number[]} at */
export function deletePoint(at) {
  const handle = handleAt(at);
  if (handle?.kind !== "corner") return false;
  const { points, least, commit } = handle.shape;
  if (least > 0 && points.length > least) commit(points.toSpliced(handle.index, 1));
  return true;
}

/** @param {CanvasRenderingContext2D} pen @param {Shape} shape */
function drawShape(pen, shape) {
  const { points, closed, from, title } = shape;
  if (from) {
    trace(pen, [from, closed ? mean(points) : points[0]]);
    dash(pen, [2, 5], MARK, 1.8);
  }
  trace(pen, points);
  if (closed) pen.closePath();
  dash(pen, closed ? [] : [2, 5], MARK, 1.8);
  for (const { kind, at } of handles(shape)) {
    const [x, y] = toScreen(at);
    pen.beginPath();
    if (kind === "corner") pen.rect(x - 4, y - 4, 8, 8);
    else circle(pen, [x, y], kind === "gap" ? 3 : 6);
    pen.fillStyle = kind === "middle" ? MARK : "#fff";
    pen.fill();
    stroke(pen, kind === "middle" ? "#fff" : MARK, 1.6);
  }
  const [x, y] = toScreen(points[points.length - 1]);
  if (title) label(pen, title, [x + 8, y - 8], MARK);
}

export function startHandles() {
  painters.push((pen) => {
    pen.globalAlpha = preview ? 0.35 : 1;
    for (const shape of shapes()) drawShape(pen, shape);
    pen.globalAlpha = 1;
    if (preview) drawShape(pen, preview);
  });
}
