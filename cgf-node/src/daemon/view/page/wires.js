// Wires from ovals to boxes, found by A* on a grid. A wire goes round every card, and shares its way only
// with wires to the same state.

import { around, CELL, snap } from "./layout.js";

/** @import { Card, Oval } from "./layout.js" */
/** @typedef {{from: Card, oval: Oval, to: Card}} Link */
/** @typedef {Link & {points: number[][]}} Wire */

export const MARGIN = 50;
/** With more cells times wires than this, the wires are straight. */
const WORK_MAX = 3e7;
const COSTS = { step: 3, sharedStep: 2, beside: 2, turn: 12, crossing: 15, overlap: 150 };
/** East, south, west and north. */
const HEADINGS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** The places on both ends of an oval, each with its heading outwards. @param {Link} link */
function exits({ from, oval }) {
  const y = from.top + snap(oval.offset + oval.height / 2 - 1);
  return [
    [from.left + from.width, y, 0],
    [from.left, y, 2],
  ];
}

/** The places on a box's sides and top, each with its heading inwards. @param {Link} link */
function entrances({ to: { left, top, width } }) {
  return [
    [left, top + 2 * CELL, 0],
    [left + width, top + 2 * CELL, 2],
    [left + snap(width / 2), top, 1],
  ];
}

class Grid {
  /** @param {Card[]} cards */
  constructor(cards) {
    this.frame = around(cards, MARGIN);
    this.columns = this.frame.width / CELL + 1;
    this.size = this.columns * (this.frame.height / CELL + 1);
    this.steps = HEADINGS.map(([x, y]) => x + y * this.columns);
    this.isFree = new Uint8Array(this.size);
    /** For each cell and axis, the number of the card that a wire there leads to. */
    this.owners = new Uint16Array(2 * this.size);
    this.#fill(this.frame, -CELL, 1);
    for (const card of cards) this.#fill(card, CELL, 0);
  }

  /** @param {import("./layout.js").Shape} shape @param {number} grown @param {number} value */
  #fill({ left, top, width, height }, grown, value) {
    for (let y = top - grown; y <= top + height + grown; y += CELL) {
      this.isFree.fill(value, this.#cell(left - grown, y), this.#cell(left + width + grown, y) + 1);
    }
  }

  /** @param {number} x @param {number} y */
  #cell(x, y) {
    return (x - this.frame.left) / CELL + ((y - this.frame.top) / CELL) * this.columns;
  }

  /** @param {number} cell */
  #point(cell) {
    return [
      this.frame.left + (cell % this.columns) * CELL,
      this.frame.top + Math.floor(cell / this.columns) * CELL,
    ];
  }

  /** The cost of running through a cell. @param {number} cell @param {number} heading @param {number} owner */
  #toll(cell, heading, owner) {
    const [axis, aside] = [heading % 2, this.steps[(heading + 1) % 4]];
    const along = this.owners[2 * cell + axis];
    if (along) return along === owner ? COSTS.sharedStep : COSTS.overlap;
    const isBeside = this.owners[2 * (cell + aside) + axis] || this.owners[2 * (cell - aside) + axis];
    const across = this.owners[2 * cell + 1 - axis];
    return COSTS.step + (isBeside ? COSTS.beside : 0) + (across && across !== owner ? COSTS.crossing : 0);
  }

  /** The cheapest way, as nodes: 4 times a cell, plus the heading there. @param {Link} link @param {number} owner */
  #search(link, owner) {
    /** Two cells clear of a card. @param {number[]} door @param {number} sign */
    const outside = ([x, y, heading], sign) =>
      4 * (this.#cell(x, y) + 2 * sign * this.steps[heading]) + heading;
    const goals = entrances(link).map((it) => outside(it, -1));
    const targets = goals.map((it) => this.#point(it >> 2));
    const [costs, previous] = [new Map(), new Map()];
    /** @type {number[][]} By their cost with the estimate of the rest. */
    const waiting = [];
    let lowest = 0;
    /** @param {number} node @param {number} cost @param {number} [from] */
    const reach = (node, cost, from) => {
      if (!this.isFree[node >> 2] || costs.get(node) <= cost) return;
      costs.set(node, cost);
      previous.set(node, from);
      const [x, y] = this.#point(node >> 2);
      const rest = Math.min(...targets.map((it) => Math.abs(it[0] - x) + Math.abs(it[1] - y))) / CELL;
      const rank = Math.max(lowest, cost + rest * COSTS.step);
      waiting[rank] ??= [];
      waiting[rank].push(node);
    };
    for (const start of exits(link).map((it) => outside(it, 1)))
      reach(start, this.#toll(start >> 2, start & 3, owner));
    for (; lowest < waiting.length; lowest += 1) {
      for (const node of waiting[lowest] ?? []) {
        if (goals.includes(node)) {
          const way = [node];
          while (previous.get(way[0]) !== undefined) way.unshift(previous.get(way[0]));
          return way;
        }
        const [cell, heading, cost] = [node >> 2, node & 3, costs.get(node)];
        const next = cell + this.steps[heading];
        reach(4 * next + heading, cost + this.#toll(next, heading, owner), node);
        for (const turned of [(heading + 1) % 4, (heading + 3) % 4]) {
          reach(4 * cell + turned, cost + COSTS.turn + this.#toll(cell, turned, owner), node);
        }
      }
    }
  }

  /** Lays a wire, and gives its ends and corners. @param {Link} link @param {number} owner */
  lay(link, owner) {
    const way = this.#search(link, owner);
    if (!way) return undefined;
    for (const node of way) this.owners[2 * (node >> 2) + (node & 1)] = owner;
    const corners = way.filter((node, index) => index > 0 && node >> 2 === way[index - 1] >> 2);
    /** @param {number} node @param {number} sign */
    const door = (node, sign) => (node >> 2) + 2 * sign * this.steps[node & 3];
    const cells = [door(way[0], -1), ...corners.map((it) => it >> 2), door(way[way.length - 1], 1)];
    return cells.map((it) => this.#point(it));
  }
}

/** @param {Card[]} cards @param {boolean} isHasty Whether straight wires will do. @returns {Wire[]} */
export function placeWires(cards, isHasty) {
  const named = new Map(cards.map((it) => [it.name, it]));
  const links = cards.flatMap((from) =>
    from.ovals.flatMap((oval) => {
      const to = named.get(oval.transition.to);
      return to ? { from, oval, to } : [];
    }),
  );
  const { width, height } = around(cards, MARGIN);
  const grid =
    isHasty || (width * height * links.length) / CELL ** 2 > WORK_MAX ? undefined : new Grid(cards);
  const length = (/** @type {Link} */ { from, to }) => Math.hypot(to.left - from.left, to.top - from.top);
  // Short wires first, as long ones have more ways to choose from.
  return links
    .sort((a, b) => length(a) - length(b))
    .map((link) => {
      const side = link.to.left > link.from.left ? 0 : 1;
      const straight = [exits(link)[side], entrances(link)[side]].map((it) => it.slice(0, 2));
      return { ...link, points: grid?.lay(link, cards.indexOf(link.to) + 1) ?? straight };
    });
}
