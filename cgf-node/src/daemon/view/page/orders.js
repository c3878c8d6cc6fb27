// The buttons and forms that give the selection its orders, and what a right click or a drag of it does.

import { position, toScreen } from "./camera.js";
import { catalog } from "./catalog.js";
import { missionWords, routeWords } from "./courses.js";
import { button, byId, field, h, menu, render } from "./dom.js";
import { library } from "./draft.js";
import { commandForm, errandForm } from "./forms.js";
import { again, give, listed, offerUndo, order, ordersOf } from "./giving.js";
import { KINDS } from "./inputs.js";
import { painters } from "./layers.js";
import { inquire, isSide, word } from "./node.js";
import { circle, dash, MARK, stroke, trace } from "./pen.js";
import { checkOnArena, pick, pickMany } from "./picking.js";
import { entityAt, nameAt, subjects, whereIs } from "./selection.js";
import { on, pose, world } from "./world.js";

/** @import { Drag } from "./map.js" */
/** @import { Click } from "./picking.js" */
/** @import { Subject } from "./world.js" */
/** @typedef {{name: string, isUnit: boolean, at: number[], place: (point: number[]) => string}} Mover With its name as a word, and its own place for a point that is all the selection's. */

/** Several that are sent to one point keep their places among each other. @param {Subject[]} chosen @returns {Promise<Mover[]>} */
async function movers(chosen) {
  const locate = async (/** @type {Subject} */ { key, name }) => {
    const seen = whereIs(key);
    if (seen || chosen.length === 1) return seen ?? [0, 0];
    const { x, y } = await inquire(`show ${word(name)}`);
    return [x, y];
  };
  const places = await Promise.all(chosen.map(locate));
  const middle = [0, 1].map((axis) => places.reduce((sum, it) => sum + it[axis], 0) / places.length);
  return chosen.map(({ name, isUnit }, nth) => ({
    name: word(name),
    isUnit,
    at: places[nth],
    place: (point) => position(point.map((it, axis) => it + places[nth][axis] - middle[axis])),
  }));
}

/** The order to go through some points. @param {number[][]} points @returns {(it: Mover) => string} */
const going = (points) => (it) =>
  it.isUnit
    ? `task ${it.name} move ${missionWords("to", points.map(it.place)).join(" ")}`
    : `route ${it.name} ${routeWords(points.map(it.place)).join(" ")}`;

/** @param {Subject[]} chosen @param {(it: Mover) => string} line @param {boolean} isQueued */
async function orderEach(chosen, line, isQueued = false) {
  await order(
    chosen,
    (await movers(chosen)).map((it) => `${isQueued ? "then " : ""}${line(it)}`),
  );
}

/** Sends the selection to a click. With Shift, it goes after its other orders. @param {Click} click */
export function orderTo({ at, shift }) {
  checkOnArena();
  return orderEach(subjects(), going([at]), shift);
}

/** Puts some at other places at once. @param {Mover[]} moved @param {(it: Mover) => string} place */
async function put(moved, place) {
  const before = await Promise.all(moved.map((it) => inquire(`show ${it.name}`)));
  const back = moved.map((it, nth) => `place ${it.name} ${before[nth].x},${before[nth].y}`);
  // A unit keeps its missions, but an entity loses its orders.
  const lost = await Promise.all(before.map((it, nth) => (moved[nth].isUnit ? [] : ordersOf(it.name))));
  await give(...moved.map((it) => `place ${it.name} ${place(it)}`));
  offerUndo(`Put ${listed(before.map((it) => it.name))}.`, [...back, ...again(lost.flat())]);
}

/** @type {number[][][]} While the selection is dragged: the line from each of its symbols. */
let ghosts = [];

/** Begins to drag the selection, if the click is on it. @param {Click} click @returns {Drag | undefined} */
export function grabSelection({ key, at: from }) {
  const chosen = subjects();
  const isMember = world.group.length === 0 && world.parts.unit?.keys.includes(key);
  if (isSide || (!isMember && !chosen.some((it) => it.key === key))) return undefined;
  /** @param {number[]} point @param {number[]} to */
  const shifted = ([x, y], to) => [x + to[0] - from[0], y + to[1] - from[1]];
  return {
    move(to) {
      const keys = [...chosen.map((it) => it.key), ...(isMember ? world.parts.unit.keys : [])];
      ghosts = keys.map(whereIs).flatMap((at) => (at ? [[at, shifted(at, to)]] : []));
    },
    async drop(to) {
      const centre = isMember && [world.parts.unit.x, world.parts.unit.y];
      await put(await movers(chosen), (it) => position(shifted(centre || it.at, to)));
    },
    end() {
      ghosts = [];
    },
  };
}

/** @param {CanvasRenderingContext2D} pen */
function drawGhosts(pen) {
  for (const line of ghosts) {
    trace(pen, line);
    dash(pen, [4, 4], MARK, 1.4);
    circle(pen, toScreen(line[1]), 10);
    stroke(pen, MARK, 2);
  }
}

/** The degrees from an entity to a click, by the compass or from its hull. @param {Mover} it @param {Click} click @param {boolean} relative */
function bearing({ at: [x, y] }, { at }, relative) {
  const symbol = world.symbols.get(world.parts.selection?.id);
  const heading = relative && symbol ? pose(symbol).heading : 0;
  const degrees = ((Math.atan2(at[0] - x, at[1] - y) - heading) * 180) / Math.PI;
  return Math.round(((degrees % 360) + 360) % 360);
}

/** The commonest orders, as far as they suit the selection. @param {Subject[]} chosen */
function buttons(chosen) {
  const who = listed(chosen.map((it) => it.name));
  const from = () => (chosen.length === 1 ? whereIs(chosen[0].key) : undefined);
  /** @param {string} label @param {string} prompt @param {(it: Mover, click: Click) => string} line */
  const pointing = (label, prompt, line) =>
    button(label, async () => {
      const click = await pick(`${who}: click ${prompt}. With Shift, the order is queued.`, { from: from() });
      if (click) await orderEach(chosen, (it) => line(it, click), click.shift);
    });
  /** @param {string} label @param {(points: number[][]) => (it: Mover) => string} line */
  const drawing = (label, line) =>
    button(
      label,
      async (/** @type {MouseEvent} */ { shiftKey }) => {
        const points = await pickMany(`${who}: click each point of the way.`, { from: from() });
        if (points) await orderEach(chosen, line(points), shiftKey);
      },
      { title: "With Shift, the order is queued" },
    );
  /** @param {string} label @param {string} [title] */
  const plain = (label, title) =>
    button(
      label,
      () =>
        order(
          chosen,
          chosen.map((it) => `${label.toLowerCase().replace(" ", "")} ${word(it.name)}`),
        ),
      { title },
    );
  const placing = button("Put", async () => {
    const click = await pick(`Click where ${who} ${chosen.length > 1 ? "are" : "is"} put, at once.`);
    if (click) await put(await movers(chosen), (it) => it.place(click.at));
  });

  const entity = chosen.length === 1 && !chosen[0].isUnit ? world.parts.selection : null;
  const moves = catalog.types.find((it) => it.name === entity?.type)?.moves;
  const [flies, isArmed] = [
    ["rotary", "fixed"].includes(moves),
    Object.keys(entity?.ammunition ?? {}).length > 0,
  ];
  const hasUnit = chosen.some((it) => it.isUnit);
  return [
    flies
      ? drawing("Fly", (points) => (it) => `fly ${it.name} ${points.map(it.place).join(" ")}`)
      : drawing("Route", going),
    !hasUnit && pointing("Go straight", "where to go", (it, { at }) => `goto ${it.name} ${it.place(at)}`),
    !entity && pointing("Attack", "the objective", (it, { at }) => `task ${it.name} attack ${position(at)}`),
    !entity &&
      pointing("Defend", "the place to hold", (it, { at }) => `task ${it.name} defend ${it.place(at)}`),
    plain("Halt"),
    flies && pointing("Land", "where to land", (it, { at }) => `land ${it.name} ${position(at)}`),
    flies && plain("Take off"),
    !hasUnit &&
      pointing("Face", "what to face", (it, click) => `heading ${it.name} ${bearing(it, click, false)}`),
    isArmed &&
      !flies &&
      pointing(
        "Turret",
        "what the turret faces",
        (it, click) => `turret ${it.name} ${bearing(it, click, true)}`,
      ),
    isArmed && pointing("Fire", "the target", (it, { key }) => `fire ${it.name} ${word(entityAt(key))}`),
    moves === "foot" &&
      !entity.carrier &&
      pointing("Mount", "the carrier", (it, { key }) => `mount ${it.name} ${word(nameAt(key))}`),
    (entity?.riders || entity?.carrier) && plain("Dismount"),
    entity?.smoke_salvos !== undefined && plain("Smoke"),
    (!entity || entity.unit) && plain("Release", "Hand members back to their unit, and a unit to its parent"),
    ...(isSide ? [] : [placing, plain("Repair"), plain("Resupply"), plain("Remove")]),
  ];
}

/** A menu whose choice ends a command. @param {Subject[]} chosen @param {string} label @param {string} verb @param {string[]} choices */
function setting(chosen, label, verb, choices) {
  const choice = menu(["", ...choices], { "aria-label": label });
  choice.options[0].label = "Set…";
  choice.addEventListener("change", () => {
    const lines = chosen.map((it) => `${verb} ${word(it.name)} ${choice.value}`);
    choice.value = "";
    return give(...lines);
  });
  return field(label, choice);
}

function show() {
  const { selection, unit } = world.parts;
  // The panel is about what it names, which is a frame behind a new selection.
  const only = unit
    ? { key: unit.name, name: unit.name, isUnit: true }
    : selection?.local && { key: selection.id, name: selection.name, isUnit: false };
  /** @type {Subject[]} */
  const chosen = world.group.length > 0 ? world.group : only ? [only] : [];
  const fittings = chosen.length === 1 && [
    selection?.type,
    selection?.unit,
    selection?.carrier,
    Boolean(selection?.riders),
  ];
  render(byId("actions"), [chosen, fittings, catalog.version], () => {
    if (chosen.length === 0) return [];
    const formations = chosen.every((it) => it.isUnit) && KINDS["formation F"].choices?.();
    return [
      h("div", { class: "buttons" }, ...buttons(chosen)),
      h(
        "div",
        { class: "columns" },
        setting(chosen, "Weapons", "roe", ["hold", "return", "free"]),
        formations && setting(chosen, "Formation", "formation", formations),
        !isSide && setting(chosen, "Damage", "damage", ["none", "mobility", "firepower", "destroyed"]),
      ),
    ];
  });
  const isOffered = chosen.length > 0 || !(selection || world.parts.aggregate || world.ground);
  render(
    byId("forms-of-orders"),
    [chosen, isOffered, catalog.version, library.palette.map((it) => it.usage)],
    () => [
      chosen.length > 0 &&
        errandForm(
          chosen,
          library.palette.filter((it) => it.parameters),
        ),
      isOffered && commandForm(chosen),
    ],
  );
}

export function startOrders() {
  painters.push(drawGhosts);
  on("selection unit aggregate library catalog selected", show);
}
