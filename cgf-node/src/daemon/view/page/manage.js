// Making, renaming and deleting behaviours and variants. Each is a change to a draft, which Undo takes back.

import { ask, field, h, menu } from "./dom.js";
import { Draft, readLibrary } from "./draft.js";
import { set, table } from "./machine.js";
import { nameFault } from "./names.js";
import { Refusal } from "./node.js";
import { behaviorsIn, entries, isBuiltIn, isWhole, ownFiles, treeOf } from "./shelf.js";
import { newBehavior, newVariant, TEMPLATES } from "./templates.js";

/** @import { Bench } from "./bench.js" */
/** @import { Change, Finding, Tree } from "./draft.js" */

const EXPERTISE = { expertise: ["low", "average", "high"] };

/** A field for a new name, which says what is wrong with it as it is typed. @param {string[]} taken @param {(name: string) => string} warning */
function nameField(taken, warning = () => "", value = "") {
  const [input, note] = [h("input", { required: true, value }), h("p", { role: "status" })];
  const name = () => input.value.trim().toLowerCase();
  input.addEventListener("input", () => {
    const fault = nameFault(name(), taken);
    input.setCustomValidity(fault);
    note.className = fault ? "bad" : "warn";
    note.textContent = fault || warning(name());
  });
  return { name, element: h("div", {}, field("Name", input), note) };
}

const ownNames = () => entries().flatMap((it) => (it.builtIn ? [] : it.name));

/** @param {Bench} bench */
const variantNames = (bench) => Object.keys(table(bench.body?.variant));

/** One name or a list of them. @param {unknown} value */
const listed = (value) => [value ?? []].flat().map((it) => String(it).toLowerCase());

/** Takes a name out of the file's `overrides`. @param {Draft} draft @param {string} name @returns {Change[]} */
function stopOverriding({ tree }, name) {
  const names = listed(tree?.overrides);
  if (!names.includes(name)) return [];
  return [set(names.length > 1 ? ["overrides", names.indexOf(name)] : ["overrides"], "")];
}

/** @param {Draft} draft @param {string} added */
const append = (draft, added) =>
  draft.rewrite(({ text }) => ({ text: `${text.trimEnd() || "version = 1"}\n\n${added}` }));

/** Gives the new behaviour, unless the operator cancels. */
export async function addBehavior() {
  const kinds = Object.entries(TEMPLATES).map(([value, it]) => h("option", { value }, it.title));
  const kind = h("select", {}, ...kinds);
  const { name, element } = nameField(ownNames(), (it) =>
    isBuiltIn(it)
      ? `\`${it}\` is a built-in behaviour. Yours would take its place in every order. To keep both, choose another name.`
      : "",
  );
  const usual = ownFiles().find((it) => !isBuiltIn(it.replace(/^(my-)*|\.toml$/g, "")));
  const file = h("input", { required: true, pattern: ".+\\.toml", value: usual ?? "behaviors.toml" });
  if (!(await ask("New behaviour", "Create", field("Kind", kind), element, field("File", file)))) return;
  const draft = Draft.of(file.value);
  // A path that the node refuses must not leave a draft that can never be saved.
  await draft.review();
  await append(draft, newBehavior(kind.value, name()));
  return { file: draft.file, kind: kind.value, name: name(), body: {} };
}

/** @param {Bench} bench */
export async function addVariant(bench) {
  const { draft, kind, behavior } = bench;
  const declared = [EXPERTISE, ...ownFiles().map((file) => table(treeOf(file)?.descriptors))];
  const fits = declared
    .flatMap(Object.entries)
    .flatMap(([key, values]) => listed(values).map((it) => `${key} = "${it.split("/").at(-1)}"`));
  const [{ name, element }, fit] = [nameField(variantNames(bench)), menu([...new Set(fits)])];
  if (!(await ask(`New variant of ${behavior}`, "Create", element, field("For", fit)))) return;
  await append(draft, newVariant(kind, `${kind}.${behavior}.variant.${name()}`, fit.value));
  return name();
}

/** @param {Bench} bench */
async function renameVariant(bench) {
  const { name, element } = nameField(variantNames(bench), undefined, bench.variant);
  if (!(await ask(`Rename the variant ${bench.variant}`, "Rename", element)) || name() === bench.variant)
    return;
  await bench.draft.change(
    () => [{ path: bench.path, action: { rename: name() } }],
    () => {
      bench.variant = name();
    },
  );
}

/** @param {Bench} bench */
async function renameBehavior(bench) {
  const { draft, kind, behavior: old } = bench;
  const taken = entries().map((it) => it.name);
  const { name, element } = nameField(taken, undefined, old);
  const note = h(
    "p",
    { class: "dim" },
    "When you save, the scenario and its other files take the new name too.",
  );
  if (!(await ask(`Rename ${old}`, "Rename", element, note)) || name() === old) return;
  // By its former name the other files follow, and the entities that run it carry on.
  const isSaved = behaviorsIn(draft.file, draft.disk?.tree).some((it) => it.name === old);
  const former = [...listed(bench.body.formerly), ...(isSaved ? [old] : [])].filter((it) => it !== name());
  await draft.change(
    () => [
      set([kind, old, "formerly"], former.length > 0 && former),
      ...stopOverriding(draft, old),
      { path: [kind, old], action: { rename_behavior: name() } },
    ],
    () => {
      draft.renames = [...draft.renames, [old, name()]];
      bench.behavior = name();
    },
  );
}

/** Renames the variant that is open, or else the behaviour. @param {Bench} bench */
export async function rename(bench) {
  await bench.draft.settle();
  await (bench.variant ? renameVariant(bench) : renameBehavior(bench));
}

/** Whether the behaviour that is open stands in for a built-in one. @param {Bench} bench */
export const replacesBuiltIn = ({ draft, behavior }) =>
  !draft.isPristine &&
  isBuiltIn(behavior) &&
  behaviorsIn(draft.file, draft.tree).some((it) => it.name === behavior && isWhole(it));

/** Deletes the variant that is open, or else the behaviour, unless something needs it. @param {Bench} bench */
export async function remove(bench) {
  const { draft, behavior, variant } = bench;
  await draft.settle();
  const changes = [set(bench.path, ""), ...(variant ? [] : stopOverriding(draft, behavior))];
  /** @type {{findings: Finding[]}} */
  const { findings } = await draft.preview(changes);
  const users = findings.filter(
    (it) => it.fatal && !draft.findings.some((old) => old.message === it.message),
  );
  if (users.length > 0) {
    const places = users.slice(0, 10).map((it) => `${it.file}:${it.line}: ${it.message}`);
    throw new Refusal(
      "in_use",
      [`${variant || behavior} is in use, and was not deleted.`, ...places].join("\n"),
    );
  }
  const isRestoring = !variant && replacesBuiltIn(bench);
  const title = isRestoring ? `Go back to the built-in ${behavior}?` : `Delete ${variant || behavior}?`;
  const note = h("p", {}, `It is taken out of ${draft.file} when you save.`);
  if (await ask(title, isRestoring ? "Restore" : "Delete", note)) await draft.change(() => changes);
}

/** Goes back to the file as it is on disk. @param {Bench} bench */
export async function revert({ draft }) {
  await readLibrary();
  /** @type {{text: string, tree: Tree | null}} */
  const { text, tree } = draft.disk ?? draft.builtIn ?? { text: "", tree: {} };
  const [now, then] = [draft.tree, tree].map((it) => behaviorsIn(draft.file, it));
  const differing = [...now, ...then]
    .filter(
      ({ kind, name }) => JSON.stringify(draft.tree?.[kind]?.[name]) !== JSON.stringify(tree?.[kind]?.[name]),
    )
    .map((it) => it.name);
  const lost = [...new Set(differing)].join(", ") || "its text";
  const note = h(
    "p",
    {},
    `This drops the changes to ${lost}. Undo brings back those that are in the file's text.`,
  );
  if (draft.isUnsaved && !(await ask(`Revert ${draft.file}?`, "Revert", note))) return;
  draft.typed.clear();
  await draft.rewrite(() => ({ text, base: text, renames: [] }));
}
