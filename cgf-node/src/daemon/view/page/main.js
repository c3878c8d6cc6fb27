import { startBattle } from "./battle.js";
import { startCatalog } from "./catalog.js";
import { startCourses } from "./courses.js";
import { startDetails } from "./details.js";
import { startDock } from "./dock.js";
import { startEditor } from "./editor.js";
import { startExports } from "./exports.js";
import { planningGestures } from "./gestures.js";
import { give } from "./giving.js";
import { startGround } from "./ground.js";
import { startHandles } from "./handles.js";
import { startHealth } from "./health.js";
import { startLog } from "./log.js";
import { jumpTo, startMap } from "./map.js";
import { startMeasuring } from "./measure.js";
import { inquire, isSide, showRefusals, word } from "./node.js";
import { startOrders } from "./orders.js";
import { startPanels } from "./panels.js";
import { startQueue } from "./queue.js";
import { startSchedule } from "./schedule.js";
import { startSelection, toggle } from "./selection.js";
import { startSides } from "./sides.js";
import { startTools } from "./tools.js";
import { follow } from "./world.js";

showRefusals();
startPanels();
startCatalog();
startMap(planningGestures());
startSelection();
startHandles();
startCourses();
startGround();
startMeasuring();
startTools();
startExports();
startBattle({
  goTo: async (key) => jumpTo(await inquire(`show ${word(key)}`)),
  toggle,
  attach: (unit, parent) => give(`attach ${word(unit)} ${parent ? word(parent) : ""}`),
});
startDetails();
startOrders();
startQueue();
startDock();
startLog();
startSchedule();
startHealth();
startSides();
if (!isSide) startEditor();
follow();
