// The selection: what it is, what its behaviour is doing, and the orders that it can be given.

import { position } from "./camera.js";
import { button, byId, facts, field, h, menu, plain, render } from "./dom.js";
import { library } from "./draft.js";
import { openBehavior } from "./editor.js";
import { followSelection, jumpTo, pick, pickMany } from "./map.js";
import { command, word } from "./node.js";
import { onArena } from "./tools.js";
import { lookAgain, on, pose, world } from "./world.js";

/** @import { Click } from "./map.js" */
/** @import { Reply } from "./world.js" */
/** @typedef {{name: string, type: string, required: boolean}} Parameter */
/** @typedef {{name: string, about: string, parameters?: Parameter[]}} Errand A behaviour or a mission. */

/** @param {string} line */
const give = (line) => command(line).then(lookAgain);

/** @param {Click} click */
const place = (click) => position(onArena(click.at));

/** Sends the selection to a click. With Shift, it goes after its other orders. @param {Click} click */
export function orderTo(click) {
  const { selection } = world.parts;
  if (selection?.local) give(`${click.shift ? "then " : ""}route ${word(selection.name)} ${place(click)}`);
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
      if (click) input.value = type === "entity" ? (click.key ?? "") : place(click);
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

/** @param {string} name As a word. */
function entityOrders(name) {
  /** @param {string} verb */
  const going = (verb) => (/** @type {Click} */ click) =>
    `${click.shift ? "then " : ""}${verb} ${name} ${place(click)}`;
  return [
    h(
      "div",
      { class: "buttons" },
      pointing("Route", "Click where it goes, by a planned route.", going("route")),
      pointing("Go straight", "Click where it goes, in a straight line.", going("goto")),
      button("Halt", () => give(`halt ${name}`)),
      pointing("Face", "Click what the hull faces.", (click) => `heading ${name} ${bearing(click, false)}`),
      pointing("Turret", "Click what the turret faces.", (click) => `turret ${name} ${bearing(click, true)}`),
      button("Remove", () => give(`remove ${name}`)),
    ),
    errandForm(
      "Behaviour",
      `behave ${name}`,
      library.palette.filter((it) => it.parameters),
    ),
  ];
}

/** @param {Reply} shown @returns {[string, string][]} */
function entityFacts({ name, id, type, force, local, x, y, z, lat, lon, heading, speed, ...rest }) {
  const others = Object.entries(rest).filter(([key, value]) => value !== null && key !== "behavior");
  return [
    ["position", x === null ? "far from the arena" : `${x.toFixed(0)},${y.toFixed(0)} at ${z.toFixed(0)} m`],
    ["lat, lon", `${lat.toFixed(5)}, ${lon.toFixed(5)}`],
    ["heading", `${heading.toFixed(0)}°`],
    ["speed", `${speed.toFixed(1)} m/s, ${(speed * 3.6).toFixed(0)} km/h`],
    ...others.map(([key, value]) => /** @type {[string, string]} */ ([key.replace("_", " "), plain(value)])),
  ];
}

/** @param {Reply} it An entity or a unit. @param {string} about */
function identity(it, about) {
  const find = () => {
    jumpTo(world.parts.selection ?? world.parts.unit);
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
  const { selection } = world.parts;
  render(byId("identity"), selection?.id, () => {
    if (!selection) return [h("h2", {}, "Nothing is selected"), facts(HINTS)];
    const { type, force, local, id } = selection;
    return identity(selection, [type, force, local ? "local" : "remote", id].join(" · "));
  });
  const names = library.palette.map((it) => it.usage);
  render(byId("orders"), [selection?.id, names], () =>
    selection?.local ? entityOrders(word(selection.name)) : [],
  );
  render(byId("facts"), selection, () =>
    selection ? [h("h2", {}, "State"), facts(entityFacts(selection))] : [],
  );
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
          {},
          `${it.behavior}${it.variant ? ` (${it.variant})` : ""} › `,
          h("b", { class: "warn" }, it.state),
        ),
        h("code", { class: "dim grow" }, it.statement),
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
  on("selection unit library", showSelection);
  on("stack", showStack);
}
