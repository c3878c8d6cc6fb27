// 50,000 entities at rest, and one from the network whose marking is markup.

import assert from "node:assert/strict";
import { browse, eventually } from "./harness.js";

await browse(async ({ page, pixel, painted }) => {
  const known = () =>
    page.evaluate(async () => {
      const { symbols, clusters } = (await import("./world.js")).world;
      return { symbols: symbols.size, counted: [...clusters.values()].reduce((sum, it) => sum + it[3], 0) };
    });
  await eventually("all of them to be counted", async () => {
    const { symbols, counted } = await known();
    return symbols < 100 && symbols + counted === 50_000;
  });
  await page.waitForResponse("**/api/frame");
  const frame = (await (await page.waitForResponse("**/api/frame")).json()).result;
  assert(!frame.symbols && !frame.clusters && !frame.roll, Object.keys(frame).join());

  await page.getByLabel("Find by name").fill("T49999");
  await page.locator("#roll .row", { hasText: "T49999" }).click();
  await page.locator("#identity", { hasText: "T49999" }).waitFor();
  await page.mouse.move(...(await page.evaluate(() => [innerWidth / 2, innerHeight / 2])));
  await page.mouse.wheel(0, -600);
  await eventually("only the near ones", async () => {
    const { symbols, counted } = await known();
    return counted === 0 && symbols > 10 && symbols < 300;
  });

  await page.getByLabel("Find by name").fill("<b");
  await page.locator("#roll .row", { hasText: "<b>x</b>" }).click();
  await page.locator("#identity", { hasText: "<b>x</b>" }).waitFor();
  for (const part of ["#roll", "#identity"])
    assert.match(await page.locator(part).textContent(), /Tank \(DEU\)/);
  await page.getByLabel("Console command").fill("list remote");
  await page.keyboard.press("Enter");
  await page.locator("#transcript", { hasText: "<b>x</b>" }).waitFor();
  assert.equal(await page.locator("b").count(), 0);
  await eventually("its symbol, far from the arena", () => painted([0, 0], [140, 120, 0]));
  await page.mouse.move(...(await pixel([0, 0])));
  await page.locator("#cursor", { hasText: /0\.000\d+[NS],0\.000\d+[EW]/ }).waitFor();
});
