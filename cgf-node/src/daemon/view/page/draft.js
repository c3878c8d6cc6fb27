// The behaviour files, and the drafts of those being edited. The node makes every change to a text and checks it.

import { command, post, Refusal } from "./node.js";
import { emit } from "./world.js";

/** @typedef {Record<string, any>} Tree A TOML table. */
/** @typedef {(string | number)[]} Path */
/** @typedef {{path: Path, action: string | Record<string, unknown>}} Change */
/** @typedef {{file: string, line: number, message: string, fatal: boolean, path?: Path}} Finding */
/** @typedef {{name: string, text: string, builtIn: boolean, tree: Tree | null}} File */
/** @typedef {{name: string, usage: string, about: string, topic: string, question: boolean, parameters?: any[]}} Word */

export const KINDS = ["machine", "script", "rules", "plans"];
const UNDO_MAX = 200;

export const library = {
  /** @type {File[]} */
  files: [],
  /** @type {Word[]} */
  palette: [],
  /** @type {string[]} The files that the scenario names outside its folder. */
  outside: [],
  /** @type {Map<string, Draft>} By the name of the file that each began as. */
  drafts: new Map(),
};

export async function readLibrary() {
  Object.assign(library, await post("library"));
  // A draft with nothing to lose follows its file.
  for (const file of library.files) {
    const draft = library.drafts.get(file.name);
    if (!draft || draft.isDirty || draft.text === file.text) continue;
    Object.assign(draft, { source: file, text: file.text, tree: file.tree });
    draft.review();
  }
  emit("library");
}

export class Draft {
  /** @type {Finding[]} */
  findings = [];
  /** @type {Record<string, number>} The line of each behaviour and variant. */
  starts = {};
  /** @type {string[]} */
  past = [];
  /** @type {string[]} */
  future = [];
  /** @type {Promise<unknown>} One piece of work begins when the last has ended. */
  #queue = Promise.resolve();

  /** A built-in file is edited as a copy, which is new until it is saved. @param {File} source @param {boolean} isNew */
  constructor(source, isNew = source.builtIn) {
    this.source = source;
    this.isNew = isNew;
    this.text = source.text;
    this.tree = source.tree;
    this.file = source.name.replace(/^built-in /, "");
    while (source.builtIn && library.files.some((it) => it.name === this.file)) this.file = `my-${this.file}`;
  }

  /** @param {File} source */
  static of(source) {
    const draft = library.drafts.get(source.name) ?? new Draft(source);
    library.drafts.set(source.name, draft);
    return draft;
  }

  get isDirty() {
    return this.text !== this.source.text;
  }

  /** @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {string} text @param {Change[]} changes @param {string[]} history Where the old text goes. */
  async #become(text, changes = [], history = this.past) {
    const reviewed = await post("draft", { file: this.file, text, changes });
    if (reviewed.text !== this.text) history.push(this.text);
    this.past.splice(0, this.past.length - UNDO_MAX);
    Object.assign(this, reviewed);
    emit("draft");
  }

  review() {
    return this.#inTurn(() => this.#become(this.text));
  }

  /** @param {() => Change[]} changes Worked out from the tree as it is when their turn comes. */
  change(changes) {
    this.future.length = 0;
    return this.#inTurn(() => this.#become(this.text, changes()));
  }

  /** @param {(old: string) => string} text */
  rewrite(text) {
    this.future.length = 0;
    return this.#inTurn(async () => {
      const next = text(this.text);
      // What was typed is kept even if the node cannot check it.
      await this.#become(next).catch((error) => {
        this.past.push(this.text);
        this.text = next;
        throw error;
      });
    });
  }

  /** Undoes a change, or does it again. @param {boolean} back */
  travel(back) {
    const [from, to] = back ? [this.past, this.future] : [this.future, this.past];
    return this.#inTurn(() => this.#become(from.pop() ?? this.text, [], to));
  }

  /** Goes back to the file as it is on disk now. That can be undone. */
  revert() {
    return this.#inTurn(async () => {
      await readLibrary();
      this.source = library.files.find((it) => it.name === this.source.name) ?? this.source;
      await this.#become(this.source.text);
    });
  }

  /** A new file takes another name if its own is in use. @returns {Promise<{file: string}>} */
  async #write() {
    try {
      return await post("save", {
        file: this.file,
        text: this.text,
        base: this.isNew ? null : this.source.text,
      });
    } catch (error) {
      if (!(this.isNew && error instanceof Refusal && error.code === "file_exists")) throw error;
      this.file = this.file.replace(/[^/]*$/, "my-$&");
      return this.#write();
    }
  }

  /** Writes the file, and has the node load it. Gives its path. @returns {Promise<string>} */
  save() {
    return this.#inTurn(async () => {
      const saved = await this.#write();
      library.drafts.delete(this.source.name);
      library.drafts.set(this.file, this);
      this.source = { name: this.file, text: this.text, builtIn: false, tree: this.tree };
      this.isNew = false;
      await readLibrary();
      await command("reload");
      return saved.file;
    });
  }

  /** The findings at a path or under it. @param {Path} path */
  findingsAt(path) {
    return this.findings.filter((it) => it.path && path.every((step, index) => it.path?.[index] === step));
  }
}
