// Each kind of edit, on the built-in `wander` and on every template.

import assert from "node:assert/strict";
import { editor } from "./editing.js";
import { browse, eventually } from "./harness.js";

await browse(async ({ page, press, ask }) => {
  const { state, field, open } = await editor(page);
  const text = () => page.evaluate(async () => [...(await import("./draft.js")).library.drafts].at(-1).text);
  /** Does something, and waits for the file to hold a piece of text, or with `false` not to. */
  const edit = async (action, piece, present = true) => {
    assert.equal((await text()).includes(piece), !present, piece);
    await action();
    await eventually(piece, async () => (await text()).includes(piece) === present);
  };
  const enter = (name, value) => () =>
    field(name)
      .fill(value)
      .then(() => field(name).blur());

  await open("wander");
  await state("drive").click();
  await edit(enter("Name", "Roll_on"), '{ when = "goal == nothing", to = "rest" }, "roll_on"]');
  await edit(() => state("roll_on").dragTo(state("rest"), { targetPosition: { x: 40, y: 20 } }), "at = [");
  await edit(() => press("Undo"), "at = [", false);
  await state("back_off").click();
  await edit(() => page.keyboard.press("Delete"), "back_off", false);
  await edit(() => page.locator("#diagram").dblclick({ position: { x: 8, y: 8 } }), "state.new_state]");
  await field("Do").click();
  await page.locator("#palette .row", { hasText: /^halt\(/ }).click();
  await edit(() => field("Do").blur(), 'do = "halt()"');
  const join = () => state("*").locator(".handle").dragTo(state("new_state").locator(".box"));
  await edit(join, 'next = [{ when = "false", to = "new_state" }]');
  await edit(() => page.getByLabel("Interrupt").check(), 'to = "new_state", interrupt = true');
  await edit(enter(/^When/, "fuel() < 1"), 'when = "fuel() < 1"');
  await state("rest").click();
  await edit(() => press("Start here"), 'start = "rest"');
  const ways = '[{ when = "false", to = "end" }, "choose"]';
  await edit(() => field("Add a transition").selectOption("end"), ways);

  await press("+ Variant");
  await page.locator("dialog").getByLabel("Name").fill("timid");
  await press("Create");
  await state("first").waitFor();
  await press("Save and reload");
  await page.locator("#toast", { hasText: "wander.toml, and reloaded" }).waitFor();
  await ask("behave T1 wander expertise=low");
  await ask("step 500ms");
  assert.equal((await ask("show T1")).behavior, null, "the variant halts and ends");
  assert.equal((await ask("stack T2")).frames[0].state, "rest");

  for (const kind of ["script", "rules", "plans"]) {
    await press("New");
    await page.locator("dialog").getByLabel("Kind").selectOption(kind);
    await page.locator("dialog").getByLabel("Name").fill(`my_${kind}`);
    await edit(() => press("Create"), `[${kind}.my_${kind}]`);
    await page.locator("#behavior-name", { hasText: kind }).waitFor();
    await press("+ Variant");
    await page.locator("dialog").getByLabel("Name").fill("other");
    await edit(() => press("Create"), `my_${kind}.variant.other]`);
    await page.getByRole("button", { name: "other · low", pressed: true }).waitFor();
  }
  await press("Save and reload");
  await eventually("the reload", async () =>
    JSON.stringify(await ask("help behaviors")).includes("my_plans"),
  );
  assert.equal(await page.locator("#findings .row").count(), 0);

  // What is typed while the node cannot check it is kept, and a new file takes a name that is free.
  await page.route("**/api/draft", (route) => route.fulfill({ json: { ok: false, code: "x", error: "x" } }));
  const saved = await page.evaluate(async () => {
    const draft = (await import("./draft.js")).Draft.of("scenario.toml");
    draft.type("[script.typed]\nsequence = 'halt()'\n");
    await draft.review().catch(() => {});
    return draft.write();
  });
  assert.match(saved.file, /\/my-scenario\.toml$/);
  await ask("reload");
  assert.match(JSON.stringify(await ask("help behaviors")), /typed/);
});
