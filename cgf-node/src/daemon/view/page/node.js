// Talking to the node. The token is in the page's path, so every relative address carries it.

import { toast } from "./dom.js";

/** Whether this is the page of one side, and not the instructor's. */
export const isSide = location.pathname.startsWith("/side/");

export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Has whatever the operator did and the node refused end in a message. */
export function showRefusals() {
  /** @param {Event} event @param {unknown} error */
  const complain = (event, error) => {
    if (!(error instanceof Refusal)) return;
    event.preventDefault();
    toast("bad", error.message);
  };
  addEventListener("unhandledrejection", (event) => complain(event, event.reason));
  addEventListener("error", (event) => complain(event, event.error));
}

/**
 * @param {string} route
 * @param {unknown} body
 * @returns {Promise<any>}
 */
export async function post(route, body = null) {
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${route}`, request).catch(() => {
    throw new Refusal("unreachable", "the node does not answer");
  });
  if (!response.ok) throw new Refusal(String(response.status), await response.text());
  const answer = await response.json();
  if (!answer.ok) throw new Refusal(answer.code, answer.error);
  return answer.result;
}

/** A command that reaches the node later than this is not carried out, so a stale click does nothing. */
const FRESH_S = 5;

export const contact = {
  /** How many seconds the node's clock is ahead of the page's, once that is known. */
  clockAhead: Number.NaN,
  /** @type {Set<{line: string, since: number}>} The operator's commands that have no reply yet. */
  waiting: new Set(),
};

/** @type {((text: string, tone: string) => void)[]} Those who are told of each command and reply. */
export const scribes = [];

/** @param {string} line */
const send = (line) =>
  post("command", { line, deadline: performance.now() / 1000 + contact.clockAhead + FRESH_S });

/** The result of a command that only asks. @param {string} line */
export const inquire = async (line) => (await send(line)).value;

/** Gives a console command on the operator's behalf, and gives its result. @param {string} line */
export async function command(line) {
  /** @param {string} text @param {string} tone */
  const note = (text, tone) => {
    for (const scribe of scribes) scribe(text, tone);
  };
  note(`> ${line}`, "dim");
  const waiting = { line, since: performance.now() };
  contact.waiting.add(waiting);
  try {
    const { text, value } = await send(line);
    note(text.trimEnd() || "ok", "");
    return value;
  } catch (error) {
    note(`error: ${/** @type {Error} */ (error).message}`, "bad");
    throw error;
  } finally {
    contact.waiting.delete(waiting);
  }
}

/** A name as one word of a command. @param {string} text */
export const word = (text) => (/^[^\s#]+$/.test(text) ? text : `"${text}"`);
