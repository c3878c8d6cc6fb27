// The instructor looks at what a side knows and hands out its address; its commander moves to contact.

import assert from "node:assert/strict";
import { browse, eventually, places } from "./harness.js";

/** @param {import("playwright-core").Page} page @param {string} name */
const shoot = async (page, name) =>
  process.env.CGF_TEST_PICTURES && page.screenshot({ path: `${process.env.CGF_TEST_PICTURES}/${name}.png` });

await browse(
  async ({ page, press, see, row, ask, another }) => {
    const picture = page.getByLabel("Picture", { exact: true });
    await row("Secret").click();
    await picture.selectOption({ label: "What Secret knows" });
    await row("Alpha").waitFor({ state: "detached" });
    await picture.selectOption({ label: "What friendly knows" });
    await row("Secret").waitFor({ state: "detached" });
    await press("Address");
    const address = await page.locator("dialog a").textContent();
    await shoot(page, "address");
    await press("Close");
    await picture.selectOption({ label: "The whole truth" });
    await row("Secret").waitFor();

    const side = await another(address);
    const [faults, answers] = [[], []];
    side.page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    side.page.on("response", (it) => it.url().includes("/api/") && answers.push(it.text().catch(() => "")));
    await side.page.reload();
    await side.see("#sides", "You command friendly");
    await side.row("Alpha").click();
    await side.see("#identity", "Alpha");
    for (const name of ["Resume", "Reset", "Place", "Barrage", "Behaviours", "Save scenario", "Repair"])
      assert.equal(await side.page.getByRole("button", { name, exact: true }).count(), 0, name);
    await side.press("Arena");
    await side.rightClick([2600, 2600]);
    await eventually("the mission", async () => (await ask("show Alpha")).mission === "move");
    await ask("step 3m");
    await side.see("#events", "detected");
    await side.see("#roll", "Opposing, contacts");
    const contact = await eventually("a contact", async () => (await places(side.page)).t72);
    assert.deepEqual(contact, [2900, 3400]);
    await side.click(contact);
    await side.see("#identity", "contact");
    await shoot(side.page, "contact");
    await side.row("Alpha").click();
    await side.see("#actions", "Attack");
    await side.press("Arena");
    await shoot(side.page, "sides");

    await side.page.locator("#line").fill("remove Picket");
    await side.page.locator("#line").press("Enter");
    await side.see("#transcript", "a side cannot give `remove`");
    assert.doesNotMatch((await Promise.all(answers)).join(), /Secret|Picket|Lookout/);
    assert.deepEqual(faults, []);
    await page.bringToFront();
    await see("#events", "Lookout");
  },
  { width: 1280, height: 720 },
);
