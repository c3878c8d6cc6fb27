// A review of the duel of `it/after/mod.rs`.

import assert from "node:assert/strict";
import { browse, eventually, goTo, places } from "./harness.js";

const HOSTILE = '=<b>",&|\\';

await browse(async ({ page, press, painted }) => {
  const clock = () => page.locator("#clock").textContent();
  await goTo(page, "0:04.5");
  const at = await places(page);
  assert(Math.abs(at.Mover[0] - at.Gunner[0] + 955) < 0.1, JSON.stringify(at));
  await eventually("the friendly symbol", () => painted(at.Gunner, [0x80, 0xe0, 0xff]));
  await eventually("the opposing symbol", () => painted(at[HOSTILE], [0xff, 0x80, 0x80]));

  await press("Next kill");
  await eventually("the wreck", async () =>
    (await page.locator("#facts").textContent()).includes("destroyed"),
  );
  assert.equal(await clock(), "0:00:07");
  assert.equal(await page.locator("#identity h3 .grow").textContent(), HOSTILE);
  assert.equal(await page.locator("#side b, #roll b").count(), 0);
  await page.getByRole("button", { name: /Lone destroyed by an unknown shooter/ }).click();
  await eventually("the last kill", async () => (await clock()) === "0:00:14");

  const scrubber = await page.locator("#scrubber").boundingBox();
  await page.mouse.click(scrubber.x + 2, scrubber.y + scrubber.height / 2);
  await eventually("the start", async () => (await clock()) === "0:00:00");
  await press("All");
  await page.locator("#picture").selectOption("opposing");
  await eventually("one side alone", async () => Object.keys(await places(page)).length === 2);

  for (const [speed, end] of [
    ["12.5", "0:00:20"],
    ["-40", "0:00:00"],
  ]) {
    await page.locator("#speed").fill(speed);
    await press("Play");
    await eventually("the end", async () => (await clock()) === end);
    await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  }
  assert(await page.locator("#live").isHidden());
});
