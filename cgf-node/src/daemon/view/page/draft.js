// The behaviour files, and the drafts of those being edited. The node makes every change to a text and checks it.

import { post, Refusal } from "./node.js";
import { emit } from "./world.js";

/** @typedef {Record<string, any>} Tree A TOML table. */
/** @typedef {(string | number)[]} Path */
/** @typedef {{path: Path, action: string | Record<string, unknown>}} Change */
/** @typedef {{file: string, line: number, message: string, fatal: boolean, path?: Path}} Finding */
/** @typedef {{name: string, text: string, tree: Tree | null, isMissing: boolean}} File */
/** @typedef {{name: string, text: string, tree: Tree, origin: string, shift: number}} BuiltIn */
/** @typedef {{name: string, usage: string, about: string, topic: string, question: boolean, parameters?: any[]}} Word */
/** @typedef {[string, string]} Rename The old and the new name of a `behavior` or a `behavior.state`. */
/** @typedef {{text: string, base: string, renames: Rename[]}} Version */
/**
 * @typedef {object} Typed What has been typed in a field, and is not in the draft's text yet.
 * @property {{path: Path, choice: {state: string, index?: number} | null, label: string}} place
 * @property {string} value
 * @property {string} error Why it was not taken, if that has been tried.
 * @property {() => Promise<void>} commit
 */

const UNDO_MAX = 200;

export const library = {
  /** @type {File[]} */
  files: [],
  /** @type {BuiltIn[]} Each as a file of its own. */
  builtIns: [],
  /** @type {Word[]} */
  palette: [],
  /** @type {string[]} The files that the scenario names outside its folder. */
  outside: [],
  /** @type {Set<Draft>} */
  drafts: new Set(),
};

/** A name for the copy of a built-in behaviour that no other file has. @param {BuiltIn} builtIn */
function fileFor({ name }) {
  const drafts = [...library.drafts].filter((it) => !it.isPristine);
  const taken = [...library.files.map((it) => it.name), ...drafts.map((it) => it.file)];
  let file = `${name}.toml`;
  while (taken.includes(file)) file = `my-${file}`;
  return file;
}

export async function readLibrary() {
  Object.assign(library, await post("library"));
  // A draft with nothing to lose follows its file.
  for (const draft of library.drafts) {
    if (draft.isUnsaved || draft.isSaving) continue;
    const { disk } = draft;
    if (disk && disk.text !== draft.base) draft.follow(disk);
    else if (!disk && draft.base !== draft.builtIn?.text) library.drafts.delete(draft);
  }
  for (const draft of library.drafts) {
    if (draft.builtIn && draft.isPristine) draft.file = fileFor(draft.builtIn);
  }
  emit("library");
}

export class Draft {
  /** @type {Finding[]} */
  findings = [];
  /** @type {Record<string, number>} The line of each behaviour and variant. */
  starts = {};
  /** @type {string[]} The other files that a save will change, because they use a renamed behaviour. */
  followers = [];
  /** @type {Rename[]} Since the node last loaded the file. */
  renames = [];
  /** @type {Set<Typed>} */
  typed = new Set();
  /** @type {Version[]} */
  past = [];
  /** @type {Version[]} */
  future = [];
  isSaving = false;
  /** Whether the file is written, and the node has yet to load it. */
  awaitsReload = false;
  /** @type {string | undefined} The text that `tree` and `findings` are about. */
  #checked;
  /** @type {Promise<unknown>} One piece of work begins when the last has ended. */
  #queue = Promise.resolve();

  /** @param {string} file @param {{text: string, tree: Tree | null}} source @param {BuiltIn} [builtIn] */
  constructor(file, source, builtIn) {
    this.file = file;
    this.builtIn = builtIn;
    this.text = source.text;
    /** The file's text that this one grew from. A save is refused if the file no longer has it. */
    this.base = source.text;
    this.tree = source.tree;
    library.drafts.add(this);
  }

  /** The draft of a file, which may be new. @param {string} name */
  static of(name) {
    const file = library.files.find((it) => it.name === name) ?? { text: "", tree: {} };
    return [...library.drafts].find((it) => it.file === name) ?? new Draft(name, file);
  }

  /** A built-in behaviour is edited as a new file that holds only a copy of it. @param {BuiltIn} builtIn */
  static copying(builtIn) {
    const known = [...library.drafts].find((it) => it.isPristine && it.builtIn?.name === builtIn.name);
    return known ?? new Draft(fileFor(builtIn), builtIn, builtIn);
  }

  /** The file, as the page last read it. */
  get disk() {
    return library.files.find((it) => it.name === this.file);
  }

  get isUnsaved() {
    return this.text !== this.base || this.typed.size > 0;
  }

  /** Whether it shows a built-in behaviour, and has no change to it. */
  get isPristine() {
    return !this.disk && !this.isUnsaved && this.text === this.builtIn?.text;
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    const done = this.#queue.then(work).finally(() => emit("draft"));
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @returns {Version} */
  #version() {
    return { text: this.text, base: this.base, renames: this.renames };
  }

  #remember() {
    this.past = [...this.past, this.#version()].slice(-UNDO_MAX);
    this.future = [];
  }

  /** What the changes would come to. The draft stays as it is. @param {Change[]} changes */
  preview(changes) {
    return post("draft", { file: this.file, text: this.text, changes });
  }

  async #check() {
    const { text } = this;
    const reviewed = await this.preview([]);
    if (this.text !== text) return;
    Object.assign(this, reviewed);
    this.#checked = this.text;
  }

  review() {
    return this.#inTurn(() => this.#check());
  }

  /**
   * @param {() => Change[]} changes Worked out from the tree as it is when their turn comes.
   * @param {() => void} done Called before anything is drawn again.
   */
  change(changes, done = () => {}) {
    return this.#inTurn(async () => {
      if (this.#checked !== this.text) await this.#check();
      const { text } = this;
      const reviewed = await this.preview(changes());
      if (this.text !== text) throw new Refusal("busy", "the text changed meanwhile; please try again");
      if (reviewed.text !== text) this.#remember();
      Object.assign(this, reviewed);
      this.#checked = this.text;
      done();
    });
  }

  /** Takes a text at once, whether or not the node can check it. A run of keys is undone as one. @param {string} text */
  type(text) {
    if (this.#checked === this.text || this.past.length === 0) this.#remember();
    this.text = text;
    emit("typed");
  }

  /** Takes a text in a step that can be undone. @param {(old: Version) => Partial<Version>} next */
  rewrite(next) {
    return this.#inTurn(() => {
      this.#remember();
      Object.assign(this, next(this.#version()));
      return this.#check();
    });
  }

  /** Takes what someone else has saved. Older versions keep their base, so saving one is a conflict. @param {File} file */
  follow({ text, tree }) {
    Object.assign(this, { text, tree, base: text });
    this.review();
  }

  /** Undoes a change, or does it again. @param {boolean} back */
  travel(back) {
    return this.#inTurn(async () => {
      const [from, to] = back ? [this.past, this.future] : [this.future, this.past];
      if (from.length === 0) return;
      to.push(this.#version());
      Object.assign(this, from.pop());
      await this.#check();
    });
  }

  /** Puts all that was typed in fields into the text, or says what cannot go there. */
  async settle() {
    for (const typed of [...this.typed]) await typed.commit();
    const [left] = this.typed;
    if (left) throw new Refusal("unsettled", `${left.place.label} is not in the file yet: ${left.error}`);
  }

  /** Writes the file. A new file takes another name if its own is in use. @returns {Promise<{file: string, isRemoved: boolean}>} */
  write() {
    /** @param {string} file @returns {Promise<any>} */
    const send = async (file) => {
      const { text, base } = this;
      try {
        const saved = await post("save", { file, text, base });
        for (const it of [this, ...this.past, ...this.future]) if (it.base === base) it.base = text;
        Object.assign(this, { file, awaitsReload: true });
        return saved;
      } catch (error) {
        if (!(error instanceof Refusal && error.code === "file_exists")) throw error;
        return send(file.replace(/[^/]*$/, "my-$&"));
      }
    };
    return this.#inTurn(() => send(this.file));
  }

  /** Notes that the node now runs the file, under its new names. */
  reloaded() {
    const undoing = this.renames.map(([from, to]) => /** @type {Rename} */ ([to, from])).reverse();
    for (const it of [...this.past, ...this.future]) it.renames = [...undoing, ...it.renames];
    Object.assign(this, { renames: [], followers: [], awaitsReload: false });
  }

  /** What the draft calls a `behavior.state` that the node knows. @param {string} place */
  nameOf(place) {
    return this.renames.reduce(
      (name, [from, to]) => (`${name}.`.startsWith(`${from}.`) ? to + name.slice(from.length) : name),
      place,
    );
  }

  /** The findings at a path or under it. @param {Path} path */
  findingsAt(path) {
    return this.findings.filter((it) => it.path && path.every((step, index) => it.path?.[index] === step));
  }
}
