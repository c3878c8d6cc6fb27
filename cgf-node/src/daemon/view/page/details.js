// The selection: what it is, its state, and what its behaviour is doing.

import { button, byId, facts, h, plain, render } from "./dom.js";
import { openBehavior } from "./editor.js";
import { give } from "./giving.js";
import { followSelection, jumpTo } from "./map.js";
import { isSide, word } from "./node.js";
import { selectAll } from "./selection.js";
import { on, select, world } from "./world.js";

/** @import { Reply } from "./world.js" */

/** @param {Reply} unit @returns {[string, string][]} */
function unitFacts({
  name,
  template,
  force,
  x,
  y,
  strength,
  immobile,
  disarmed,
  entities,
  order,
  keys,
  posts,
  losses,
  members,
  ...rest
}) {
  const losing = { "cannot move": immobile, "cannot fire": disarmed, destroyed: entities - strength };
  const states = Object.entries(losing).flatMap(([state, count]) => (count > 0 ? `${count} ${state}` : []));
  return [
    ["strength", [`${strength - immobile - disarmed} of ${entities} fit`, ...states].join(", ")],
    ["position", `${x.toFixed(0)},${y.toFixed(0)}`],
    ...others(rest),
  ];
}

/** @param {Reply} aggregate @returns {[string, string][]} */
function aggregateFacts({ id, name, force, echelon, x, y, lat, lon, ...rest }) {
  const position = x === null ? `${lat.toFixed(5)}, ${lon.toFixed(5)}` : `${x.toFixed(0)},${y.toFixed(0)}`;
  return [["position", position], ...others(rest)];
}

/** The fields of a result that say something. @param {Reply} fields @returns {[string, string][]} */
const others = (fields) =>
  Object.entries(fields)
    .map(([key, value]) => /** @type {[string, string]} */ ([key.replaceAll("_", " "), plain(value)]))
    .filter(([key, text]) => text !== plain(null) && key !== "behavior");

/** @param {Reply} shown @returns {[string, string][]} */
function entityFacts({
  name,
  id,
  type,
  force,
  local,
  x,
  y,
  z,
  lat,
  lon,
  heading,
  speed,
  order,
  description,
  contact,
  ...rest
}) {
  return [
    ["position", x === null ? "far from the arena" : `${x.toFixed(0)},${y.toFixed(0)} at ${z.toFixed(0)} m`],
    ["lat, lon", `${lat.toFixed(5)}, ${lon.toFixed(5)}`],
    ["heading", `${heading.toFixed(0)}°`],
    ["speed", `${speed.toFixed(1)} m/s, ${(speed * 3.6).toFixed(0)} km/h`],
    ...others(rest),
  ];
}

/** @param {Reply} it An entity or a unit. @param {string} about */
function identity(it, about) {
  const find = () => {
    jumpTo(world.parts.selection ?? world.parts.unit ?? world.parts.aggregate);
    followSelection(true);
  };
  return [
    h(
      "h3",
      {},
      h("span", { class: `mark ${it.force}` }),
      h("span", { class: "grow" }, it.name),
      button("Follow", find),
    ),
    h("div", { class: "dim" }, about),
  ];
}

const HINTS = /** @type {[string, string][]} */ ([
  ["Click", "select"],
  ["Shift+click, drag", "select several"],
  ["Right click", "send it there"],
  ["Shift+right click", "after its other orders"],
  ...(isSide ? [] : [["Drag a selection", "put it elsewhere"]]),
  ["Drag, wheel", "pan and zoom"],
]);

/** Each of several that are selected, with a button that leaves it out. */
function groupIdentity() {
  const { group } = world;
  /** @param {import("./world.js").Subject} it */
  const chip = (it) =>
    button(`${it.name} ×`, () => selectAll(group.filter((other) => other !== it)), { title: "Leave it out" });
  return [
    h(
      "h3",
      {},
      h("span", { class: "grow" }, `${group.length} selected`),
      button("Clear", () => select(null)),
    ),
    h("div", { class: "buttons chips scroll" }, ...group.map(chip)),
  ];
}

function showSelection() {
  const { selection, unit, aggregate } = world.group.length > 0 ? /** @type {Reply} */ ({}) : world.parts;
  const subject = [selection?.id, selection?.name, unit?.name, aggregate?.id, aggregate?.name];
  render(byId("identity"), [subject, world.group, world.ground], () => {
    if (world.group.length > 0) return groupIdentity();
    if (world.ground) return [];
    if (unit) return identity(unit, [unit.template ?? "headquarters", unit.force].join(" · "));
    if (aggregate) {
      const { echelon, force, id } = aggregate;
      return identity(aggregate, [echelon ?? "unit", force, "remote", id].join(" · "));
    }
    if (!selection) return [h("h2", {}, "Nothing is selected"), facts(HINTS)];
    const { type, description, force, local, contact, id } = selection;
    return identity(
      selection,
      [local && type, description, force, local ? "local" : contact ? "contact" : "remote", id]
        .filter(Boolean)
        .join(" · "),
    );
  });
  const pairs = unit
    ? unitFacts(unit)
    : aggregate
      ? aggregateFacts(aggregate)
      : selection && entityFacts(selection);
  render(byId("facts"), pairs, () => (pairs ? [h("h2", {}, "State"), facts(pairs)] : []));
}

function showStack() {
  const stack = world.group.length > 0 ? null : world.parts.stack;
  /** @type {Reply[]} */
  const frames = stack?.frames ?? [];
  const [rows, values] = byId("stack").children;
  const places = frames.map((it) => [it.stack, it.behavior, it.variant, it.state, it.statement]);
  render(rows, [stack?.name, places], () => {
    if (frames.length === 0) return [];
    const next = button("Next state", () => give(`next ${word(stack.name)}`));
    const row = (/** @type {Reply} */ it) =>
      h(
        "button",
        {
          type: "button",
          class: "row frame",
          title: "Open it in the editor",
          click: () => openBehavior(it.behavior, it.variant),
        },
        h(
          "span",
          { class: "grow" },
          `${it.behavior}${it.variant ? ` (${it.variant})` : ""} › `,
          h("b", { class: "warn" }, it.state),
          it.statement !== it.state && h("code", { class: "dim" }, ` ${it.statement}`),
        ),
      );
    return [h("h2", {}, "Stack", next), ...frames.map(row)];
  });
  const named =
    frames.length > 0 ? [...frames.map((it) => it.values), stack.variables, stack.descriptors] : [];
  const pairs = Object.entries(Object.assign({}, ...named));
  render(values, pairs, () => {
    const shown = facts(pairs.map(([key, value]) => [key, plain(value)]));
    return [h("summary", { class: "group", hidden: pairs.length === 0 }, "Values"), shown];
  });
}

export function startDetails() {
  byId("stack").append(h("div"), h("details", { class: "values" }));
  on("selection unit aggregate selected", showSelection);
  on("stack selected", showStack);
}
