import { startBattle } from "./battle.js";
import { orderTo, startDetails } from "./details.js";
import { startDock } from "./dock.js";
import { startEditor } from "./editor.js";
import { jumpTo, startMap } from "./map.js";
import { inquire, showRefusals, word } from "./node.js";
import { startTools } from "./tools.js";
import { follow } from "./world.js";

showRefusals();
startMap(orderTo);
startTools();
startBattle(async (key) => jumpTo(await inquire(`show ${word(key)}`)));
startDetails();
startDock();
startEditor();
follow();
