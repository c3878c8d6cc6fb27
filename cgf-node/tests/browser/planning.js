// Builds the defence of a ford on empty ground with the mouse, runs it, and saves it.

import assert from "node:assert/strict";
import { browse, eventually } from "./harness.js";

await browse(async ({ page, press, ask, see, row, click, rightClick, drag, pixel, camera }) => {
  const isNear = ({ x, y }, [east, north], metres = 25) => Math.hypot(x - east, y - north) < metres;
  const label = (name) => page.getByLabel(name, { exact: true });
  const answer = (name) => page.locator("dialog").getByRole("button", { name, exact: true }).click();
  /** The points in a text, to the nearest 100 m. */
  const rough = (text) =>
    text.replaceAll(/\d+(\.\d+)?/g, (it) => (it < 50 ? it : Math.round(it / 100) * 100));
  /** Waits until the node has these orders, and the page shows the last. */
  const expectOrders = async (name, expected) => {
    let got;
    await eventually(`${expected}`, async () => {
      got = (await ask(`orders ${name}`)).map((it) => it.command);
      const shown = await page.locator("#queue code").evaluateAll((all) => all.map((it) => it.title));
      return String(got.map(rough)) === String(expected) && String(shown) === String(got);
    }).catch((error) => assert.fail(`${error.message}; got ${got}`));
  };
  const part = (name) => page.evaluate(async (it) => (await import("./world.js")).world.parts[it], name);
  const place = async (kind, force, name, at, toward) => {
    await page.selectOption("#kind", kind);
    await page.selectOption("#force", force);
    await press("Place");
    await (toward ? drag(at, toward) : click(at));
    await see("#identity h3", name);
  };
  const choose = async (name) => {
    const { x, y } = await ask(`show ${name}`);
    await click([x, y]);
    await see("#identity h3", name);
  };
  const draw = async (...points) => {
    await click(...points.slice(0, -1));
    await page.mouse.dblclick(...(await pixel(points.at(-1))));
  };

  // Panels are dragged to size.
  const dock = page.locator("#dock");
  const { x, y, height } = await dock.boundingBox();
  await page.mouse.move(x + 100, y);
  await page.mouse.down();
  await page.mouse.move(x + 100, y + 60);
  await page.mouse.up();
  assert(Math.abs((await dock.boundingBox()).height - height + 60) < 2);
  await page.reload();
  await page.locator("#kind option").first().waitFor({ state: "attached" });
  assert(Math.abs((await dock.boundingBox()).height - height + 60) < 2);
  await press("Arena");

  // The ground: an area that is reshaped, a minefield that is moved, and an obstacle that is removed.
  await press("Area");
  await draw([2600, 2600], [3400, 3400]);
  await page.locator("dialog").getByLabel("Name").fill("Ford");
  await answer("Create");
  await see("#work", "Ford");
  const expectCorners = (list, expected) =>
    eventually(expected, async () => rough((await part(list))[0].corners.join(" ")) === expected);
  await drag([3400, 3400], [3600, 3400]);
  await expectCorners("areas", "2600,2600 3400,2600 3600,3400 2600,3400");
  await drag([3000, 2600], [3000, 2200]);
  await expectCorners("areas", "2600,2600 3000,2200 3400,2600 3600,3400 2600,3400");
  await rightClick([2600, 2600]);
  await expectCorners("areas", "3000,2200 3400,2600 3600,3400 2600,3400");
  await press("Undo this");
  await expectCorners("areas", "2600,2600 3000,2200 3400,2600 3600,3400 2600,3400");
  await press("Minefield");
  await draw([4000, 4400], [4600, 4400], [4600, 5000], [4000, 5000]);
  await page.locator("dialog").getByLabel("Name").fill("Ford");
  await answer("Create");
  await see("dialog .bad", "is in use");
  await page.locator("dialog").getByLabel("Name").fill("North");
  await answer("Create");
  await see("#work", "known to friendly");
  await drag([4300, 4700], [3300, 4700]);
  await expectCorners("fieldworks", "3000,4400 3600,4400 3600,5000 3000,5000");
  await press("Obstacle");
  await draw([4000, 500], [4400, 900]);
  await answer("Create");
  await see("#work", "Obstacle1");
  await click([3200, 4500]);
  await see("#work", "North");
  await page.locator("#ground .row", { hasText: "Obstacle1" }).click();
  await press("Remove");
  await answer("Remove");
  await eventually("its removal", async () => (await part("fieldworks")).length === 1);

  await press("Measure");
  await click([1000, 1000], [4000, 5000]);
  await see("#toast", /^(49|50)\d\d m, 37°, in sight/);

  // A route is drawn, and then changed by its handles.
  await place("hmmwv", "friendly", "Blue1", [600, 600], [1600, 600]);
  assert.equal((await ask("show Blue1")).heading, 90);
  await press("Route");
  await draw([1400, 600], [1400, 1400]);
  await expectOrders("Blue1", ["route Blue1 1400,1400 via 1400,600"]);
  await drag([1400, 1000], [1800, 1000]);
  await expectOrders("Blue1", ["route Blue1 1400,1400 via 1400,600 1800,1000"]);
  await rightClick([1400, 600]);
  await expectOrders("Blue1", ["route Blue1 1400,1400 via 1800,1000"]);

  // Its queue is added to, put in another order, cut, lost and had back.
  await page.keyboard.down("Shift");
  await rightClick([600, 1400]);
  await expectOrders("Blue1", ["route Blue1 1400,1400 via 1800,1000", "route Blue1 600,1400"]);
  await rightClick([600, 1900]);
  await page.keyboard.up("Shift");
  const [a, b, c] = ["1400,1400 via 1800,1000", "600,1400", "600,1900"].map((it) => `route Blue1 ${it}`);
  await expectOrders("Blue1", [a, b, c]);
  await press("Move up order 3");
  await expectOrders("Blue1", [a, c, b]);
  await press("Cancel order 2");
  await expectOrders("Blue1", [a, b]);
  await rightClick([200, 200]);
  await see("#toast", "Dropped 2 orders of Blue1");
  await press("Undo this");
  await expectOrders("Blue1", [a, b]);
  await press("Change order 2");
  await label("Order").fill("route Blue1 600,1400 speed 9");
  await answer("Change");
  await expectOrders("Blue1", [a, `${b} speed 9`]);

  // A platoon is dragged to its place and attached to another. Its ambush is drawn, and moved.
  await place("m1a1-platoon", "friendly", "Blue2", [1500, 3000], [2500, 3000]);
  await label("Weapons").selectOption("hold");
  await place("m1a1-platoon", "friendly", "Blue3", [600, 5000]);
  await label("Weapons").selectOption("hold");
  const { x: east, y: north } = await ask("show Blue3");
  await eventually("its symbol", async () => (await part("unit"))?.name === "Blue3");
  await drag([east, north], [1500, 3900]);
  await eventually("its new place", async () => isNear(await ask("show Blue3"), [1500, 3900]));
  await label("Mission").selectOption("ambush");
  await press("Pick area");
  await draw([2000, 3700], [2600, 3700], [2600, 4300]);
  await press("Give");
  await expectOrders("Blue3", ["task Blue3 ambush area=2000,3700;2600,3700;2600,4300"]);
  await drag([2600, 4300], [2400, 4300]);
  await expectOrders("Blue3", ["task Blue3 ambush area=2000,3700;2600,3700;2400,4300"]);
  await place("m109-battery", "friendly", "Blue4", [500, 2800], [1500, 2800]);
  await row("Blue4").dragTo(row("Blue3"));
  await eventually("its parent", async () => (await ask("show Blue4")).parent === "Blue3");

  // The guns fire when the enemy enters the ford, and the enemy sets off at a time.
  await label("Command").selectOption("fire-mission");
  await press("Pick Place");
  await click([3000, 3000]);
  await label("Timing").last().selectOption("When a force enters an area");
  await label("Entering force").selectOption("opposing");
  await press("Give");
  await see("#logs", "Schedule (1)");
  await place("ural", "opposing", "Red1", [4300, 2900], [3300, 2900]);
  await place("ural", "opposing", "Red2", [4300, 3300], [3300, 3300]);
  await page.keyboard.down("Shift");
  await drag([4800, 2500], [4000, 3700]);
  await page.keyboard.up("Shift");
  await see("#identity", "2 selected");
  await rightClick([4100, 3100]);
  await eventually("an order for each", async () => {
    const orders = await Promise.all(["Red1", "Red2"].map((it) => ask(`orders ${it}`)));
    return (
      rough(
        orders
          .flat()
          .map((it) => it.command)
          .join(),
      ) === "route Red1 4100,2900,route Red2 4100,3300"
    );
  });
  await label("Behaviour").selectOption("move");
  await press("Pick to");
  await click([3000, 3000]);
  await label("Timing").first().selectOption("At an exercise time");
  await label("Time").fill("0:30");
  await press("Give");
  await press("Schedule (3)");
  await see("#schedule", /at 0:00:30 +behave Red2 move/);
  await see("#schedule", /when count\(opposing, Ford\) > 0 +fire-mission Blue4/);
  await choose("Blue2");
  await press("Defend");
  await click([1600, 3000]);
  await see("#queue", "defend");

  // It is saved, and then run at speed.
  await press("Save scenario");
  await page.locator("dialog input").fill("ford");
  await answer("Save");
  await see("#toast", "ford.toml");
  if (await page.locator("dialog").count()) await answer("Close");
  const view = await camera();
  await press("Events");
  await label("Speed of the exercise").selectOption("20");
  await see("#events", "pace 20");
  const began = Date.now();
  await press("Resume");
  await label("Kind of event").selectOption("Fire");
  await see("#events > div", /Blue4-\d +fired .* at [23]\d{3},[23]\d{3}/);
  await eventually("each scheduled command", async () => (await ask("schedule")).length === 0);
  assert((await ask("show Red1")).x < 3600);
  assert((await ask("status")).time > (2 * (Date.now() - began)) / 1000);
  await eventually("the drive", async () => isNear(await ask("show Blue1"), [600, 1400]));
  assert.deepEqual(await camera(), view);
});
