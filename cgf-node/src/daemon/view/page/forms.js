// Forms for every command, mission and behaviour. They are made from the node's own tables.

import { catalog } from "./catalog.js";
import { field, h } from "./dom.js";
import { order } from "./giving.js";
import { input, KINDS } from "./inputs.js";
import { isSide, word } from "./node.js";
import { timing } from "./timing.js";
import { slots } from "./usage.js";
import { emit } from "./world.js";

/** @import { Errand, Usage } from "./catalog.js" */
/** @import { Slot } from "./usage.js" */
/** @import { Subject } from "./world.js" */
/** @typedef {{element?: HTMLElement, words: (name: string) => string}} Part Of a form, and of its command. */
/** @typedef {{group: string, title: string, about: string, queues: boolean, scheduled: boolean, parts: () => Part[]}} Offer */

/** `task` and `behave` have forms of their own, and each form has the timing. The page cannot give the last two. */
const ELSEWHERE = /^(task|behave|then|schedule \[|watch|format)/;

/** @param {string} text */
const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** @param {Slot} slot @returns {import("./inputs.js").Kind} */
function kindOf({ keywords, value }) {
  const options = value.split("|");
  const [placeholder, choices] = [
    options.find((it) => /^[A-Z]/.test(it)),
    options.filter((it) => /^[a-z]/.test(it)),
  ];
  if (!placeholder) return { label: "Choice", choices: () => choices };
  const plain = { label: capital(placeholder.toLowerCase()) };
  const kind = KINDS[`${keywords.at(-1)} ${placeholder}`] ?? KINDS[placeholder] ?? plain;
  return { ...kind, ...(choices.length > 0 && { suggestions: () => choices }) };
}

/** @param {Slot} slot @param {number} place Among the command's slots. @returns {Part} */
function slotPart(slot, place) {
  const { keywords, value, required } = slot;
  const lead = keywords.join(" ");
  if (!value && required) return { words: () => lead };
  if (!value) {
    const box = h("input", { type: "checkbox" });
    return { element: h("label", { class: "flag" }, box, lead), words: () => (box.checked ? lead : "") };
  }
  const kind = kindOf(slot);
  const { element, read } = input(place > 0 && lead ? capital(lead) : kind.label, kind, required);
  return { element, words: () => read() && `${lead} ${kind.isPhrase ? read() : word(read())}`.trim() };
}

/** @param {Usage} command @param {boolean} isNamed Whether the selection is the first argument. @returns {Offer} */
function commandOffer({ topic, usage, effect, queues, scheduled }, isNamed) {
  const all = slots(usage);
  /** @type {(slot: Slot, place: number) => Part} */
  const part = (slot, place) =>
    isNamed && place === 0 ? { words: (name) => `${slot.keywords[0]} ${name}` } : slotPart(slot, place);
  const title = all.flatMap((it) => (it.required ? it.keywords : [])).join(" ");
  const isRepeated = catalog.commands.some((it) => it.usage !== usage && it.usage.startsWith(`${title} `));
  return {
    group: topic,
    title: isRepeated ? usage.replace(/ NAME| \[.*/g, "") : title,
    about: effect,
    queues,
    scheduled,
    parts: () => all.map(part),
  };
}

/** @param {string} verb @param {string} group @param {Errand} errand @returns {Offer} */
function errandOffer(verb, group, { name, about, parameters = [] }) {
  /** @param {string} key @param {import("./inputs.js").Kind} kind @param {boolean} required @returns {Part} */
  const pair = (key, kind, required) => {
    const { element, read } = input(key.replaceAll("_", " "), kind, required);
    return { element, words: () => read() && `${key}=${word(read())}` };
  };
  const parts = () => [
    { words: (/** @type {string} */ subject) => `${verb} ${subject} ${name}` },
    ...parameters.map(({ name, type, required }) =>
      pair(name, KINDS[`${name} ${type}`] ?? KINDS[type] ?? { label: name, hint: type }, required),
    ),
    ...(isSide ? [] : [pair("expertise", { label: "", choices: () => ["low", "average", "high"] }, false)]),
  ];
  return { group, title: name, about, queues: true, scheduled: true, parts };
}

/** A menu of offers, with the fields of the one that is chosen. @param {string} noun @param {Offer[]} offers @param {Subject[]} subjects */
function chooser(noun, offers, subjects) {
  const groups = [...new Set(offers.map((it) => it.group))].map((label) => {
    const own = offers.filter((it) => it.group === label);
    return h("optgroup", { label }, ...own.map((it) => h("option", { title: it.about }, it.title)));
  });
  const rest = h("div");
  /** @type {() => string[]} */
  let lines = () => [];
  const change = () => {
    const offer = offers.find((it) => it.title === choice.value);
    if (!offer) return rest.replaceChildren();
    const [parts, { element, timed }] = [offer.parts(), timing(offer)];
    /** @param {string} name */
    const line = (name) =>
      timed(
        parts
          .map((it) => it.words(name))
          .filter(Boolean)
          .join(" "),
      );
    lines = () => (subjects.length > 0 ? subjects.map((it) => line(word(it.name))) : [line("")]);
    const give = h("button", { class: "primary" }, "Give");
    rest.replaceChildren(
      h("p", { class: "dim" }, offer.about),
      ...parts.flatMap((it) => it.element ?? []),
      element,
      give,
    );
    give.scrollIntoView({ block: "nearest" });
  };
  const choice = h(
    "select",
    { "aria-label": noun, change },
    h("option", { value: "" }, "Choose…"),
    ...groups,
  );
  /** @param {SubmitEvent} event */
  const submit = async (event) => {
    event.preventDefault();
    const result = await order(subjects, lines());
    if (result === undefined) return;
    // A reply that says more than the number of an order, or of a scheduled command, is there to be read.
    if (result !== null && !["order", "number"].includes(Object.keys(result)[0])) emit("answer");
    choice.value = "";
    change();
  };
  return h("form", { submit, hidden: offers.length === 0 }, field(noun, choice), rest);
}

/** The commands that the selection can be given, or with nothing selected, all commands. @param {Subject[]} subjects */
export function commandForm(subjects) {
  const [hasUnit, hasEntity] = [true, false].map((isUnit) => subjects.some((it) => it.isUnit === isUnit));
  /** @param {Usage} it */
  const fits = (it) =>
    subjects.length === 0 ||
    (it.subject === "any" ? hasEntity || it.topic !== "Driving" : it.subject && hasUnit);
  const commands = catalog.commands.filter((it) => fits(it) && !ELSEWHERE.test(it.usage));
  return chooser(
    "Command",
    commands.map((it) => commandOffer(it, subjects.length > 0)),
    subjects,
  );
}

/** A unit's missions, or all that an entity can be given. @param {Subject[]} subjects @param {Errand[]} behaviors */
export function errandForm(subjects, behaviors) {
  const byName = (/** @type {Errand[]} */ all) => all.toSorted((a, b) => a.name.localeCompare(b.name));
  const hasUnit = subjects.some((it) => it.isUnit);
  const missions = byName(catalog.missions).map((it) =>
    errandOffer(hasUnit || isSide ? "task" : "behave", "Missions", it),
  );
  if (hasUnit) return chooser("Mission", missions, subjects);
  const others = byName(behaviors.filter((it) => !missions.some(({ title }) => title === it.name)));
  /** @param {Errand} it */
  const offer = (it) => errandOffer("behave", /^(drill|react)_/.test(it.name) ? "Drills" : "Behaviours", it);
  const offers = [...missions, ...others.map(offer)].sort(
    (a, b) => Number(a.group === "Drills") - Number(b.group === "Drills"),
  );
  return chooser("Behaviour", offers, subjects);
}
