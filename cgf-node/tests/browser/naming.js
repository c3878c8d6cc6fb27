// Renaming and deleting states, behaviours and variants, and changing a built-in behaviour.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { editor } from "./editing.js";
import { browse } from "./harness.js";

await browse(async ({ page, ask }) => {
  const { press, state, field, type, sees, row, open, saving, disk, dialog } = await editor(page);
  const answer = async (button, name) => {
    if (name) await dialog.getByLabel("Name").fill(name);
    await dialog.getByRole("button", { name: button, exact: true }).click();
  };

  // A name is taken as it is or refused, and typing goes on in the next field.
  await state("stand").locator(".stop").click();
  await state("stand").and(page.locator(".breaks")).waitFor();
  await type("stand", "Name", "Rückzug");
  await page.keyboard.press("Enter");
  await sees("#inspector .bad", "try `rueckzug`");
  assert.equal(await field("Name").inputValue(), "Rückzug");
  await field("Name").fill("go");
  await page.keyboard.press("Enter");
  await sees("#inspector .bad", "`go` is taken");
  await field("Name").fill("rueckzug");
  await page.keyboard.press("Tab");
  await page.keyboard.press("End");
  await page.keyboard.type("; ");
  await state("rueckzug").and(page.locator(".breaks")).waitFor();
  await page.keyboard.type("halt()");
  assert.equal(await field("Do").inputValue(), "idle(); halt()");

  // Deleting the state before it leaves the node no way to guess where the breakpoint belongs.
  await state("look").locator(".box").click();
  await page.keyboard.press("Delete");
  await state("look").waitFor({ state: "detached" });
  await state("go").locator(".handle").dragTo(state("rueckzug").locator(".box"));
  await sees('[data-from="go"]', "→ rueckzug");
  await saving();
  assert.match(await disk(), /# --- At the post ---[\s\S]*idle\(\); halt\(\)/);
  assert.deepEqual(await ask("break"), [{ state: "guard.rueckzug", entity: null }]);

  // The hit shows with nothing selected.
  await ask("step 1m");
  await state("rueckzug").and(page.locator(".live")).waitFor();
  await sees("#notices", "A has stopped at guard.rueckzug");
  await press("Show");
  await sees("#stack", "rueckzug");

  // A behaviour that is in use is not deleted, and its users follow a rename.
  await press("Delete");
  await sees("#toast", /guard is in use.*scenario\.toml:10/s);
  await press("Rename");
  await answer("Rename", "sentry");
  await sees("#notices", "new name in scenario.toml");
  await open("idle");
  await press("Rename");
  await answer("Rename", "rest");
  await row("rest").waitFor();
  await saving();
  assert.match(await disk("scenario.toml"), /behavior = "sentry"/);
  assert.match(await disk(), /machine\.sentry\.state\.rueckzug\]\ndo = "rest\(\); halt\(\)"/);
  assert.equal((await ask("stack A")).behavior, "sentry");
  assert.equal((await ask("break"))[0].state, "sentry.rueckzug");

  const plain = await disk();
  await press("+ Variant");
  await answer("Create", "timid");
  await press("Rename variant");
  await answer("Rename", "shy");
  await sees("#variants", "shy");
  await saving();
  assert.match(await disk(), /rest\.variant\.shy\]/);
  await press("Delete variant");
  await answer("Delete");
  await sees("#behavior-file", "not saved");
  await saving();
  assert.equal(await disk(), plain);

  // A new behaviour is warned off a built-in name, and refused one that is taken.
  await press("New");
  await dialog.getByLabel("Name").fill("rest");
  await sees("dialog .bad", "is taken");
  await dialog.getByLabel("Name").fill("patrol");
  await sees("dialog .warn", "is a built-in behaviour");
  await answer("Create");
  await sees("#findings", "takes the place of the built-in");
  await saving();

  // Another built-in of the same file is copied alone, is marked, and comes back.
  const scenario = await disk("scenario.toml");
  await open("bound");
  await type("close", "Do", "lead(to); say('mine'); arrive()");
  await saving();
  assert.deepEqual(new Set((await disk("bound.toml")).match(/^\[\w+\.\w+/gm)), new Set(["[machine.bound"]));
  await row("bound").getByText("changed built-in").waitFor();
  assert.match(JSON.stringify(await ask("graph bound")), /mine/);
  await press("Restore built-in");
  await answer("Restore");
  await sees("#notices", "Save to delete it");
  await saving();
  await sees("#behavior-file", "built in;");
  await state("close").waitFor();
  assert.deepEqual([await disk("bound.toml"), await disk("scenario.toml")], [undefined, scenario]);
  assert.doesNotMatch(JSON.stringify(await ask("graph bound")), /mine/);

  // A copy may also be removed by hand: the file alone, or the file and its place on the list.
  for (const isUnlisted of [false, true]) {
    await type("close", "Do", "say('again')");
    await saving();
    const copy = (await page.locator("#toast").textContent()).match(/Saved (.*), and/)[1];
    rmSync(copy);
    if (isUnlisted) writeFileSync(copy.replace("bound.toml", "scenario.toml"), scenario);
    await press("Map");
    await press("Behaviours");
    await sees("#behavior-file", "built in;");
    if (isUnlisted) break;
    await open("bound.toml");
    await sees("#notices", "bound.toml does not exist");
    await saving();
    assert.equal(await disk("scenario.toml"), scenario);
    await open("bound");
  }
  await type("close", "Do", "say('last')");
  await saving();
  assert.match(JSON.stringify(await ask("graph bound")), /last/);
});
