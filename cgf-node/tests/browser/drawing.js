// Every built-in diagram at 1280 by 720, zooming, and the vocabulary.

import assert from "node:assert/strict";
import { editor } from "./editing.js";
import { browse, eventually } from "./harness.js";

/** What is wrong with the diagram as the browser has drawn it. */
function faults() {
  const all = (selector) => [...document.querySelectorAll(`#diagram ${selector}`)];
  const found = [];
  const holds = ({ x, y, width, height }, point, gap) =>
    point.x > x - gap && point.x < x + width + gap && point.y > y - gap && point.y < y + height + gap;
  for (const text of all("text").filter((it) => it.checkVisibility())) {
    const pixels = Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
    if (pixels < 8) found.push(`${text.textContent} is ${pixels} px`);
    const [own, shape] = [text, text.parentNode.querySelector("rect")].map((it) => it.getBBox());
    if (text.matches(".code") && own.x + own.width > shape.x + shape.width)
      found.push(`${text.textContent} sticks out`);
    if (text.parentNode.dataset.from && text.textContent.includes("…"))
      found.push(`${text.textContent} is cut`);
  }
  const shapes = all("rect").map((it) => it.getBBox());
  /** The target of the wire that runs along each short stretch. */
  const lanes = new Map();
  for (const wire of all(".wire")) {
    const { from, index, to } = wire.parentNode.dataset;
    const points = [];
    for (let along = 0; along < wire.getTotalLength() + 12; along += 12)
      points.push(wire.getPointAtLength(along));
    for (const [place, { x, y }] of points.slice(1).entries()) {
      const isLevel = y === points[place].y;
      if (!isLevel && x !== points[place].x) continue;
      const lane = isLevel ? [Math.floor(x / 10), "at", y] : [x, "down", Math.floor(y / 10)];
      if ((lanes.get(`${lane}`) ?? to) !== to) found.push(`${from} → ${to} runs on another wire`);
      lanes.set(`${lane}`, to);
    }
    const [oval, box] = [
      `[data-from="${from}"][data-index="${index}"] .oval`,
      `[data-state="${to}"] .box`,
    ].map(all);
    if (!holds(oval[0].getBBox(), points[0], 1) || !holds(box[0].getBBox(), points.at(-1), 1))
      found.push(`${from} → ${to} is loose`);
    if (points.some((point) => shapes.some((it) => holds(it, point, -1))))
      found.push(`${from} → ${to} is behind a box`);
  }
  return found;
}

await browse(
  async ({ page }) => {
    const { press, state, field, type, sees, open } = await editor(page);
    const machines = await page
      .locator("#behaviors .row", { hasText: /machine$/ })
      .locator(".grow")
      .allTextContents();
    assert(machines.length > 20);
    for (const name of machines) {
      await open(name);
      assert.deepEqual(await page.evaluate(faults), [], name);
    }

    await open("drill_attack");
    const overflow = () => page.locator("#diagram").evaluate((it) => it.scrollWidth - it.clientWidth);
    const usual = await overflow();
    await press("Enlarge the diagram");
    assert((await overflow()) > usual && usual > 0);
    await press("Whole");
    assert.deepEqual([await overflow(), await page.evaluate(faults)], [0, []]);

    // A mistake is written inside its box, so no wire runs through it.
    await open("guard");
    await type("go", "Do", "if distance(me, Enemy) < 9 then halt()");
    await field("Do").blur();
    await sees("#diagram .complaint", "entity('Enemy')");
    assert.deepEqual(await page.evaluate(faults), []);

    // A word that has been searched for goes where the caret was, and can be undone.
    const pick = async (word) => {
      await page.getByLabel("Find a word").fill(word);
      await page.locator("#palette .row", { hasText: new RegExp(`^${word}\\(`) }).click();
    };
    await field("Do").fill("wait(5s)");
    await page.keyboard.press("ArrowLeft");
    await pick("halt");
    assert.equal(await field("Do").inputValue(), "wait(5s); halt()");
    await page.keyboard.press("Control+z");
    assert.equal(await field("Do").inputValue(), "wait(5s)");
    await page.locator("#diagram").click({ position: { x: 5, y: 5 } });
    await pick("halt");
    await state("halt").waitFor();
    await page.keyboard.press("Control+z");
    await state("halt").waitFor({ state: "detached" });

    await open("idle");
    const text = page.getByLabel("Behaviour file");
    const original = await text.inputValue();
    for (const [before, wanted] of [
      ['["wait(1h)"', '["wait(1h)", "halt()"]'],
      ["sequence = [", '["halt()", "wait(1h)"]'],
      ['["wait(1h)', '["wait(1h); halt()"]'],
    ]) {
      await text.focus();
      await text.evaluate((it, at) => it.setSelectionRange(at, at), original.indexOf(before) + before.length);
      await pick("halt");
      assert.equal(await text.inputValue(), original.replace('["wait(1h)"]', wanted));
      await page.keyboard.press("Control+z");
      await eventually("the undo", async () => (await text.inputValue()) === original);
    }
  },
  { width: 1280, height: 720 },
);
