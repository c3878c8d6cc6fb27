// The names that people give to behaviours, variants and states. None is ever changed in silence.

const NAME_CHARS = 64;
const RESERVED = "if then else and or not true false nothing me".split(" ");
/** @type {Record<string, string>} */
const SPELLED_OUT = { ä: "ae", ö: "oe", ü: "ue", ß: "ss", æ: "ae", ø: "oe", å: "aa" };

/** The nearest thing to a text that can be a name. @param {string} text */
const nearestName = (text) =>
  text
    .toLowerCase()
    .replace(/./g, (it) => SPELLED_OUT[it] ?? it)
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/\W+/g, "_")
    .replace(/^[\d_]+|_$/g, "")
    .slice(0, NAME_CHARS);

/** Why a text cannot be a new name, or "" if it can. Letter case does not matter. @param {string} text @param {string[]} taken */
export function nameFault(text, taken) {
  const [name, nearest] = [text.toLowerCase(), nearestName(text)];
  if (!/^[a-z_]\w*$/.test(name) || name.length > NAME_CHARS) {
    const advice = nearest && `; try \`${nearest}\``;
    return `a name has up to ${NAME_CHARS} of the letters a to z, digits and _, and starts with a letter${advice}`;
  }
  if (RESERVED.includes(name)) return `\`${name}\` is a word of the language`;
  return taken.includes(name) ? `the name \`${name}\` is taken` : "";
}
