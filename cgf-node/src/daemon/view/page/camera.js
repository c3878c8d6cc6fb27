// Where this page looks. Other pages, and the `view` commands, have cameras of their own.

/** @typedef {[number, number]} Point */

export const camera = {
  x: 0,
  y: 0,
  /** The metres in a pixel. */
  pixel: 10,
  width: 1,
  height: 1,
  /** @type {Point | null} Far from the arena: the latitude and longitude that metres count from. */
  origin: null,
};

/** @param {number[]} point @returns {Point} */
export const toScreen = ([x, y]) => [
  camera.width / 2 + (x - camera.x) / camera.pixel,
  camera.height / 2 - (y - camera.y) / camera.pixel,
];

/** @param {number[]} point @returns {Point} */
export const toGround = ([left, top]) => [
  camera.x + (left - camera.width / 2) * camera.pixel,
  camera.y - (top - camera.height / 2) * camera.pixel,
];

/** @param {number} x @param {number} y @param {number} pixel */
export function aim(x, y, pixel = camera.pixel) {
  [camera.x, camera.y] = [x, y].map((it) => Math.max(-1e6, Math.min(1.5e6, it)));
  camera.pixel = Math.max(0.02, Math.min(4000, pixel));
}

/** Zooms about a point of the screen. @param {number} factor @param {Point} about */
export function zoom(factor, about = [camera.width / 2, camera.height / 2]) {
  const before = toGround(about);
  aim(camera.x, camera.y, camera.pixel * factor);
  const after = toGround(about);
  aim(camera.x + before[0] - after[0], camera.y + before[1] - after[1]);
}

/** A point as commands take it. @param {number[]} point */
export const position = (point) => point.map((it) => Number(it.toFixed(camera.pixel < 1 ? 1 : 0))).join(",");
