// A review's clock, and the frames that follow it.

import { post, Refusal } from "./node.js";
import { apply, emit, on, pace, viewport, world } from "./world.js";

const PERIOD_MS = 100;
/** Faster than this, going straight on between frames would overshoot. */
const COASTING_SPEED_MAX = 10;

export const player = {
  start: 0,
  end: 0,
  playing: false,
  /** Recording seconds to a real one. It is negative backwards. */
  speed: 1,
  /** @type {string | null} The side whose knowledge is shown, or null for the truth. */
  side: null,
};

/** A recording time, and the real time at which the clock showed it. */
let anchor = { time: 0, at: 0 };
let isStale = true;
let wake = () => {};

/** @param {number} time */
const clamp = (time) => Math.max(player.start, Math.min(player.end, time));

/** The recording time that the clock shows. */
export const now = () =>
  clamp(anchor.time + (player.playing ? (player.speed * (performance.now() - anchor.at)) / 1000 : 0));

function refresh() {
  isStale = true;
  wake();
}

/** Goes to a time, with changes to how the recording plays. @param {number} time @param {Partial<typeof player>} changes */
export function seek(time, changes = {}) {
  Object.assign(player, changes);
  anchor = { time: clamp(time), at: performance.now() };
  refresh();
}

/** Whether the clock can go no further in its direction. */
export const isAtEnd = () => now() === (player.speed < 0 ? player.start : player.end);

async function showFrame() {
  if (player.playing && isAtEnd()) seek(now(), { playing: false });
  isStale = false;
  const time = now();
  const frame = await post("frame", { time, side: player.side, view: viewport() });
  const coasts = player.playing && player.speed > 0 && player.speed <= COASTING_SPEED_MAX;
  world.trouble = "";
  apply({ ...frame, status: { time, paused: !coasts } });
  pace.rate = coasts ? player.speed : 0;
}

/** Asks for a frame whenever the clock or the view has moved. */
export async function followClock() {
  on("view", refresh);
  for (;;) {
    await showFrame().catch((error) => {
      if (!(error instanceof Refusal)) reportError(error);
      Object.assign(player, { playing: false });
      world.trouble = error.message;
      emit("trouble");
    });
    if (isStale) continue;
    await new Promise((resolve) => {
      wake = () => resolve(null);
      if (player.playing) setTimeout(resolve, PERIOD_MS);
    });
  }
}
