// Reading a command's usage, such as `route NAME POS [via POS...] [speed V]`, as the slots of a form.

/**
 * @typedef {object} Slot
 * @property {string[]} keywords The words that are written before its value.
 * @property {string} value A placeholder such as `POS...`, choices such as `on|off`, or nothing.
 * @property {boolean} required
 */

/** @param {string} usage @returns {Slot[]} */
export function slots(usage) {
  /** @type {Slot[]} */
  const found = [];
  /** @type {string[]} */
  let keywords = [];
  let depth = 0;
  /** @param {string} value */
  const close = (value) => {
    if (value || keywords.length > 0) found.push({ keywords, value, required: depth === 0 });
    keywords = [];
  };
  for (const token of usage.match(/[[\]]|[^\s[\]]+/g) ?? []) {
    if (token === "[" || token === "]") {
      close("");
      depth += token === "[" ? 1 : -1;
    } else if (/^[a-z-]+$/.test(token)) keywords.push(token);
    else close(token);
  }
  close("");
  return found;
}

/** The words of a command, with their quotes. @param {string} line @returns {string[]} */
export const wordsOf = (line) => line.match(/(?:"[^"]*"|\S)+/g) ?? [];
