// Under the map: the tabs, the console and the network's health.

import { byId, control, h, plain, render, tabs } from "./dom.js";
import { append } from "./log.js";
import { keep } from "./memory.js";
import { command, scribes } from "./node.js";
import { lookAgain, on, world } from "./world.js";

/** @import { Reply } from "./world.js" */

const TABS = ["events", "schedule", "transcript", "network"];
/** Over a reload, the console keeps so many of its entries, each cut to a length. */
const [KEPT_MAX, KEPT_CHARACTERS_MAX] = [200, 4000];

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
  const history = keep("history", () => history.slice(-KEPT_MAX)) ?? [];
  let place = history.length;
  byId("console").addEventListener("submit", async (event) => {
    event.preventDefault();
    const line = input.value.trim();
    if (!line) return;
    place = history.push(line);
    input.value = "";
    showTab("transcript");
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
    for (const id of TABS) byId(id).hidden = id !== tab;
    byId("log-filter").hidden = tab !== "events";
    if (byId(tab).matches(".log")) byId(tab).scrollTop = byId(tab).scrollHeight;
    world.network = tab === "network";
    lookAgain();
  });
  startConsole(showTab);
  new ResizeObserver(() => {
    for (const box of document.querySelectorAll(".log")) box.scrollTop = box.scrollHeight;
  }).observe(byId("dock"));
  /** @param {string} text @param {string} tone */
  const note = (text, tone) => append("transcript", [h("div", { class: tone }, text)]);
  scribes.push(note);
  const entries = () => [...byId("transcript").children].slice(-KEPT_MAX);
  const kept = keep("transcript", () =>
    entries().map((it) => [it.textContent.slice(0, KEPT_CHARACTERS_MAX), it.className]),
  );
  for (const [text, tone] of kept ?? []) note(text, tone);
  showTab(keep("tab", () => TABS.find((id) => !byId(id).hidden)) ?? "events");
  on("answer", () => showTab("transcript"));
  on("peers doctor", showNetwork);
}
