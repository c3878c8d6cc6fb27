// Saving the map as a picture, and the exercise as a scenario.

import { camera, position } from "./camera.js";
import { ask, byId, field, h, toast } from "./dom.js";
import { command, Refusal, word } from "./node.js";
import { checkOnArena } from "./picking.js";
import { world } from "./world.js";

/** @import { Reply } from "./world.js" */

/** @param {Reply} saved The reply to the command. */
function offer({ file, dropped = [] }) {
  const name = file.split("/").at(-1);
  const link = () =>
    h("a", { href: `api/file?${new URLSearchParams({ name: file })}`, download: name }, "Download");
  toast("good", `Saved ${file}. `, link());
  if (dropped.length === 0) return;
  const list = h("ul", { class: "scroll" }, ...dropped.map((/** @type {string} */ it) => h("li", {}, it)));
  return ask(`${name} is saved, but not all is in it`, "", list, link());
}

/**
 * Asks for a file's name until the file is written, and asks again before it replaces one.
 * @param {string} title
 * @param {string} about
 * @param {string} usual A name, with the extension that is added to one that has none.
 * @param {(file: string, replace: boolean) => string} line
 */
async function save(title, about, usual, line) {
  const [input, note] = [h("input", { value: usual, required: true }), h("p", { class: "bad" })];
  const content = [h("p", { class: "dim" }, about), field("File, in the scenario's folder", input), note];
  while (await ask(title, "Save", ...content)) {
    const name = input.value
      .trim()
      .replace(/(^|\/)[^./]+$/, (stem) => stem + usual.slice(usual.lastIndexOf(".")));
    /** @param {unknown} error */
    const replace = async (error) => {
      if (!(error instanceof Refusal && error.code === "file_exists")) throw error;
      const loss = h("p", { class: "dim" }, "A file of that name exists.");
      return (await ask(`Replace ${name}?`, "Replace", loss)) ? command(line(word(name), true)) : null;
    };
    try {
      const saved = await command(line(word(name), false)).catch(replace);
      if (saved) return offer(saved);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      note.textContent = error.message;
    }
  }
}

function savePicture() {
  checkOnArena();
  const view = () => [
    `center ${position([camera.x, camera.y])}`,
    `scale ${Math.max(10, Math.min(2e6, Math.round(camera.width * camera.pixel)))}`,
    `select "${world.parts.selection?.id ?? ""}"`,
    `layers "${world.layers}"`,
  ];
  return save("Save a picture", "The node draws the map as this page has it.", "view.png", (file, replace) =>
    ["view save", file, ...view(), ...(replace ? [] : ["new"])].join(" "),
  );
}

function saveScenario() {
  const about = "It starts with the forces where they are now, and the orders that they have.";
  return save(
    "Save as a scenario",
    about,
    "saved.toml",
    (file, replace) => `save ${file}${replace ? " replace" : ""}`,
  );
}

export function startExports() {
  byId("save-scenario").addEventListener("click", saveScenario);
  byId("save-picture").addEventListener("click", savePicture);
}
