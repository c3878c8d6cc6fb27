// Saving a draft and having the node load it. If someone else has changed the file, both changes are shown.

import { moveBreakpoints } from "./breakpoints.js";
import { ask, field, h, toast } from "./dom.js";
import { readLibrary } from "./draft.js";
import { command, post, Refusal } from "./node.js";
import { emit } from "./world.js";

/** @import { Draft } from "./draft.js" */
/** @typedef {{agreed: string, mine: string, base: string, theirs: string}} Piece */

/** @param {string} title @param {string} lines */
const commented = (title, lines) => lines && `# ${title}:\n${lines.replace(/^(?=.)/gm, "# ")}`;

/** @param {string} lines */
const ended = (lines) => lines.replace(/[^\n]$/, "$&\n");

/** @type {Record<string, (mine: string, theirs: string) => string>} Nothing that either wrote is dropped. */
const WAYS = {
  "Yours, with theirs as a comment": (mine, theirs) => commented("Replaced in a conflict", theirs) + mine,
  "Theirs, with yours as a comment": (mine, theirs) => commented("Set aside in a conflict", mine) + theirs,
  "Theirs, and then yours": (mine, theirs) => theirs + mine,
};

/** @param {Piece} piece */
function choice({ agreed, mine, base, theirs }) {
  if (!mine && !theirs) return { text: () => agreed };
  const way = h("select", {}, ...Object.keys(WAYS).map((it) => h("option", {}, it)));
  const key = (/** @type {string} */ lines) => lines.trim().split(/=|\n/)[0];
  // Two additions in one place are usually about different things.
  if (!base && key(mine) !== key(theirs)) way.selectedIndex = 2;
  /** @param {string} title @param {string} lines */
  const side = (title, lines) => h("div", {}, h("h2", {}, title), h("pre", {}, lines.trim() || "(removed)"));
  const sides = h("div", { class: "sides" }, side("Yours", mine), side("Theirs", theirs));
  return {
    element: h("div", {}, sides, field("Keep", way)),
    text: () => agreed + WAYS[way.value](ended(mine), ended(theirs)),
  };
}

/** Shows a conflict, and says whether the operator has had both changes put in the draft. @param {Draft} draft */
async function combine(draft) {
  await readLibrary();
  const theirs = draft.disk?.text ?? "";
  /** @type {Piece[]} */
  const pieces = await post("compare", { base: draft.base, mine: draft.text, theirs });
  const choices = pieces.map(choice);
  const clashes = choices.flatMap((it) => it.element ?? []);
  const summary =
    clashes.length > 0
      ? "Both of you changed these lines. All other changes are kept."
      : "Their changes and yours are on different lines, so all can be kept.";
  const content = h("div", { class: "conflict scroll" }, h("p", {}, summary), ...clashes);
  if (!(await ask(`Someone else has changed ${draft.file}`, "Keep both and save", content))) return false;
  await draft.rewrite(() => ({ text: choices.map((it) => it.text()).join(""), base: theirs }));
  return true;
}

/** Gives what was done, or nothing if the operator cancels. @param {Draft} draft @returns {Promise<string | undefined>} */
async function write(draft) {
  try {
    const { file, isRemoved } = await draft.write();
    return `${isRemoved ? "Removed the empty" : "Saved"} ${file}`;
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "conflict")) throw error;
    return (await combine(draft)) ? write(draft) : undefined;
  }
}

/** @param {Draft} draft */
export async function save(draft) {
  if (draft.isSaving) return;
  draft.isSaving = true;
  try {
    await draft.settle();
    const isDue = draft.isUnsaved || draft.disk?.isMissing;
    const done = isDue
      ? await write(draft)
      : draft.awaitsReload
        ? `Saved ${draft.file}`
        : "Found nothing to save";
    if (!done) return;
    await moveBreakpoints(draft, () => command("reload"));
    draft.reloaded();
    toast("good", `${done}, and reloaded.`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const isWritten = draft.awaitsReload && !draft.isUnsaved;
    throw new Refusal(
      error.code,
      `${isWritten ? "Written, but not reloaded" : "Not saved"}: ${error.message}`,
    );
  } finally {
    draft.isSaving = false;
    emit("draft");
  }
  await readLibrary();
}
