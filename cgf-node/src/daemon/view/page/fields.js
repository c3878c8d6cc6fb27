// The inspector's fields. What is typed in one belongs to the draft at once, and stays until the text has taken it.

import { field, h } from "./dom.js";
import { Refusal } from "./node.js";
import { emit } from "./world.js";

/** @import { Bench } from "./bench.js" */
/** @import { Path, Typed } from "./draft.js" */
/** @import { Machine } from "./machine.js" */
/**
 * @typedef {object} Binding
 * @property {string} label
 * @property {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} input
 * @property {(machine: Machine) => [string, Path]} read The value, and the path whose findings are shown.
 * @property {(value: string) => Promise<void>} write
 */

/** A field that is written when it is left. Call `refresh` when the draft changes. @param {Bench} bench @param {Binding} binding */
export function bind(bench, { label, input, read, write }) {
  const { draft } = bench;
  const place = { path: bench.path, choice: bench.choice, label };
  const complaints = h("div", { class: "bad" });
  const pending = () => [...draft.typed].find((it) => JSON.stringify(it.place) === JSON.stringify(place));

  const note = () => {
    const old = pending();
    if (old) draft.typed.delete(old);
    /** @type {Promise<void> | undefined} Leaving the field and Save may both ask for it. */
    let attempt;
    const send = async () => {
      try {
        await write(typed.value.trim());
        draft.typed.delete(typed);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        typed.error = error.message;
      } finally {
        attempt = undefined;
        emit("draft");
      }
    };
    /** @type {Typed} */
    const typed = { place, value: input.value, error: "", commit: () => (attempt ??= send()) };
    draft.typed.add(typed);
    emit("typed");
  };
  input.addEventListener("input", note);
  input.addEventListener("change", () => pending()?.commit());
  input.addEventListener("blur", () => pending()?.commit());

  const refresh = () => {
    const [typed, [value, path]] = [pending(), read(bench.machine())];
    // Setting a value would clear the field's own undo.
    if (input.value !== (typed?.value ?? value)) input.value = typed?.value ?? value;
    const findings = path.length > 0 ? draft.findingsAt(path) : [];
    complaints.textContent = typed?.error || findings.map((it) => it.message).join(" ");
    input.ariaInvalid = String(complaints.textContent !== "");
  };
  return { element: h("div", {}, field(label, input), complaints), refresh };
}
