// Measuring a distance and a sight line.

import { position, toScreen } from "./camera.js";
import { toast } from "./dom.js";
import { painters } from "./layers.js";
import { command } from "./node.js";
import { circle, dash, distanceText, label, stroke, trace } from "./pen.js";
import { pick } from "./picking.js";
import { emit, on } from "./world.js";

const CLOSE_M = 30;
const [SEEN, HIDDEN] = ["#0a7d32", "#c01818"];

/** @type {{from: number[], to: number[], blockedAt: number[] | null, text: string} | null} It stays until the selection changes. */
let measured = null;

export async function measure() {
  measured = null;
  const start = await pick("Click where the observer stands.");
  const end = start && (await pick("Click the point to measure to.", { from: start.at }));
  if (!start || !end) return;
  const [from, to] = [start.at, end.at];
  const result = await command(`measure ${position(from)} ${position(to)}`);
  const blockedAt = result.blocked_at;
  // The node knows the place only to a cell of the ground.
  const away = blockedAt && Math.hypot(blockedAt[0] - from[0], blockedAt[1] - from[1]);
  const where = away < CLOSE_M ? "close by" : `about ${distanceText(away)} away`;
  const sight = blockedAt ? `hidden by ${result.blocked_by} ${where}` : "in sight";
  measured = {
    from,
    to,
    blockedAt,
    text: `${distanceText(result.distance)}, ${Math.round(result.bearing)}°, ${sight}`,
  };
  toast(
    "good",
    `${measured.text}; ${Math.abs(Math.round(result.rise))} m ${result.rise < 0 ? "lower" : "higher"}`,
  );
  emit("drawn");
}

/** @param {CanvasRenderingContext2D} pen */
function draw(pen) {
  if (!measured) return;
  const { from, to, blockedAt, text } = measured;
  trace(pen, [from, to]);
  stroke(pen, "#ffffffc0", 5);
  if (blockedAt) dash(pen, [5, 5], HIDDEN, 2);
  trace(pen, [from, blockedAt ?? to]);
  stroke(pen, SEEN, 2.5);
  for (const point of [from, blockedAt ?? to]) {
    circle(pen, toScreen(point), 3);
    stroke(pen, point === blockedAt ? HIDDEN : SEEN, 3);
  }
  const [x, y] = toScreen(to);
  label(pen, text, [x + 8, y - 8], blockedAt ? HIDDEN : SEEN);
}

export function startMeasuring() {
  painters.push(draw);
  const forget = () => {
    measured = null;
    emit("drawn");
  };
  on("selected", forget);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && forget());
}
