// The selection: what it is, what its behaviour is doing, and the orders that it can be given.

import { position } from "./camera.js";
import { button, byId, facts, field, h, menu, plain, render } from "./dom.js";
import { library } from "./draft.js";
import { openBehavior } from "./editor.js";
import { followSelection, jumpTo, pick, pickMany } from "./map.js";
import { command, inquire, Refusal, word } from "./node.js";
import { onArena } from "./tools.js";
import { lookAgain, on, pose, world } from "./world.js";

/** @import { Click } from "./map.js" */
/** @import { Reply } from "./world.js" */
/** @typedef {{name: string, type: string, required: boolean}} Parameter */
/** @typedef {{name: string, about: string, parameters?: Parameter[]}} Errand A behaviour or a mission. */

/** @type {Errand[]} */
let missions = [];

/** @param {Click} click */
function target({ key }) {
  if (!key || world.symbols.get(key)?.strength)
    throw new Refusal("no_such_entity", "click one entity; zoom in to a unit's members");
  return key;
}

/** @param {string} line */
const give = (line) => command(line).then(lookAgain);

/** @param {Click} click */
const place = (click) => position(onArena(click.at));

/** @param {string} order All but its place. @returns {(click: Click) => string} */
const going = (order) => (click) => `${click.shift ? "then " : ""}${order} ${place(click)}`;

/** Sends the selection to a click. With Shift, it goes after its other orders. @param {Click} click */
export function orderTo(click) {
  const { selection, unit } = world.parts;
  if (unit) give(going(`task ${word(unit.name)} move`)(click));
  else if (selection?.local) give(going(`route ${word(selection.name)}`)(click));
}

/** A button that asks for a click, and makes a command of it. @param {string} label @param {string} prompt @param {(click: Click) => string | undefined} line */
function pointing(label, prompt, line) {
  return button(label, async () => {
    const click = await pick(prompt);
    const text = click && line(click);
    if (text) await give(text);
  });
}

/** The degrees from the selection to a click, by the compass or from its hull. @param {Click} click @param {boolean} relative */
function bearing({ at }, relative) {
  const symbol = world.symbols.get(world.parts.selection?.id);
  const { x, y, heading } = symbol ? pose(symbol) : { x: 0, y: 0, heading: 0 };
  const degrees = ((Math.atan2(at[0] - x, at[1] - y) - (relative ? heading : 0)) * 180) / Math.PI;
  return Math.round(((degrees % 360) + 360) % 360);
}

/** A field for an argument, which can be filled from the map if it is a place or an entity. @param {Parameter} parameter */
function argument({ name, type, required }) {
  const input = h("input", { name, required, placeholder: required ? type : `${type}, optional` });
  const isMany = ["area", "path", "list of position"].includes(type);
  const fill = async () => {
    if (isMany) {
      const points = await pickMany("Click each point, then press Enter.");
      input.value = points.map((it) => position(onArena(it))).join(";");
    } else {
      const click = await pick(`Click the ${type}.`);
      if (click) input.value = type === "entity" ? target(click) : place(click);
    }
  };
  return field(name, input, (isMany || type === "position" || type === "entity") && button("Pick", fill));
}

/** A form that gives a behaviour or a mission. @param {string} noun @param {string} start Of its command. @param {Errand[]} errands */
function errandForm(noun, start, errands) {
  const choice = menu(["", ...errands.map((it) => it.name)], { "aria-label": noun });
  choice.options[0].label = "Choose…";
  const rest = h("div");
  choice.addEventListener("change", () => {
    const errand = errands.find((it) => it.name === choice.value);
    const parts = errand && [
      h("p", { class: "dim" }, errand.about),
      ...(errand.parameters ?? []).map(argument),
      h("button", { class: "primary" }, "Give"),
    ];
    rest.replaceChildren(...(parts ?? []));
  });
  /** @param {SubmitEvent} event */
  const submit = async (event) => {
    event.preventDefault();
    const given = [...rest.querySelectorAll("input")].filter((it) => it.value.trim());
    await give([start, choice.value, ...given.map((it) => `${it.name}=${word(it.value.trim())}`)].join(" "));
    choice.value = "";
    rest.replaceChildren();
  };
  return h("form", { submit }, field(noun, choice), rest);
}

/** A menu whose choice ends a command. @param {string} label @param {string} start @param {string[]} choices */
function setting(label, start, choices) {
  const choice = menu(["", ...choices]);
  choice.options[0].label = "Set…";
  choice.addEventListener("change", () => {
    const line = `${start} ${choice.value}`;
    choice.value = "";
    return give(line);
  });
  return field(label, choice);
}

/** The buttons that entities and units share. @param {string} name As a word. */
const overrides = (name) =>
  ["Repair", "Resupply", "Remove"].map((it) => button(it, () => give(`${it.toLowerCase()} ${name}`)));

/** @param {string} name As a word. */
const engagement = (name) => setting("Weapons", `roe ${name}`, ["hold", "return", "free"]);

/** @param {string} name As a word. @param {boolean} isMember */
function entityOrders(name, isMember) {
  const behaviors = library.palette.filter((it) => it.parameters);
  return [
    h(
      "div",
      { class: "buttons" },
      pointing("Route", "Click where it goes, by a planned route.", going(`route ${name}`)),
      pointing("Go straight", "Click where it goes, in a straight line.", going(`goto ${name}`)),
      button("Halt", () => give(`halt ${name}`)),
      pointing("Face", "Click what the hull faces.", (click) => `heading ${name} ${bearing(click, false)}`),
      pointing("Turret", "Click what the turret faces.", (click) => `turret ${name} ${bearing(click, true)}`),
      pointing("Fire", "Click the target.", (click) => `fire ${name} ${target(click)}`),
      pointing("Put", "Click where it is put, at once.", (click) => `place ${name} ${place(click)}`),
      isMember && button("Release", () => give(`release ${name}`), { title: "Hand it back to its unit" }),
      ...overrides(name),
    ),
    h(
      "div",
      { class: "pair" },
      engagement(name),
      setting("Damage", `damage ${name}`, ["none", "mobility", "firepower", "destroyed"]),
    ),
    errandForm("Behaviour", `behave ${name}`, behaviors),
  ];
}

/** @param {string} name As a word. */
function unitOrders(name) {
  return [
    h(
      "div",
      { class: "buttons" },
      pointing("Move", "Click where it goes.", going(`task ${name} move`)),
      pointing("Attack", "Click the objective.", going(`task ${name} attack`)),
      button("Halt", () => give(`halt ${name}`)),
      button("Release", () => give(`release ${name}`), {
        title: "Hand its members back to it, and it to its parent",
      }),
      ...overrides(name),
    ),
    h(
      "div",
      { class: "pair" },
      engagement(name),
      setting("Formation", `formation ${name}`, ["column", "line", "wedge", "vee", "echelon"]),
    ),
    errandForm("Mission", `task ${name}`, missions),
  ];
}

/** @param {Reply} unit @returns {[string, string][]} */
function unitFacts({
  name,
  template,
  force,
  x,
  y,
  strength,
  entities,
  keys,
  posts,
  losses,
  members,
  ...rest
}) {
  return [
    ["position", `${x.toFixed(0)},${y.toFixed(0)}`],
    ["strength", `${strength} of ${entities}`],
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
    .map(([key, value]) => /** @type {[string, string]} */ ([key.replace("_", " "), plain(value)]))
    .filter(([key, text]) => text !== plain(null) && key !== "behavior");

/** @param {Reply} shown @returns {[string, string][]} */
function entityFacts({ name, id, type, force, local, x, y, z, lat, lon, heading, speed, ...rest }) {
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
  ["Click", "select an entity or a unit"],
  ["Right click", "send it there"],
  ["With Shift", "after its other orders"],
  ["Drag, wheel", "pan and zoom"],
]);

function showSelection() {
  const { selection, unit, aggregate } = world.parts;
  const subject = [selection?.id, selection?.name, unit?.name, aggregate?.id, aggregate?.name];
  render(byId("identity"), subject, () => {
    if (unit) return identity(unit, [unit.template ?? "headquarters", unit.force].join(" · "));
    if (aggregate) {
      const { echelon, force, id } = aggregate;
      return identity(aggregate, [echelon ?? "unit", force, "remote", id].join(" · "));
    }
    if (!selection) return [h("h2", {}, "Nothing is selected"), facts(HINTS)];
    const { type, description, force, local, id } = selection;
    return identity(
      selection,
      [local ? type : description, force, local ? "local" : "remote", id].join(" · "),
    );
  });
  render(byId("orders"), [subject, unit ? missions : library.palette.map((it) => it.usage)], () => {
    if (unit) return unitOrders(word(unit.name));
    return selection?.local ? entityOrders(word(selection.name), Boolean(selection.unit)) : [];
  });
  const pairs = unit
    ? unitFacts(unit)
    : aggregate
      ? aggregateFacts(aggregate)
      : selection && entityFacts(selection);
  render(byId("facts"), pairs, () => (pairs ? [h("h2", {}, "State"), facts(pairs)] : []));
}

function showStack() {
  const { stack } = world.parts;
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
  on("selection unit aggregate library", showSelection);
  on("stack", showStack);
  on("library", async () => {
    missions = await inquire("missions");
    showSelection();
  });
}
