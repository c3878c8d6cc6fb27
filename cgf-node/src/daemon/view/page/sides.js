// One side's picture: the instructor's choice of it, its address, and the page at that address.

import { ask, button, byId, h, render } from "./dom.js";
import { command, isSide, word } from "./node.js";
import { lookAgain, on, world } from "./world.js";

const FORCES = ["friendly", "opposing", "neutral"];

/** @param {string} side A force, or a force and its unit. */
const title = (side) => side.slice(side.indexOf("/") + 1);

/** @param {string | null} side */
function choose(side) {
  world.side = side;
  lookAgain();
  showChoices();
}

/** @param {string} side */
async function offerAddress(side) {
  // The node may be known to this browser by another name than its own.
  const { pathname } = new URL((await command(`side ${word(side)}`)).address);
  const { href } = new URL(pathname, location.origin);
  await ask(
    `The address of ${title(side)}`,
    "",
    h("p", { class: "dim" }, "Whoever has it sees what that side knows, and commands only its entities."),
    h("p", {}, h("a", { href, target: "_blank", rel: "noreferrer", class: "address" }, href)),
  );
}

function showChoices() {
  const { side } = world;
  const { unit } = world.parts;
  const force = FORCES.find((it) => unit?.force.startsWith(it));
  const sides = [...new Set([...FORCES, force ? `${force}/${unit.name}` : [], side ?? []].flat())];
  document.body.classList.toggle("narrowed", Boolean(side));
  render(byId("sides"), [sides, side], () => {
    /** @type {HTMLSelectElement} */
    const choice = h(
      "select",
      { "aria-label": "Picture", change: () => choose(choice.value || null) },
      h("option", { value: "" }, "The whole truth"),
      ...sides.map((it) => h("option", { value: it }, `What ${title(it)} knows`)),
    );
    choice.value = side ?? "";
    return [choice, side && button("Address", () => offerAddress(side))];
  });
}

export function startSides() {
  document.body.classList.toggle("side", isSide);
  if (isSide) {
    on("side", () => {
      byId("sides").textContent = `You command ${title(world.parts.side)}`;
    });
    return;
  }
  on("unit", showChoices);
  // The unit may have been removed.
  on("trouble", () => world.side?.includes("/") && choose(null));
  showChoices();
}
