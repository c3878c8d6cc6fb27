// Every type, mission and command of the node is offered, and each form makes a command that the node can read.

import assert from "node:assert/strict";
import { browse, eventually } from "./harness.js";

/** The timing of every form stands for the first two, and the next two have the mission's form. */
const ELSEWHERE = /^(then|schedule \[|task|behave|watch|format)/;
/** What to type, by a field's hint or label. Any other field gets `20`. */
const SAMPLES = [
  [/points|corners/, "900,900;950,900;950,950"],
  [/east,north/, "900,900"],
  [/90s/, "5s"],
  [/octal/, "1234"],
  [/key=value/, "a=1"],
  [/^DIS type/, "2.2.225.2.13.1.0"],
  [/^(Name|Unit|Parent|Carrier|Target|target|leader|who|carrier)\b/, "A"],
  [/^Order/, "halt A"],
  [/^munition/, "he"],
  [/^Layers/, "grid"],
  [/\.png/, "a.png"],
  [/\.toml/, "a.toml"],
];

await browse(async ({ page, ask, row, see }) => {
  const offered = (select) =>
    select.locator("option").evaluateAll((all) => all.map((it) => it.value).filter(Boolean));
  const label = (name) => page.getByLabel(name, { exact: true });
  const names = async (list) => (await ask(list)).map((it) => it.name);

  // The forms' commands are only noted, as some would end the node. Each is given afterwards.
  const linesOf = (noun) =>
    label(noun).evaluate(
      async (menu, samples) => {
        const [lines, send] = [[], window.fetch];
        window.fetch = async (address, request) => {
          if (address !== "api/command") return send(address, request);
          lines.push(JSON.parse(request.body).line);
          return Response.json({ ok: true, result: { text: "", value: [] } });
        };
        // `remove` comes last, as it ends the selection.
        const values = [...menu.options].slice(1).map((it) => it.value);
        for (const value of values.sort((a, b) => (a === "remove") - (b === "remove"))) {
          menu.value = value;
          menu.dispatchEvent(new Event("change"));
          for (const it of menu.form.querySelectorAll("input")) {
            const label = it.ariaLabel ?? "";
            const sample = samples.find(([pattern]) =>
              new RegExp(pattern).test(`${label} ${it.placeholder}`),
            );
            const text = sample?.[1] ?? "20";
            Object.assign(it, {
              checked: true,
              value: menu.ariaLabel === "Command" ? text.replaceAll(";", " ") : text,
            });
          }
          for (const it of menu.form.querySelectorAll("select"))
            if (it !== menu && !it.value) it.selectedIndex = 1;
          menu.form.requestSubmit();
          for (const end = Date.now() + 20_000; menu.value; ) {
            if (!menu.form.checkValidity() || Date.now() > end) throw new Error(`${value} cannot be given`);
            document.querySelector("dialog[open] .primary")?.click();
            await new Promise((resolve) => setTimeout(resolve));
          }
        }
        window.fetch = send;
        return lines;
      },
      SAMPLES.map(([pattern, text]) => [pattern.source, text]),
    );
  /** `then` makes the node read a line whole, and then refuse it unless it is an order. */
  const check = async (line) => {
    const data = { line: `then ${line}` };
    const { ok, code, error } = await (
      await page.request.post(`${process.argv[2]}api/command`, { data })
    ).json();
    const isRead = ok || code !== "bad_command" || error.endsWith("cannot follow `then`");
    assert(isRead && code !== "unknown_command", `${line}: ${error}`);
    return error;
  };

  const kinds = [
    ...(await names("types")).map((it) => `create ${it}`),
    ...(await names("templates")).map((it) => `unit ${it}`),
  ];
  await eventually("the forms", () => label("Command").isVisible());
  assert.deepEqual((await offered(page.locator("#kind"))).sort(), kinds.sort());

  const usages = (await ask("help")).map((it) => it.usage).filter((it) => !ELSEWHERE.test(it));
  const lines = await linesOf("Command");
  const verb = (line) => line.split(" ")[0];
  assert.deepEqual(lines.map(verb).sort(), usages.map(verb).sort());
  for (const line of lines) await check(line);
  assert(lines.includes("fly A 900,900 altitude 20 msl speed 20 900,900 950,900 950,950"), lines.join("\n"));

  await row("P").click();
  await see("#identity", "P");
  const missions = await linesOf("Mission");
  assert.deepEqual(missions.map((it) => it.split(" ")[2]).sort(), (await names("missions")).sort());
  // A sample may be out of a parameter's range.
  for (const line of missions) assert.match((await check(line)) ?? "ok", /^ok$|but must be/, line);
  const ofUnit = await linesOf("Command");
  for (const line of ["dismount P", "smoke P", "emit P on", "attach P A"])
    assert(ofUnit.includes(line), line);

  await row("A").click();
  await label("Behaviour").waitFor();
  const behaviors = (await ask("help behaviors")).map((it) => it.usage.split("(")[0]);
  assert.deepEqual((await offered(label("Behaviour"))).sort(), behaviors.sort());
});
