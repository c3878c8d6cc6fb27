// Where a machine's cards go. A card is a state's box, with an oval under it for each of its transitions.

import { ANY, END } from "./machine.js";

/** @import { Path } from "./draft.js" */
/** @import { Machine, Transition } from "./machine.js" */
/** @typedef {{left: number, top: number, width: number, height: number}} Shape */
/** @typedef {{offset: number, height: number, lines: string[], complaints: string[]}} Part Its offset is from the card's top. */
/** @typedef {Part & {transition: Transition}} Oval */
/** @typedef {Shape & {name: string, title: string, box: Part, ovals: Oval[]}} Card */

/** The side of a square of the grid that cards and wires keep to. */
export const CELL = 10;
export const LINE = 15;
const CHARACTER = 6.65;
const LINE_CHARACTERS = 36;
const [TASK_LINES, CONDITION_LINES, COMPLAINT_LINES] = [5, 40, 6];
const [COLUMN_GAP, ROW_GAP, CLEARANCE] = [70, 50, 40];
/** Width over height, for a diagram that is too large for a column to each step. */
const ASPECT = 1.5;

/** @param {number} length */
export const snap = (length) => Math.round(length / CELL) * CELL;

/** @param {string} text @param {number} most Lines. */
function wrap(text, most) {
  const pattern = new RegExp(`\\S.{0,${LINE_CHARACTERS - 1}}(?=\\s|$)|\\S{${LINE_CHARACTERS}}`, "g");
  const lines = text.match(pattern) ?? [];
  return lines.length > most
    ? [...lines.slice(0, most - 1), `… ${lines.length - most + 1} more lines`]
    : lines;
}

/** @param {Shape} a @param {Shape} b @param {number} gap */
const overlap = (a, b, gap) =>
  a.left < b.left + b.width + gap &&
  b.left < a.left + a.width + gap &&
  a.top < b.top + b.height + gap &&
  b.top < a.top + a.height + gap;

/** @param {Shape} shape @param {number[]} point */
export const holds = (shape, [left, top], gap = 0) => overlap(shape, { left, top, width: 0, height: 0 }, gap);

/** The shape that holds some others, with a margin. @param {Shape[]} shapes @param {number} margin @returns {Shape} */
export function around(shapes, margin) {
  const left = Math.min(...shapes.map((it) => it.left)) - margin;
  const top = Math.min(...shapes.map((it) => it.top)) - margin;
  const width = Math.max(...shapes.map((it) => it.left + it.width)) + margin - left;
  return { left, top, width, height: Math.max(...shapes.map((it) => it.top + it.height)) + margin - top };
}

/** The middle of a card's box, which is what `at` gives. @param {Card} card */
export const placeOf = ({ left, top, width, box }) => [left + width / 2, top + box.height / 2];

/** @param {Transition} transition @param {boolean} isNumbered */
function caption({ index, when, to, task, interrupt }, isNumbered) {
  const goal = `${interrupt ? "⇢" : "→"}\0${to || task.replaceAll("\n", "; ")}`;
  const text = `${isNumbered ? `${index + 1}\0·\0` : ""}${when || "when done"} ${goal}`;
  // A \0 is a space at which no line ends.
  return wrap(text, CONDITION_LINES).map((line) => line.replaceAll("\0", " "));
}

/** @param {Machine} machine @param {string} name @param {(path: Path) => string} complaintAt @returns {Card} */
function card(machine, name, complaintAt) {
  const [state, leaving] = [machine.state(name), machine.leaving(name)];
  let offset = 0;
  /** @param {string[]} lines @param {Path | undefined} path @param {number} padding @returns {Part} */
  const part = (lines, path, padding) => {
    const complaints = wrap(path ? complaintAt(path) : "", COMPLAINT_LINES);
    const height = Math.ceil(((lines.length + complaints.length) * LINE + padding) / CELL) * CELL;
    offset += height;
    return { offset: offset - height, height, lines, complaints };
  };
  const box = part(wrap(state?.task ?? "", TASK_LINES), state?.path, 35);
  const ovals = leaving.map((transition) => ({
    transition,
    ...part(caption(transition, leaving.length > 1), transition.path, 9),
  }));
  const title = name === ANY ? "any state" : name;
  const lengths = [box, ...ovals].flatMap((it) => [...it.lines, ...it.complaints]).map((it) => it.length);
  const width = Math.max(title.length * 8 + 50, ...lengths.map((it) => it * CHARACTER + 24));
  return { name, title, box, ovals, left: 0, top: 0, width: snap(width + 4), height: offset };
}

/** The cards' names in groups, by their number of steps from the start. @param {Machine} machine */
function steps(machine) {
  const waiting = new Set(machine.states.map((it) => it.name));
  const groups = [];
  for (let group = [machine.start]; waiting.size > 0; ) {
    group = group.filter((name) => waiting.delete(name));
    if (group.length > 0) groups.push(group);
    const next = group.flatMap((from) => machine.leaving(from).map((it) => it.to));
    group = group.length > 0 ? next : [...waiting].slice(0, 1);
  }
  groups[0] = [...(groups[0] ?? []), ANY];
  groups[groups.length - 1].push(END);
  return groups;
}

/** Columns from left to right. A state that has `at` stays there, if there is room. @param {Machine} machine @param {(path: Path) => string} complaintAt */
export function placeCards(machine, complaintAt) {
  const groups = steps(machine).map((group) => group.map((name) => card(machine, name, complaintAt)));
  /** @type {Card[]} */
  const placed = [];
  /** @param {Card} card @param {number} left @param {number} top */
  const put = (card, left, top) => {
    Object.assign(card, { left: snap(left), top: snap(top) });
    for (const other of placed.toSorted((a, b) => a.top - b.top)) {
      if (overlap(other, card, CLEARANCE)) card.top = other.top + other.height + ROW_GAP;
    }
    placed.push(card);
  };
  for (const card of groups.flat()) {
    const at = machine.state(card.name)?.at;
    if (at) put(card, at[0] - card.width / 2, at[1] - card.box.height / 2);
  }
  const area = groups.flat().reduce((sum, it) => sum + (it.width + COLUMN_GAP) * (it.height + ROW_GAP), 0);
  const tallest = Math.max(360, 1.15 * Math.sqrt(area / ASPECT));
  const first = placed.length > 0 ? around(placed, 0) : { left: 0, top: 0 };
  let [left, right, top, lanes] = [first.left, first.left, first.top, 0];
  for (const group of groups) {
    for (const card of group.filter((it) => !placed.includes(it))) {
      const used = top - first.top;
      const isFull = used + card.height > tallest || (card === group[0] && used > 0.6 * tallest);
      // A column with many transitions needs room beside it for their wires.
      if (used > 0 && isFull) [left, top, lanes] = [right + COLUMN_GAP + lanes * CELL, first.top, 0];
      lanes += 0.7 * card.ovals.length;
      put(card, left, top);
      [right, top] = [Math.max(right, card.left + card.width), card.top + card.height + ROW_GAP];
    }
  }
  return placed;
}
