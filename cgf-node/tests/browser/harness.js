// A real Chromium on the page whose address is the first argument. Any error in the page fails the script.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const PATIENCE_MS = 90_000;

/** Waits until `probe` gives something. @template T @param {string} what @param {() => Promise<T>} probe */
export async function eventually(what, probe) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; ) {
    const found = await probe();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** @param {import("playwright-core").Page} page */
function helpers(page) {
  const tools = {
    page,
    /** @param {string} name */
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    /** Asks the node itself, past the page. @param {string} line */
    async ask(line) {
      const answer = await (
        await page.request.post(`${process.argv[2]}api/command`, { data: { line } })
      ).json();
      assert(answer.ok, answer.error);
      return answer.result.value;
    },
    /** Where a point on the ground is in the window. @param {number[]} point */
    async pixel(point) {
      const box = await page.locator("#canvas").boundingBox();
      const [x, y] = await page.evaluate(async (at) => (await import("./camera.js")).toScreen(at), point);
      return [box.x + x, box.y + y];
    },
    /** How many of the map's pixels near a point on the ground have exactly this colour. @param {number[]} point @param {number[]} colour */
    painted: (point, colour) =>
      page.evaluate(
        async ([at, wanted]) => {
          const [x, y] = (await import("./camera.js")).toScreen(at);
          const { data } = document
            .getElementById("canvas")
            .getContext("2d")
            .getImageData(x - 12, y - 12, 24, 24);
          return data.filter(
            (_, index) => index % 4 === 0 && wanted.every((it, part) => data[index + part] === it),
          ).length;
        },
        [point, colour],
      ),
    /** Clicks points on the ground in turn. @param {number[][]} points */
    async click(...points) {
      for (const point of points) await page.mouse.click(...(await tools.pixel(point)));
    },
    /** @param {number[]} point */
    rightClick: async (point) => page.mouse.click(...(await tools.pixel(point)), { button: "right" }),
    /** @param {number[]} from @param {number[]} to */
    async drag(from, to) {
      await page.mouse.move(...(await tools.pixel(from)));
      await page.mouse.down();
      await page.mouse.move(...(await tools.pixel(to)), { steps: 3 });
      await page.mouse.up();
    },
    /** Waits for an element with some text. @param {string} selector @param {string | RegExp} hasText */
    see: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    /** A row of the order of battle. @param {string} name */
    row: (name) => page.locator("#roll .row").filter({ has: page.getByText(name, { exact: true }) }),
    /** Where the page looks. */
    camera: () => page.evaluate(async () => (await import("./camera.js")).camera),
    /** Another page on the same node. @param {string} [address] */
    another: async (address) => opened(await page.context().newPage(), address),
  };
  return tools;
}

/** Loads the page, and waits for its first frame. @param {import("playwright-core").Page} page */
async function opened(page, address = process.argv[2]) {
  await page.goto(address);
  await page.locator("#roll .row, #roll-note:not(:empty)").first().waitFor({ state: "attached" });
  return helpers(page);
}

/** @param {(tools: ReturnType<typeof helpers>) => Promise<void>} script */
export async function browse(script, viewport = { width: 1366, height: 768 }) {
  const executablePath =
    process.env.CGF_TEST_CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const args = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({ executablePath, args });
  const context = await browser.newContext({ viewport });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(process.argv[2]) || faults.push(request.url()));
  try {
    await script(await opened(page));
    assert.deepEqual(faults, []);
  } catch (error) {
    console.error(faults, await page.locator("#toast, #findings, #transcript").allTextContents());
    throw error;
  } finally {
    await browser.close();
  }
}

/** Types a time into a review, and waits until that moment has been drawn. @param {import("playwright-core").Page} page @param {string} text */
export async function goTo(page, text) {
  await page.locator("#moment").fill(text);
  await page.locator("#moment").press("Enter");
  await page.evaluate(async () => {
    const [{ now }, { world }] = await Promise.all([import("./player.js"), import("./world.js")]);
    do await new Promise(requestAnimationFrame);
    while (world.parts.status.time !== now());
    await new Promise(requestAnimationFrame);
  });
}

/** Where each symbol is on the ground, by name. @param {import("playwright-core").Page} page */
export const places = (page) =>
  page.evaluate(async () => {
    const { pose, world } = await import("./world.js");
    return Object.fromEntries([...world.symbols.values()].map((it) => [it.name, [pose(it).x, pose(it).y]]));
  });
