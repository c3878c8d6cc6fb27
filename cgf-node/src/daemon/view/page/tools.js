// The controls over and above the map: time, layers, placing and saving. Each gives console commands.

import { camera, position } from "./camera.js";
import { ask, byId, clockText, control, field, h, toast } from "./dom.js";
import { pick } from "./map.js";
import { command, inquire, Refusal, word } from "./node.js";
import { lookAgain, on, select, shows, world } from "./world.js";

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

/** Has the `view` commands look where this page does. */
export async function shareCamera() {
  if (camera.origin) throw new Refusal("outside_arena", "the view commands reach only 500 km from the arena");
  const [center, scale] = [position([camera.x, camera.y]), Math.round(camera.width * camera.pixel)];
  await command(`view scale ${Math.max(10, Math.min(2e6, scale))}`);
  await command(`view center ${center}`);
  await command(`view select ${world.parts.selection?.id ?? ""}`);
}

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
    const click = await pick("Click where it goes. Hold Shift to place several; Escape cancels.");
    if (!click) return;
    await make(control("kind").value, position(onArena(click.at)));
    if (!click.shift) return;
  }
}

/** @param {number[]} at */
export function onArena(at) {
  if (camera.origin) throw new Refusal("outside_arena", "this is far from the arena");
  return at;
}

/** @param {string} name */
function offer(name) {
  const link = h(
    "a",
    { href: `api/file?${new URLSearchParams({ name })}`, download: name.split("/").at(-1) },
    "Download",
  );
  toast("good", `Saved ${name}. `, link);
}

/** @param {string} title @param {string} value @param {string} about */
async function askFile(title, value, about) {
  const input = h("input", { value, required: true });
  const agreed = await ask(
    title,
    "Save",
    h("p", { class: "dim" }, about),
    field("File, in the scenario's folder", input),
  );
  return agreed ? input.value.trim() : null;
}

async function saveScenario() {
  const about = "It starts with the forces where they are now, and the orders that they have.";
  const name = await askFile("Save as a scenario", "saved.toml", about);
  if (!name) return;
  try {
    offer((await command(`save ${word(name)}`)).file);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "file_exists")) throw error;
    if (await ask(`Replace ${name}?`, "Replace")) offer((await command(`save ${word(name)} replace`)).file);
  }
}

async function savePicture() {
  const name = await askFile("Save a picture", "view.png", "The node draws the map as it is now.");
  if (!name) return;
  await shareCamera();
  offer((await command(`view save ${word(name)}`)).file);
}

export async function startTools() {
  const give = (/** @type {string} */ line) => command(line).then(lookAgain);
  onClick("pause", () => give(world.parts.status?.paused ? "resume" : "pause"));
  onClick("step", () => give(`step ${control("span").value}`));
  onClick("reset", async () => (await ask("Start the scenario again?", "Reset")) && give("reset"));
  onClick("place", place);
  onClick("barrage", async () => {
    const click = await pick("Click where the shells fall.");
    if (click) await give(`barrage ${position(onArena(click.at))}`);
  });
  onClick("save-scenario", saveScenario);
  onClick("save-picture", savePicture);
  on("status", () => {
    const { time, paused } = world.parts.status;
    Object.assign(byId("clock"), { textContent: clockText(time), className: paused ? "warn" : "" });
    const action = paused ? "Resume" : "Pause";
    if (byId("pause").textContent !== action) byId("pause").textContent = action;
  });
  on("ground", () => {
    byId("title").textContent = world.parts.ground.name;
    document.title = [world.parts.ground.name, "cgf-node"].filter(Boolean).join(" · ");
  });

  for (const [layer, title] of Object.entries(LAYERS)) {
    /** @type {HTMLInputElement} */
    const box = h("input", {
      type: "checkbox",
      change: () => give(`view layer ${layer} ${box.checked ? "on" : "off"}`),
    });
    on("camera", () => {
      box.checked = shows(layer);
    });
    byId("layers").append(h("label", {}, box, title));
  }
  for (const [label, list, verb] of [
    ["Entities", "types", "create"],
    ["Units", "templates", "unit"],
  ]) {
    /** @type {{name: string}[]} */
    const rows = await inquire(list);
    byId("kind").append(
      h("optgroup", { label }, ...rows.map(({ name }) => h("option", { value: `${verb} ${name}` }, name))),
    );
  }
}
