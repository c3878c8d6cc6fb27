// What this page keeps over a reload. Each browser tab has its own, for each address of a node.

const KEY = `cgf-node ${location.pathname}`;

/** A browser may refuse a page its storage, and then nothing is kept. @param {"sessionStorage" | "localStorage"} name */
export function storage(name) {
  try {
    return window[name];
  } catch {
    return undefined;
  }
}

/** @type {Record<string, any>} */
const kept = JSON.parse(storage("sessionStorage")?.getItem(KEY) ?? "{}");

/** @type {Map<string, () => unknown>} */
const readers = new Map();

/**
 * Has what `read` gives kept when the page goes, and gives what was kept when it last went.
 * @template T
 * @param {string} name
 * @param {() => T} read
 * @returns {T | undefined}
 */
export function keep(name, read) {
  readers.set(name, read);
  return kept[name];
}

addEventListener("pagehide", () => {
  for (const [name, read] of readers) kept[name] = read();
  storage("sessionStorage")?.setItem(KEY, JSON.stringify(kept));
});
