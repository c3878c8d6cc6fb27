import { startBattle } from "./battle.js";
import { orderTo, startDetails } from "./details.js";
import { startDock } from "./dock.js";
import { toast } from "./dom.js";
import { startEditor } from "./editor.js";
import { startMap } from "./map.js";
import { Refusal } from "./node.js";
import { startTools } from "./tools.js";
import { follow } from "./world.js";

/** Whatever the operator did and the node refused ends here. @param {Event} event @param {unknown} error */
function complain(event, error) {
  if (!(error instanceof Refusal)) return;
  event.preventDefault();
  toast("bad", error.message);
}
addEventListener("unhandledrejection", (event) => complain(event, event.reason));
addEventListener("error", (event) => complain(event, event.error));

startMap(orderTo);
startTools();
startBattle();
startDetails();
startDock();
startEditor();
follow();
