// Where a machine's boxes go, and how the wires between them bend to stay clear.

import { ANY, END } from "./machine.js";

/** @import { Machine, Transition } from "./machine.js" */
/** @typedef {{x: number, y: number, width: number, height: number}} Shape About its middle. */
/** @typedef {Shape & {name: string, title: string, lines: string[]}} Box */
/** @typedef {{transition: Transition, points: number[][], oval: Shape, lines: string[]}} Wire */

const CHARACTER = 6.65;
export const LINE = 15;
const [COLUMN_GAP, ROW_GAP] = [44, 104];
const BENDS = [0, 30, -30, 60, -60, 100, -100, 140, -140, 190, -190, 250, -250];
/** With more transitions than this, no better way is sought for any. */
const SEARCHED_MAX = 40;
/** The places along a wire that its condition is tried at. */
const STOPS = [0.5, 0.65, 0.35, 0.78];
const SAMPLES = 40;

/** @param {string} text @param {number} width In characters. @param {number} most Lines. */
export function wrap(text, width, most) {
  const lines = text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S{${width}}`, "g")) ?? [];
  return lines.length > most
    ? [...lines.slice(0, most - 1), `${lines[most - 1].slice(0, width - 1)}…`]
    : lines;
}

/** @param {string[]} lines */
const textWidth = (lines) => Math.max(0, ...lines.map((it) => it.length)) * CHARACTER;

/** @param {Shape} a @param {Shape} b @param {number} gap */
const overlap = (a, b, gap) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 + gap &&
  Math.abs(a.y - b.y) < (a.height + b.height) / 2 + gap;

/** @param {Shape} shape @param {number[]} point */
export const holds = (shape, [x, y], gap = 0) => overlap(shape, { x, y, width: 0, height: 0 }, gap);

/** The box that a transition leads to. One that is no state has a box of its own. @param {Machine} machine @param {Transition} it */
const target = (machine, it) => (machine.state(it.to) || it.to === END ? it.to : `${it.from} ${it.index}`);

/** Rows by distance from the start. A state that has `at` stays there. @param {Machine} machine @returns {Box[]} */
export function placeBoxes(machine) {
  /** @type {Map<string, Box>} */
  const boxes = new Map();
  /** @param {string} name @param {string} title @param {string} task */
  const add = (name, title, task = "") => {
    const lines = wrap(task.replaceAll("; ", ";\n"), 32, 4);
    const width = Math.max(name === END ? 60 : 104, title.length * 8 + 44, textWidth(lines) + 24);
    boxes.set(name, {
      name,
      title,
      lines,
      x: 0,
      y: 0,
      width,
      height: (lines.length > 0 ? 38 : 34) + lines.length * LINE,
    });
  };
  for (const { name, task } of machine.states) add(name, name, task);
  add(ANY, "any state");
  add(END, END);
  for (const it of machine.transitions) {
    const name = target(machine, it);
    if (!boxes.has(name)) add(name, it.to || "interrupt", it.task);
  }

  const seen = new Set([machine.start, ANY, END]);
  /** @type {string[][]} */
  const rows = [];
  for (let row = [machine.start, ANY]; row.length > 0; ) {
    rows.push(row);
    const next = row.flatMap((from) => machine.leaving(from).map((it) => target(machine, it)));
    row = [...new Set(next)].filter((it) => !seen.has(it));
    if (row.length === 0) row = [...boxes.keys()].filter((it) => !seen.has(it)).slice(0, 3);
    for (const name of row) seen.add(name);
  }
  const isEnded = machine.transitions.some((it) => it.to === END);
  if (isEnded) rows.push([END]);
  else rows[0].push(END);

  /** @type {Box[]} */
  const placed = [];
  for (const { name, at } of machine.states) {
    if (at) placed.push(Object.assign(/** @type {Box} */ (boxes.get(name)), { x: at[0], y: at[1] }));
  }
  let top = 0;
  for (const names of rows) {
    const row = names.flatMap((name) => boxes.get(name) ?? []).filter((it) => !placed.includes(it));
    const height = Math.max(40, ...row.map((it) => it.height));
    // The boxes that are always drawn stand to one side.
    const main = row.filter((it) => it.name !== ANY && (it.name !== END || isEnded));
    let left = -(main.reduce((sum, it) => sum + it.width + COLUMN_GAP, 0) - COLUMN_GAP) / 2;
    for (const box of row) {
      Object.assign(box, { x: left + box.width / 2, y: top + height / 2 });
      while (placed.some((it) => overlap(it, box, 30))) box.x += 40;
      left = box.x + box.width / 2 + COLUMN_GAP;
      placed.push(box);
    }
    top += height + ROW_GAP;
  }
  return placed;
}

/** A curve between the middles of two boxes, which at its own middle is `bend` to one side. @param {Box} from @param {Box} to @param {number} bend */
function curve(from, to, bend) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy) || 1;
  const points = Array.from({ length: 4 * SAMPLES + 1 }, (_, step) => {
    const t = step / (4 * SAMPLES);
    const aside = 4 * t * (1 - t);
    if (from !== to)
      return [from.x + dx * t - (dy / length) * aside * bend, from.y + dy * t + (dx / length) * aside * bend];
    const reach = (from.width / 2 + 40 + Math.abs(bend) / 2) * (bend > 0 ? -1 : 1);
    return [from.x + reach * aside, from.y - 24 * Math.sin(2 * Math.PI * t)];
  });
  const outside = points.filter((it) => !holds(from, it) && !holds(to, it, 2));
  return outside.length > 1 ? outside : points;
}

/** How bad a wire is among the boxes and the other wires. @param {Wire} wire @param {Box[]} boxes @param {Wire[]} others */
function clutter({ points, oval, lines }, boxes, others) {
  const some = points.filter((_, index) => index % 4 === 0);
  const ovals = others.filter((it) => it.lines.length > 0).map((it) => it.oval);
  const crossings =
    4 * some.slice(3, -3).filter((point) => boxes.some((it) => holds(it, point, 3))).length +
    some.filter((point) => ovals.some((it) => holds(it, point, 3))).length;
  if (lines.length === 0) return crossings;
  return (
    crossings +
    40 * [...boxes, ...ovals].filter((it) => overlap(it, oval, 7)).length +
    5 * others.filter((it) => it.points.some((point) => holds(oval, point, 3))).length
  );
}

/** @param {Machine} machine @param {Box[]} boxes @returns {Wire[]} */
export function placeWires(machine, boxes) {
  /** @param {string} name */
  const box = (name) => /** @type {Box} */ (boxes.find((it) => it.name === name));
  const isSearched = machine.transitions.length <= SEARCHED_MAX;
  const choices = machine.transitions.map((transition) => {
    const [from, to] = [box(transition.from), box(target(machine, transition))];
    const number = machine.leaving(transition.from).length > 1 ? `${transition.index + 1}` : "";
    const lines = wrap([number, transition.when].filter(Boolean).join(" · "), 22, 3);
    const size = { width: textWidth(lines) + (transition.when ? 18 : 13), height: lines.length * LINE + 6 };
    const isReturned = machine.leaving(to.name).some((it) => it.to === from.name);
    return (isSearched ? BENDS : [30]).flatMap((bend) => {
      const points = curve(from, to, bend);
      // Two wires between the same boxes bend away from each other.
      const cost = Math.abs(bend) / 25 + (isReturned && bend <= 0 ? 3 : 0);
      return STOPS.map((stop, rank) => {
        const [x, y] = points[Math.floor(points.length * stop)];
        return { cost: cost + rank / 3, wire: { transition, points, oval: { x, y, ...size }, lines } };
      });
    });
  });
  const wires = choices.map((it) => it[0].wire);
  // Each makes way for the others as they then lie, twice over.
  for (const index of isSearched ? [...wires.keys(), ...wires.keys()] : []) {
    const others = wires.toSpliced(index, 1);
    let least = Number.POSITIVE_INFINITY;
    for (const { cost, wire } of choices[index]) {
      const total = cost < least ? cost + clutter(wire, boxes, others) : least;
      if (total < least) [least, wires[index]] = [total, wire];
    }
  }
  return wires;
}
