// The order of battle: units and entities by force, and the remote units and entities.

import { byId, control, h, render } from "./dom.js";
import { lookAgain, on, select, world } from "./world.js";

/** @import { Reply } from "./world.js" */

/** With more units than this, they start closed. */
const OPEN_MAX = 20;
/** @type {Map<string, boolean>} The branches that the operator has opened or closed. */
const opened = new Map();

/** @type {(key: string) => unknown} Goes to what a row stands for. */
let goTo = () => {};

/** @param {string} key @param {Reply} it @param {string} note */
function row(key, it, note) {
  const click = async (/** @type {MouseEvent} */ event) => {
    event.preventDefault();
    select(key);
    await goTo(key);
  };
  return h(
    "button",
    { type: "button", class: "row", "data-key": key, click },
    h("span", { class: `mark ${it.force} ${it.damage === "destroyed" || it.strength === 0 ? "lost" : ""}` }),
    h("span", { class: "grow" }, it.name || key),
    h("small", {}, note),
  );
}

/** @param {string} key @param {Node | string} title @param {Node[]} children @param {boolean} usually */
function branch(key, title, children, usually) {
  const open = world.find !== "" || (opened.get(key) ?? usually);
  const summary = h("summary", { class: typeof title === "string" ? "group" : "unit" }, title);
  summary.addEventListener("click", (event) => event.defaultPrevented || opened.set(key, !details.open));
  const details = h("details", { open }, summary, h("div", { class: "nest" }, ...children));
  return details;
}

/** @param {Reply} roll */
function tree({ units, local, remote, aggregates, more }) {
  /** @param {Reply} it */
  const entity = (it) => row(it.id, it, it.description ?? it.type);
  /** @param {Reply} it @returns {Node} */
  const unit = (it) => {
    const title = row(it.name, it, [it.mission, `${it.strength}/${it.entities}`].filter(Boolean).join(" · "));
    return branch(
      `unit ${it.name}`,
      title,
      under(it.name, () => true),
      !it.parent && units.length <= OPEN_MAX,
    );
  };
  const listed = new Set(units.map((/** @type {Reply} */ it) => it.name));
  /** What belongs to a unit, or to none that is listed. @param {string | null} name @param {(it: Reply) => boolean} fits */
  const under = (name, fits) => {
    /** @param {Reply} it */
    const belongs = (it) => (listed.has(it.parent) ? it.parent : null) === name && fits(it);
    return [...local.filter(belongs).map(entity), ...units.filter(belongs).map(unit)];
  };
  const forces = ["friendly", "opposing", "neutral", "other"].map((force) => {
    const children = under(null, (it) => it.force === force);
    return children.length > 0 && branch(force, force[0].toUpperCase() + force.slice(1), children, true);
  });
  const isEmpty = units.length + local.length + remote.length + aggregates.length === 0;
  /** @param {Reply} it */
  const aggregate = (it) => row(it.key, it, it.echelon ?? "");
  return [
    ...forces,
    aggregates.length > 0 && branch("aggregates", "Remote units", aggregates.map(aggregate), true),
    remote.length > 0 && branch("remote", "Remote", remote.map(entity), true),
    more && h("p", { class: "dim" }, "There are more. Type part of a name to find one."),
    isEmpty &&
      h("p", { class: "dim" }, world.find ? "No name has that in it." : (byId("roll").dataset.empty ?? "")),
  ];
}

/** @param {typeof goTo} go What a click on a row does, after it has selected. */
export function startBattle(go) {
  goTo = go;
  on("roll view selection", () => {
    const { roll, selection } = world.parts;
    if (!roll) return;
    render(byId("roll"), roll, () => tree(roll));
    for (const it of byId("roll").querySelectorAll("button")) {
      it.ariaPressed = String([world.selected, selection?.id].includes(it.dataset.key));
    }
  });
  control("find").addEventListener("input", () => {
    world.find = control("find").value;
    lookAgain();
  });
}
