// Breakpoints, which the node keeps under the names that it has loaded. A draft may have renamed those.

import { command, inquire, Refusal, word } from "./node.js";
import { lookAgain, world } from "./world.js";

/** @import { Bench } from "./bench.js" */
/** @import { Draft } from "./draft.js" */
/** @typedef {{state: string, entity: string | null}} Breakpoint The state is `behavior.state`. */

/** @type {(Breakpoint & {time: number}) | undefined} */
let latest;

/** Takes the events of a frame, and says whether a breakpoint has been hit. */
export function noteHits() {
  const hit = world.parts.events.findLast((/** @type {{event: string}} */ it) => it.event === "break");
  latest = hit ?? latest;
  return Boolean(hit);
}

/** The breakpoint that the exercise stands at. */
export function standingAt() {
  const { paused, time } = world.parts.status ?? {};
  return paused && latest?.state && Math.abs(time - latest.time) < 1e-3 ? latest : undefined;
}

/** @param {Bench} bench @param {string} state @returns {Breakpoint | undefined} */
export const breakpointAt = ({ draft, behavior }, state) =>
  world.parts.breakpoints?.find(
    (/** @type {Breakpoint} */ it) => draft.nameOf(it.state) === `${behavior}.${state}`,
  );

/** @param {Bench} bench @param {string} state */
export async function toggleBreakpoint(bench, state) {
  const known = breakpointAt(bench, state);
  await command(known ? `unbreak ${known.state}` : `break ${bench.behavior}.${state}`).catch((error) => {
    if (known || !bench.draft.isUnsaved || !error.code?.startsWith("no_such_")) throw error;
    throw new Refusal(error.code, `The node does not know ${state} yet. Save first.`);
  });
  lookAgain();
}

/** Reloads, and puts each breakpoint on the new name of its state. @param {Draft} draft @param {() => Promise<unknown>} reload */
export async function moveBreakpoints(draft, reload) {
  /** @returns {Promise<Breakpoint[]>} */
  const list = async () => (draft.renames.length > 0 ? await inquire("break") : []);
  const before = await list();
  await reload();
  // The node moves those that it can tell from the files alone, and keeps their order.
  const strays = (await list()).flatMap((now, index) => {
    const wanted = draft.nameOf(before[index]?.state ?? now.state);
    return wanted === now.state || wanted === before[index]?.state ? [] : { ...now, wanted };
  });
  for (const state of new Set(strays.map((it) => it.state))) await command(`unbreak ${state}`);
  for (const { wanted, entity } of strays) {
    await command(`break ${wanted} ${entity ? word(entity) : ""}`).catch((error) => {
      // The state has been deleted since it was renamed.
      if (!error.code?.startsWith("no_such_")) throw error;
    });
  }
}
