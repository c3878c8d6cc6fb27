// The controls over and above the map: time, layers, placing and drawing.

import { position } from "./camera.js";
import { catalog } from "./catalog.js";
import { byId, clockText, control, h, render } from "./dom.js";
import { give } from "./giving.js";
import { drawGround } from "./ground.js";
import { measure } from "./measure.js";
import { command, Refusal, word } from "./node.js";
import { pick } from "./picking.js";
import { lookAgain, on, select, shows, world } from "./world.js";

/** The menu of types has a group for each way to move. @type {Record<string, string>} */
const GROUPS = { foot: "People", rotary: "Aircraft", fixed: "Aircraft", ship: "Ships" };
const SPEEDS = [0.25, 0.5, 1, 2, 5, 10, 20, 50];
const LAYERS = {
  terrain: "Relief and features",
  grid: "Grid",
  labels: "Names",
  units: "Units as one symbol",
  areas: "Areas and obstacles",
  routes: "Routes",
  shots: "Shots",
  fixes: "Last fix and dead reckoning",
  visible: "Selection's visible area",
  cover: "Cover from the selection",
  posts: "Selected unit's posts and losses",
  planner: "Selection's local map",
  patches: "Cached patches",
};
/** How many names are tried for something new. */
const NAMES_MAX = 1000;

/** @param {string} id @param {() => unknown} action */
const onClick = (id, action) => byId(id).addEventListener("click", action);

/** @type {Map<string, number>} The last number that was used with each prefix. */
const numbers = new Map();

/** Makes an entity or a unit under the first name that is free. @param {string} kind @param {string} rest */
async function make(kind, rest) {
  const [verb, type] = kind.split(/ (.*)/);
  const force = control("force").value;
  const prefix = { friendly: "Blue", opposing: "Red" }[force] ?? "Green";
  const { local = [], units = [] } = world.parts.roll ?? {};
  const known = new Set([...local, ...units].map((it) => it.name.toLowerCase()));
  for (let tries = 0; ; tries += 1) {
    numbers.set(prefix, (numbers.get(prefix) ?? 0) + 1);
    const name = `${prefix}${numbers.get(prefix)}`;
    if (known.has(name.toLowerCase())) continue;
    try {
      const made = await command(`${verb} ${name} ${word(type)} ${rest} force ${force}`);
      return select(verb === "unit" ? name : made.id);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "name_taken") || tries > NAMES_MAX) throw error;
    }
  }
}

async function place() {
  for (;;) {
    const what = control("kind").value.split(/ (.*)/)[1];
    const click = await pick(
      `Click where the ${what} goes, or drag the way it faces. With Shift, place several.`,
      { aims: true },
    );
    if (!click) return;
    const { at, toward } = click;
    const degrees =
      toward && (Math.round((Math.atan2(toward[0] - at[0], toward[1] - at[1]) * 180) / Math.PI) + 360) % 360;
    await make(control("kind").value, position(at) + (toward ? ` heading ${degrees}` : ""));
    if (!click.shift) return;
  }
}

async function barrage() {
  const click = await pick("Click where the shells fall, or drag from there to the edge of their ground.", {
    aims: true,
  });
  if (!click) return;
  const { at, toward } = click;
  const radius = toward ? ` radius ${Math.round(Math.hypot(toward[0] - at[0], toward[1] - at[1]))}` : "";
  await give(`barrage ${position(at)}${radius}`);
}

function showKinds() {
  const kinds = [
    ...catalog.types.map(({ name, moves }) => ({ name, verb: "create", group: GROUPS[moves] ?? "Vehicles" })),
    ...catalog.templates.map(({ name }) => ({ name, verb: "unit", group: "Units" })),
  ];
  /** @param {string} label */
  const group = (label) => {
    const own = kinds.filter((it) => it.group === label);
    return h(
      "optgroup",
      { label },
      ...own.map(({ name, verb }) => h("option", { value: `${verb} ${name}` }, name)),
    );
  };
  render(byId("kind"), kinds, () => [...new Set(kinds.map((it) => it.group))].map(group));
}

function showSpeed() {
  const speed = world.parts.speed ?? 1;
  const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
  render(byId("pace"), speeds, () => speeds.map((value) => h("option", { value }, `×${value}`)));
  control("pace").value = String(speed);
}

function startTransport() {
  onClick("pause", () => give(world.parts.status?.paused ? "resume" : "pause"));
  onClick("step", () => give(`step ${control("span").value}`));
  onClick("reset", () => give("reset"));
  byId("pace").addEventListener("change", () => {
    const line = `pace ${control("pace").value}`;
    // The menu shows the speed that the node has, not one that it was asked for.
    showSpeed();
    return give(line);
  });
  on("speed", showSpeed);
  on("status", () => {
    const { time, paused } = world.parts.status;
    Object.assign(byId("clock"), { textContent: clockText(time), className: paused ? "warn" : "" });
    render(byId("pause"), paused, () => [paused ? "Resume" : "Pause"]);
  });
}

function startLayers() {
  for (const [layer, title] of Object.entries(LAYERS)) {
    const change = () => {
      world.layers = [...(world.layers ?? []).filter((it) => it !== layer), ...(box.checked ? [layer] : [])];
      lookAgain();
    };
    const box = h("input", { type: "checkbox", change });
    on("view", () => {
      box.checked = shows(layer);
    });
    byId("layers").append(h("label", {}, box, title));
  }
}

export function startTools() {
  startTransport();
  startLayers();
  onClick("place", place);
  onClick("barrage", barrage);
  onClick("measure", measure);
  for (const kind of ["area", "obstacle", "minefield"]) onClick(`draw-${kind}`, () => drawGround(kind));
  on("catalog", showKinds);
  on("ground", () => {
    byId("title").textContent = world.parts.ground.name;
    document.title = [world.parts.ground.name, "cgf-node"].filter(Boolean).join(" · ");
  });
}
