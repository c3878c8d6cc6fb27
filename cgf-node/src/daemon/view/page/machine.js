// A state machine as its file gives it, and the changes to the file that each edit comes to.

/** @import { Change, Path, Tree } from "./draft.js" */
/**
 * @typedef {object} Transition
 * @property {string} from A state, or `ANY`.
 * @property {number} index Its place in the order of trying.
 * @property {Path} path
 * @property {boolean} isBare Whether it is written as the name of its target alone.
 * @property {string} when
 * @property {string} to
 * @property {string} task What an interrupt does.
 * @property {boolean} interrupt
 */
/** @typedef {{name: string, path: Path, task: string, about: string, at: number[] | undefined}} State */

export const ANY = "*";
export const END = "end";

/** @param {unknown} value @returns {Tree} */
export const table = (value) => (value && typeof value === "object" && !Array.isArray(value) ? value : {});

/** Statements are one string or a list of them. @param {unknown} value */
export const code = (value) =>
  [value ?? []]
    .flat()
    .join("\n")
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .join("\n");

/** Sets a key, or with an empty value removes it. @param {Path} path @param {unknown} value @returns {Change} */
export const set = (path, value) => ({
  path,
  action: value === "" || value === false ? "remove" : { set: value },
});

export class Machine {
  /** @param {Tree | null} tree The whole file. @param {Path} path Of the machine, or of one of its variants. */
  constructor(tree, path) {
    this.path = path;
    this.body = path.reduce((/** @type {Tree} */ within, key) => table(within[key]), tree ?? {});
    const entries = Object.entries(table(this.body.state));
    /** @type {State[]} */
    this.states = entries.map(([name, raw]) => {
      const { do: task, about, at } = table(raw);
      const isPoint = Array.isArray(at) && at.length === 2 && at.every((it) => Math.abs(it) < 1e5);
      return {
        name,
        path: [...path, "state", name],
        task: code(task),
        about: code(about),
        at: isPoint ? at.map(Number) : undefined,
      };
    });
    this.start = code(this.body.start).toLowerCase() || (entries[0]?.[0] ?? "");
    this.transitions = [
      ...this.#read(ANY, this.body.next),
      ...entries.flatMap(([name, raw]) => this.#read(name, table(raw).next)),
    ];
  }

  /** @param {string} from */
  #listPath(from) {
    return from === ANY ? [...this.path, "next"] : [...this.path, "state", from, "next"];
  }

  /** @param {string} from @param {unknown} next @returns {Transition[]} */
  #read(from, next) {
    return [next ?? []].flat().map((raw, index) => {
      const isBare = typeof raw === "string";
      const { when, to, do: task, interrupt } = isBare ? /** @type {Tree} */ ({ to: raw }) : table(raw);
      const path = Array.isArray(next) ? [...this.#listPath(from), index] : this.#listPath(from);
      return {
        from,
        index,
        path,
        isBare,
        when: code(when),
        to: code(to).toLowerCase(),
        task: code(task),
        interrupt: interrupt === true,
      };
    });
  }

  /** @param {string} name */
  state(name) {
    return this.states.find((it) => it.name === name);
  }

  /** @param {string} from */
  leaving(from) {
    return this.transitions.filter((it) => it.from === from);
  }

  /** A name that no state has. @param {string} stem */
  freeName(stem) {
    let name = stem;
    for (let number = 2; this.state(name) || name === END; number += 1) name = `${stem}_${number}`;
    return name;
  }

  /** @param {string} name @param {string} task @param {number[]} [at] @returns {Change[]} */
  add(name, task, at) {
    const path = [...this.path, "state", name];
    return [{ path, action: "create" }, set([...path, "do"], task), set([...path, "at"], at ?? "")];
  }

  /** @param {string} old @param {string} name @returns {Change[]} */
  rename(old, name) {
    return [
      ...this.transitions.filter((it) => it.to === old).flatMap((it) => this.edit(it, "to", name)),
      ...(this.body.start && this.start === old ? [set([...this.path, "start"], name)] : []),
      { path: [...this.path, "state", old], action: { rename: name } },
    ];
  }

  /** A state that was written as nothing but this transition stays. @param {Transition} transition @returns {Change[]} */
  disconnect({ path, from }) {
    const state = this.state(from);
    const isAlone = state && Object.keys(table(this.body.state[from])).length === 1;
    return [set(path, ""), ...(isAlone ? [{ path: state.path, action: "create" }] : [])];
  }

  /** Removes a state and the ways into it. @param {string} name @returns {Change[]} */
  remove(name) {
    const ways = this.transitions.filter((it) => it.to === name).reverse();
    return [
      ...ways.flatMap((it) => this.disconnect(it)),
      ...(this.start === name ? [set([...this.path, "start"], "")] : []),
      set([...this.path, "state", name], ""),
    ];
  }

  /**
   * A state's first plain way out is taken when it is done. Any other needs a condition, and is tried before that.
   * @param {string} from
   * @param {string} to
   * @returns {{changes: Change[], index: number}}
   */
  connect(from, to) {
    const [path, others] = [this.#listPath(from), this.leaving(from)];
    const plain = others.findIndex((it) => !it.when);
    if (plain < 0 && from !== ANY)
      return { changes: [{ path, action: { append: to } }], index: others.length };
    const index = plain < 0 ? others.length : plain;
    const raises = others.slice(index).map((it) => ({ path: [...path, it.index + 1], action: "raise" }));
    return { changes: [{ path, action: { append: { when: "false", to } } }, ...raises.reverse()], index };
  }

  /** @param {Transition} transition @param {string} key @param {string | boolean} value @returns {Change[]} */
  edit({ path, isBare, to }, key, value) {
    if (!isBare) return [set([...path, key], value)];
    if (!value) return [];
    return [set(path, key === "to" ? value : { [key]: value, to })];
  }
}
