// The field for one value of a command or a mission. Places and entities can be picked on the map.

import { position } from "./camera.js";
import { catalog } from "./catalog.js";
import { button, field, h, menu } from "./dom.js";
import { pick, pickMany } from "./picking.js";
import { entityAt, nameAt } from "./selection.js";
import { world } from "./world.js";

/** @import { Reply } from "./world.js" */
/**
 * @typedef {object} Kind
 * @property {string} label
 * @property {string} [hint]
 * @property {() => string[]} [choices] The only values.
 * @property {() => string[]} [suggestions]
 * @property {(what: string) => Promise<string | undefined>} [pick]
 * @property {boolean} [isPhrase] Whether the value is several words of a command.
 */

/** @param {Reply[] | undefined} rows */
const names = (rows) => (rows ?? []).map((it) => String(it.name));
const units = () => names(world.parts.roll?.units);
const entities = () => names(world.parts.roll?.local);
const areas = () => names(world.parts.areas);

/** @param {(click: import("./picking.js").Click) => string} read @returns {Kind["pick"]} */
const picking = (read) => async (what) => {
  const click = await pick(`Click: ${what}.`);
  return click ? read(click) : undefined;
};

/** @param {string} between @param {boolean} closed @returns {Kind["pick"]} */
const pickingMany = (between, closed) => async (what) =>
  (await pickMany(`Click each point: ${what}.`, { closed }))?.map(position).join(between);

/** @type {Kind} */
const PLACE = { label: "Place", hint: "east,north", pick: picking(({ at }) => position(at)) };
/** @type {Kind} */
const ENTITY = { label: "Entity", suggestions: entities, pick: picking(({ key }) => entityAt(key)) };
/** @type {Kind} */
const ANY = {
  label: "Name",
  suggestions: () => [...units(), ...entities()],
  pick: picking(({ key }) => nameAt(key)),
};
/** @type {Kind} */
const PATH = { label: "Points", hint: "points", suggestions: areas, pick: pickingMany(";", false) };

/**
 * By a usage's placeholder, alone or after its keyword, or by the type of a mission's parameter.
 * @type {Record<string, Kind>}
 */
export const KINDS = {
  POS: PLACE,
  "POS...": { label: "Points", hint: "points", pick: pickingMany(" ", false), isPhrase: true },
  NAME: ANY,
  CARRIER: { ...ANY, label: "Carrier" },
  TARGET: { ...ENTITY, label: "Target" },
  UNIT: { ...ANY, label: "Unit", suggestions: units },
  PARENT: { ...ANY, label: "Parent", suggestions: units },
  AREA: { label: "Area", choices: areas },
  TYPE: { label: "Type", choices: () => names(catalog.types) },
  TEMPLATE: { label: "Template", choices: () => names(catalog.templates) },
  "create NAME": { label: "Name" },
  "unit NAME": { label: "Name" },
  "area NAME": { label: "Name" },
  "obstacle NAME": { label: "Name" },
  "minefield NAME": { label: "Name" },
  "reshape NAME": { label: "Name", choices: () => [...areas(), ...names(world.parts.fieldworks)] },
  "munition NAME": { label: "Munition", choices: () => names(catalog.munitions.filter((it) => it.indirect)) },
  "munition TYPE": { label: "DIS type", suggestions: () => catalog.munitions.map((it) => it.dis) },
  "force F": { label: "Force", choices: () => ["friendly", "opposing", "neutral"] },
  "formation F": { label: "Formation", choices: () => ["column", "line", "wedge", "vee", "echelon"] },
  KEY: { label: "Setting", choices: () => Object.keys(catalog.get) },
  A: { label: "Value", hint: "degrees, or m/s² for a rate" },
  "heading A": { label: "Heading", hint: "degrees" },
  V: { label: "Speed", hint: "m/s, or 30km/h" },
  RATE: { label: "Rate", hint: "degrees a second" },
  METRES: { label: "Metres", hint: "metres" },
  M: { label: "Metres", hint: "metres" },
  N: { label: "Number" },
  ORDER: { label: "Number of the order" },
  X: { label: "Factor" },
  T: { label: "Time", hint: "90s, 5m, 2h" },
  "DX,DY": { label: "Distance", hint: "east,north" },
  CODE: { label: "Code", hint: "four octal digits" },
  EXPRESSION: { label: "Expression", isPhrase: true },
  "KEY=VALUE...": { label: "Values", hint: "key=value", isPhrase: true },
  "ORDER...": { label: "Order", isPhrase: true },

  position: { ...PLACE, suggestions: areas },
  entity: ENTITY,
  path: PATH,
  "list of position": PATH,
  area: { ...PATH, hint: "corners, or an area", pick: pickingMany(";", true) },
  boolean: { label: "", choices: () => ["true", "false"] },
  duration: { label: "", hint: "90s, 5m, 2h" },
  speed: { label: "", hint: "m/s, or 30km/h" },
  "carrier text": ANY,
  "who text": ANY,
};

let lists = 0;

/**
 * @param {string} label
 * @param {Kind} kind
 * @param {boolean} required
 * @returns {{element: HTMLElement, read: () => string}}
 */
export function input(label, kind, required) {
  const about = { required, "aria-label": label };
  if (kind.choices) {
    const choice = menu([...(required ? [] : [""]), ...kind.choices()], about);
    return { element: field(label, choice), read: () => choice.value };
  }
  lists += 1;
  const list = kind.suggestions && h("datalist", { id: `suggestions-${lists}` });
  const box = h("input", {
    ...about,
    list: list?.id,
    autocomplete: "off",
    placeholder: [kind.hint, !required && "optional"].filter(Boolean).join("; "),
    focus: () =>
      list?.replaceChildren(...(kind.suggestions?.() ?? []).map((value) => h("option", { value }))),
  });
  // A pick that is given up leaves the field as it was.
  const fill = async () => {
    box.value = (await kind.pick?.(label)) ?? box.value;
  };
  const element = field(
    label,
    box,
    kind.pick && button("Pick", fill, { "aria-label": `Pick ${label}` }),
    list,
  );
  return { element, read: () => box.value.trim() };
}
