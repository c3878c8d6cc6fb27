// For `benches/review.rs`: goes to each moment in a JSON file of true positions, and prints how long
// the page took to draw it, and how far off the worst symbol was.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browse, goTo, places } from "./harness.js";

const moments = JSON.parse(readFileSync(process.argv[3], "utf8"));

await browse(async ({ page }) => {
  const [times, errors] = [[], []];
  for (const [time, truth] of moments) {
    const start = performance.now();
    await goTo(page, String(time));
    times.push(performance.now() - start);
    const shown = await places(page);
    assert.equal(Object.keys(shown).length, Object.keys(truth).length);
    const error = ([name, [x, y]]) => Math.hypot(shown[name][0] - x, shown[name][1] - y);
    errors.push(Math.max(...Object.entries(truth).map(error)));
  }
  times.sort((a, b) => a - b);
  const [median, slowest] = [times[times.length >> 1], times.at(-1)].map(Math.round);
  console.log(
    `seek ${median} ms, at most ${slowest} ms; at most ${Math.max(...errors).toFixed(2)} m from the truth`,
  );
});
