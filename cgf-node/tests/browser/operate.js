// Places a tank, orders it across the demo's map, and then draws the behaviour that it follows.

import assert from "node:assert/strict";
import { browse, eventually } from "./harness.js";

const NEUTRAL = [170, 255, 170];

await browse(async ({ page, press, ask, pixel, painted }) => {
  const tank = () => ask("show Green1");
  const isNear = ({ x, y }, [east, north], metres) => Math.hypot(x - east, y - north) < metres;
  /** @param {string} span */
  const step = async (span) => {
    const before = (await ask("status")).time;
    await page.selectOption("#span", span);
    await Promise.all([
      page.waitForResponse((it) => it.request().postData()?.includes("step ")),
      press("Step"),
    ]);
    assert((await ask("status")).time > before);
  };

  await press("Pause");
  const [from, to] = [
    [1500, 6500],
    [6500, 6900],
  ];
  await page.selectOption("#kind", "m1a1");
  await page.selectOption("#force", "neutral");
  await press("Place");
  await page.mouse.click(...(await pixel(from)));
  await page.locator("#identity", { hasText: "Green1" }).waitFor();
  assert(isNear(await tank(), from, 30));
  await eventually("its symbol", () => painted(from, NEUTRAL));
  await page.locator("#cursor", { hasText: /^1\d{3},6\d{3} +50\.02\d+N,11\.46\d+E +32UPA\d{10}$/ }).waitFor();

  await page.mouse.click(...(await pixel(to)), { button: "right" });
  await eventually("its order", async () => (await tank()).order);
  await eventually("its arrival", async () => {
    await step("1m");
    return (await tank()).order === null;
  });
  await page.locator("#events > div", { hasText: /Green1 +arrived/ }).waitFor();
  assert(isNear(await tank(), to, 30));
  await eventually("its symbol at the goal", () => painted(to, NEUTRAL));
  assert.equal(await painted(from, NEUTRAL), 0);

  // A new machine from the template, which the tank is given.
  const state = (name) => page.locator(`[data-state="${name}"]`);
  const field = (name) => page.locator("#inspector").getByLabel(name);
  const enter = async (name, text) => {
    await field(name).fill(text);
    await Promise.all([page.waitForResponse("**/api/draft"), field(name).blur()]);
  };
  const save = () =>
    Promise.all([
      page.waitForResponse((it) => it.request().postData()?.includes('"reload"')),
      press("Save and reload"),
    ]);
  await press("Behaviours");
  await press("New");
  await page.locator("dialog").getByLabel("Name").fill("shuttle");
  await press("Create");
  await state("stand").waitFor();
  await save();
  await page.getByLabel("Behaviour", { exact: true }).selectOption("shuttle");
  await press("Give");
  await eventually("its behaviour", async () => (await tank()).behavior === "shuttle");
  await step("10s");
  await state("stand").and(page.locator(".live")).waitFor();

  // A new state, with a mistake that shows in place and is then mended.
  await press("Add state");
  await state("new_state").waitFor();
  await enter("Name", "look");
  await state("look").waitFor();
  await enter("Do", "turet(135)");
  await state("look").and(page.locator(".faulty"), { hasText: "turret" }).waitFor();
  await page.locator("#inspector .bad", { hasText: "did you mean `turret`" }).waitFor();
  await enter("Do", "turret(135); wait(1h)");
  await state("stand").locator(".handle").dragTo(state("look").locator(".box"));
  await page.locator('[data-from="stand"]').first().waitFor({ state: "attached" });
  await enter(/^When/, "after(20s)");
  await save();
  assert.equal(await page.locator(".faulty, #findings .row").count(), 0);

  await state("look").locator(".stop").click();
  await state("look").and(page.locator(".breaks")).waitFor();
  await step("1m");
  await state("look").and(page.locator(".live")).waitFor();
  assert.equal((await tank()).turret, 0, "it stands at the breakpoint");
  await step("10s");
  assert.equal((await tank()).turret, 135);

  // The same file as text, with its comment, and the console line.
  await press("Text");
  const text = page.getByLabel("Behaviour file");
  assert.match(await text.inputValue(), /next = \[\{ when = "after\(20s\)", to = "look" \}\]/);
  await text.fill(`# Mine.\n${(await text.inputValue()).replace("135); wait(1h", "45); wait(2h")}`);
  await save();
  await step("10s");
  assert.equal((await tank()).turret, 45);

  // A unit is placed as one symbol, and given a mission with a place picked on the map.
  await press("Map");
  await press("Arena");
  await page.selectOption("#kind", "t72-platoon");
  await press("Place");
  await page.mouse.click(...(await pixel(from)));
  await page.locator("#facts", { hasText: "4 of 4 fit" }).waitFor();
  await eventually("the unit's symbol", () => painted(from, NEUTRAL));
  await page.getByLabel("Mission", { exact: true }).selectOption("march");
  await page.locator("#orders").getByRole("button", { name: "Pick to" }).click();
  await page.mouse.click(...(await pixel([2500, 6900])));
  await press("Give");
  await page.locator("#roll .row", { hasText: /^Green2march/ }).waitFor();

  await page.getByLabel("Console command").fill("view center Green1");
  await page.keyboard.press("Enter");
  await eventually("the map to follow", async () => {
    const [[x], box] = [await pixel(to), await page.locator("#canvas").boundingBox()];
    return Math.abs(x - box.x - box.width / 2) < 4;
  });
  await press("Save scenario");
  await press("Save");
  await page.locator("#toast", { hasText: "saved.toml" }).waitFor();
});
