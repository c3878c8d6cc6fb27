// The behaviour editor: which behaviour is open, in which form, and saving it.

import { addState, drawDiagram, lightUp, startDiagram } from "./diagram.js";
import { ask, button, byId, control, field, h, menu, render, tabs, toast } from "./dom.js";
import { Draft, KINDS, library, readLibrary } from "./draft.js";
import { inspect, removeChosen } from "./inspector.js";
import { Machine, table } from "./machine.js";
import { followSelection } from "./map.js";
import { startPalette } from "./palette.js";
import { flush, isTyping, scrollTo, showSource, startSource } from "./source.js";
import { newBehavior, newVariant, TEMPLATES } from "./templates.js";
import { on, world } from "./world.js";

/** @import { Bench } from "./diagram.js" */
/** @import { File, Finding } from "./draft.js" */
/** @typedef {{file: File, kind: string, name: string}} Entry */

const NAME = { required: true, pattern: "[a-z_][a-z0-9_]{0,63}", title: "Small letters, digits and _" };

/** @type {(Bench & {kind: string}) | null} */
let bench = null;
let form = "diagram";

const showMode = tabs("modes", (mode) => {
  document.body.dataset.mode = mode;
  followSelection(mode === "editor");
  if (mode !== "editor") return;
  /** @type {string[]} */
  const running = world.parts.stack?.frames.map((/** @type {{behavior: string}} */ it) => it.behavior) ?? [];
  const [all, isMachine] = [entries(), (/** @type {Entry} */ it) => it.kind === "machine"];
  const live = all.filter((it) => running.includes(it.name));
  const entry = live.find(isMachine) ?? live[0] ?? all.find(isMachine);
  if (!bench && entry) open(entry);
  show();
});

const showForm = tabs("forms", (chosen) => {
  form = chosen;
  show();
  if (bench) scrollTo(bench.draft.starts[bench.machine().path.join(".")] ?? 1);
});

/** The files, with those that are new and not yet saved. */
function files() {
  const fresh = [...library.drafts.values()].filter((it) => it.isNew && !it.source.builtIn);
  return [...library.files, ...fresh.map((it) => it.source)];
}

/** @param {File} file */
const treeOf = (file) => library.drafts.get(file.name)?.tree ?? file.tree ?? {};

/** Every behaviour, the scenario's own first, but for built-in ones that they replace. @returns {Entry[]} */
function entries() {
  const all = files().flatMap((file) =>
    KINDS.flatMap((kind) =>
      Object.entries(table(treeOf(file)[kind])).map(([name, body]) => ({ file, kind, name, body })),
    ),
  );
  const own = all.filter((it) => !it.file.builtIn);
  const replaced = own
    .filter((it) => Object.keys(table(it.body)).some((key) => key !== "variant"))
    .map((it) => it.name);
  return [...own, ...all.filter((it) => it.file.builtIn && !replaced.includes(it.name))];
}

/** @param {Entry} entry @param {string} variant */
async function open({ file, kind, name }, variant = "") {
  flush();
  const [draft, path] = [Draft.of(file), variant ? [kind, name, "variant", variant] : [kind, name]];
  /** @type {Bench & {kind: string}} */
  const opened = {
    draft,
    kind,
    behavior: name,
    variant,
    choice: null,
    machine: () => new Machine(draft.tree, path),
    choose(choice) {
      opened.choice = choice;
      show();
    },
    async change(changes, choice) {
      await draft.change(() => changes(opened.machine()));
      if (choice) opened.choose(choice());
    },
  };
  bench = opened;
  show();
  await draft.review();
  byId("behaviors").querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
  if (bench === opened) showForm(kind === "machine" && draft.tree ? "diagram" : "text");
}

/** Shows the behaviour that a frame runs. @param {string} name @param {string} variant */
export function openBehavior(name, variant) {
  const fits = (/** @type {Entry} */ it) =>
    !variant || table(treeOf(it.file)[it.kind][name].variant)[variant];
  const entry = entries().find((it) => it.name === name && fits(it));
  if (!entry) return toast("bad", `${name} is in a file outside the scenario's folder.`);
  open(entry, variant);
  showMode("editor");
}

function showList() {
  const all = entries();
  const isOpen = (/** @type {Entry} */ it) =>
    it.name === bench?.behavior && it.file.name === bench.draft.source.name;
  // A file that is not TOML has no behaviours to open it by.
  const broken = files().filter((it) => !it.builtIn && !all.some((entry) => entry.file === it));
  const rows = [...broken.map((file) => ({ file, kind: "file", name: file.name })), ...all].map((entry) => {
    const group = entry.file.name;
    return { entry, group, chosen: isOpen(entry) };
  });
  render(
    byId("behaviors"),
    [rows.map((it) => [it.group, it.entry.kind, it.entry.name, it.chosen]), library.outside],
    () => [
      ...rows.flatMap(({ entry, group, chosen }, index) => [
        group !== rows[index - 1]?.group && h("div", { class: "group" }, group),
        h(
          "button",
          {
            type: "button",
            class: "row",
            "aria-pressed": String(chosen),
            click: () =>
              open(
                entries().find((it) => it.name === entry.name && it.file.name === entry.file.name) ?? entry,
              ),
          },
          h("span", { class: "grow" }, entry.name),
          h("small", {}, entry.kind),
        ),
      ]),
      ...library.outside.map((it) => h("p", { class: "dim" }, `${it} is outside the scenario's folder.`)),
    ],
  );
}

/** @param {Bench & {kind: string}} bench */
function showVariants({ draft, kind, behavior, variant }) {
  const variants = Object.entries(table(new Machine(draft.tree, [kind, behavior]).body.variant));
  const names = [
    ["", "Default"],
    ...variants.map(([name, it]) => [name, `${name} · ${Object.values(table(table(it).for)).join(", ")}`]),
  ];
  render(byId("variants"), [draft.source.name, kind, behavior, variant, names], () => [
    ...names.map(([name, title]) =>
      button(title, () => open({ file: draft.source, kind, name: behavior }, name), {
        "aria-pressed": String(name === variant),
      }),
    ),
    kind in TEMPLATES && button("+ Variant", addVariant, { "aria-pressed": "false" }),
  ]);
}

/** @param {Finding} finding */
function findingRow({ file, line, message, fatal, path }) {
  const click = () => {
    showForm("text");
    scrollTo(line);
  };
  const place = h("span", { class: "dim" }, `${file}:${line}`);
  return h(
    "button",
    { type: "button", class: "row", click, disabled: !path },
    place,
    h("span", { class: fatal ? "bad" : "warn" }, message),
  );
}

/** The lines of the open file that the selected entity is at, if the node is running that very text. @param {Draft} draft */
function liveLines(draft) {
  /** @type {{file: string, line: number}[]} */
  const frames = draft.isDirty ? [] : (world.parts.stack?.frames ?? []);
  return frames.filter((it) => `/${it.file}`.endsWith(`/${draft.source.name}`)).map((it) => it.line);
}

function show() {
  showList();
  if (!bench) return;
  const { draft } = bench;
  const isDiagram = form === "diagram" && bench.kind === "machine" && draft.tree !== null;
  const isDirty = draft.isDirty || isTyping();
  byId("behavior-name").textContent = bench.behavior;
  const where = draft.source.builtIn ? `built in; a change is saved as ${draft.file}` : draft.file;
  byId("behavior-file").textContent = where + (isDirty ? " (not saved)" : "");
  byId("forms").hidden = bench.kind !== "machine";
  byId("diagram").hidden = byId("add-state").hidden = !isDiagram;
  byId("source").hidden = isDiagram;
  control("undo").disabled = draft.past.length === 0;
  control("redo").disabled = draft.future.length === 0;
  showVariants(bench);
  render(byId("findings"), draft.findings, () => draft.findings.map(findingRow));
  inspect(isDiagram ? bench : null);
  if (isDiagram) drawDiagram(bench);
  else showSource(draft, liveLines(draft));
}

async function addBehavior() {
  const kind = h(
    "select",
    {},
    ...Object.entries(TEMPLATES).map(([value, it]) => h("option", { value }, it.title)),
  );
  const name = h("input", NAME);
  const own = files().filter((it) => !it.builtIn);
  const input = h("input", { required: true, pattern: ".+\\.toml", value: own[0]?.name ?? "behaviors.toml" });
  if (!(await ask("New behaviour", "Create", field("Kind", kind), field("Name", name), field("File", input))))
    return;
  let file = own.find((it) => it.name === input.value);
  if (!file) {
    file = { name: input.value, text: "version = 1\n", builtIn: false, tree: {} };
    const fresh = new Draft(file, true);
    await fresh.review();
    library.drafts.set(file.name, fresh);
  }
  await Draft.of(file).rewrite((text) => `${text.trimEnd()}\n\n${newBehavior(kind.value, name.value)}`);
  await open({ file, kind: kind.value, name: name.value });
}

async function addVariant() {
  if (!bench) return;
  const { draft, kind, behavior } = bench;
  const fits = files().flatMap((file) =>
    Object.entries(table(treeOf(file).descriptors)).flatMap(([key, values]) =>
      [values].flat().map((it) => `${key} = "${String(it).split("/").at(-1)}"`),
    ),
  );
  const [name, fit] = [h("input", NAME), menu([...new Set(fits)])];
  if (!(await ask(`New variant of ${behavior}`, "Create", field("Name", name), field("For", fit)))) return;
  const added = newVariant(kind, `${kind}.${behavior}.variant.${name.value}`, fit.value);
  await draft.rewrite((text) => `${text.trimEnd()}\n\n${added}`);
  await open({ file: draft.source, kind, name: behavior }, name.value);
}

async function save() {
  if (!bench) return;
  const { draft } = bench;
  // Leaving a field commits it.
  byId("save").focus();
  await flush();
  const path = await draft.save();
  show();
  toast("good", `Saved ${path}, and reloaded.`);
}

export function startEditor() {
  startDiagram();
  startSource(() => {
    byId("behavior-file").textContent = `${bench?.draft.file} (not saved)`;
  });
  startPalette((word) => {
    if (bench && !byId("diagram").hidden && !word.question) addState(bench, `${word.name}()`);
    else toast("good", `${word.usage}\n${word.about}\nClick in a field first, and the word goes there.`);
  });
  const actions = {
    "new-behavior": addBehavior,
    "add-state": () => bench && addState(bench, ""),
    undo: () => bench?.draft.travel(true),
    redo: () => bench?.draft.travel(false),
    revert: () => bench?.draft.revert(),
    save,
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  document.addEventListener("keydown", (event) => {
    if (!bench || document.body.dataset.mode !== "editor") return;
    const [isCommand, inDiagram] = [event.ctrlKey || event.metaKey, event.target === byId("diagram")];
    if (isCommand && event.key === "s") save();
    else if (inDiagram && isCommand && event.key.toLowerCase() === "z") bench.draft.travel(!event.shiftKey);
    else if (inDiagram && event.key === "Delete") removeChosen(bench);
    else return;
    event.preventDefault();
  });
  addEventListener("beforeunload", (event) => {
    if ([...library.drafts.values()].some((it) => it.isDirty)) event.preventDefault();
  });
  addEventListener("resize", show);
  on("library draft", show);
  on("stack breakpoints", () => {
    if (!bench || document.body.dataset.mode !== "editor") return;
    if (byId("source").hidden) lightUp(bench);
    else showSource(bench.draft, liveLines(bench.draft));
  });
  on("events", () => {
    if (world.parts.events.some((/** @type {{event: string}} */ it) => it.event === "reloaded"))
      readLibrary();
  });
  readLibrary();
}
