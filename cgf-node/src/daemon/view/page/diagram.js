// A machine as a diagram: rectangles for states, ovals for conditions, and dashes for interrupts.

import { byId, svg } from "./dom.js";
import { library } from "./draft.js";
import { holds, LINE, placeBoxes, placeWires, wrap } from "./layout.js";
import { ANY, END, set } from "./machine.js";
import { command } from "./node.js";
import { lookAgain, world } from "./world.js";

/** @import { Change, Draft, Finding } from "./draft.js" */
/** @import { Box, Shape, Wire } from "./layout.js" */
/** @import { Machine } from "./machine.js" */
/** @typedef {{state: string, index?: number} | null} Choice A state, or one of the transitions out of it. */
/**
 * @typedef {object} Bench What the diagram and the inspector work on.
 * @property {Draft} draft
 * @property {string} behavior
 * @property {string} variant
 * @property {Choice} choice
 * @property {() => Machine} machine As it is now.
 * @property {(choice: Choice) => void} choose
 * @property {(changes: (machine: Machine) => Change[], choice?: () => Choice) => Promise<void>} change
 */

const MARGIN = 44;
const SCALES = [0.62, 1.25];

/** @param {Bench} bench @param {string} state */
export function toggleBreakpoint({ behavior }, state) {
  return command(`${hasBreakpoint(behavior, state) ? "unbreak" : "break"} ${behavior}.${state}`).then(
    lookAgain,
  );
}

/** @param {string} behavior @param {string} state */
const hasBreakpoint = (behavior, state) =>
  world.parts.breakpoints?.some((/** @type {{state: string}} */ it) => it.state === `${behavior}.${state}`);

/** @param {Bench} bench @param {string} task @param {number[]} [at] */
export function addState(bench, task, at) {
  let state = "";
  const add = (/** @type {Machine} */ machine) => {
    state = machine.freeName(task.match(/^\w+/)?.[0] ?? "new_state");
    return machine.add(state, task, at);
  };
  return bench.change(add, () => ({ state }));
}

/** @param {Bench} bench @param {string} from @param {string} to */
export function connect(bench, from, to) {
  let index = 0;
  const join = (/** @type {Machine} */ machine) => {
    const made = machine.connect(from, to);
    index = made.index;
    return made.changes;
  };
  return bench.change(join, () => ({ state: from, index }));
}

/** @param {Record<string, unknown>} flags */
const classes = (flags) =>
  Object.keys(flags)
    .filter((it) => flags[it])
    .join(" ");

/** @param {string[]} lines @param {number} x @param {number} y Of the first. */
const texts = (lines, x, y, kind = "") =>
  lines.map((it, row) => svg("text", { x, y: y + row * LINE, class: kind }, it));

/** @param {Shape} shape @param {string} kind @param {number} rx */
const rectangle = ({ x, y, width, height }, kind, rx) =>
  svg("rect", { class: kind, x: x - width / 2, y: y - height / 2, width, height, rx });

/** The first of a part's findings, under it. @param {Finding[]} findings @param {Shape} shape */
const complaint = (findings, { x, y, height }) =>
  texts(wrap(findings[0]?.message ?? "", 40, 2), x, y + height / 2 + 20, "complaint");

/** @param {Bench} bench @param {Machine} machine @param {Box} box */
function drawBox({ draft, choice }, machine, box) {
  const { name, x, y } = box;
  const [state, top] = [machine.state(name), y - box.height / 2];
  const findings = state
    ? draft.findingsAt(state.path).filter((it) => it.path?.[state.path.length] !== "next")
    : [];
  const called = [...(state?.task ?? "").matchAll(/(\w+)\s*\(/g)].map((it) => it[1].toLowerCase());
  const kind = classes({
    state,
    aside: !state,
    start: name === machine.start,
    calls: library.palette.some((it) => it.parameters && called.includes(it.name)),
    chosen: choice?.state === name && choice.index === undefined,
    faulty: findings.length > 0,
  });
  /** @param {string} role @param {number} cx @param {number} cy @param {string} hint */
  const dot = (role, cx, cy, hint) => svg("circle", { class: role, cx, cy, r: 5.5 }, svg("title", {}, hint));
  return svg(
    "g",
    { class: kind, "data-state": name },
    svg("title", {}, state?.about),
    rectangle(box, "box", state ? 5 : 16),
    ...texts([box.title], x, top + 22, "name"),
    ...texts(box.lines, x, top + 40),
    ...complaint(findings, box),
    state && dot("stop", x - box.width / 2 + 12, top + 12, "Breakpoint"),
    (state || name === ANY) && dot("handle", x + box.width / 2, top + box.height, "Drag to another state"),
  );
}

/** @param {Bench} bench @param {Wire} wire */
function drawWire({ draft, choice }, { transition, points, oval, lines }) {
  const { from, index, interrupt, path } = transition;
  const findings = draft.findingsAt(path);
  const d = `M${points.map((it) => it.map((part) => part.toFixed(1))).join("L")}`;
  const [[x0, y0], [x, y]] = points.slice(-2);
  const transform = `translate(${x} ${y}) rotate(${(Math.atan2(y - y0, x - x0) * 180) / Math.PI})`;
  const chosen = choice?.state === from && choice.index === index;
  const faulty = findings.length > 0;
  const group = { class: classes({ interrupt, chosen, faulty }), "data-from": from, "data-index": index };
  const head = svg("path", { class: "head", d: "M2 0L-9 4.5V-4.5Z", transform });
  const words = [...texts(lines, oval.x, oval.y - oval.height / 2 + 14.5), ...complaint(findings, oval)];
  return {
    line: svg("g", group, svg("path", { class: "wire", d }), svg("path", { class: "reach", d }), head),
    condition: svg("g", group, lines.length > 0 && rectangle(oval, "oval", 11), ...words),
  };
}

/** Lights the states that the selected entity is in, and those with breakpoints. @param {Bench} bench */
export function lightUp({ behavior, variant }) {
  /** @type {{behavior: string, variant: string, state: string}[]} */
  const frames = world.parts.stack?.frames ?? [];
  const live = frames
    .filter((it) => it.behavior === behavior && it.variant === variant)
    .map((it) => it.state);
  for (const group of byId("diagram").querySelectorAll(".state")) {
    const name = group.getAttribute("data-state") ?? "";
    group.classList.toggle("live", live.includes(name));
    group.classList.toggle("breaks", Boolean(hasBreakpoint(behavior, name)));
  }
}

/** @param {Shape[]} shapes */
function frameOf(shapes) {
  const [left, top] = [
    Math.min(...shapes.map((it) => it.x - it.width / 2)),
    Math.min(...shapes.map((it) => it.y - it.height / 2)),
  ];
  const [right, bottom] = [
    Math.max(...shapes.map((it) => it.x + it.width / 2)),
    Math.max(...shapes.map((it) => it.y + it.height / 2)),
  ];
  const [width, height] = [right - left + 2 * MARGIN, bottom - top + 2 * MARGIN];
  const { offsetWidth, offsetHeight } = byId("diagram");
  const scale = Math.max(
    SCALES[0],
    Math.min(SCALES[1], (offsetWidth - 12) / width, (offsetHeight - 12) / height),
  );
  const viewBox = [left - MARGIN, top - MARGIN, width, height].join(" ");
  return { viewBox, width: width * scale, height: height * scale, overflow: "visible" };
}

/** The diagram that is shown. It outlives its elements, which are made again at every change. */
const shown = {
  /** @type {Bench | null} */
  bench: null,
  /** @type {Box[]} */
  boxes: [],
  picture: svg("svg"),
};

/** @param {Bench} bench @param {boolean} isDragging Whether the boxes and the frame stay as they are. */
export function drawDiagram(bench, isDragging = false) {
  const machine = bench.machine();
  if (!isDragging) Object.assign(shown, { bench, boxes: placeBoxes(machine) });
  const wires = placeWires(machine, shown.boxes);
  if (!isDragging) {
    shown.picture = svg("svg", frameOf([...shown.boxes, ...wires.map((it) => it.oval)]));
    byId("diagram").replaceChildren(shown.picture);
  }
  const drawn = wires.map((it) => drawWire(bench, it));
  shown.picture.replaceChildren(
    ...drawn.map((it) => it.line),
    ...drawn.map((it) => it.condition),
    ...shown.boxes.map((it) => drawBox(bench, machine, it)),
  );
  lightUp(bench);
}

/** @param {MouseEvent} event */
function pointAt({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(shown.picture.getScreenCTM()?.inverse());
  return [x, y];
}

/** @param {number[]} point */
const snapped = (point) => point.map((it) => Math.round(it / 10) * 10);

/** Follows the pointer until its button is let go. @param {(at: number[]) => void} move @param {(at: number[]) => void} drop */
function drag(move, drop) {
  const stop = new AbortController();
  addEventListener("pointermove", (event) => move(pointAt(event)), { signal: stop.signal });
  addEventListener(
    "pointerup",
    (event) => {
      stop.abort();
      drop(pointAt(event));
    },
    { signal: stop.signal },
  );
}

/** @param {Bench} bench @param {string} from @param {number[]} start */
function dragWire(bench, from, start) {
  const line = svg("path", { class: "wire" });
  drag(
    (at) => {
      line.setAttribute("d", `M${start}L${at}`);
      shown.picture.append(line);
    },
    (at) => {
      line.remove();
      const to = shown.boxes.find((it) => holds(it, at, 4))?.name ?? "";
      const isFar = Math.hypot(at[0] - start[0], at[1] - start[1]) > 12;
      if (isFar && (to === END || bench.machine().state(to))) connect(bench, from, to);
    },
  );
}

/** @param {Bench} bench @param {string} name @param {number[]} start */
function dragBox(bench, name, start) {
  const { x, y } = /** @type {Box} */ (shown.boxes.find((it) => it.name === name));
  /** @type {number[] | undefined} */
  let place;
  drag(
    (at) => {
      if (!place && Math.hypot(at[0] - start[0], at[1] - start[1]) < 6) return;
      place = snapped([x + at[0] - start[0], y + at[1] - start[1]]);
      Object.assign(shown.boxes.find((it) => it.name === name) ?? {}, { x: place[0], y: place[1] });
      drawDiagram(bench, true);
    },
    () => {
      // Every state keeps its place from now on, or moving one would shift the others.
      const pin = (/** @type {Machine} */ machine) =>
        shown.boxes.flatMap((box) => {
          const state = machine.state(box.name);
          return state && (!state.at || box.name === name)
            ? set([...state.path, "at"], [box.x, box.y].map(Math.round))
            : [];
        });
      if (place) bench.change(pin);
    },
  );
}

export function startDiagram() {
  const area = byId("diagram");
  area.addEventListener("pointerdown", (event) => {
    const [{ bench }, target] = [shown, /** @type {Element} */ (event.target)];
    if (!bench || event.button !== 0) return;
    // A field that is being typed in keeps what it has before the choice changes.
    area.focus({ preventScroll: true });
    const { state, from, index } = target.closest("g")?.dataset ?? {};
    const at = pointAt(event);
    if (state && target.matches(".stop")) toggleBreakpoint(bench, state);
    else if (state && target.matches(".handle")) dragWire(bench, state, at);
    else if (state && bench.machine().state(state)) {
      bench.choose({ state });
      dragBox(bench, state, at);
    } else if (from) bench.choose({ state: from, index: Number(index) });
    else if (bench.choice) bench.choose(null);
  });
  area.addEventListener("dblclick", (event) => {
    const at = pointAt(event);
    if (shown.bench && !shown.bench.choice && !shown.boxes.some((it) => holds(it, at)))
      addState(shown.bench, "", snapped(at));
  });
}
