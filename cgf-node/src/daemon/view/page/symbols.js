// Military symbols: a frame for the force, an icon for the kind, and marks for heading, turret and damage.

import { FONT, INK, label, stroke } from "./pen.js";

/** @import { Figure } from "./world.js" */

/** @type {Record<string, [string, string]>} The fill of a side's frames, and the colour of its lines. */
export const COLOURS = {
  friendly: ["#80e0ff", "#005aaa"],
  opposing: ["#ff8080", "#be141e"],
  neutral: ["#aaffaa", "#007832"],
  other: ["#ffff80", "#8c7800"],
};

/** @param {Record<string, string>} shapes */
const paths = (shapes) =>
  Object.fromEntries(Object.entries(shapes).map(([name, it]) => [name, new Path2D(it)]));

const FRAMES = paths({
  friendly: "M-12-8H12V8H-12Z",
  opposing: "M-12 0L0-12L12 0L0 12Z",
  neutral: "M-9-9H9V9H-9Z",
  other: "M-5-5A5.3 5.3 0 1 1 5-5A5.3 5.3 0 1 1 5 5A5.3 5.3 0 1 1-5 5A5.3 5.3 0 1 1-5-5Z",
});
/** Those of aircraft are open below. */
const AIR_FRAMES = paths({
  friendly: "M-10 8C-10-16 10-16 10 8",
  opposing: "M-9 8V-4L0-13L9-4V8",
  neutral: "M-9 8V-9H9V8",
  other: "M-6 8A6 6 0 1 1-6-4A6 6 0 0 1 6-4A6 6 0 1 1 6 8",
});
const TRACKS = "M-3-3H3A3 3 0 0 1 3 3H-3A3 3 0 0 1-3-3Z";
const CROSS = "M-6-5L6 5M-6 5L6-5";
const ICONS = paths({
  armor: TRACKS,
  mechanized: TRACKS + CROSS,
  infantry: CROSS,
  artillery: "M-1.5 0A1.5 1.5 0 0 1 1.5 0A1.5 1.5 0 0 1-1.5 0H1",
  air_defense: "M-6 4Q0-5 6 4",
  wheeled: "M0-5V5",
  rotary: "M-6-3L6 3V-3L-6 3Z",
  fixed_wing: "M0 0C8-8 8 8 0 0C-8-8-8 8 0 0",
  drone: "M-6-2L0 3L6-2",
  ship: "M-6-1H6L3 3H-3ZM-2-1V-4H2V-1",
  munition: "M-2 5V-2L0-6L2-2V5Z",
  unknown: "",
});
/** The marks over the frame of another simulator's unit. @type {Record<string, string>} */
const ECHELONS = {
  vehicle: "Ø",
  element: "•",
  platoon: "•••",
  battery: "I",
  company: "I",
  battalion: "II",
  regiment: "III",
  brigade: "X",
  division: "XX",
  corps: "XXX",
};
const AIRCRAFT = ["rotary", "fixed_wing", "drone", "munition"];
const DAMAGED = new Path2D("M-12 12L12-12");
const DESTROYED = new Path2D("M-11 11L11-11M-11-11L11 11");
/** A hull is drawn to scale once it is this many pixels long. */
const HULL_PIXELS = 30;

/** @param {CanvasRenderingContext2D} pen @param {number} angle @param {number} length */
function ray(pen, angle, length) {
  pen.beginPath();
  pen.moveTo(0, 0);
  pen.lineTo(length * Math.sin(angle), -length * Math.cos(angle));
}

/**
 * Draws a symbol about the pen's origin. Ours are filled with their force's colour; remote ones are edged with it.
 * @param {CanvasRenderingContext2D} pen
 * @param {Figure} symbol
 * @param {number} heading
 * @param {number} pixel The metres in one.
 */
export function drawSymbol(pen, symbol, heading, pixel) {
  const [light, dark] = COLOURS[symbol.side];
  const isLost = symbol.damage === "destroyed";
  const edge = /** @type {[string, number]} */ (symbol.local ? [INK, 1.4] : [dark, 2.4]);
  const turret = symbol.turret === null ? null : heading + (symbol.turret * Math.PI) / 180;
  const [length, width] = (symbol.hull ?? [0, 0]).map((it) => it / pixel);
  pen.fillStyle = isLost ? "#aaa" : symbol.local ? light : "#fff";
  if (length >= HULL_PIXELS) {
    const hull = new Path2D(
      `M${-width / 2} ${length / 2}h${width}v${-length * 0.9}L0 ${-length / 2}L${-width / 2} ${-length * 0.4}Z`,
    );
    pen.rotate(heading);
    pen.fill(hull);
    stroke(pen, ...edge, hull);
    pen.rotate(-heading);
    if (turret !== null) {
      ray(pen, turret, length * 0.75);
      stroke(pen, dark, Math.max(2, width / 10));
      pen.beginPath();
      pen.arc(0, 0, width / 3, 0, 2 * Math.PI);
      pen.fill();
      stroke(pen, ...edge);
    }
  } else {
    // The line of the heading would run through the mark of an echelon.
    if (!isLost && !symbol.echelon) {
      ray(pen, heading, 23);
      stroke(pen, INK, 1.2);
      if (turret !== null) {
        ray(pen, turret, 17);
        stroke(pen, dark, 3);
      }
    }
    const frame = (AIRCRAFT.includes(symbol.icon) ? AIR_FRAMES : FRAMES)[symbol.side];
    pen.fill(frame);
    stroke(pen, ...edge, frame);
    stroke(pen, INK, 1.1, ICONS[symbol.icon]);
  }
  if (symbol.damage !== "none") stroke(pen, isLost ? "#3a3f48" : INK, 1.8, isLost ? DESTROYED : DAMAGED);
  if (symbol.echelon) {
    pen.save();
    Object.assign(pen, { font: `bold ${FONT}`, textAlign: "center" });
    label(pen, ECHELONS[symbol.echelon] ?? "?", [0, -14], dark);
    pen.restore();
  }
  if (symbol.riders) label(pen, `+${symbol.riders}`, [-8, 22], dark);
  if (symbol.strength) {
    // A unit has a bar over its frame: dark for the members that are fit, amber for the damaged.
    const [left, all] = symbol.strength;
    const lengths = { "#fff": all, "#ffb020": left, [dark]: left - (symbol.damaged ?? 0) };
    for (const [colour, count] of Object.entries(lengths)) {
      pen.fillStyle = colour;
      pen.fillRect(-12, -17, (24 * count) / all, 4);
    }
    pen.strokeStyle = INK;
    pen.lineWidth = 0.8;
    pen.strokeRect(-12, -17, 24, 4);
  }
}

/** A count of entities, about the pen's origin. @param {CanvasRenderingContext2D} pen @param {string} side @param {number} count */
export function drawCluster(pen, side, count) {
  const text = count < 1000 ? String(count) : `${(count / 1000).toFixed(count < 10000 ? 1 : 0)}k`;
  pen.beginPath();
  pen.arc(0, 0, Math.min(19, 7 + 3.4 * Math.log10(count)), 0, 2 * Math.PI);
  pen.fillStyle = `${COLOURS[side][0]}d8`;
  pen.fill();
  stroke(pen, COLOURS[side][1], 1.2);
  pen.fillStyle = INK;
  pen.textAlign = "center";
  pen.fillText(text, 0, 4);
}
