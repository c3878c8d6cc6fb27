// A behaviour file as text: a clear text area over a coloured listing.

import { byId, control, h, render } from "./dom.js";

/** @import { Draft } from "./draft.js" */

const CHECK_DELAY_MS = 300;
const LINE_PIXELS = 19;
const area = control("text");

/** @type {Draft | null} */
let draft = null;
/** @type {number[]} The lines that the selected entity is at. */
let live = [];
/** What was typed and has not come back from the node yet. */
let unsent = 0;
let timer = 0;

/** @param {string} line */
function coloured(line) {
  if (/^\s*\[/.test(line)) return [h("span", { class: "heading" }, line)];
  const parts = line.split(/("(?:[^"\\]|\\.)*"|#.*)/);
  return parts.map((it, index) =>
    index % 2 ? h("span", { class: it[0] === "#" ? "dim" : "string" }, it) : it,
  );
}

function list() {
  const [listing, lines] = [byId("listing"), area.value.split("\n")];
  while (listing.childElementCount > lines.length) listing.lastElementChild?.remove();
  while (listing.childElementCount < lines.length) listing.append(h("div"));
  const findings = draft?.findings.filter((it) => it.path) ?? [];
  [...listing.children].forEach((row, index) => {
    const said = findings.find((it) => it.line === index + 1)?.message;
    render(row, [lines[index], said], () => [
      ...coloured(lines[index]),
      said && h("span", { class: "bad" }, `   ◂ ${said}`),
    ]);
    row.className = said ? "mistake" : live.includes(index + 1) ? "current" : "";
  });
}

/** Gives the draft what has been typed, without waiting for a pause in the typing. */
export async function flush() {
  if (!timer) return;
  clearTimeout(timer);
  const text = area.value;
  [timer, unsent] = [0, unsent + 1];
  try {
    await draft?.rewrite(() => text);
  } finally {
    unsent -= 1;
  }
}

export const isTyping = () => timer !== 0 || unsent > 0;

/** @param {Draft} shown @param {number[]} lines */
export function showSource(shown, lines) {
  if ((shown !== draft || !isTyping()) && area.value !== shown.text) area.value = shown.text;
  [draft, live] = [shown, lines];
  list();
}

/** @param {number} line */
export function scrollTo(line) {
  byId("source").scrollTop = (line - 3) * LINE_PIXELS;
}

/** @param {() => void} typed */
export function startSource(typed) {
  area.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(flush, CHECK_DELAY_MS);
    list();
    area.scrollTo(0, 0);
    typed();
  });
  area.addEventListener("blur", flush);
}
