// The part of a form that says when its command is given.

import { field, h } from "./dom.js";
import { input, KINDS } from "./inputs.js";
import { isSide } from "./node.js";

/** @typedef {{title: string, fields: [string, string][], words: (values: string[]) => string}} Timing */

/** @param {string} condition */
const when = (condition) => `schedule when "${condition.replaceAll('"', "'")}"`;

/** @type {Timing} */
const NOW = { title: "Now", fields: [], words: () => "" };
/** @type {Timing} */
const QUEUED = { title: "After its other orders", fields: [], words: () => "then" };
/** Each field is a label, and a key of the kinds. @type {Timing[]} */
const SCHEDULED = [
  {
    title: "At an exercise time",
    fields: [["Time", "T"]],
    words: ([time]) => `schedule at ${duration(time)}`,
  },
  {
    title: "After a delay",
    fields: [["Delay", "T"]],
    words: ([delay]) => `schedule after ${duration(delay)}`,
  },
  {
    title: "When a force enters an area",
    fields: [
      ["Entering force", "force F"],
      ["Entered area", "AREA"],
    ],
    words: ([force, area]) => when(`count(${force}, ${area}) > 0`),
  },
  {
    title: "When an entity is destroyed",
    fields: [["Destroyed entity", "entity"]],
    words: ([name]) => when(`damage_of(entity('${name}')) == destroyed`),
  },
  {
    title: "When a unit has losses",
    fields: [
      ["Unit with losses", "UNIT"],
      ["Survivors, at most", "N"],
    ],
    words: ([name, count]) => when(`survivors('${name}') <= ${count}`),
  },
  {
    title: "When an expression is true",
    fields: [["Condition", "EXPRESSION"]],
    words: ([code]) => when(code),
  },
];

/** A time as the clock shows it, or as the console takes it, in the console's form. @param {string} text */
function duration(text) {
  if (!/^\d+(:\d+){0,2}$/.test(text)) return text.replaceAll(" ", "");
  return `${text.split(":").reduce((sum, part) => 60 * sum + Number(part), 0)}s`;
}

/**
 * @param {{queues: boolean, scheduled: boolean}} command
 * @returns {{element: HTMLElement, timed: (line: string) => string}}
 */
export function timing({ queues, scheduled }) {
  const offered = [NOW, ...(queues ? [QUEUED] : []), ...(scheduled && !isSide ? SCHEDULED : [])];
  const rest = h("div");
  /** @type {ReturnType<typeof input>[]} */
  let inputs = [];
  const change = () => {
    inputs = offered[choice.selectedIndex].fields.map(([label, kind]) => input(label, KINDS[kind], true));
    rest.replaceChildren(...inputs.map((it) => it.element));
  };
  const choice = h(
    "select",
    { change, "aria-label": "Timing" },
    ...offered.map((it) => h("option", {}, it.title)),
  );
  return {
    element: h("div", { hidden: offered.length === 1 }, field("Timing", choice), rest),
    timed: (line) => `${offered[choice.selectedIndex].words(inputs.map((it) => it.read()))} ${line}`.trim(),
  };
}
