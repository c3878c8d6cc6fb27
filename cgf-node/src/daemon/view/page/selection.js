// The entities and units that this page's orders go to.

import { toast } from "./dom.js";
import { Refusal } from "./node.js";
import { on, pose, select, world } from "./world.js";

/** @import { Reply, Subject } from "./world.js" */

const GROUP_MAX = 200;

/** One of this node's entities or units, as far as the page knows of it. @param {string} key @returns {Subject | undefined} */
function subject(key) {
  const { selection, unit, roll } = world.parts;
  const symbol = world.symbols.get(key);
  if (symbol) return symbol.local ? { key, name: symbol.name, isUnit: Boolean(symbol.strength) } : undefined;
  /** @type {Reply | undefined} */
  const listed = [selection?.local && selection, unit, ...(roll?.local ?? []), ...(roll?.units ?? [])].find(
    (it) => it && [it.id, it.name.toLowerCase()].includes(key.toLowerCase()),
  );
  return listed && { key, name: listed.name, isUnit: !listed.id };
}

/** All that is selected and can be given orders. @returns {Subject[]} */
export function subjects() {
  if (world.group.length > 0) return world.group;
  const only = world.selected && subject(world.selected);
  return only ? [only] : [];
}

/** @param {Subject[]} all */
export function selectAll(all) {
  if (all.length > GROUP_MAX) toast("bad", `At most ${GROUP_MAX} can be selected together.`);
  const group = all.slice(0, GROUP_MAX);
  select(group.at(-1)?.key ?? null, null, group.length > 1 ? group : []);
}

/** Adds to the selection. Remote entities take no orders, so they are left out. @param {string[]} keys */
export function include(keys) {
  const chosen = subjects();
  const more = keys.flatMap((key) => subject(key) ?? []);
  selectAll([...chosen, ...more.filter((it) => !chosen.some(({ name }) => name === it.name))]);
}

/** Adds one to the selection, or takes it out. @param {string} key */
export function toggle(key) {
  const [chosen, name] = [subjects(), subject(key)?.name];
  if (chosen.some((it) => it.name === name)) selectAll(chosen.filter((it) => it.name !== name));
  else include([key]);
}

/** Where a symbol is on the ground, if it is in view. @param {string} key */
export function whereIs(key) {
  const symbol = world.symbols.get(key);
  const { x, y } = symbol ? pose(symbol) : {};
  return x === undefined || y === undefined ? undefined : [x, y];
}

/** What a click was on, as a command names it. @param {string | undefined} key */
export function nameAt(key) {
  const symbol = world.symbols.get(key ?? "");
  if (!key || !symbol) throw new Refusal("no_such_entity", "there is no symbol there");
  // Markings need not differ, but ids do.
  return symbol.local ? symbol.name : key;
}

/** Like `nameAt`, but never a unit. @param {string | undefined} key */
export function entityAt(key) {
  const { strength, echelon } = world.symbols.get(key ?? "") ?? {};
  if (strength || echelon) throw new Refusal("no_such_entity", "that is a unit; zoom in, and click a member");
  return nameAt(key);
}

/** Lets go of a selection that is gone, as its id may be given to another entity. */
export function startSelection() {
  /** @type {string | undefined} */
  let described;
  on("selected", () => {
    described = undefined;
  });
  on("selection unit", () => {
    const now = world.parts.selection?.id ?? world.parts.unit?.name;
    if (!now && described === world.selected) selectAll(world.group.filter((it) => it.key !== described));
    described = now;
  });
}
