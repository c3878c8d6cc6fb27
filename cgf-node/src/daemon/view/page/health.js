// Whether the node answers, which commands wait for it, how busy its network is, and which of its files have failed.

import { byId, h, render } from "./dom.js";
import { contact, post, Refusal } from "./node.js";
import { on, world } from "./world.js";

const PULSE_MS = 1000;
/** After this long with no answer, the page says so. */
const SILENCE_MS = 3000;
/** A command that has waited this long is shown. */
const WAITING_MS = 700;
const RATE_MS = 2000;

/** @type {number | null} When the node was asked for a pulse that it has not yet given. */
let askedAt = null;
let before = { at: 0, into: 0, out: 0 };
let rates = "";

/** A frame can take long to come, so the node's loop is asked apart from the frames. */
async function takePulse() {
  for (;;) {
    askedAt = performance.now();
    try {
      contact.clockAhead = (await post("pulse")) - performance.now() / 1000;
    } catch (error) {
      // The frames say why the node is gone.
      if (!(error instanceof Refusal)) reportError(error);
    }
    askedAt = null;
    await new Promise((resolve) => setTimeout(resolve, PULSE_MS));
  }
}

function measureRates() {
  const [{ pdus_in: into, pdus_out: out }, at] = [world.parts.status, performance.now()];
  if (into === undefined || (at - before.at < RATE_MS && before.at > 0)) return;
  const perSecond = (/** @type {number} */ count) =>
    Math.round((1000 * count) / (at - before.at)).toLocaleString("en");
  if (before.at > 0)
    rates = ` · PDU/s ${perSecond(into - before.into)} in, ${perSecond(out - before.out)} out`;
  before = { at, into, out };
}

/** @param {Record<string, any>} [status] @returns {{part: string, reason: string}[]} */
const failuresOf = (status) => status?.failures ?? [];

/** @returns {[string, string]} The tone and the text of the header's line. */
function summary() {
  const { status } = world.parts;
  if (!status) return ["dim", ""];
  if (status.pdus_in === undefined)
    return ["good", `${status.local_entities} own, ${status.remote_entities} in contact`];
  const faults = ["malformed", "dropped", "implausible"].filter((it) => status[it] > 0);
  const failures = failuresOf(status).map((it) => `${it.part} failed`);
  const notes = [
    ...new Set(failures),
    ...(status.overload > 0 ? ["overloaded"] : []),
    ...faults.map((it) => `${status[it]} ${it}`),
    `${status.local_entities.toLocaleString("en")} local, ${status.remote_entities.toLocaleString("en")} remote`,
  ];
  return [failures.length > 0 ? "bad" : notes.length > 1 ? "warn" : "good", notes.join(" · ") + rates];
}

function show() {
  const now = performance.now();
  const silentMs = now - (askedAt ?? now);
  const trouble = silentMs > SILENCE_MS ? `No answer for ${Math.floor(silentMs / 1000)} s` : world.trouble;
  const [tone, text] = trouble ? ["bad", trouble] : summary();
  const reasons = failuresOf(world.parts.status).map((it) => it.reason);
  byId("health").title = [text, ...reasons].join("\n");
  render(byId("health"), [tone, text], () => [
    h("span", { class: tone }, "● "),
    h("span", { class: tone === "bad" && tone }, text),
  ]);
  document.body.classList.toggle("silent", Boolean(trouble));
  const waiting = [...contact.waiting].filter((it) => now - it.since > WAITING_MS).map((it) => it.line);
  render(byId("waiting"), [trouble, waiting], () => [
    trouble && h("p", { class: "bad" }, `${trouble}. What this page shows is out of date.`),
    ...waiting.map((line) => h("p", { class: "warn" }, "Waiting: ", h("code", {}, line))),
  ]);
}

export function startHealth() {
  on("status", measureRates);
  on("status trouble", show);
  setInterval(show, PULSE_MS / 4);
  takePulse();
}
