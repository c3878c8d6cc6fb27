// The plan view on a recording.

import { startBattle } from "./battle.js";
import { ask, button, byId, clockText, control, facts, h, render, toast } from "./dom.js";
import { followSelection, jumpTo, startMap } from "./map.js";
import { post, Refusal, showRefusals } from "./node.js";
import { startPanels } from "./panels.js";
import { followClock, isAtEnd, now, player, seek } from "./player.js";
import { startTimeline } from "./timeline.js";
import { apply, on, select, viewport, world } from "./world.js";

/** The least ground that the map shows around the entities, in metres. */
const MARGIN_M = 200;

function togglePlaying() {
  const from = isAtEnd() ? (player.speed < 0 ? player.end : player.start) : now();
  seek(player.playing ? now() : from, { playing: !player.playing });
}

/** Reads `h:mm:ss`, `m:ss` or seconds. @param {string} text */
function seconds(text) {
  if (!/^(\d+:){0,2}\d+(\.\d*)?$/.test(text)) throw new Refusal("bad_value", "give a time like 0:12:30");
  return text.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
}

function startTransport() {
  byId("pause").addEventListener("click", togglePlaying);
  byId("canvas").addEventListener("keydown", ({ key }) => key === " " && togglePlaying());
  control("speed").addEventListener("input", () => {
    const { valueAsNumber: speed, validity } = control("speed");
    if (validity.valid && Number.isFinite(speed)) seek(now(), { speed });
  });
  control("moment").addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    seek(seconds(control("moment").value.trim()));
  });
  control("picture").addEventListener("change", () =>
    seek(now(), { side: control("picture").value || null }),
  );
  on("status trouble", () => {
    byId("clock").textContent = clockText(world.parts.status.time);
    render(byId("pause"), player.playing, () => [player.playing ? "Pause" : "Play"]);
    render(byId("health"), world.trouble, () => [h("span", { class: "bad" }, world.trouble)]);
  });
}

/** Goes to an entity, or to the first member of a unit. @param {string} key */
async function locate(key) {
  const member = world.parts.roll.local.find((/** @type {{parent: string}} */ it) => it.parent === key);
  const view = { ...viewport(), selected: member?.id ?? key };
  const { selection } = await post("frame", { time: now(), side: player.side, view });
  if (selection) jumpTo(selection);
}

function showSelection() {
  const it = world.parts.selection;
  const follow = () => {
    jumpTo(world.parts.selection);
    followSelection(true);
  };
  render(byId("identity"), [it?.id, it?.name, it?.contact], () => {
    if (!it) return [];
    const name = h("span", { class: "grow" }, it.name);
    const about = [it.type, it.force, it.contact ? "a contact" : it.parent, it.id];
    return [
      h("h3", {}, h("span", { class: `mark ${it.force}` }), name, button("Follow", follow)),
      h("div", { class: "dim" }, about.filter(Boolean).join(" · ")),
    ];
  });
  /** @type {[string, string][] | null} */
  const pairs = it && [
    ["lat, lon", `${it.lat.toFixed(5)}, ${it.lon.toFixed(5)}`],
    ["heading", `${it.heading.toFixed(0)}°`],
    ["speed", `${it.speed.toFixed(1)} m/s`],
    ["damage", it.damage],
  ];
  render(byId("facts"), pairs, () => (pairs ? [facts(pairs)] : []));
}

async function carryOn() {
  seek(now(), { playing: false });
  const about = "A node starts from this moment, paused, on the network that this review was configured for.";
  if (!(await ask(`Carry on from ${clockText(now())}?`, "Start the node", h("p", { class: "dim" }, about))))
    return;
  control("live").disabled = true;
  toast("good", "The journal is being replayed up to this moment…");
  try {
    const address = new URL((await post("live", { time: now() })).address);
    address.hostname = location.hostname;
    byId("live").replaceWith(
      h("a", { id: "live", href: address.href, target: "_blank" }, "Open the live node"),
    );
    toast("good", "The node is running. Open it from the top of the page.");
  } finally {
    control("live").disabled = false;
  }
}

showRefusals();
const recording = await post("recording");
const { backdrop, bounds, missing } = recording;
document.title = `${recording.title} · Review`;
byId("title").textContent = recording.title;
byId("live").hidden = !recording.is_journal;
byId("live").addEventListener("click", carryOn);
if (missing.length > 0) {
  const gaps = missing.map((/** @type {string} */ gap) => h("p", { class: "warn" }, gap));
  byId("missing").append(h("h2", {}, "Missing"), ...gaps);
}
seek(recording.start, { start: recording.start, end: recording.end });

startPanels();
startMap({ click: ({ key }) => select(key ?? null) });
startBattle({ goTo: locate });
on("selection", showSelection);
const layers = ["grid", "labels", "areas", "shots", ...(recording.has_ground ? ["terrain"] : [])];
apply({
  ...backdrop,
  extent: bounds?.map(
    (/** @type {number} */ edge, /** @type {number} */ nth) => edge + (nth < 2 ? -MARGIN_M : MARGIN_M),
  ),
  ground: recording.has_ground
    ? backdrop.ground
    : { ...backdrop.ground, size: [0, 0], sources: ["not given"] },
  camera: { ...backdrop.camera, layers, moves: 0, selected: null },
  // The backdrop is of the recording's end, so whatever changes with time is left out.
  fieldworks: [],
  barrages: [],
  missiles: [],
  roll: null,
  clouds: [],
  symbols: {},
  clusters: {},
});
startTransport();
startTimeline(recording.marks, recording.fire);
followClock();
