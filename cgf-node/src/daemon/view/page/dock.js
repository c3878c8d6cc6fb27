// Under the map: the event log, the console and the network's health.

import { byId, clockText, control, h, plain, render, tabs } from "./dom.js";
import { command, scribes } from "./node.js";
import { shareCamera } from "./tools.js";
import { lookAgain, on, world } from "./world.js";

/** @import { Reply } from "./world.js" */

const LINES_MAX = 500;
/** @type {Record<string, string>} */
const TONES = {
  arrived: "good",
  completed: "good",
  failed: "bad",
  destroyed: "bad",
  collided: "bad",
  hit: "warn",
  break: "warn",
  report: "warn",
};

/** Adds to a log, which stays at its end if it was there. @param {string} id @param {Node[]} lines */
function log(id, lines) {
  const box = byId(id);
  const isAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 30;
  box.append(...lines);
  while (box.childElementCount > LINES_MAX) box.firstElementChild?.remove();
  if (isAtEnd) box.scrollTop = box.scrollHeight;
}

let seen = 0;

/** @param {Reply} event */
function eventLines({ seq, time, event, entity, ...rest }) {
  const missed = seen > 0 ? seq - seen - 1 : 0;
  seen = seq;
  const details = Object.entries(rest).filter(
    ([key, value]) => key !== "from" && key !== "to" && value !== entity && value !== null,
  );
  const line = h(
    "div",
    {},
    h("span", { class: "dim" }, `${clockText(time)}  `),
    `${(entity ?? "").padEnd(11)} `,
    h("span", { class: TONES[event] }, `${event.padEnd(12)} `),
    h(
      "span",
      { class: "dim" },
      details.map(([key, value]) => (key === "text" ? value : `${key} ${plain(value)}`)).join(", "),
    ),
  );
  return missed > 0 ? [h("div", { class: "dim" }, `… and ${missed} more`), line] : [line];
}

let before = { link: 0, into: 0, out: 0 };
let rates = "";

function showHealth() {
  const { status, link_time: link } = world.parts;
  if (world.trouble) return byId("health").replaceChildren(h("span", { class: "bad" }, `● ${world.trouble}`));
  if (link - before.link >= 2) {
    const counts = [status.pdus_in - before.into, status.pdus_out - before.out];
    const [into, out] = counts.map((it) => Math.round(it / (link - before.link)).toLocaleString("en"));
    [rates, before] = [
      ` · PDU/s ${into} in, ${out} out`,
      { link, into: status.pdus_in, out: status.pdus_out },
    ];
  }
  const faults = ["malformed", "dropped", "implausible"].filter((it) => status[it] > 0);
  const [local, remote] = [status.local_entities, status.remote_entities].map((it) =>
    it.toLocaleString("en"),
  );
  byId("health").replaceChildren(
    h("span", { class: faults.length > 0 ? "warn" : "good" }, "● "),
    `${local} local, ${remote} remote${rates}`,
    h("span", { class: "warn" }, faults.map((it) => ` · ${status[it]} ${it}`).join("")),
  );
}

/** @param {Reply[]} rows */
function table(rows) {
  const heads = Object.keys(rows[0]).map((it) => h("th", {}, it.replaceAll("_", " ")));
  const cells = (/** @type {Reply} */ row) => Object.values(row).map((it) => h("td", {}, plain(it)));
  return h("table", {}, h("tr", {}, ...heads), ...rows.map((row) => h("tr", {}, ...cells(row))));
}

function showNetwork() {
  const { peers = [], doctor = {} } = world.parts;
  const { findings = [], ...about } = doctor;
  render(byId("network"), [peers, doctor], () => [
    peers.length > 0 && table(peers),
    ...findings.map((/** @type {Reply} */ it) => h("p", { class: "warn" }, it.advice)),
    ...Object.entries(about).map(([key, it]) =>
      h("div", {}, h("span", { class: "dim" }, `${key}: `), plain(it)),
    ),
  ]);
}

/** @param {(tab: string) => void} showTab */
function startConsole(showTab) {
  const input = control("line");
  /** @type {string[]} */
  const history = [];
  let place = 0;
  byId("console").addEventListener("submit", async (event) => {
    event.preventDefault();
    const line = input.value.trim();
    if (!line) return;
    place = history.push(line);
    input.value = "";
    showTab("transcript");
    if (/^view\s+(pan|scale|cent|save)/i.test(line)) await shareCamera().catch(() => {});
    // The transcript shows a refusal.
    await command(line).catch(() => {});
    lookAgain();
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    place = Math.max(0, Math.min(history.length, place + step));
    input.value = history[place] ?? "";
  });
}

export function startDock() {
  const showTab = tabs("logs", (tab) => {
    for (const id of ["events", "transcript", "network"]) byId(id).hidden = id !== tab;
    if (tab !== "network") byId(tab).scrollTop = byId(tab).scrollHeight;
    world.network = tab === "network";
    lookAgain();
  });
  startConsole(showTab);
  new ResizeObserver(() => {
    for (const box of document.querySelectorAll(".log")) box.scrollTop = box.scrollHeight;
  }).observe(byId("dock"));
  scribes.push((text, tone) => log("transcript", [h("div", { class: tone }, text)]));
  on("events", () => log("events", world.parts.events.flatMap(eventLines)));
  on("status trouble", showHealth);
  on("peers doctor", showNetwork);
}
