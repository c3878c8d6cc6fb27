// What the node offers: its commands, types, templates, munitions, missions and settings.

import { inquire, Refusal } from "./node.js";
import { emit, on } from "./world.js";

/** @import { Reply } from "./world.js" */
/** @typedef {{name: string, type: string, required: boolean}} Parameter */
/** @typedef {{name: string, about: string, parameters?: Parameter[]}} Errand A behaviour or a mission. */
/** @typedef {{topic: string, usage: string, subject: string | null, queues: boolean, scheduled: boolean, effect: string}} Usage */

export const catalog = {
  /** @type {Usage[]} */
  commands: [],
  /** @type {Reply[]} */
  types: [],
  /** @type {Reply[]} */
  templates: [],
  /** @type {Reply[]} */
  munitions: [],
  /** @type {Errand[]} */
  missions: [],
  /** @type {Reply} The live settings, by key. */
  get: {},
  /** Counts the times that it has been read. */
  version: 0,
};

/** @param {string} list A command, and the part of the catalog that its result is. */
async function read(list) {
  try {
    Object.assign(catalog, { [list]: await inquire(list) });
  } catch (error) {
    // A page may not be allowed every list.
    if (!(error instanceof Refusal)) throw error;
  }
}

/** @param {string[]} lists */
async function refresh(...lists) {
  const before = JSON.stringify(catalog);
  await Promise.all(lists.map(read));
  if (JSON.stringify(catalog) === before) return;
  catalog.version += 1;
  emit("catalog");
}

export function startCatalog() {
  // A restore can bring another scenario.
  on("ground", () => refresh("commands", "types", "templates", "munitions", "missions", "get"));
  on("library", () => refresh("missions"));
}
