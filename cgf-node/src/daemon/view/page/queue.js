// The selection's orders in their turn, each of which can be changed, moved up or cancelled.

import { changing } from "./courses.js";
import { ask, button, byId, field, h, render } from "./dom.js";
import { again, give, offerUndo } from "./giving.js";
import { wordsOf } from "./usage.js";
import { on, world } from "./world.js";

/** @import { Reply } from "./world.js" */

/** @param {string} start Of the command that amends it. @param {string} text */
async function reword(start, text) {
  const box = h("textarea", { rows: 3, required: true, spellcheck: "false", "aria-label": "Order" }, text);
  const about = h("p", { class: "dim" }, "Its places can also be dragged on the map.");
  // A refusal leaves the text there to be mended.
  while (await ask("Change the order", "Change", field("Order", box), about)) {
    try {
      return await give(`${start} ${box.value.trim().replaceAll(/\s*\n\s*/g, " ")}`);
    } catch (error) {
      Object.assign(about, { className: "bad", textContent: /** @type {Error} */ (error).message });
    }
  }
}

/** @param {Reply} order @param {number} turn @param {Reply[]} all */
function row(order, turn, all) {
  const [verb, , ...rest] = wordsOf(order.command);
  const text = [...(["task", "behave"].includes(verb) ? [] : [verb]), ...rest].join(" ");
  const [amend, cancel] = [changing("amend", order), changing("cancel", order)];
  // The later one is changed first, as that leaves the earlier one its number.
  const swap = turn > 0 &&
    order.queued && [
      `${amend} ${all[turn - 1].command}`,
      `${changing("amend", all[turn - 1])} ${order.command}`,
    ];
  const drop = async () => {
    await give(cancel);
    offerUndo(`Cancelled: ${text}.`, again(all));
  };
  /** @param {string} label */
  const named = (label) => ({ title: label, "aria-label": `${label} order ${turn + 1}` });
  return h(
    "li",
    { class: order.queued ? "" : "running" },
    h("code", { title: order.command }, text.replaceAll(";", "; ")),
    swap && button("↑", () => give(...swap), named("Move up")),
    button("✎", () => reword(amend, order.command), named("Change")),
    button("×", drop, named("Cancel")),
  );
}

export function startQueue() {
  on("orders unit selection selected", () => {
    const { orders, unit, selection } = world.parts;
    /** @type {Reply[]} */
    const shown = world.group.length > 0 || !(unit ?? selection) ? [] : (orders ?? []);
    render(byId("queue"), shown, () =>
      shown.length > 0 ? [h("h2", {}, "Orders"), h("ol", { class: "items scroll" }, ...shown.map(row))] : [],
    );
  });
}
