// The fields of the state or transition that is chosen in the diagram, or of the machine itself.

import { toggleBreakpoint } from "./breakpoints.js";
import { button, byId, h, render } from "./dom.js";
import { bind } from "./fields.js";
import { ANY, code, END, set } from "./machine.js";
import { nameFault } from "./names.js";
import { Refusal } from "./node.js";

/** @import { Bench } from "./bench.js" */
/** @import { Change, Path } from "./draft.js" */
/** @import { Binding } from "./fields.js" */
/** @import { Machine } from "./machine.js" */

/** @type {(() => void)[]} Each brings a part of the form up to date, so that the focus stays where it is. */
let refreshers = [];
/** @type {unknown[]} What the form was made for. */
let subject = [];

/** @param {Bench} bench @param {Binding} binding */
function bound(bench, binding) {
  const { element, refresh } = bind(bench, binding);
  refreshers.push(refresh);
  return element;
}

/** @template {HTMLElement} E @param {E} element @param {(element: E) => unknown} refresh */
function kept(element, refresh) {
  refreshers.push(() => refresh(element));
  return element;
}

/** A menu of the states and the end. @param {Bench} bench @param {() => Record<string, string>} more Labels by value. */
function stateMenu(bench, more) {
  return kept(h("select"), (select) => {
    const names = [...bench.machine().states.map((it) => it.name), END];
    const options = Object.entries({ ...more(), ...Object.fromEntries(names.map((it) => [it, it])) });
    render(select, options, () => options.map(([value, label]) => h("option", { value }, label)));
  });
}

/** @param {number} rows */
const codeBox = (rows) => h("textarea", { rows, class: "code", spellcheck: "false" });

/** A field for a key. If it is emptied, the key stays, with its comments. @param {Bench} bench @param {string} label @param {() => Path} keys @param {number} rows */
function keyField(bench, label, keys, rows) {
  const path = () => [...bench.path, ...keys()];
  const valueIn = (/** @type {Machine} */ machine) =>
    code(keys().reduce((it, key) => it?.[key], machine.body));
  return bound(bench, {
    label,
    input: rows > 0 ? codeBox(rows) : h("input"),
    read: (machine) => [valueIn(machine), path()],
    write: (value) =>
      bench.draft.change(() =>
        value === valueIn(bench.machine()) ? [] : [{ path: path(), action: { set: value } }],
      ),
  });
}

/** @param {Bench} bench @param {{state: string}} choice @param {string} text */
function renameState(bench, choice, text) {
  const [{ draft }, name] = [bench, text.toLowerCase()];
  const changes = () => {
    const machine = bench.machine();
    if (name === choice.state) return [];
    const fault = nameFault(text, [...machine.states.map((it) => it.name), END]);
    if (fault) throw new Refusal("bad_value", fault);
    return machine.rename(choice.state, name);
  };
  return draft.change(changes, () => {
    const old = choice.state;
    draft.renames = [...draft.renames, [`${bench.behavior}.${old}`, `${bench.behavior}.${name}`]];
    // The forms for the state, and what has been typed in them, go on under the new name.
    const places = [...draft.typed].map((it) => it.place).filter((it) => `${it.path}` === `${bench.path}`);
    for (const it of [choice, bench.choice, ...places.map((it) => it.choice)]) {
      if (it?.state === old) it.state = name;
    }
  });
}

/** @param {Bench} bench @param {{state: string}} choice */
function stateForm(bench, choice) {
  const targets = stateMenu(bench, () => ({ "": "Add a transition to…" }));
  targets.ariaLabel = "Add a transition";
  targets.addEventListener("change", () => {
    bench.connect(choice.state, targets.value);
    targets.value = "";
  });
  const start = () => bench.change((it) => [set([...it.path, "start"], choice.state)]);
  return [
    h("h2", {}, "State"),
    bound(bench, {
      label: "Name",
      input: h("input"),
      read: () => [choice.state, []],
      write: (text) => renameState(bench, choice, text),
    }),
    keyField(bench, "Do", () => ["state", choice.state, "do"], 4),
    keyField(bench, "About", () => ["state", choice.state, "about"], 0),
    h(
      "div",
      { class: "buttons" },
      targets,
      kept(button("Start here", start), (it) =>
        it.toggleAttribute("disabled", bench.machine().start === choice.state),
      ),
      button("Breakpoint", () => toggleBreakpoint(bench, choice.state)),
      button("Delete state", () => bench.removeChosen()),
    ),
  ];
}

/** @param {Bench} bench @param {{state: string}} choice @param {number} index */
function transitionForm(bench, choice, index) {
  const now = (machine = bench.machine()) => machine.leaving(choice.state)[index];
  /** @param {string} key @param {string | boolean} value */
  const edit = (key, value) =>
    bench.draft.change(() => {
      if (!now()) throw new Refusal("gone", "that transition is no longer there");
      return bench.machine().edit(now(), key, value);
    });
  /** @param {string} label @param {Binding["input"]} input @param {"when" | "to" | "task"} part @param {string} key */
  const partField = (label, input, part, key = part) =>
    bound(bench, {
      label,
      input,
      read: (it) => [now(it)[part], now(it).isBare && key === "to" ? now(it).path : [...now(it).path, key]],
      write: (value) => edit(key, value),
    });
  const targets = stateMenu(bench, () => ({ ...(now().interrupt && { "": "" }), [now().to]: now().to }));
  const box = kept(h("input", { type: "checkbox" }), (it) => Object.assign(it, { checked: now().interrupt }));
  box.addEventListener("change", () => edit("interrupt", box.checked));
  /** @param {Machine} it @returns {Change[]} */
  const raise = (it) => [{ path: now(it).path, action: "raise" }];
  const earlier = () => bench.change(raise, () => ({ state: choice.state, index: index - 1 }));
  return [
    h("h2", {}, `Transition ${index + 1} from ${choice.state === ANY ? "any state" : choice.state}`),
    partField("When (if empty, when the state is done)", codeBox(3), "when"),
    partField("To", targets, "to"),
    h("label", {}, box, " Interrupt, and come back afterwards"),
    kept(partField("Do, in place of a state", codeBox(2), "task", "do"), (it) =>
      it.toggleAttribute("hidden", !now().interrupt && !now().task),
    ),
    h(
      "div",
      { class: "buttons" },
      button("Try earlier", earlier, { disabled: index === 0 }),
      button("Delete transition", () => bench.removeChosen()),
    ),
  ];
}

/** @param {Bench} bench */
function machineForm(bench) {
  return [
    h("h2", {}, "Machine"),
    keyField(bench, "About", () => ["about"], 0),
    h(
      "details",
      {},
      h("summary", { class: "group" }, "On an error, and at the end"),
      keyField(bench, "Catch", () => ["catch"], 3),
      keyField(bench, "Always", () => ["always"], 1),
    ),
    h(
      "p",
      { class: "dim" },
      "Click a state or a transition to change it. Drag from a state's ring to connect it.",
    ),
  ];
}

/** @param {Bench} bench */
function formFor(bench) {
  const { choice } = bench;
  if (!choice) return machineForm(bench);
  return choice.index === undefined ? stateForm(bench, choice) : transitionForm(bench, choice, choice.index);
}

/** @param {Bench | null} bench Null while there is no diagram. */
export function inspect(bench) {
  if (bench?.choice) {
    const [machine, { state, index }] = [bench.machine(), bench.choice];
    if (!(index === undefined ? machine.state(state) : machine.leaving(state)[index])) bench.choice = null;
  }
  const wanted = [bench, bench?.path.join(), bench?.choice];
  if (wanted.some((it, place) => it !== subject[place])) {
    [subject, refreshers] = [wanted, []];
    byId("inspector").replaceChildren(...(bench ? formFor(bench) : []));
  }
  for (const refresh of refreshers) refresh();
}
