// The order of battle: totals, units and entities by force, and the remote units and entities.

import { button, byId, control, h, render } from "./dom.js";
import { keep } from "./memory.js";
import { lookAgain, on, select, world } from "./world.js";

/** @import { Reply } from "./world.js" */
/**
 * @typedef {object} Line
 * @property {string} id
 * @property {number} depth
 * @property {string} title
 * @property {boolean} [isOpen] Only a branch has this.
 * @property {string} [key] What a click selects. A heading has none.
 * @property {string} [mark]
 * @property {string} [note]
 * @property {Reply} [strength]
 */
/**
 * @typedef {object} Actions
 * @property {(key: string) => unknown} goTo What a click on a row does, after it has selected.
 * @property {(key: string) => unknown} [toggle] What a click with Shift or Ctrl does.
 * @property {(unit: string, parent: string | null) => unknown} [attach] What dropping a unit does.
 */

const FORCES = ["friendly", "opposing", "neutral", "other"];
/** With more units than this, they start closed. */
const OPEN_MAX = 20;
/** Each force has so many rows of each kind at first, and so many at most. */
const [ROWS, ROWS_MAX] = [300, 3000];
const UNIT = "unit ";

/** @type {Map<string, boolean>} The branches that the operator has opened or closed. */
const opened = new Map(keep("branches", () => [...opened]));
/** @type {Map<string, HTMLElement>} Each line keeps its element, and so its focus, while its figures change. */
let elements = new Map();
/** @type {Actions} */
let actions = { goTo() {} };

/** @param {number} count */
const figure = (count) => count.toLocaleString("en");

/** The lines that are in sight, from the top. @param {Reply} roll @returns {Line[]} */
function lines({ units, local, remote, aggregates }) {
  const listed = new Set(units.map((/** @type {Reply} */ it) => it.name));
  /** @type {Map<string, Reply[]>} By the unit that they belong to, or else by their force. */
  const parts = new Map();
  for (const it of [...local, ...units]) {
    const owner = listed.has(it.parent) ? UNIT + it.parent : it.force;
    parts
      .set(owner, parts.get(owner) ?? [])
      .get(owner)
      ?.push(it);
  }
  const areFew = units.filter((/** @type {Reply} */ it) => !it.parent).length <= OPEN_MAX;
  /** @param {Line} line @param {boolean} usually @param {() => Line[]} below */
  const branch = (line, usually, below) => {
    const isOpen = world.find !== "" || (opened.get(line.id) ?? usually);
    return [{ ...line, isOpen }, ...(isOpen ? below() : [])];
  };
  /** @param {Reply} it @param {number} depth @returns {Line[]} */
  const item = (it, depth) => {
    const key = it.id ?? it.key ?? it.name;
    const mark = `${it.force} ${it.strength === 0 ? "destroyed" : (it.damage ?? "")}`;
    const line = { id: `row ${key}`, depth, key, mark, title: it.name || key };
    if (it.id || it.key) return [{ ...line, note: it.description ?? it.type ?? it.echelon }];
    const unit = { ...line, id: UNIT + key, note: it.mission, strength: it };
    return branch(unit, !it.parent && areFew, () =>
      (parts.get(unit.id) ?? []).flatMap((part) => item(part, depth + 1)),
    );
  };
  /** @param {string} id @param {string} title @param {Reply[]} rows */
  const heading = (id, title, rows = []) =>
    rows.length > 0 ? branch({ id, depth: 0, title }, true, () => rows.flatMap((it) => item(it, 0))) : [];
  return FORCES.flatMap((force) => {
    const title = force[0].toUpperCase() + force.slice(1);
    const theirs = [...aggregates, ...remote].filter((it) => it.force === force);
    return [
      ...heading(force, title, parts.get(force)),
      ...heading(
        `remote ${force}`,
        `${title}, ${theirs.some((it) => it.type === "contact") ? "contacts" : "remote"}`,
        theirs,
      ),
    ];
  });
}

/** How many can both move and fire, and how many there were. @param {Reply} counts */
function strengthOf({ strength, damaged = 0, entities }) {
  const title = `${strength - damaged} fit, ${damaged} damaged, ${entities - strength} destroyed`;
  return h(
    "small",
    { class: `count ${damaged > 0 ? "warn" : ""}`, title },
    `${figure(strength - damaged)}/${figure(entities)}`,
  );
}

/** @param {Line} line */
function makeElement({ id, key, title, isOpen }) {
  const flip = () => {
    opened.set(id, twist?.ariaExpanded !== "true");
    show();
  };
  /** @type {HTMLElement | undefined} */
  const twist =
    isOpen === undefined
      ? undefined
      : button("", flip, { class: "twist", "aria-label": `Parts of ${title}` });
  const click = async (/** @type {MouseEvent} */ event) => {
    if (!key) return flip();
    if (actions.toggle && (event.shiftKey || event.ctrlKey || event.metaKey)) return actions.toggle(key);
    select(key);
    await actions.goTo(key);
  };
  const element = h(
    "div",
    { class: "line" },
    twist,
    h("button", { type: "button", class: key ? "row" : "heading", click }),
  );
  if (actions.attach && (id.startsWith(UNIT) || FORCES.includes(id))) allowDrops(element, key ?? null);
  return element;
}

/** A unit can be dropped on another, or on its force's heading. @param {HTMLElement} element @param {string | null} unit */
function allowDrops(element, unit) {
  const type = "application/x-cgf-unit";
  element.draggable = unit !== null;
  element.addEventListener("dragstart", (event) => event.dataTransfer?.setData(type, unit ?? ""));
  element.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes(type)) return;
    event.preventDefault();
    element.classList.add("target");
  });
  element.addEventListener("dragleave", () => element.classList.remove("target"));
  element.addEventListener("drop", (event) => {
    event.preventDefault();
    element.classList.remove("target");
    const dropped = event.dataTransfer?.getData(type);
    if (dropped && dropped !== unit) actions.attach?.(dropped, unit);
  });
}

/** @param {HTMLElement} element @param {Line} line */
function update(element, { depth, isOpen, title, mark, note, strength }) {
  const [twist, row] = [
    element.querySelector(".twist"),
    /** @type {HTMLElement} */ (element.lastElementChild),
  ];
  element.style.setProperty("--depth", String(depth));
  if (twist) twist.ariaExpanded = String(isOpen);
  render(row, [title, mark, note, strength], () => {
    row.title = [title, note].filter(Boolean).join(" · ");
    return [
      mark && h("span", { class: `mark ${mark}` }),
      h("span", { class: "name" }, title),
      h("small", { class: "grow" }, note),
      strength && strengthOf(strength),
    ];
  });
}

/** @param {Reply[]} totals */
function totalsTable(totals) {
  const heads = ["", "Fit", "Dam.", "Lost"].map((it) => h("th", { title: it === "Dam." && "Damaged" }, it));
  /** @param {Reply} total */
  const row = ({ force, local, entities, strength, damaged }) =>
    h(
      "tr",
      { title: `${force}, ${local ? "local" : "remote"}: ${figure(entities)} in all` },
      h("td", {}, h("span", { class: `mark ${force}` }), ` ${local ? force : "remote"}`),
      ...[strength - damaged, damaged, entities - strength].map((it) => h("td", {}, figure(it))),
    );
  return h("table", {}, h("tr", {}, ...heads), ...totals.map(row));
}

function showNote(/** @type {boolean} */ isEmpty) {
  const rows = world.rows ?? ROWS;
  const more = () => {
    world.rows = rows + ROWS;
    lookAgain();
  };
  const { more: isCut, totals } = world.parts.roll;
  render(byId("roll-note"), [isEmpty, isCut, rows, world.find === ""], () => [
    isEmpty && (world.find ? "No name has that in it." : byId("roll").dataset.empty),
    isCut && "Not all are listed. Find one by its name. ",
    isCut && totals && rows < ROWS_MAX && button("List more", more),
  ]);
}

function show() {
  const { roll } = world.parts;
  if (!roll) return;
  const [box, all, before] = [byId("roll"), lines(roll), elements];
  elements = new Map(all.map((line) => [line.id, before.get(line.id) ?? makeElement(line)]));
  for (const [id, element] of before) if (!elements.has(id)) element.remove();
  let next = box.firstElementChild;
  for (const line of all) {
    const element = /** @type {HTMLElement} */ (elements.get(line.id));
    if (element === next) next = next.nextElementSibling;
    else box.insertBefore(element, next);
    update(element, line);
  }
  markSelected();
  showNote(all.length === 0);
  render(byId("totals"), roll.totals, () => [roll.totals?.length > 0 && totalsTable(roll.totals)]);
  // In a large exercise, the node lists only the parts of these.
  const open = world.find ? [] : all.flatMap((it) => (it.isOpen && it.key ? it.key : []));
  if (String(open) === String(world.open)) return;
  world.open = open;
  lookAgain();
}

function markSelected() {
  const keys = new Set([world.selected, world.parts.selection?.id, ...world.group.map((it) => it.key)]);
  for (const [id, element] of elements) {
    const row = element.querySelector(".row");
    if (row) row.ariaPressed = String(keys.has(id.slice(id.indexOf(" ") + 1)));
  }
}

/** @param {Actions} given */
export function startBattle(given) {
  actions = given;
  on("roll", show);
  on("selected selection", markSelected);
  control("find").value = world.find;
  control("find").addEventListener("input", () => {
    world.find = control("find").value;
    show();
    lookAgain();
  });
}
