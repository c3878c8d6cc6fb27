// The list of behaviours beside the editor: the scenario's own by file, and then the built-in ones.

import { byId, control, h, render } from "./dom.js";
import { Draft, library } from "./draft.js";
import { table } from "./machine.js";

/** @import { BuiltIn, Tree } from "./draft.js" */
/** @typedef {{file: string, kind: string, name: string, body: Tree, builtIn?: BuiltIn}} Entry */

const KINDS = ["machine", "script", "rules", "plans"];

/** @param {string} file @param {Tree | null | undefined} tree @returns {Entry[]} */
export const behaviorsIn = (file, tree) =>
  KINDS.flatMap((kind) =>
    Object.entries(table(tree?.[kind])).map(([name, body]) => ({ file, kind, name, body: table(body) })),
  );

/** Whether it is a whole behaviour, and not only more variants for one. @param {Entry} entry */
export const isWhole = ({ body }) => Object.keys(body).join() !== "variant";

/** @param {string} name */
export const isBuiltIn = (name) => library.builtIns.some((it) => it.name === name);

/** @param {Entry} entry */
export const draftOf = ({ file, builtIn }) => (builtIn ? Draft.copying(builtIn) : Draft.of(file));

/** @param {string} file */
const openDraft = (file) => [...library.drafts].find((it) => it.file === file);

/** The names of the scenario's files, and of those that are new. */
export function ownFiles() {
  const fresh = [...library.drafts].filter((it) => !it.disk && (it.isUnsaved || it.awaitsReload));
  return [...library.files.map((it) => it.name), ...fresh.map((it) => it.file)];
}

/** @param {string} file */
export const treeOf = (file) => (openDraft(file) ?? library.files.find((it) => it.name === file))?.tree;

/** Every behaviour, but for the built-in ones that the scenario's own replace. @returns {Entry[]} */
export function entries() {
  const own = ownFiles().flatMap((file) => behaviorsIn(file, treeOf(file)));
  const replaced = own.filter(isWhole).map((it) => it.name);
  const builtIns = library.builtIns
    .filter((it) => !replaced.includes(it.name))
    .map((builtIn) => ({ ...behaviorsIn(builtIn.origin, builtIn.tree)[0], builtIn }));
  return [...own, ...builtIns];
}

/** @param {(entry: Entry) => boolean} isOpen @param {(entry: Entry) => void} open */
export function showShelf(isOpen, open) {
  const all = entries();
  // A file that is empty or is not TOML has no behaviour to open it by.
  const bare = ownFiles().filter((file) => !all.some((it) => it.file === file));
  const part = control("find-behavior").value.trim().toLowerCase();
  const rows = [...bare.map((file) => ({ file, kind: "file", name: file, body: {} })), ...all]
    .filter((it) => it.name.includes(part))
    .map((/** @type {Entry} */ entry) => ({
      entry: { ...entry, body: {} },
      isChosen: isOpen(entry),
      isUnsaved: Boolean(openDraft(entry.file)?.isUnsaved),
      replaces: !entry.builtIn && isWhole(entry) && isBuiltIn(entry.name),
    }));
  const subject = rows.map((it) => ({ ...it, entry: [it.entry.file, it.entry.kind, it.entry.name] }));
  render(byId("behaviors"), [subject, library.outside], () => [
    ...rows.flatMap(({ entry, isChosen, isUnsaved, replaces }, index) => [
      entry.file !== rows[index - 1]?.entry.file &&
        h("div", { class: "group" }, entry.file, isUnsaved && h("span", { class: "warn" }, " ● not saved")),
      h(
        "button",
        { type: "button", class: "row", "aria-pressed": String(isChosen), click: () => open(entry) },
        h("span", { class: "grow", title: entry.name }, entry.name),
        h("small", {}, replaces ? h("span", { class: "warn" }, "changed built-in") : entry.kind),
      ),
    ]),
    ...library.outside.map((it) => h("p", { class: "dim" }, `${it} is outside the scenario's folder.`)),
  ]);
}
