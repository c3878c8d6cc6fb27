// The paused demo on two pages. Nothing that a page says is false, and nothing is lost without a question.
// The second argument is the node's process id.

import assert from "node:assert/strict";
import { browse, eventually } from "./harness.js";

const FIRE = [0xf2, 0x5c, 0x00];
const DAMAGED = [0xff, 0xb0, 0x20];

await browse(async ({ page, press, ask, see, row, click, pixel, painted, camera, another }) => {
  const choose = async (name) => {
    await row(name).click();
    await see("#identity h3", name);
    await eventually("the map to go there", async () => {
      const [{ x, y }, view] = [await ask(`show ${name}`), await camera()];
      return Math.hypot(view.x - x, view.y - y) < 1;
    });
  };
  const answer = (name) => page.locator("dialog").getByRole("button", { name, exact: true }).click();
  const count = async () => (await ask("status")).local_entities;

  // One page's picture and layers are nothing to another.
  const other = await another();
  await other.row("Drone").click();
  await other.see("#identity", "Drone");
  await eventually("the other page's zoom", async () => (await other.camera()).pixel === 10);
  const theirs = await other.camera();
  await choose("A1");
  await page.locator("#layer-menu summary").click();
  await page.getByLabel("Relief and features").uncheck();
  await page.locator("#layer-menu summary").click();
  await press("Save picture");
  await page.locator("dialog input").fill("nowhere/map");
  await answer("Save");
  await see("dialog .bad", "there is no folder `nowhere`");
  await page.locator("dialog input").fill("map");
  await answer("Save");
  await see("#toast", "map.png");
  const picture = async () => (await page.request.get(`${process.argv[2]}api/file?name=map.png`)).body();
  const first = await picture();
  await ask("resupply A1");
  await other.see("#events", "resupply A1");
  assert.deepEqual(await other.camera(), theirs);
  assert.match(await other.page.locator("#identity").textContent(), /^Drone/);
  assert(await other.page.getByLabel("Relief and features").isChecked());
  await other.page.close();

  // A message lies over no control, and takes no click.
  const covered = await page.evaluate(() => {
    const toast = Object.assign(document.getElementById("toast"), { hidden: false });
    const own = toast.getBoundingClientRect();
    const controls = [...document.querySelectorAll("button, select, input, summary")].filter((it) => {
      const { left, right, top, bottom } = it.getBoundingClientRect();
      return left < own.right && own.left < right && top < own.bottom && own.top < bottom;
    });
    return [controls.length, document.elementFromPoint(own.left + 9, own.top + 9).id];
  });
  assert.deepEqual(covered, [0, "canvas"]);

  // A picture is not replaced without a question.
  await press("Zoom in");
  await press("Save picture");
  await page.locator("dialog input").fill("map.png");
  await answer("Save");
  await see("dialog", "Replace map.png?");
  await answer("Cancel");
  await see("dialog", "Save a picture");
  assert.deepEqual(await picture(), first);
  await answer("Save");
  await see("dialog", "Replace map.png?");
  await answer("Replace");
  await eventually("the new picture", async () => !first.equals(await picture()));

  // Put names who moves, whoever is selected by then, and can be undone.
  const start = await ask("show A1");
  await press("Put");
  await choose("Drone");
  await see("#prompt", "where A1 is put");
  await click([1600, 5700]);
  await see("#events > div", /A1 +instructed +place A1/);
  assert(Math.abs((await ask("show A1")).y - 5700) < 20);
  await press("Undo this");
  await eventually("the tank to be back", async () => (await ask("show A1")).y === start.y);

  // Escape leaves a field as it was, and a double click places one entity and does not zoom.
  await page.getByLabel("Behaviour", { exact: true }).selectOption("patrol");
  await page.getByLabel("points", { exact: true }).fill("1,1;2,2");
  await press("Pick points");
  await click([1600, 5700]);
  await page.keyboard.press("Escape");
  await page.locator("#prompt").waitFor({ state: "hidden" });
  assert.equal(await page.getByLabel("points", { exact: true }).inputValue(), "1,1;2,2");
  const [before, view] = [await count(), await camera()];
  await press("Place");
  await page.mouse.dblclick(...(await pixel([1600, 5700])));
  await see("#identity", "Blue1");
  assert.deepEqual([await count(), await camera()], [before + 1, view]);

  // A platoon whose guns are knocked out is not at full strength, and each override is in the log.
  await press("Arena");
  await row("Reserve").click();
  await see("#facts", "4 of 4 fit");
  await page.getByLabel("Damage", { exact: true }).selectOption("firepower");
  await see("#facts", "0 of 4 fit, 4 cannot fire");
  await see("#roll .row", /^Reserve.*0\/4$/);
  await see("#totals tr", /opposing1840$/);
  await press("Arena");
  await eventually("an amber bar", async () => {
    const [{ x, y }, { pixel }] = [await ask("show Reserve"), await camera()];
    return painted([x, y + 16 * pixel], DAMAGED);
  });
  await press("Repair");
  await press("Resupply");
  for (const text of ["damage Reserve firepower", "repair Reserve", "resupply Reserve"])
    await see("#events > div", text);

  // A barrage has a place in the log, and a ring until its shells have landed.
  await press("Barrage");
  await click([7000, 6500]);
  await see("#events > div", /barrage .* at [67]\d{3},6\d{3}/);
  await row("Red").focus();
  await ask("step 9s");
  await see("#clock", "0:00:09");
  await eventually("the ring", () => painted([7000, 6500], FIRE));
  await ask("step 50s");
  await see("#clock", "0:00:59");
  await see("#events > div", /completed .* at [67]\d{3},6\d{3}/);
  await eventually("the ring to go", async () => (await painted([7000, 6500], FIRE)) === 0);
  // The order of battle has changed with the fight, and has kept the focus.
  assert.doesNotMatch(await row("Guard").textContent(), /4\/4/);
  assert(await row("Red").evaluate((it) => it === document.activeElement));

  // A reload keeps the view, the selection, the layers, the log and the console.
  await press("Zoom in");
  const state = async () => ({
    camera: await camera(),
    texts: await page.locator("#identity, #events, #transcript").allTextContents(),
    relief: await page.getByLabel("Relief and features").isChecked(),
  });
  const kept = await state();
  assert((await page.locator("#events > div").count()) > 150);
  await page.reload();
  await see("#identity", "Reserve");
  assert.deepEqual(await state(), kept);
  await page.getByLabel("Kind of event").selectOption("Instructor");
  await page.getByLabel("Filter the events").fill("reserve re");
  assert.equal(await page.locator("#events > div", { hasText: "instructed" }).count(), 3);
  assert.equal(await page.locator("#events > div", { hasText: /fired|A1/ }).count(), 0);
  await page.getByLabel("Filter the events").fill("");
  await press("Network");
  await see("#network", /entities_around: \d+\.\d{1,6}N,\d+\.\d{1,6}E/);
  await press("Events");

  // Remove asks. On a suspended node the page says that nothing answers, and the click goes stale.
  await press("Remove");
  await answer("Cancel");
  const node = Number(process.argv[3]);
  process.kill(node, "SIGSTOP");
  try {
    await page.locator("#health", { hasText: "No answer" }).waitFor({ timeout: 15_000 });
    await press("Remove");
    await answer("Remove");
    await see("#waiting", "Waiting: remove Reserve");
    await page.waitForTimeout(5500);
  } finally {
    process.kill(node, "SIGCONT");
  }
  await see("#toast", "has not carried this out");
  await see("#health", "local");
  assert.equal(await count(), before + 1);
  await press("Remove");
  await answer("Remove");
  await eventually("the removal", async () => (await count()) === before - 3);

  // The demo's own reset is announced, is said to be left out of a saved file, and can be called off.
  // Reset asks, and is an event.
  await see("#restart", "starts again at 0:15:00");
  await press("Save scenario");
  await answer("Save");
  await see("dialog li", "reset");
  await answer("Close");
  await press("Keep going");
  await page.locator("#restart p").waitFor({ state: "detached" });
  assert(!(await ask("schedule")).some((it) => it.command === "reset"));
  await press("Reset");
  await answer("Reset");
  await see("#events > div", /^0:00:00 +reset +seed/);
  await see("#restart", "starts again");
});
