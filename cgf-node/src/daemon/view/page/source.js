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
    const { message: said, fatal } = findings.find((it) => it.line === index + 1) ?? {};
    render(row, [lines[index], said], () => [
      ...coloured(lines[index]),
      said && h("span", { class: fatal ? "bad" : "warn" }, `   ◂ ${said}`),
    ]);
    row.className = fatal ? "mistake" : live.includes(index + 1) ? "current" : "";
  });
}

/** @param {Draft} shown @param {number[]} lines */
export function showSource(shown, lines) {
  if (area.value !== shown.text) area.value = shown.text;
  [draft, live] = [shown, lines];
  list();
}

/** @param {number} line */
export function scrollTo(line) {
  byId("source").scrollTop = (line - 3) * LINE_PIXELS;
}

export function startSource() {
  area.addEventListener("input", () => {
    const typedIn = draft;
    typedIn?.type(area.value);
    clearTimeout(timer);
    timer = setTimeout(() => typedIn?.review(), CHECK_DELAY_MS);
    list();
    area.scrollTo(0, 0);
  });
}
