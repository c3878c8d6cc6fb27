// The order of battle of 152 brigades, with 20,064 tanks.

import assert from "node:assert/strict";
import { browse } from "./harness.js";

await browse(
  async ({ page, press, see, row }) => {
    await see("#totals", /friendly10,03200 opposing10,03200/);
    assert.equal(await page.locator("#roll .row").count(), 152);
    const cut = await page
      .locator("#roll .name")
      .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
    assert.equal(cut, 0);
    for (const unit of ["Rd19", "Rd19.3", "Rd19.3.3", "Rd19.3.3.3"]) await press(`Parts of ${unit}`);
    await row("Rd19.3.3.3-4").click();
    await see("#identity", "Rd19.3.3.3-4");
    await page.getByLabel("Damage", { exact: true }).selectOption("destroyed");
    await see("#totals", /opposing10,03101/);
    await see("#roll .row", /^Rd19131\/132/);
    await page.getByLabel("Find by name").fill("-1");
    await see("#roll-note", "Not all are listed");
    assert.equal(await page.locator("#roll .row").count(), 600);
    await press("List more");
    await page.locator("#roll .row").nth(1199).waitFor();
  },
  { width: 1280, height: 720 },
);
