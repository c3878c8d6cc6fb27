// Areas, obstacles and minefields: drawing them, listing them, and changing the one that is selected.

import { position } from "./camera.js";
import { ask, button, byId, control, field, h, render } from "./dom.js";
import { give, offerUndo } from "./giving.js";
import { shapeSources } from "./handles.js";
import { input, KINDS } from "./inputs.js";
import { showGround } from "./map.js";
import { word } from "./node.js";
import { ring } from "./pen.js";
import { pickMany } from "./picking.js";
import { on, select, shows, world } from "./world.js";

/** @typedef {{name: string, kind: string, corners: number[][], side?: string, known_to?: string[], local?: boolean}} Work */

/** This node's own. @returns {Work[]} */
function works() {
  /** @type {Work[][]} */
  const [areas, fieldworks] = [world.parts.areas ?? [], world.parts.fieldworks ?? []];
  return [
    ...areas.map((it) => ({ ...it, kind: "area", corners: ring(it.corners) })),
    ...fieldworks.filter((it) => it.local && it.kind !== "lane"),
  ];
}

const selected = () => works().find((it) => it.name === world.ground);

/** Twice the area, by the shoelace formula. @param {number[][]} corners */
const extent = (corners) =>
  Math.abs(
    corners.reduce(
      (sum, [x, y], nth) => sum + (corners.at(nth - 1)?.[0] ?? 0) * y - x * (corners.at(nth - 1)?.[1] ?? 0),
      0,
    ),
  );

/** @param {number[][]} corners @param {number[]} at */
function holds(corners, [x, y]) {
  const crossings = corners.filter(([east, north], nth) => {
    const [lastEast, lastNorth] = corners.at(nth - 1) ?? [];
    return north > y !== lastNorth > y && x < east + ((y - north) * (lastEast - east)) / (lastNorth - north);
  });
  return crossings.length % 2 === 1;
}

/** The name of the smallest one that is drawn at a place. @param {number[]} at */
export function groundAt(at) {
  const there = shows("areas") ? works().filter((it) => holds(it.corners, at)) : [];
  return there.sort((a, b) => extent(a.corners) - extent(b.corners))[0]?.name;
}

/** @param {string} kind `area`, `obstacle` or `minefield`. */
export async function drawGround(kind) {
  const points = await pickMany(`Click the corners of the ${kind}, or two corners of a box.`, {
    closed: true,
  });
  if (!points) return;
  const [stem, taken] = [kind[0].toUpperCase() + kind.slice(1), works().map((it) => it.name)];
  let number = 1;
  while (taken.includes(stem + number)) number += 1;
  const name = h("input", { value: stem + number, required: true });
  /** @type {[string, ReturnType<typeof input>][]} */
  const options = [];
  if (kind !== "area") options.push(["force", input("Made by, and known to", KINDS["force F"], false)]);
  if (kind === "minefield") options.push(["density", input("Mines a hectare", KINDS.N, false)]);
  const maker = options[0]?.[1].element.querySelector("select");
  if (maker) maker.value = control("force").value;
  const problem = h("p", { class: "bad" });
  // A refusal leaves the corners and the fields as they are.
  while (
    await ask(`New ${kind}`, "Create", field("Name", name), ...options.map((it) => it[1].element), problem)
  ) {
    const given = options.flatMap(([key, { read }]) => (read() ? [key, word(read())] : []));
    try {
      await give([kind, word(name.value.trim()), ...points.map(position), ...given].join(" "));
      return select(null, name.value.trim());
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
    }
  }
}

function groundShapes() {
  const work = selected();
  if (!work) return [];
  const reshape = (/** @type {string[]} */ corners) => `reshape ${word(work.name)} ${corners.join(" ")}`;
  const commit = async (/** @type {number[][]} */ points) => {
    await give(reshape(points.map(position)));
    offerUndo(`Changed ${work.name}.`, [reshape(work.corners.map(String))]);
  };
  return [{ points: work.corners, closed: true, least: 3, commit }];
}

/** @param {Work} work */
function describe({ name, kind, corners, side, known_to: knowing }) {
  const hectares = (extent(corners) / 2e4).toLocaleString("en", { maximumSignificantDigits: 3 });
  const about = [
    kind,
    side !== "other" && side,
    `${hectares} ha`,
    knowing && `known to ${knowing.join(", ") || "nobody"}`,
  ];
  return [
    h(
      "h3",
      {},
      h("span", { class: "grow" }, name),
      button("Remove", () => give(`remove ${word(name)}`)),
    ),
    h("div", { class: "dim" }, about.filter(Boolean).join(" · ")),
    h(
      "p",
      { class: "dim" },
      "Drag a corner to move it, a dot on a side to add one, or the middle to move all. A right click deletes a corner.",
    ),
  ];
}

function show() {
  const [all, work] = [works(), selected()];
  /** @param {Work} it */
  const row = (it) => {
    const click = () => {
      select(null, it.name);
      showGround(works().find(({ name }) => name === it.name)?.corners ?? it.corners);
    };
    const attributes = {
      type: "button",
      class: "row",
      click,
      "aria-pressed": String(it.name === world.ground),
    };
    return h("button", attributes, h("span", { class: "grow" }, it.name), h("small", {}, it.kind));
  };
  render(byId("ground"), [all.map((it) => [it.name, it.kind]), world.ground], () =>
    all.length > 0 ? [h("h2", {}, "Ground"), h("div", { class: "scroll" }, ...all.map(row))] : [],
  );
  render(byId("work"), work, () => (work ? describe(work) : []));
}

export function startGround() {
  shapeSources.push(groundShapes);
  on("areas fieldworks selected", show);
  on("areas fieldworks", () => world.ground && !selected() && select(null));
}
