// The vocabulary beside the editor. A word goes into the field that is being typed in.

import { byId, control, h, render } from "./dom.js";
import { library } from "./draft.js";
import { on } from "./world.js";

/** @import { Word } from "./draft.js" */

/** @param {(word: Word) => void} otherwise What a word does when no field is being typed in. */
export function startPalette(otherwise) {
  /** @param {Word} word */
  const use = (word) => {
    const field = document.activeElement;
    if (!(field instanceof HTMLTextAreaElement)) return otherwise(word);
    const start = field.selectionStart;
    field.setRangeText(`${word.name}()`);
    const caret = start + word.name.length + (word.usage.includes("()") ? 2 : 1);
    field.setSelectionRange(caret, caret);
    field.dispatchEvent(new Event("input"));
  };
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
    const topics = [...new Set(words.map((it) => it.topic))];
    render(byId("palette"), words, () =>
      topics.flatMap((topic) => [
        h("div", { class: "group" }, topic),
        ...words.filter((it) => it.topic === topic).map(row),
      ]),
    );
  };
  on("library", show);
  control("word").addEventListener("input", show);
}
