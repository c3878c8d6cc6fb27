// Two pages on one file, and requests that fail: what was typed or saved is never lost.

import assert from "node:assert/strict";
import { editor } from "./editing.js";
import { browse } from "./harness.js";

await browse(async ({ page, ask, another }) => {
  const a = await editor(page);
  const { page: other } = await another();
  const b = await editor(other);
  const keepBoth = () => a.saving(() => a.press("Keep both and save"));

  // A types in a field, and B saves the same field.
  await a.type("go", "About", "By A.");
  await b.type("go", "About", "By B.");
  await b.saving();
  await a.sees("#notices", "Someone else has changed guard.toml");
  await page.keyboard.press("Control+s");
  await a.sees("dialog", /Yours.*By A\..*Theirs.*By B\./);
  assert.doesNotMatch(await a.disk(), /By A/);
  await keepBoth();
  assert.match(await a.disk(), /^# about = "By B\."\nabout = "By A\."$/m);

  // B saves another state, and A undoes its own last change.
  await a.type("go", "About", "Again.");
  await a.saving();
  await b.state("go").filter({ hasText: "Again." }).waitFor();
  await b.type("stand", "Do", "idle(); halt()");
  await b.saving();
  await a.sees('[data-state="stand"]', "halt()");
  await a.press("Undo");
  await a.press("Save and reload");
  await a.sees("dialog", "all can be kept");
  await keepBoth();
  assert.match(await a.disk(), /^about = "By A\."$[\s\S]*idle\(\); halt\(\)/m);
  await other.close();

  // Emptying a field and typing again changes only that.
  const before = await a.disk();
  await a.type("go", "Do", "");
  await a.saving();
  await a.field("Do").fill("speed(6); wait(5s)");
  await a.saving();
  assert.equal(await a.disk(), before.replace("speed(5)", "speed(6)"));

  // An edit that the node refuses stays, through a save and a look at another state.
  await a.type("look", "Do", "turret(9)");
  await a.press("Save and reload");
  await a.sees("#toast", "Not saved: Do is not in the file yet");
  await a.state("go").click();
  await a.state("look").click();
  assert.equal(await a.field("Do").inputValue(), "turret(9)");
  await a.sees("#behaviors .group", "not saved");
  await a.press("Discard");
  assert.equal(await a.field("Do").inputValue(), "halt()\nwait(5s)");

  // Each request of a save fails in turn. The save's own may be lost on its way there or back.
  const steps = [
    ["**/api/draft", "Not saved", false],
    ["**/api/save", "Not saved", false],
    ["**/api/save", "Not saved", true],
    ["**/api/command", "Written, but not reloaded", false],
  ];
  for (const [index, [address, message, isDelivered]] of steps.entries()) {
    const [code, error] = [`speed(1.${index}5); wait(5s)`, `cut ${index}`];
    await page.route(address, async (route) => {
      if (isDelivered) await route.fetch();
      await route.fulfill({ json: { ok: false, code: "unreachable", error } });
    });
    await a.type("go", "Do", code);
    await page.keyboard.press("Control+s");
    await a.sees("#toast", new RegExp(`${message}.*${error}`));
    await a.sees("#behavior-file, #notices", /not saved|has not loaded it/);
    assert.equal(await a.field("Do").inputValue(), code);
    await page.unroute(address);
    await a.saving();
    assert((await a.disk()).includes(code));
    assert(JSON.stringify(await ask("graph guard")).includes(`1.${index}5`));
  }

  // Reloading the page while typing asks first.
  await a.field("About").pressSequentially("Half");
  const [question] = await Promise.all([
    page.waitForEvent("dialog"),
    page.evaluate(() => setTimeout(() => location.reload())),
  ]);
  assert.equal(question.type(), "beforeunload");
  await question.dismiss();

  // Revert names all that it would drop, and can be undone.
  await a.field("About").blur();
  await a.state("go").filter({ hasText: "Half" }).waitFor();
  await a.open("idle");
  const text = page.getByLabel("Behaviour file");
  const typed = (await text.inputValue()).replace("1h", "2h");
  await Promise.all([
    page.waitForResponse((it) => it.request().postData()?.includes("2h")),
    text.fill(typed),
  ]);
  await a.press("Revert");
  await a.sees("dialog", "changes to guard, idle");
  await a.dialog.getByRole("button", { name: "Revert" }).click();
  await a.sees("#listing", "wait(1h)");
  await a.press("Undo");
  await a.sees("#listing", "wait(2h)");
});
