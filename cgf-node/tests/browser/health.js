// A node whose recording has failed is not shown as healthy.

import assert from "node:assert/strict";
import { browse } from "./harness.js";

await browse(async ({ page, see }) => {
  await see("#health .bad", "recording failed");
  assert.match(await page.locator("#health").getAttribute("title"), /\/dev\/full.*No space left/);
  assert.equal(await page.locator("#health .good").count(), 0);
});
