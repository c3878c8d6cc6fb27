// The log of events, and its filter.

import { byId, clockText, control, h, plain } from "./dom.js";
import { jumpTo } from "./map.js";
import { keep } from "./memory.js";
import { subjects } from "./selection.js";
import { on, world } from "./world.js";

/** @import { Reply } from "./world.js" */
/** @typedef {{event: Reply, missed: number, details: string}} Entry With the number of events before it that the page never got. */

/** The node sends as many to a page that has just been opened. */
const KEPT_MAX = 2000;
const LINES_MAX = 500;

/** @type {Record<string, string[]>} */
const TONES = {
  good: ["arrived", "completed"],
  bad: ["failed", "destroyed", "remote_destroyed", "collided", "crashed"],
  warn: ["hit", "break", "report"],
  question: ["instructed", "barrage", "reset"],
};

/** @param {RegExp} kinds @returns {(event: Reply) => boolean} */
const ofKinds = (kinds) => (it) => kinds.test(it.event);

/** @type {Record<string, (event: Reply) => boolean>} */
const FILTERS = {
  "All events": () => true,
  Orders: ofKinds(/^(arrived|completed|failed|cancelled)$/),
  Fire: ofKinds(/fire|hit|destroyed|detonated|damaged|barrage|missile|decoyed|crashed/),
  Losses: ofKinds(/destroyed|crashed/),
  Reports: ofKinds(/^(report|said|detected|found|radar_warning|took_command)$/),
  Instructor: ofKinds(/^(instructed|barrage|reset|created|removed|paused|resumed|restored|reloaded)$/),
  // The names of a unit's members and subunits begin with the unit's.
  Selection: (it) =>
    [...subjects(), world.parts.selection ?? []]
      .flat()
      .some(({ name }) =>
        [it.entity, it.target, it.shooter].some(
          (other) => other?.startsWith(name) && /^([-.]|$)/.test(other.slice(name.length)),
        ),
      ),
};

/** @type {Entry[]} */
let entries = [];

/** Adds to a log, which stays at its end if it was there. @param {string} id @param {Node[]} lines */
export function append(id, lines) {
  const box = byId(id);
  const isAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 30;
  box.append(...lines.slice(-LINES_MAX));
  while (box.childElementCount > LINES_MAX) box.firstElementChild?.remove();
  if (isAtEnd) box.scrollTop = box.scrollHeight;
}

/** @param {Reply} event @returns {number[] | undefined} */
const placeOf = ({ x, y, to, at }) => (typeof x === "number" ? [x, y] : (to ?? at ?? undefined));

/** @param {Reply} event */
function detailsOf(event) {
  const { seq, time, event: kind, entity, x, y, from, to, at, ...rest } = event;
  const told = Object.entries(rest).filter(
    ([key, it]) => !key.endsWith("_id") && it !== entity && it !== null,
  );
  const place = placeOf(event);
  return [
    ...told.map(([key, it]) => (key === "text" || key === "command" ? it : `${key} ${plain(it)}`)),
    ...(place ? [`at ${place.map(Math.round)}`] : []),
  ].join(", ");
}

/** @param {Entry} entry */
function line({ event, details }) {
  const [x, y] = placeOf(event) ?? [];
  return h(
    "div",
    x === undefined
      ? {}
      : { class: "placed", title: "A double click goes there", dblclick: () => jumpTo({ x, y }) },
    h("span", { class: "dim" }, `${clockText(event.time)}  `),
    `${(event.entity ?? "").padEnd(11)} `,
    h(
      "span",
      { class: Object.keys(TONES).find((it) => TONES[it].includes(event.event)) },
      `${event.event.padEnd(12)} `,
    ),
    h("span", { class: "dim" }, details),
  );
}

/** @param {Entry[]} some */
function matching(some) {
  const fits = FILTERS[control("log-kind").value];
  const parts = control("log-text").value.toLowerCase().split(" ");
  /** @param {Entry} it */
  const hasParts = ({ event, details }) =>
    parts.every((part) => `${event.entity ?? ""} ${event.event} ${details}`.toLowerCase().includes(part));
  return some.filter((it) => fits(it.event) && hasParts(it));
}

/** @param {Entry[]} some */
function show(some) {
  /** @param {Entry} it */
  const lines = (it) => [
    ...(it.missed > 0 ? [h("div", { class: "dim" }, `… and ${it.missed.toLocaleString("en")} more`)] : []),
    line(it),
  ];
  append("events", matching(some).slice(-LINES_MAX).flatMap(lines));
  const [shown, all] = [byId("events").childElementCount, entries.at(-1)?.event.seq ?? 0];
  byId("log-count").textContent = shown < all ? `${shown} of ${all.toLocaleString("en")}` : "";
}

function showAgain() {
  byId("events").replaceChildren();
  show(entries);
}

function takeEvents() {
  let seen = entries.at(-1)?.event.seq ?? 0;
  /** @type {Entry[]} */
  const news = world.parts.events.map((/** @type {Reply} */ event) => {
    const missed = event.seq - seen - 1;
    seen = event.seq;
    return { event, missed, details: detailsOf(event) };
  });
  entries = [...entries, ...news].slice(-KEPT_MAX);
  show(news);
}

export function startLog() {
  const filter = [control("log-kind"), control("log-text")];
  filter[0].append(...Object.keys(FILTERS).map((it) => h("option", {}, it)));
  keep("filter", () => filter.map((it) => it.value))?.forEach((value, nth) => {
    filter[nth].value = value;
  });
  for (const it of filter) it.addEventListener("input", showAgain);
  on("selected", () => filter[0].value === "Selection" && showAgain());
  on("events", takeEvents);
}
