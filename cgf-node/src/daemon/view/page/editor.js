// The behaviour editor: which behaviour is open, in which form, and what its buttons and keys do.

import { Bench } from "./bench.js";
import { noteHits, standingAt } from "./breakpoints.js";
import { drawDiagram, lightUp, showLive, startDiagram } from "./diagram.js";
import { button, byId, control, render, tabs, toast } from "./dom.js";
import { library, readLibrary } from "./draft.js";
import { inspect } from "./inspector.js";
import { table } from "./machine.js";
import { addBehavior, addVariant, remove, rename, replacesBuiltIn, revert } from "./manage.js";
import { followSelection } from "./map.js";
import { inquire, word } from "./node.js";
import { showFindings, showNotices } from "./notices.js";
import { startPalette } from "./palette.js";
import { save } from "./saving.js";
import { draftOf, entries, isWhole, showShelf } from "./shelf.js";
import { scrollTo, showSource, startSource } from "./source.js";
import { on, select, world } from "./world.js";

/** @import { Draft } from "./draft.js" */
/** @import { Entry } from "./shelf.js" */

/** @type {Bench | null} */
let bench = null;
let form = "diagram";

const isShown = () => document.body.dataset.mode === "editor";

const showMode = tabs("modes", (mode) => {
  document.body.dataset.mode = mode;
  followSelection(mode === "editor");
  if (mode === "editor") readLibrary();
  show();
});

const showForm = tabs("forms", (chosen) => {
  form = chosen;
  show();
  if (bench) scrollTo(bench.draft.starts[bench.path.join(".")] ?? 1);
});

/** @param {Entry} entry @param {string} variant */
async function open(entry, variant = "") {
  const opened = new Bench(draftOf(entry), entry.kind, entry.name, variant);
  bench = opened;
  showForm(entry.kind === "machine" && opened.draft.tree ? "diagram" : "text");
  byId("behaviors").querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
  await opened.draft.review();
  if (bench === opened) showForm(form);
}

/** Opens the behaviour of that name, or the one that matters most now. @param {string} [name] */
function openSome(name) {
  /** @type {string[]} */
  const running = world.parts.stack?.frames.map((/** @type {{behavior: string}} */ it) => it.behavior) ?? [];
  const [all, isMachine] = [entries(), (/** @type {Entry} */ it) => it.kind === "machine"];
  const wanted = all.find((it) => it.name === (name ?? standingAt()?.state.split(".")[0]));
  const live = all.filter((it) => running.includes(it.name));
  const entry = wanted ?? live.find(isMachine) ?? live[0] ?? all.find(isMachine);
  if (entry) open(entry);
}

/** Shows the behaviour that a frame runs. @param {string} name @param {string} variant */
export function openBehavior(name, variant) {
  const fits = (/** @type {Entry} */ it) => (variant ? table(it.body.variant)[variant] : isWhole(it));
  const entry = entries().find((it) => it.name === name && fits(it));
  if (!entry) return toast("bad", `${name} is in no file that the editor can show.`);
  document.body.dataset.mode = "editor";
  open(entry, variant);
  showMode("editor");
}

/** Selects the entity that has stopped at a breakpoint, and shows its state. */
async function showHit() {
  const hit = standingAt();
  if (!hit?.entity) return;
  const [{ id }, { frames }] = await Promise.all(
    ["show", "stack"].map((it) => inquire(`${it} ${word(hit.entity ?? "")}`)),
  );
  const frame = frames.findLast((/** @type {any} */ it) => `${it.behavior}.${it.state}` === hit.state);
  select(id);
  if (frame) openBehavior(frame.behavior, frame.variant);
}

/** @param {Bench} opened @param {string} variant */
function openVariant({ draft, kind, behavior }, variant) {
  bench = new Bench(draft, kind, behavior, variant);
  showForm(form);
}

/** @param {Bench} opened */
function showVariants(opened) {
  const { body, variant } = opened;
  const names = Object.entries(table(body?.variant)).map(([name, it]) => [
    name,
    `${name} · ${Object.values(table(table(it).for)).join(", ")}`,
  ]);
  const choose = (/** @type {string | undefined} */ name) =>
    bench && name !== undefined && openVariant(bench, name);
  render(byId("variants"), [names, variant], () => [
    ...[["", "Default"], ...names].map(([name, title]) =>
      button(title, () => choose(name), { "aria-pressed": String(name === variant) }),
    ),
    button("+ Variant", () => bench && addVariant(bench).then(choose), { "aria-pressed": "false" }),
  ]);
}

/** The lines of the open file that the selected entity is at, if the node is running that very text. @param {Draft} draft */
function liveLines({ isUnsaved, isPristine, builtIn, file }) {
  /** @type {{file: string, line: number}[]} */
  const frames = isUnsaved ? [] : (world.parts.stack?.frames ?? []);
  const { origin = file, shift = 0 } = (isPristine && builtIn) || {};
  return frames.filter((it) => `/${it.file}`.endsWith(`/${origin}`)).map((it) => it.line - shift);
}

/** The parts that change with every key. */
function showState() {
  showShelf(
    (it) =>
      it.name === bench?.behavior && (it.builtIn ? bench.draft.isPristine : it.file === bench.draft.file),
    open,
  );
  if (!bench) return;
  const { draft, variant } = bench;
  const isChanged = replacesBuiltIn(bench);
  const notes = [draft.isUnsaved && "not saved", draft.file, isChanged && "replaces the built-in"];
  byId("behavior-name").textContent = bench.behavior;
  byId("behavior-file").textContent = byId("behavior-file").title = draft.isPristine
    ? `built in; a change is saved as ${draft.file}`
    : notes.filter(Boolean).join(" · ");
  byId("behavior-file").classList.toggle("warn", draft.isUnsaved);
  byId("rename-behavior").textContent = variant ? "Rename variant" : "Rename";
  byId("delete-behavior").textContent = variant
    ? "Delete variant"
    : isChanged
      ? "Restore built-in"
      : "Delete";
  for (const id of ["rename-behavior", "delete-behavior"])
    control(id).disabled = draft.isPristine && !variant;
  control("undo").disabled = draft.past.length === 0;
  control("redo").disabled = draft.future.length === 0;
  showNotices(bench, showHit);
}

/** Whether what is open has gone from the files, with nothing left to save. @param {Bench} opened */
const isOrphan = ({ draft, kind, body }) =>
  !library.drafts.has(draft) ||
  (kind !== "file" && draft.tree && !body && !draft.isUnsaved && !draft.awaitsReload);

function show() {
  if (!isShown()) return;
  bench?.keepUp();
  if (!bench || isOrphan(bench)) {
    const name = bench?.behavior;
    bench = null;
    return openSome(name);
  }
  const { draft, kind, body } = bench;
  const isDiagram = form === "diagram" && kind === "machine" && Boolean(body);
  byId("forms").hidden = kind !== "machine";
  byId("variant-bar").hidden = Boolean(draft.tree) && !body;
  byId("drawing").hidden = !isDiagram;
  byId("source").hidden = isDiagram;
  showState();
  showVariants(bench);
  showFindings(draft.findings, (line) => {
    showForm("text");
    scrollTo(line);
  });
  inspect(isDiagram ? bench : null);
  if (isDiagram) drawDiagram(bench);
  else showSource(draft, liveLines(draft));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  if (!bench || !isShown() || target.closest("dialog")) return;
  const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
  if (key === "s") save(bench.draft);
  // A field has its own undo.
  else if (target.matches("textarea, input:not([type=checkbox])")) return;
  else if (key === "z" || key === "y") bench.draft.travel(key === "z" && !event.shiftKey);
  else if (target === byId("diagram") && event.key === "Delete") bench.removeChosen();
  else return;
  event.preventDefault();
}

export function startEditor() {
  startDiagram();
  startSource();
  startPalette((word) => {
    if (bench && !byId("drawing").hidden && !word.question) {
      byId("diagram").focus();
      bench.addState(`${word.name}()`);
    } else toast("good", `${word.usage}\n${word.about}\nClick in a field first, and the word goes there.`);
  });
  /** @type {Record<string, (bench: Bench) => unknown>} */
  const actions = {
    "new-behavior": () => addBehavior().then((entry) => entry && open(entry)),
    "rename-behavior": rename,
    "delete-behavior": remove,
    "add-state": (it) => it.addState(""),
    undo: (it) => it.draft.travel(true),
    redo: (it) => it.draft.travel(false),
    revert,
    save: (it) => save(it.draft),
  };
  for (const [id, action] of Object.entries(actions))
    byId(id).addEventListener("click", () => bench && action(bench));
  byId("find-behavior").addEventListener("input", showState);
  document.addEventListener("keydown", onKey);
  addEventListener("beforeunload", (event) => {
    if ([...library.drafts].some((it) => it.isUnsaved)) event.preventDefault();
  });
  // The files may have been changed in another program.
  addEventListener("focus", () => isShown() && readLibrary());
  on("library draft", show);
  on("typed", showState);
  on("stack breakpoints status", () => {
    if (!bench || !isShown()) return;
    showNotices(bench, showHit);
    if (byId("source").hidden) lightUp(bench);
    else showSource(bench.draft, liveLines(bench.draft));
  });
  on("events", () => {
    if (world.parts.events.some((/** @type {{event: string}} */ it) => it.event === "reloaded"))
      readLibrary();
    if (!noteHits()) return;
    show();
    showLive();
  });
  readLibrary();
}
