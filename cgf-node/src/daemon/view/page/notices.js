// What the editor has to tell about the open file: notices above it, and its mistakes below.

import { standingAt } from "./breakpoints.js";
import { button, byId, h, render } from "./dom.js";
import { emit } from "./world.js";

/** @import { Bench } from "./bench.js" */
/** @import { Draft, Finding, Typed } from "./draft.js" */
/** @typedef {{text: string, action?: string, act?: () => unknown}} Notice */

/** @param {Draft} draft @param {Typed} typed @returns {Notice} */
function refused(draft, typed) {
  const { place, value, error } = typed;
  const act = () => {
    draft.typed.delete(typed);
    emit("draft");
  };
  const owner = place.choice?.state ?? place.path[1];
  return {
    text: `${owner}, ${place.label}: “${value}” is not in the file yet: ${error}`,
    action: "Discard",
    act,
  };
}

/** @param {Bench} bench @param {() => unknown} showHit */
export function showNotices({ draft, kind, behavior, body }, showHit) {
  const [{ disk, file, followers }, hit] = [draft, standingAt()];
  const isGone = kind !== "file" && draft.tree && !body;
  const isStale = disk && !draft.awaitsReload && disk.text !== draft.base && disk.text !== draft.text;
  const notices = /** @type {Notice[]} */ (
    [
      hit && { text: `${hit.entity} has stopped at ${hit.state}.`, action: "Show", act: showHit },
      ...[...draft.typed].filter((it) => it.error).map((it) => refused(draft, it)),
      isGone && { text: `${behavior} is no longer in this text. Save to delete it, or Undo.` },
      isStale && { text: `Someone else has changed ${file}. Saving shows both changes, and can keep both.` },
      disk?.isMissing && {
        text: `${file} does not exist. Save it empty to take it off the scenario's list.`,
      },
      followers.length > 0 && { text: `Saving also puts the new name in ${followers.join(", ")}.` },
      draft.awaitsReload &&
        !draft.isSaving && { text: `${file} is written, but the node has not loaded it. Save again.` },
    ].filter(Boolean)
  );
  render(byId("notices"), notices, () =>
    notices.map(({ text, action = "", act }) => h("p", {}, h("span", {}, text), act && button(action, act))),
  );
}

/** @param {Finding[]} findings @param {(line: number) => void} showLine */
export function showFindings(findings, showLine) {
  render(byId("findings"), findings, () =>
    findings.map(({ file, line, message, fatal, path }) =>
      h(
        "button",
        { type: "button", class: "row", click: () => path && showLine(line) },
        h("span", { class: "dim" }, `${file}:${line}`),
        h("span", { class: fatal ? "bad" : "warn" }, message),
      ),
    ),
  );
}
