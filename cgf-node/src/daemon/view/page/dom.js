// Making elements. Text only ever becomes text nodes, so nothing from the network is markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens for the event of that name.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id Of an input, a select, a text area or a button. */
export const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} label @param {(event: MouseEvent) => unknown} click @param {Attributes} more */
export const button = (label, click, more = {}) => h("button", { type: "button", click, ...more }, label);

/** @param {string[]} choices @param {Attributes} more */
export const menu = (choices, more = {}) => h("select", more, ...choices.map((it) => h("option", {}, it)));

/** @param {string} label @param {Child[]} controls */
export const field = (label, ...controls) => h("label", { class: "field" }, label, h("div", {}, ...controls));

/** @param {[string, string][]} pairs */
export const facts = (pairs) =>
  h("dl", {}, ...pairs.flatMap(([key, it]) => [h("dt", {}, key), h("dd", {}, it)]));

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Builds an element's content again, unless what it shows is the same. So a click or a caret in it survives.
 * @param {Element} element
 * @param {unknown} subject
 * @param {() => Child[]} build
 */
export function render(element, subject, build) {
  const signature = JSON.stringify([subject]);
  if (shown.get(element) === signature) return;
  shown.set(element, signature);
  element.replaceChildren(...present(build()));
}

/**
 * Makes a row of buttons choose between their values, and gives a function that chooses one.
 * @param {string} id
 * @param {(value: string) => void} chosen
 */
export function tabs(id, chosen) {
  const buttons = [...byId(id).querySelectorAll("button")];
  /** @param {string} value */
  const choose = (value) => {
    for (const it of buttons) it.ariaPressed = String(it.value === value);
    chosen(value);
  };
  for (const it of buttons) it.addEventListener("click", () => choose(it.value));
  return choose;
}

let toastTimer = 0;

/** @param {"good" | "bad"} tone @param {Child[]} content */
export function toast(tone, ...content) {
  const box = byId("toast");
  box.replaceChildren(...present(content));
  box.className = tone;
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    box.hidden = true;
  }, 7000);
}

/**
 * Asks a question in a dialog, and says whether the answer was yes.
 * @param {string} title
 * @param {string} yes With none, the dialog only tells.
 * @param {Child[]} content
 * @returns {Promise<boolean>}
 */
export function ask(title, yes, ...content) {
  const accept = yes && h("button", { class: "primary", value: "yes" }, yes);
  const buttons = h(
    "div",
    { class: "buttons" },
    accept,
    button(yes ? "Cancel" : "Close", () => dialog.close()),
  );
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", {}, h("form", { method: "dialog" }, h("h3", {}, title), ...content, buttons));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/** @param {number} seconds */
export function clockText(seconds) {
  const [minutes, rest] = [(seconds / 60) % 60, seconds % 60].map((it) =>
    String(Math.floor(it)).padStart(2, "0"),
  );
  return `${Math.floor(seconds / 3600)}:${minutes}:${rest}`;
}

/** A value of a reply, for people. @param {unknown} value @returns {string} */
export function plain(value) {
  if (value === null || value === undefined) return "–";
  if (typeof value === "number") return String(Math.round(value * 100) / 100);
  if (Array.isArray(value)) return value.map(plain).join(typeof value[0] === "number" ? "," : "; ") || "–";
  if (typeof value !== "object") return String(value);
  return (
    Object.entries(value)
      .map(([key, it]) => `${key} ${plain(it)}`)
      .join(", ") || "–"
  );
}
