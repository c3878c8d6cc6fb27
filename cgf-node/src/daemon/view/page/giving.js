// Giving the commands that the page's controls make. Whatever loses work asks first, or can be undone.

import { ask, button, h, toast } from "./dom.js";
import { command, inquire, Refusal, word } from "./node.js";
import { lookAgain, select, world } from "./world.js";

/** @import { Reply, Subject } from "./world.js" */

/** The commands that cannot be undone: the question, the button, and what is lost. @type {Record<string, string[]>} */
const QUESTIONS = {
  remove: ["Remove %?", "Remove", "This cannot be undone."],
  reset: [
    "Start the scenario again?",
    "Reset",
    "All that has been placed, drawn or ordered since the start is lost.",
  ],
  restore: ["Go back to %?", "Restore", "All that has happened since that checkpoint is lost."],
  checkpoint: ["Write %?", "Write", "It replaces any checkpoint of that name."],
  shutdown: ["End the node?", "End it", "The exercise stops, and this page with it."],
};
const NAMED_MAX = 5;

/** @param {string[]} names */
export function listed(names) {
  const more = names.length - NAMED_MAX;
  return names.slice(0, NAMED_MAX).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** @param {string[]} lines All of one command. */
async function isAgreed(lines) {
  const verb = lines[0].split(" ")[0];
  if (!Object.hasOwn(QUESTIONS, verb)) return true;
  const [question, yes, loss] = QUESTIONS[verb];
  const names = listed(lines.map((line) => line.slice(verb.length + 1).replaceAll('"', "")));
  return ask(
    question.replace("%", () => names),
    yes,
    h("p", { class: "dim" }, loss),
  );
}

/**
 * Gives commands in turn. One that is refused does not stop the others.
 * @param {string[]} lines
 * @returns {Promise<any>} The last one's result, or undefined if the operator thought better of it.
 */
export async function give(...lines) {
  if (lines.length === 0 || !(await isAgreed(lines))) return undefined;
  /** @type {Refusal[]} */
  const refusals = [];
  let result;
  for (const line of lines) {
    try {
      result = await command(line);
      if (result?.warning) toast("bad", result.warning);
    } catch (error) {
      if (!(error instanceof Refusal) || lines.length === 1 || error.code === "stale") throw error;
      refusals.push(new Refusal(error.code, `${line}: ${error.message}`));
    }
  }
  if (lines[0].startsWith("remove ")) select(null);
  lookAgain();
  if (refusals.length === 0) return result;
  const more = refusals.length > 1 ? `\n${refusals.length - 1} more were refused; see the console.` : "";
  throw new Refusal(refusals[0].code, refusals[0].message + more);
}

/** Says what was done, with a button that takes it back. @param {string} text @param {string[]} lines */
export function offerUndo(text, lines) {
  const undo = async () => {
    toast("good", "Undone.");
    await give(...lines);
  };
  toast("good", `${text} `, button("Undo", undo, { "aria-label": "Undo this" }));
}

/** The running and queued orders of an entity or a unit. @param {string} name @returns {Promise<Reply[]>} */
export async function ordersOf(name) {
  const { orders, selection, unit } = world.parts;
  return orders && (unit ?? selection)?.name === name ? orders : inquire(`orders ${word(name)}`);
}

/** The commands that give some orders again. @param {Reply[]} orders */
export const again = (orders) => orders.map((it) => `${it.queued ? "then " : ""}${it.command}`);

/**
 * Gives commands to some entities or units. If that drops their queues, the queues can be had back.
 * @param {Subject[]} subjects
 * @param {string[]} lines
 */
export async function order(subjects, lines) {
  if (/^(then|schedule|remove|amend|cancel) /.test(lines[0] ?? "")) return give(...lines);
  const before = await Promise.all(
    subjects.map(async ({ name }) => ({ name, orders: await ordersOf(name) })),
  );
  const result = await give(...lines);
  const losers = [];
  for (const { name, orders } of before.filter((it) => it.orders.at(-1)?.queued)) {
    /** @type {Reply[]} */
    const left = await inquire(`orders ${word(name)}`);
    if (!left.some((it) => it.order === orders.at(-1)?.order)) losers.push({ name, orders });
  }
  const lost = losers.flatMap((it) => it.orders);
  if (lost.length > 0)
    offerUndo(`Dropped ${lost.length} orders of ${listed(losers.map((it) => it.name))}.`, again(lost));
  return result;
}
