// What this page keeps over a reload. Each browser tab has its own, for each address of a node.

const KEY = `cgf-node ${location.pathname}`;

/** @type {Record<string, any>} */
let kept = {};
try {
  kept = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
} catch {
  // A browser that keeps nothing starts afresh.
}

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
  sessionStorage.setItem(KEY, JSON.stringify(kept));
});
