// What the editor's scripts share.

import { eventually } from "./harness.js";

/** Opens the editor in a page, and gives the ways to work it. @param {import("playwright-core").Page} page */
export async function editor(page) {
  const tools = {
    page,
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    state: (name) => page.locator(`[data-state="${name}"]`),
    field: (name) => page.locator("#inspector").getByLabel(name, { exact: true }),
    dialog: page.locator("dialog"),
    sees: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    row: (name) => page.locator("#behaviors .row").filter({ has: page.getByText(name, { exact: true }) }),
    async open(name) {
      await tools.row(name).click();
      await page.locator("#behavior-name").getByText(name, { exact: true }).waitFor();
    },
    /** Types in a field of a state, and stays in the field. */
    async type(state, name, text) {
      await tools.state(state).locator(".box").click();
      await tools.field(name).fill(text);
    },
    /** Waits until an action has had the node reload, and the page has read the files again. */
    async saving(action = () => page.keyboard.press("Control+s")) {
      const reloaded = page.waitForResponse((it) => it.request().postData()?.includes('"reload"'));
      await action();
      await reloaded;
      await eventually("the end of the save", () =>
        page.evaluate(async () => {
          const { library } = await import("./draft.js");
          return [...library.drafts].every((it) => !it.isSaving && !it.awaitsReload);
        }),
      );
    },
    /** A file as it is on disk, or nothing. */
    async disk(name = "guard.toml") {
      const response = await page.request.get(`${process.argv[2]}api/file?name=${name}`);
      return response.ok() ? response.text() : undefined;
    },
  };
  await tools.press("Behaviours");
  await page.locator("[data-state]").first().waitFor();
  return tools;
}
