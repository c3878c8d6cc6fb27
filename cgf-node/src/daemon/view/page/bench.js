// The behaviour or variant that is open in the editor, and what is chosen in its diagram.

import { Machine, table } from "./machine.js";
import { behaviorsIn } from "./shelf.js";
import { emit } from "./world.js";

/** @import { Change, Draft } from "./draft.js" */
/** @typedef {{state: string, index?: number} | null} Choice A state, or one of the transitions out of it. */

export class Bench {
  /** @type {Choice} */
  choice = null;
  /** @type {string[]} The behaviours that the file had at the last look. */
  #known;

  /** @param {Draft} draft @param {string} kind @param {string} behavior @param {string} variant */
  constructor(draft, kind, behavior, variant) {
    this.draft = draft;
    this.kind = kind;
    this.behavior = behavior;
    this.variant = variant;
    this.#known = behaviorsIn(draft.file, draft.tree).map((it) => it.name);
  }

  get path() {
    return [this.kind, this.behavior, ...(this.variant ? ["variant", this.variant] : [])];
  }

  /** The behaviour's table, unless the file no longer has it. */
  get body() {
    return table(this.draft.tree?.[this.kind])[this.behavior];
  }

  /** As it is now. */
  machine() {
    return new Machine(this.draft.tree, this.path);
  }

  /** Stays with a behaviour that has been renamed in the text or by Undo, and leaves a variant that is gone. */
  keepUp() {
    if (!this.draft.tree) return;
    const all = behaviorsIn(this.draft.file, this.draft.tree);
    const successor = all.find((it) => !this.#known.includes(it.name));
    if (!this.body && successor) [this.kind, this.behavior] = [successor.kind, successor.name];
    if (!table(this.body?.variant)[this.variant]) this.variant = "";
    this.#known = all.map((it) => it.name);
  }

  /** @param {Choice} choice */
  choose(choice) {
    this.choice = choice;
    emit("draft");
  }

  /**
   * Changes the machine's shape. What has been typed goes first, as it may be about a part that moves.
   * @param {(machine: Machine) => Change[]} changes
   * @param {() => Choice} choice What is chosen afterwards.
   */
  async change(changes, choice = () => this.choice) {
    await this.draft.settle();
    await this.draft.change(
      () => changes(this.machine()),
      () => {
        this.choice = choice();
      },
    );
  }

  /** @param {string} task @param {number[]} [at] */
  addState(task, at) {
    let state = "";
    const add = (/** @type {Machine} */ machine) => {
      state = machine.freeName(task.match(/^\w+/)?.[0] ?? "new_state");
      return machine.add(state, task, at);
    };
    return this.change(add, () => ({ state }));
  }

  /** @param {string} from @param {string} to */
  connect(from, to) {
    let index = 0;
    const join = (/** @type {Machine} */ machine) => {
      const made = machine.connect(from, to);
      index = made.index;
      return made.changes;
    };
    return this.change(join, () => ({ state: from, index }));
  }

  async removeChosen() {
    if (!this.choice) return;
    const { state, index } = this.choice;
    await this.change(
      (it) => (index === undefined ? it.remove(state) : it.disconnect(it.leaving(state)[index])),
      () => null,
    );
  }
}
