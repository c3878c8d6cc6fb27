// The fields of the state or transition that is chosen in the diagram, or of the machine itself.

import { connect, toggleBreakpoint } from "./diagram.js";
import { button, byId, field, h, menu, render } from "./dom.js";
import { ANY, code, END, set } from "./machine.js";

/** @import { Bench } from "./diagram.js" */
/** @import { Change, Path } from "./draft.js" */
/** @import { Machine } from "./machine.js" */

/** @type {(() => void)[]} Each brings one field up to date. */
let refreshers = [];

/**
 * A field that is committed when it is left, and shows the findings at its path.
 * @param {Bench} bench
 * @param {string} label
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} input
 * @param {(machine: Machine) => [string, Path]} read
 * @param {(value: string) => unknown} commit
 */
function bound(bench, label, input, read, commit) {
  const complaints = h("div", { class: "bad" });
  let known = read(bench.machine())[0];
  input.value = known;
  const finish = () => {
    if (input.value.trim() === known) return;
    known = input.value.trim();
    commit(known);
  };
  input.addEventListener("change", finish);
  input.addEventListener("blur", finish);
  refreshers.push(() => {
    const [value, path] = read(bench.machine());
    if (input.value.trim() === known) input.value = value;
    known = value;
    const findings = path.length > 0 ? bench.draft.findingsAt(path) : [];
    complaints.textContent = findings.map((it) => it.message).join(" ");
    input.ariaInvalid = String(findings.length > 0);
  });
  return h("div", {}, field(label, input), complaints);
}

/** @param {number} rows */
const codeBox = (rows) => h("textarea", { rows, class: "code", spellcheck: "false" });

/** A field for a key of a table. @param {Bench} bench @param {string} label @param {Path} within @param {string} key @param {number} rows */
function keyField(bench, label, within, key, rows) {
  const path = [...bench.machine().path, ...within, key];
  const read = (/** @type {Machine} */ machine) =>
    [...within, key].reduce((it, step) => it?.[step], machine.body);
  const input = rows > 0 ? codeBox(rows) : h("input");
  return bound(
    bench,
    label,
    input,
    (it) => [code(read(it)), path],
    (value) => bench.change(() => [set(path, value)]),
  );
}

/** Removes what is chosen. @param {Bench} bench */
export function removeChosen(bench) {
  if (!bench.choice) return;
  const { state, index } = bench.choice;
  bench.change(
    (it) => (index === undefined ? it.remove(state) : [set(it.leaving(state)[index].path, "")]),
    () => null,
  );
}

/** @param {Bench} bench @param {string} state */
function stateForm(bench, state) {
  const machine = bench.machine();
  /** @param {string} text */
  const rename = (text) => {
    const name = machine.freeName(
      text
        .toLowerCase()
        .replace(/\W+/g, "_")
        .replace(/^(?=\d|$)/, "s"),
    );
    const isStillChosen = () => bench.choice?.state === state;
    bench.change(
      (it) => it.rename(state, name),
      () => (isStillChosen() ? { ...bench.choice, state: name } : bench.choice),
    );
  };
  const targets = menu(["", ...machine.states.map((it) => it.name), END], {
    "aria-label": "Add a transition",
  });
  targets.options[0].label = "Add a transition to…";
  targets.addEventListener("change", () => connect(bench, state, targets.value));
  const start = () => bench.change((it) => [set([...it.path, "start"], state)]);
  return [
    h("h2", {}, "State"),
    bound(bench, "Name", h("input"), () => [state, []], rename),
    keyField(bench, "Do", ["state", state], "do", 3),
    keyField(bench, "About", ["state", state], "about", 0),
    h(
      "div",
      { class: "buttons" },
      targets,
      button("Start here", start, { disabled: machine.start === state }),
      button("Breakpoint", () => toggleBreakpoint(bench, state)),
      button("Delete", () => removeChosen(bench)),
    ),
  ];
}

/** @param {Bench} bench @param {string} from @param {number} index */
function transitionForm(bench, from, index) {
  const now = (/** @type {Machine} */ machine) => machine.leaving(from)[index];
  const [machine, { to, interrupt }] = [bench.machine(), now(bench.machine())];
  /** @param {string} key */
  const edit = (key) => (/** @type {string | boolean} */ value) =>
    bench.change((it) => it.edit(now(it), key, value));
  /** @param {"when" | "to" | "task"} part @returns {(machine: Machine) => [string, Path]} */
  const read =
    (part, key = /** @type {string} */ (part)) =>
    (it) => [now(it)[part], now(it).isBare && key === "to" ? now(it).path : [...now(it).path, key]];
  const targets = new Set([...(interrupt ? [""] : []), ...machine.states.map((it) => it.name), END, to]);
  /** @type {HTMLInputElement} */
  const box = h("input", {
    type: "checkbox",
    checked: interrupt,
    change: () => edit("interrupt")(box.checked),
  });
  /** @param {Machine} it @returns {Change[]} */
  const raise = (it) => [{ path: now(it).path, action: "raise" }];
  return [
    h("h2", {}, `Transition ${index + 1} from ${from === ANY ? "any state" : from}`),
    bound(bench, "When (if empty, when the state is done)", codeBox(2), read("when"), edit("when")),
    bound(bench, "To", menu([...targets]), read("to"), edit("to")),
    h("label", {}, box, " Interrupt, and come back afterwards"),
    (interrupt || now(machine).task) &&
      bound(bench, "Do, in place of a state", codeBox(2), read("task", "do"), edit("do")),
    h(
      "div",
      { class: "buttons" },
      button("Try earlier", () => bench.change(raise, () => ({ state: from, index: index - 1 })), {
        disabled: index === 0,
      }),
      button("Delete", () => removeChosen(bench)),
    ),
  ];
}

/** @param {Bench} bench */
function machineForm(bench) {
  return [
    h("h2", {}, "Machine"),
    keyField(bench, "About", [], "about", 0),
    h(
      "details",
      {},
      h("summary", { class: "group" }, "On an error, and at the end"),
      keyField(bench, "Catch", [], "catch", 3),
      keyField(bench, "Always", [], "always", 1),
    ),
    h(
      "p",
      { class: "dim" },
      "Click a state or a transition to change it. Drag from a state's corner to connect it.",
    ),
  ];
}

/** @param {Bench | null} bench Null while there is no diagram. */
export function inspect(bench) {
  const machine = bench?.machine();
  const { state = "", index = undefined } = bench?.choice ?? {};
  const transition = index === undefined ? undefined : machine?.leaving(state)[index];
  const shape = [
    bench?.draft.file,
    machine?.path,
    bench?.choice,
    machine?.start,
    machine?.states.map((it) => it.name),
    transition?.interrupt,
  ];
  render(byId("inspector"), shape, () => {
    refreshers = [];
    if (!bench) return [];
    if (transition) return transitionForm(bench, state, transition.index);
    return index === undefined && machine?.state(state) ? stateForm(bench, state) : machineForm(bench);
  });
  for (const refresh of refreshers) refresh();
}
