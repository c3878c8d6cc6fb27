// What to insert for a word of the vocabulary, so that the code and the file around it stay valid.

/** @import { Word } from "./draft.js" */
/** @typedef {{at: number, before: string, after: string}} Insertion Where the call goes, and what goes round it. */

const TOML_TOKEN = /"""(?:\\[\s\S]|[^\\])*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*|\S/g;
const JOINING_WORD = /\b(if|then|else|and|or|not)$/;

/** @param {string} code */
const depthOf = (code) => {
  const bare = code.replace(/'[^'\n]*'|"[^"\n]*"/g, "");
  return bare.split(/[([]/).length - bare.split(/[)\]]/).length;
};

/** @param {string} code @param {number} caret @param {Word} word @returns {Insertion} */
export function intoCode(code, caret, word) {
  let at = caret;
  // A call cannot go inside a name, nor an action inside brackets.
  if (/\w$/.test(code.slice(0, at))) at += code.slice(at).match(/^\w*\(?/)?.[0].length ?? 0;
  while (!word.question && at < code.length && depthOf(code.slice(0, at)) > 0) at += 1;
  const [head, tail] = [code.slice(0, at).replace(/[ \t]+$/, ""), code.slice(at)];
  const joint = !word.question ? "; " : depthOf(head) > 0 ? ", " : " and ";
  const followsValue = /[\w)\]'"}]$/.test(head) && !JOINING_WORD.test(head);
  const precedesValue = /^[ \t]*(?!(then|else|and|or)\b)\w/.test(tail);
  const space = (/** @type {boolean} */ isTouching) => (isTouching ? " " : "");
  return {
    at,
    before: followsValue ? joint : space(/\w$/.test(code.slice(0, at))),
    after: precedesValue ? joint : space(/^\w/.test(tail)),
  };
}

/** Nothing, if no code can go there. @param {string} text A behaviour file. @param {number} caret @param {Word} word @returns {Insertion | undefined} */
export function intoFile(text, caret, word) {
  const tokens = [...text.matchAll(TOML_TOKEN)].map(({ 0: token, index }) => ({ token, index }));
  const passed = tokens.filter((it) => it.index < caret);
  const { token = "", index = 0 } = passed.at(-1) ?? {};
  if (token.startsWith("#") && caret <= index + token.length) return undefined;
  const quotes = token.length > 1 ? (token.match(/^("""|'''|"|')/)?.[0].length ?? 0) : 0;
  /** @param {number} place */
  const intoString = (place) => {
    const start = index + quotes;
    const insertion = intoCode(token.slice(quotes, -quotes), Math.max(0, place - start), word);
    return { ...insertion, at: start + insertion.at };
  };
  const end = index + token.length - quotes;
  if (quotes > 0 && caret < index + token.length) return intoString(Math.min(caret, end));

  const signs = passed.map((it) => it.token).filter((it) => !it.startsWith("#"));
  /** @type {string[]} The brackets that are open. A header's is not a list. */
  const open = [];
  for (const [place, sign] of signs.entries()) {
    if (sign === "[" || sign === "{")
      open.push(signs[place - 1] === "=" || open.at(-1) === "[" ? sign : "header");
    if (sign === "]" || sign === "}") open.pop();
  }
  if (signs.at(-1) === "=") return { at: caret, before: '"', after: '"' };
  if (open.at(-1) !== "[")
    return quotes > 0 && !text.slice(index + token.length, caret).includes("\n")
      ? intoString(end)
      : undefined;
  const next = tokens.find((it) => it.index >= caret && !it.token.startsWith("#"))?.token ?? "]";
  return {
    at: caret,
    before: "[,".includes(signs.at(-1) ?? "") ? '"' : ', "',
    after: "],".includes(next) ? '"' : '", ',
  };
}
