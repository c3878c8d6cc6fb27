// The commands that wait for a time or a condition, and the warning that one of them is a reset.

import { button, byId, clockText, h, render } from "./dom.js";
import { give, offerUndo } from "./giving.js";
import { on, world } from "./world.js";

/** @import { Reply } from "./world.js" */

/** The warning of a reset stands out for this long before it, in real seconds. */
const IMMINENT_S = 60;

/** @param {Reply} entry */
async function drop({ number, time, when, command }) {
  await give(`unschedule ${number}`);
  const timing = [
    time > world.parts.status.time && `at ${time}s`,
    when && `when "${when.replaceAll('"', "'")}"`,
  ];
  offerUndo(`Dropped: ${command}.`, [["schedule", ...timing, command].filter(Boolean).join(" ")]);
}

/** @param {Reply} entry */
const moment = ({ time, when }) =>
  [(!when || time > world.parts.status.time) && `at ${clockText(time)}`, when && `when ${when}`]
    .filter(Boolean)
    .join(", ");

function showList() {
  /** @type {Reply[]} */
  const entries = world.parts.schedule ?? [];
  /** @param {Reply} it */
  const row = (it) =>
    h(
      "li",
      {},
      h("code", {}, h("span", { class: "dim" }, `${moment(it)}  `), it.command),
      button("×", () => drop(it), { title: "Drop it", "aria-label": `Drop ${it.command}` }),
    );
  byId("scheduled-count").textContent = entries.length > 0 ? ` (${entries.length})` : "";
  render(byId("schedule"), entries, () => [
    h("ul", { class: "items" }, ...entries.map(row)),
    entries.length === 0 &&
      h(
        "p",
        { class: "dim" },
        "Nothing is scheduled. Choose a mission or a command on the right, and set its timing.",
      ),
  ]);
}

function warnOfReset() {
  const { schedule, status, speed } = world.parts;
  const reset = schedule?.find((/** @type {Reply} */ it) => /^\s*reset\b/i.test(it.command));
  const isImminent = reset && !reset.when && reset.time - status.time < IMMINENT_S * (speed ?? 1);
  render(byId("restart"), [reset, isImminent], () => [
    reset &&
      h(
        "p",
        { class: isImminent ? "bad" : "warn" },
        `The scenario starts again ${moment(reset)}, and your changes are then lost. `,
        button("Keep going", () => drop(reset)),
      ),
  ]);
}

export function startSchedule() {
  on("schedule", showList);
  on("schedule status", warnOfReset);
}
