// A machine as a diagram: rectangles for states, ovals for conditions, and dashes for interrupts.

import { breakpointAt, standingAt, toggleBreakpoint } from "./breakpoints.js";
import { byId, svg } from "./dom.js";
import { library } from "./draft.js";
import { around, holds, LINE, placeCards, placeOf, snap } from "./layout.js";
import { ANY, END, set } from "./machine.js";
import { MARGIN, placeWires } from "./wires.js";
import { world } from "./world.js";
import { panning, picture, pointAt, reframe, showAfresh, startZoom } from "./zoom.js";

/** @import { Bench } from "./bench.js" */
/** @import { Path } from "./draft.js" */
/** @import { Card, Oval, Part } from "./layout.js" */
/** @import { Machine } from "./machine.js" */
/** @import { Wire } from "./wires.js" */

const CORNER = 7;
/** A wire's colour goes by the state that it leads to. */
const COLOURS = ["#7fae8e", "#8391a4", "#b39a6b", "#a48cc4", "#62a8ab", "#bd8ba0", "#9aa860"];

/** The diagram that is shown. Its wires are found again only when its cards change. */
const shown = {
  /** @type {Bench | null} */
  bench: null,
  signature: "",
  /** @type {Card[]} */
  cards: [],
};

/** @param {Record<string, unknown>} flags */
const classes = (flags) =>
  Object.keys(flags)
    .filter((it) => flags[it])
    .join(" ");

/** A part's lines and then its complaints, from a baseline down. @param {Card} card @param {Part} part @param {number} y */
const texts = ({ left }, { lines, complaints }, y) =>
  [...lines, ...complaints].map((line, row) =>
    svg(
      "text",
      { x: left + 12, y: y + row * LINE, class: row < lines.length ? "code" : "code complaint" },
      line,
    ),
  );

/** @param {Machine} machine @param {Card} card */
function drawBox(machine, card) {
  const { name, left: x, top: y, width, box } = card;
  const state = machine.state(name);
  const called = [...(state?.task ?? "").matchAll(/(\w+)\s*\(/g)].map((it) => it[1].toLowerCase());
  const kind = classes({
    state,
    aside: !state,
    start: name === machine.start,
    calls: library.palette.some((it) => it.parameters && called.includes(it.name)),
    faulty: box.complaints.length > 0,
  });
  /** @param {string} role @param {number} cx @param {string} hint */
  const dot = (role, cx, hint) =>
    svg("circle", { class: role, cx, cy: y + 13, r: 5.5 }, svg("title", {}, hint));
  return svg(
    "g",
    { class: kind, "data-state": name },
    svg("title", {}, [state?.about, state?.task].filter(Boolean).join("\n\n")),
    svg("rect", { class: "box", x, y, width, height: box.height, rx: state ? 5 : 16 }),
    svg("text", { class: "name", x: x + width / 2, y: y + 19 }, card.title),
    ...texts(card, box, y + 42),
    state && dot("stop", x + 13, "Breakpoint"),
    name !== END && dot("handle", x + width - 13, "Drag to another state"),
  );
}

/** @param {Oval} oval */
const transitionGroup = ({ transition: { from, index, to, interrupt }, complaints }) => ({
  class: classes({ interrupt, faulty: complaints.length > 0 }),
  "data-from": from,
  "data-index": index,
  "data-to": to,
});

/** @param {Card} card @param {Oval} oval */
function drawOval(card, oval) {
  const [y, height] = [card.top + oval.offset + 3, oval.height - 3];
  const rows = oval.lines.length + oval.complaints.length;
  return svg(
    "g",
    transitionGroup(oval),
    svg("rect", { class: "oval", x: card.left, y, width: card.width, height, rx: 12 }),
    ...texts(card, oval, y + (height - rows * LINE) / 2 + 11),
  );
}

/** @param {Wire} wire */
function drawWire({ oval, points, to }) {
  /** @param {number[]} from @param {number[]} to */
  const towards = (from, to) => {
    const share = Math.min(0.5, CORNER / Math.hypot(to[0] - from[0], to[1] - from[1]));
    return from.map((it, axis) => it + (to[axis] - it) * share);
  };
  const bends = points
    .slice(1, -1)
    .map((it, index) => `L${towards(it, points[index])}Q${it} ${towards(it, points[index + 2])}`);
  const [[x0, y0], [x, y]] = points.slice(-2);
  const d = `M${points[0]}${bends.join("")}L${x},${y}`;
  const transform = `translate(${x} ${y}) rotate(${(Math.atan2(y - y0, x - x0) * 180) / Math.PI})`;
  return svg(
    "g",
    { ...transitionGroup(oval), color: COLOURS[shown.cards.indexOf(to) % COLOURS.length] },
    svg("path", { class: "wire", d }),
    svg("path", { class: "reach", d }),
    svg("circle", { class: "head", cx: points[0][0], cy: points[0][1], r: 3.5 }),
    svg("path", { class: "head", d: "M0 0L-10 5V-5Z", transform }),
  );
}

/** @param {Machine} machine @param {boolean} isDragging */
function draw(machine, isDragging) {
  picture.replaceChildren(
    ...placeWires(shown.cards, isDragging).map(drawWire),
    ...shown.cards.flatMap((card) => [drawBox(machine, card), ...card.ovals.map((it) => drawOval(card, it))]),
  );
}

/** Gives a class to the transitions that pass a test. @param {string} mark @param {(data: DOMStringMap) => boolean} test */
function markTransitions(mark, test) {
  for (const group of picture.querySelectorAll("g")) {
    if ("from" in group.dataset) group.classList.toggle(mark, test(group.dataset));
  }
}

/** Marks what is chosen, the breakpoints, and where the selected entity is or the exercise has stopped. @param {Bench} bench */
export function lightUp(bench) {
  const { draft, behavior, variant, choice } = bench;
  /** @type {{behavior: string, variant: string, state: string}[]} */
  const frames = world.parts.stack?.frames ?? [];
  const places = frames.filter((it) => it.variant === variant).map((it) => `${it.behavior}.${it.state}`);
  const live = [...places, standingAt()?.state ?? ""].map((it) => draft.nameOf(it));
  for (const group of picture.querySelectorAll(".state")) {
    const name = group.getAttribute("data-state") ?? "";
    group.classList.toggle("live", live.includes(`${behavior}.${name}`));
    group.classList.toggle("breaks", Boolean(breakpointAt(bench, name)));
    group.classList.toggle("chosen", choice?.state === name && choice.index === undefined);
  }
  markTransitions(
    "chosen",
    ({ from, index }) => from === choice?.state && (choice?.index ?? Number(index)) === Number(index),
  );
}

/** Scrolls to the state that is lit. */
export const showLive = () =>
  picture.querySelector(".live")?.scrollIntoView({ block: "center", inline: "nearest" });

/** @param {Bench} bench */
export function drawDiagram(bench) {
  const machine = bench.machine();
  /** A state's box does not repeat what its ovals say. @param {Path} path */
  const complaintAt = (path) =>
    bench.draft.findingsAt(path).find((it) => it.path?.[path.length] !== "next")?.message ?? "";
  const cards = placeCards(machine, complaintAt);
  const signature = JSON.stringify([cards, machine.states, machine.start]);
  const isNew = bench !== shown.bench;
  if (isNew || signature !== shown.signature) {
    Object.assign(shown, { bench, cards, signature });
    draw(machine, false);
    (isNew ? showAfresh : reframe)(around(cards, MARGIN));
  }
  lightUp(bench);
  if (isNew) showLive();
}

/** Follows the pointer until its button is let go. @param {(event: PointerEvent) => void} move @param {(event: PointerEvent) => void} drop */
function drag(move, drop = () => {}) {
  const stop = new AbortController();
  const options = { signal: stop.signal };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", drop, options);
  addEventListener("pointerup", () => stop.abort(), options);
}

/** @param {Bench} bench @param {string} from @param {number[]} start */
function dragWire(bench, from, start) {
  const line = svg("path", { class: "wire" });
  drag(
    (event) => {
      line.setAttribute("d", `M${start}L${pointAt(event)}`);
      picture.append(line);
    },
    (event) => {
      line.remove();
      const at = pointAt(event);
      const to = shown.cards.find((it) => holds(it, at, 4))?.name ?? ANY;
      if (to !== ANY && Math.hypot(at[0] - start[0], at[1] - start[1]) > 12) bench.connect(from, to);
    },
  );
}

/** @param {Bench} bench @param {string} name @param {number[]} start */
function dragCard(bench, name, start) {
  const moved = () => /** @type {Card} */ (shown.cards.find((it) => it.name === name));
  const { left, top } = moved();
  let hasMoved = false;
  drag(
    (event) => {
      const [dx, dy] = pointAt(event).map((it, axis) => it - start[axis]);
      hasMoved ||= Math.hypot(dx, dy) >= 6;
      if (!hasMoved) return;
      Object.assign(moved(), { left: snap(left + dx), top: snap(top + dy) });
      draw(bench.machine(), true);
    },
    () => {
      if (!hasMoved) return;
      const places = new Map(shown.cards.map((it) => [it.name, placeOf(it)]));
      shown.signature = "";
      // Every state keeps its place from now on, or moving one would shift the others.
      bench.change(({ states }) =>
        states.flatMap((it) =>
          !it.at || it.name === name ? set([...it.path, "at"], places.get(it.name) ?? "") : [],
        ),
      );
    },
  );
}

/** @param {Event} event */
const dataAt = (event) => /** @type {Element} */ (event.target).closest("g")?.dataset ?? {};

export function startDiagram() {
  startZoom();
  const area = byId("diagram");
  area.addEventListener("pointerdown", (event) => {
    const [{ bench }, target] = [shown, /** @type {Element} */ (event.target)];
    const isOnScrollBar =
      target === area && (event.offsetX > area.clientWidth || event.offsetY > area.clientHeight);
    if (!bench || event.button !== 0 || isOnScrollBar) return;
    // A field that is being typed in is written before the choice changes.
    area.focus({ preventScroll: true });
    const [{ state, from, index }, at] = [dataAt(event), pointAt(event)];
    if (state && target.matches(".stop")) toggleBreakpoint(bench, state);
    else if (state && target.matches(".handle")) dragWire(bench, state, at);
    else if (state && bench.machine().state(state)) {
      bench.choose({ state });
      dragCard(bench, state, at);
    } else if (from) bench.choose({ state: from, index: Number(index) });
    else {
      if (bench.choice) bench.choose(null);
      drag(panning(event));
    }
  });
  area.addEventListener("pointerover", (event) => {
    const { state, from, index } = dataAt(event);
    markTransitions("traced", (it) => (state ? it.to === state : it.from === from && it.index === index));
  });
  area.addEventListener("dblclick", (event) => {
    const at = pointAt(event);
    if (shown.bench && !shown.bench.choice && !shown.cards.some((it) => holds(it, at)))
      shown.bench.addState("", at.map(snap));
  });
}
