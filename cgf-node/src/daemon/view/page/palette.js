// The vocabulary beside the editor. A word goes into the field that is being typed in.

import { byId, control, h, render, toast } from "./dom.js";
import { library } from "./draft.js";
import { intoCode, intoFile } from "./insertion.js";
import { on } from "./world.js";

/** @import { Word } from "./draft.js" */

/** @type {HTMLTextAreaElement | undefined} The field that had the focus last, apart from the vocabulary itself. */
let target;

/** @param {HTMLTextAreaElement} field @param {Word} word */
function insert(field, word) {
  const { value, selectionStart: start, selectionEnd: end } = field;
  const place = field === byId("text") ? intoFile : intoCode;
  const insertion = place(value.slice(0, start) + value.slice(end), start, word);
  if (!insertion) return toast("bad", `Put the caret in a string or a list, and ${word.name} goes there.`);
  const { at, before, after } = insertion;
  field.focus({ preventScroll: true });
  // Only these commands go into the field's own undo.
  if (end > start) document.execCommand("delete");
  field.setSelectionRange(at, at);
  document.execCommand("insertText", false, `${before}${word.name}()${after}`);
  const caret = at + before.length + word.name.length + (word.usage.startsWith(`${word.name}()`) ? 2 : 1);
  field.setSelectionRange(caret, caret);
}

/** @param {(word: Word) => void} otherwise What a word does when no field is being typed in. */
export function startPalette(otherwise) {
  /** @param {Word} word */
  const use = (word) => (target?.checkVisibility() ? insert(target, word) : otherwise(word));
  /** @param {Word} word */
  const row = (word) =>
    h(
      "button",
      // The field keeps the focus.
      {
        type: "button",
        class: "row",
        title: `${word.usage}\n${word.about}`,
        mousedown: (event) => event.preventDefault(),
        click: () => use(word),
      },
      h(
        "code",
        { class: "grow" },
        h("span", { class: word.question ? "question" : "good" }, word.name),
        h("span", { class: "dim" }, word.usage.slice(word.name.length)),
      ),
    );
  const show = () => {
    const part = control("word").value.trim().toLowerCase();
    const words = library.palette.filter((it) => `${it.usage} ${it.about}`.toLowerCase().includes(part));
    // Enter takes the first word.
    words.sort((a, b) => Number(b.name === part) - Number(a.name === part));
    const topics = [...new Set(words.map((it) => it.topic))];
    render(byId("palette"), words, () =>
      topics.flatMap((topic) => [
        h("div", { class: "group" }, topic),
        ...words.filter((it) => it.topic === topic).map(row),
      ]),
    );
  };
  document.addEventListener("focusin", (event) => {
    const focused = /** @type {Element} */ (event.target);
    if (!focused.closest("#word, #palette"))
      target = focused instanceof HTMLTextAreaElement ? focused : undefined;
  });
  on("library", show);
  control("word").addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    byId("palette").querySelector("button")?.click();
  });
  control("word").addEventListener("input", show);
}
