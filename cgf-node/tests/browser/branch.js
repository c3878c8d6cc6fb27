// Carrying on live from a review of a journal.

import assert from "node:assert/strict";
import { browse, eventually, goTo } from "./harness.js";

await browse(async ({ page, press }) => {
  await goTo(page, "25");
  await press("Carry on live");
  await press("Start the node");
  const [live] = await Promise.all([
    page.waitForEvent("popup"),
    page.getByText("Open the live node").click(),
  ]);
  await live.getByRole("button", { name: "Resume" }).waitFor();
  assert.equal(await live.locator("#clock").textContent(), "0:00:25");
  await live.getByRole("button", { name: "Resume" }).click();
  await eventually("time to run", async () => (await live.locator("#clock").textContent()) > "0:00:25");
});
