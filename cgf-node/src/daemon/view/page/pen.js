// Lines, circles and text on the map.

import { toScreen } from "./camera.js";

/** @typedef {CanvasRenderingContext2D} Pen */

export const INK = "#141820";
/** The colour of what the operator plans. */
export const MARK = "#8228aa";
export const FONT = '11px system-ui, "Liberation Sans", sans-serif';

/** @param {Pen} pen @param {string} colour @param {number} width @param {Path2D} [path] */
export function stroke(pen, colour, width, path) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  if (path) pen.stroke(path);
  else pen.stroke();
}

/** Strokes the present path in dashes. @param {Pen} pen @param {number[]} pattern @param {string} colour @param {number} width */
export function dash(pen, pattern, colour, width) {
  pen.setLineDash(pattern);
  stroke(pen, colour, width);
  pen.setLineDash([]);
}

/** Text with a pale edge. @param {Pen} pen @param {string} text @param {number[]} at */
export function label(pen, text, [x, y], colour = INK) {
  pen.strokeStyle = "#fffffff0";
  pen.lineWidth = 3;
  pen.strokeText(text, x, y);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/** Begins a path through points on the ground. @param {Pen} pen @param {number[][]} points */
export function trace(pen, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...toScreen(point));
}

/** @param {Pen} pen @param {number[]} at On the screen. @param {number} radius */
export function circle(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Two corners stand for a box. @param {number[][]} corners */
export function ring(corners) {
  const [a, b] = corners;
  return corners.length === 2 ? [a, [b[0], a[1]], b, [a[0], b[1]]] : corners;
}

/** @param {number} metres */
export const distanceText = (metres) =>
  metres < 10_000 ? `${Math.round(metres)} m` : `${(metres / 1000).toFixed(1)} km`;
