// A review's timeline and its list of events.

import { aim, camera } from "./camera.js";
import { byId, clockText, control, h, svg } from "./dom.js";
import { now, player, seek } from "./player.js";
import { lookAgain, on, select, world } from "./world.js";

/**
 * @typedef {object} Mark An event on the timeline. Only a kill has an entity, a side and a place.
 * @property {number} time
 * @property {string} kind
 * @property {string} text
 * @property {string | null} id
 * @property {string | null} side
 * @property {number[] | null} at
 */

const HEIGHT = 44;
/** The most metres in a pixel when the map goes to a kill. */
const KILL_PIXEL = 8;

/** @param {Mark} mark */
function goTo({ time, id, at }) {
  seek(time, { playing: false });
  if (at) aim(at[0], at[1], Math.min(camera.pixel, KILL_PIXEL));
  if (id) select(id);
  lookAgain();
}

/** @param {Mark[]} marks @param {number[]} fire The number of shots in each span. */
function drawStrip(marks, fire) {
  const most = Math.max(1, ...fire);
  const bars = fire.map((shots, span) => {
    const height = (HEIGHT * shots) / most;
    const [x, width] = [span, 1].map((it) => `${(100 * it) / fire.length}%`);
    return shots > 0 && svg("rect", { class: "fire", x, width, y: HEIGHT - height, height });
  });
  const lines = marks.map((mark) => {
    const x = `${(100 * (mark.time - player.start)) / (player.end - player.start || 1)}%`;
    const top = mark.id ? (mark.side === "friendly" ? 0 : 16) : 34;
    const line = { x1: x, x2: x, y1: top, y2: top + (mark.id ? 14 : 10), click: () => goTo(mark) };
    const tone = mark.kind === "fratricide" ? mark.kind : (mark.side ?? "");
    return svg("line", { ...line, class: tone }, svg("title", {}, `${clockText(mark.time)} ${mark.text}`));
  });
  byId("strip").append(svg("g", {}, ...bars, ...lines));
}

/** @param {Mark[]} marks */
function listMarks(marks) {
  const rows = marks.map((mark) =>
    h(
      "button",
      { type: "button", class: "row", click: () => goTo(mark) },
      h("small", {}, clockText(mark.time)),
      mark.side && h("span", { class: `mark ${mark.side}` }),
      h("span", { class: { kill: "", fratricide: "warn" }[mark.kind] ?? "dim" }, mark.text),
    ),
  );
  byId("marks").append(...(rows.length > 0 ? rows : [h("p", { class: "dim" }, "Nothing was destroyed.")]));
  let passed = -1;
  on("status", () => {
    const latest = marks.findLastIndex((mark) => mark.time <= world.parts.status.time);
    if (latest === passed && rows[latest + 1]?.classList.contains("later") !== false) return;
    passed = latest;
    for (const [place, row] of rows.entries()) row.classList.toggle("later", place > latest);
    rows[latest]?.scrollIntoView({ block: "nearest" });
  });
}

/** @param {Mark[]} marks In order of time. @param {number[]} fire */
export function startTimeline(marks, fire) {
  drawStrip(marks, fire);
  listMarks(marks);
  const [start, end] = [player.start, player.end].map((it) => h("span", {}, clockText(it)));
  byId("ends").append(start, "Lines are losses and other events. Bars show how many shots were fired.", end);

  const scrubber = Object.assign(control("scrubber"), { min: player.start, max: player.end });
  scrubber.addEventListener("input", () => seek(scrubber.valueAsNumber));
  on("status", () => {
    scrubber.value = String(now());
  });

  const kills = marks.filter((mark) => mark.id);
  const [previous, next] = [control("previous-kill"), control("next-kill")];
  const before = () => kills.findLast((kill) => kill.time < now());
  const after = () => kills.find((kill) => kill.time > now());
  /** @param {Mark | undefined} kill */
  const visit = (kill) => kill && goTo(kill);
  previous.addEventListener("click", () => visit(before()));
  next.addEventListener("click", () => visit(after()));
  on("status", () => {
    [previous.disabled, next.disabled] = [!before(), !after()];
  });
}
