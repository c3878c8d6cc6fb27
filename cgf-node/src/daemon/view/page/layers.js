// Drawing the map, layer by layer.

import { camera, toGround, toScreen } from "./camera.js";
import { circle, dash, FONT, INK, label, MARK, ring, stroke, trace } from "./pen.js";
import { COLOURS, drawCluster, drawSymbol } from "./symbols.js";
import { drawGround, drawOverlays } from "./tiles.js";
import { linkTime, pose, shows, time, world } from "./world.js";

/** @import { Figure } from "./world.js" */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{key: string, symbol: Figure, at: number[], heading: number}} Placed On the screen. */

/** On the open sea, the scenario's obstacles are land. */
const SHORE = "#d9d6ae";
const FIELDWORK = "#157a2e";
/** With more symbols than this, names would hide the map. */
const LABELS_MAX = 250;
const SHOT_S = 4;
const TAIL_PIXELS = 14;
const FIRE = "#f25c00";

/** @type {((pen: Pen) => void)[]} What the page's tools draw over the symbols. */
export const painters = [];

/** The least of 1, 2, 5, 10, 20... that is no smaller. @param {number} length */
function roundUp(length) {
  const unit = 10 ** Math.floor(Math.log10(length));
  return unit * ([1, 2, 5].find((it) => it * unit >= length) ?? 10);
}

/** @param {number} metres @param {number} step */
const gridText = (metres, step) => (step >= 1000 ? `${metres / 1000} km` : `${metres} m`);

/** @param {Pen} pen */
function drawGrid(pen) {
  const step = roundUp(100 * camera.pixel);
  const [low, high] = [toGround([0, camera.height]), toGround([camera.width, 0])];
  for (const axis of [0, 1]) {
    for (let line = Math.ceil(low[axis] / step); line * step < high[axis]; line += 1) {
      const at = Math.round(toScreen([line * step, line * step])[axis]);
      pen.fillStyle = "#1c2c4030";
      if (axis === 0) pen.fillRect(at, 0, 1, camera.height);
      else pen.fillRect(0, at, camera.width, 1);
      if (at > 30)
        label(pen, gridText(line * step, step), axis === 0 ? [at + 4, 13] : [4, at - 4], "#44505f");
    }
  }
}

/** @param {Pen} pen */
function drawScaleBar(pen) {
  const length = roundUp(70 * camera.pixel);
  const [pixels, y] = [length / camera.pixel, camera.height - 32];
  const left = camera.width - 16 - pixels;
  const bar = new Path2D(`M${left} ${y - 6}v6h${pixels}v-6`);
  stroke(pen, "#fff", 4, bar);
  stroke(pen, INK, 1.6, bar);
  label(pen, gridText(length, length), [left + 7, y - 5]);
}

/** @param {Pen} pen */
function drawAreas(pen) {
  for (const corners of world.parts.ground.obstacles) {
    trace(pen, corners);
    pen.fillStyle = world.parts.ground.sea ? SHORE : "#30343cc0";
    pen.fill();
  }
  for (const { name, corners } of world.parts.areas ?? []) {
    trace(pen, ring(corners));
    pen.closePath();
    pen.fillStyle = `${MARK}14`;
    pen.fill();
    dash(pen, [7, 4], MARK, 1.4);
    const [x, y] = toScreen(ring(corners).reduce((a, b) => (b[1] - b[0] > a[1] - a[0] ? b : a)));
    label(pen, name, [x, y - 5], MARK);
  }
}

/** A minefield is dotted with mines, an obstacle is solid, and a lane is a pale strip. @param {Pen} pen */
function drawFieldworks(pen) {
  for (const { name, kind, side, corners } of world.parts.fieldworks ?? []) {
    trace(pen, corners);
    pen.closePath();
    pen.fillStyle = { minefield: `${FIELDWORK}28`, obstacle: "#30343cc0" }[String(kind)] ?? "#f4f6ee";
    pen.fill();
    stroke(pen, kind === "lane" ? FIELDWORK : COLOURS[side][1], 1.4);
    if (kind === "lane") continue;
    if (kind === "minefield") {
      dash(pen, [0, 14], FIELDWORK, 7);
    }
    const [x, y] = toScreen(corners[0]);
    label(pen, name, [x, y + 16], FIELDWORK);
  }
}

/** @param {Pen} pen */
function drawClouds(pen) {
  for (const [x, y, radius, density] of world.parts.clouds ?? []) {
    circle(pen, toScreen([x, y]), Math.max(3, radius / camera.pixel));
    pen.globalAlpha = 0.75 * density;
    pen.fillStyle = "#f2f2f2";
    pen.fill();
    stroke(pen, "#70757d", 1);
  }
  pen.globalAlpha = 1;
}

/** The reach of each radar that is on, before hills and the horizon. @param {Pen} pen @param {Placed[]} placed */
function drawRadars(pen, placed) {
  for (const { key, symbol, at, heading } of placed) {
    // Every merchant ship has one.
    if (!symbol.radar || (symbol.side === "neutral" && key !== world.selected)) continue;
    const [range, field] = symbol.radar;
    const [ahead, half] = [heading - Math.PI / 2, (field * Math.PI) / 360];
    pen.beginPath();
    if (field < 360) pen.moveTo(at[0], at[1]);
    pen.arc(at[0], at[1], range / camera.pixel, ahead - half, ahead + half);
    pen.closePath();
    dash(pen, [6, 6], `${COLOURS[symbol.side][1]}a0`, 1);
  }
}

/** Each missile is a dot, with a tail that is as long at any scale. @param {Pen} pen */
function drawMissiles(pen) {
  for (const [x, y, east, north] of world.parts.missiles ?? []) {
    const seconds = (TAIL_PIXELS * camera.pixel) / (Math.hypot(east, north) || 1);
    trace(pen, [
      [x - seconds * east, y - seconds * north],
      [x, y],
    ]);
    stroke(pen, FIRE, 2);
    circle(pen, toScreen([x, y]), 1.5);
    stroke(pen, INK, 3);
  }
}

/** @param {Pen} pen */
function drawPatches(pen) {
  for (const [west, south, east, north] of world.parts.patches) {
    trace(
      pen,
      ring([
        [west, south],
        [east, north],
      ]),
    );
    pen.closePath();
    pen.fillStyle = "#2060e030";
    pen.fill();
    stroke(pen, "#2060e080", 1);
  }
}

/** @param {Pen} pen @param {Placed} placed */
function drawRoute(pen, { key, symbol, at }) {
  const [colour, isSelected] = [COLOURS[symbol.side][1], key === world.selected];
  trace(pen, [toGround(at), ...symbol.route]);
  stroke(pen, "#ffffffa0", isSelected ? 5 : 3);
  dash(pen, isSelected ? [] : [6, 4], colour, isSelected ? 2.4 : 1.3);
  circle(pen, toScreen(symbol.route[symbol.route.length - 1]), isSelected ? 4.5 : 2.5);
  pen.fillStyle = colour;
  pen.fill();
}

/** A dot at the last fix, and a ring where dead reckoning puts the entity. @param {Pen} pen @param {Placed} placed */
function drawFix(pen, { symbol, at }) {
  if (!symbol.fix) return;
  const [sent, x, y, vx, vy, ax, ay] = symbol.fix;
  const t = linkTime() - sent;
  const reckoned = symbol.local ? [x + (vx + (ax * t) / 2) * t, y + (vy + (ay * t) / 2) * t] : toGround(at);
  trace(pen, [[x, y], reckoned, toGround(at)]);
  stroke(pen, MARK, 1.2);
  circle(pen, toScreen(reckoned), 5);
  stroke(pen, MARK, 1.8);
  circle(pen, toScreen([x, y]), 3);
  pen.fillStyle = MARK;
  pen.fill();
}

/** The selected unit's posts, each with its hide and its sector, and a cross at each loss. @param {Pen} pen */
function drawPosts(pen) {
  for (const [at, hide, sector] of world.parts.unit?.posts ?? []) {
    trace(pen, [at, sector]);
    stroke(pen, `${MARK}50`, 1);
    trace(pen, [hide, at]);
    stroke(pen, MARK, 2);
    circle(pen, toScreen(at), 13);
    stroke(pen, MARK, 1.6);
  }
  for (const loss of world.parts.unit?.losses ?? []) {
    const [x, y] = toScreen(loss);
    stroke(pen, "#c01818", 2, new Path2D(`M${x - 12} ${y - 12}l24 24m0 -24l-24 24`));
  }
}

/** @param {Pen} pen */
function drawShots(pen) {
  for (const [fired, x, y, toX, toY] of world.parts.shots) {
    pen.globalAlpha = Math.max(0, Math.min(1, 1.3 * (1 - (time() - fired) / SHOT_S)));
    trace(pen, [
      [x, y],
      [toX, toY],
    ]);
    // A slow shell is in the air until about the time when its line begins to fade.
    const isInFlight = time() < fired;
    if (!isInFlight) stroke(pen, "#fff6c8", 4);
    stroke(pen, FIRE, isInFlight ? 0.5 : 1.8);
    circle(pen, toScreen([toX, toY]), 6);
    stroke(pen, FIRE, 2.2);
  }
  pen.globalAlpha = 1;
}

/** A ring around the ground that each barrage falls on, until its last round has landed. @param {Pen} pen */
function drawBarrages(pen) {
  for (const [x, y, radius] of world.parts.barrages ?? []) {
    circle(pen, toScreen([x, y]), Math.max(10, radius / camera.pixel));
    pen.fillStyle = `${FIRE}20`;
    pen.fill();
    dash(pen, [6, 4], FIRE, 2);
  }
}

/** One shape under the selection, or under all that is left of the selected unit. @param {Pen} pen @param {Placed[]} all */
function drawHalos(pen, all) {
  const halos = new Path2D();
  const keys = new Set([world.selected, world.parts.selection?.id, ...world.group.map((it) => it.key)]);
  for (const { key, symbol, at } of all) {
    const isMember = symbol.damage !== "destroyed" && world.parts.unit?.keys.includes(key);
    if (!keys.has(key) && !isMember) continue;
    const radius = Math.max(
      symbol.strength || symbol.echelon ? 24 : 19,
      (0.7 * (symbol.hull?.[0] ?? 0)) / camera.pixel,
    );
    halos.moveTo(at[0] + radius, at[1]);
    halos.arc(at[0], at[1], radius, 0, 2 * Math.PI);
  }
  stroke(pen, "#b87900", 3, halos);
  pen.fillStyle = "#fbe9a0";
  pen.fill(halos);
}

/** Names each symbol that there is room to name, the selected one first. An aircraft has its height below. @param {Pen} pen @param {Placed[]} all */
function drawLabels(pen, all) {
  const isAll = shows("labels") && all.length + world.clusters.size <= LABELS_MAX;
  const isNamed = (/** @type {Placed} */ it) => isAll && it.symbol.damage !== "destroyed";
  const named = all.filter((it) => isNamed(it) || it.key === world.selected).reverse();
  const taken = named.map(({ at: [x, y] }) => [x - 10, y - 8, x + 10, y + 8]);
  for (const { key, symbol, at } of named) {
    const text = symbol.name || key;
    const height = typeof symbol.height === "number" ? `${symbol.height} m` : "";
    const width = Math.max(pen.measureText(text).width, pen.measureText(height).width);
    const [y, bottom] = [at[1], at[1] + (height ? 18 : 6)];
    const gap = 16 + Math.max(0, (symbol.hull?.[0] ?? 0) / camera.pixel / 2 - 12);
    /** @param {number} x */
    const isFree = (x) => !taken.some(([l, t, r, b]) => x < r && l < x + width && y - 6 < b && t < bottom);
    const left = [at[0] + gap, at[0] - gap - width].find(isFree);
    if (left === undefined) continue;
    taken.push([left, y - 6, left + width, bottom]);
    label(pen, text, [left, y + 4]);
    label(pen, height, [left, y + 16], COLOURS[symbol.side][1]);
  }
}

/** Every symbol where it is now, in the order of drawing. @returns {Placed[]} */
export function placeSymbols() {
  const placed = [...world.symbols].map(([key, symbol]) => {
    const { x, y, heading } = pose(symbol);
    return { key, symbol, at: toScreen([x, y]), heading };
  });
  /** @param {Placed} it */
  const rank = (it) => (it.key === world.selected ? 2 : Number(it.symbol.damage !== "destroyed"));
  return placed.sort((a, b) => rank(a) - rank(b));
}

/** @param {Pen} pen */
export function drawMap(pen) {
  /** @param {number[]} at */
  const moveTo = ([x, y], scale = 1, ratio = devicePixelRatio) =>
    pen.setTransform(ratio * scale, 0, 0, ratio * scale, x * ratio, y * ratio);
  moveTo([0, 0]);
  Object.assign(pen, {
    font: FONT,
    lineJoin: "round",
    lineCap: "round",
    textAlign: "left",
    fillStyle: "#c9cdca",
  });
  pen.fillRect(0, 0, camera.width, camera.height);
  if (!world.parts.ground) return;
  if (!camera.origin) {
    drawGround(pen, world.parts.ground.size);
    drawOverlays(pen);
    drawPatches(pen);
    if (shows("areas")) drawAreas(pen);
    if (shows("areas")) drawFieldworks(pen);
    drawClouds(pen);
  }
  if (shows("grid")) drawGrid(pen);

  const placed = placeSymbols();
  if (placed.length <= LABELS_MAX) drawRadars(pen, placed);
  drawHalos(pen, placed);
  if (shows("posts")) drawPosts(pen);
  if (shows("shots") && !camera.origin) drawBarrages(pen);
  drawShots(pen);
  for (const it of placed) if (it.symbol.route.length > 0) drawRoute(pen, it);
  for (const [x, y, side, count] of world.clusters.values()) {
    moveTo(toScreen([x, y]));
    drawCluster(pen, side, count);
  }
  const scale = placed.length > LABELS_MAX ? 0.6 : 1;
  for (const { key, symbol, at, heading } of placed) {
    const usual = symbol.damage === "destroyed" ? 0.7 * scale : scale;
    const own = key === world.selected || symbol.strength ? 1 : usual;
    moveTo(at, symbol.strength ? 1.2 : own);
    drawSymbol(pen, symbol, heading, camera.pixel * own);
  }
  moveTo([0, 0]);
  pen.textAlign = "left";
  for (const it of placed) drawFix(pen, it);
  drawLabels(pen, placed);
  if (!camera.origin) drawMissiles(pen);
  for (const paint of painters) paint(pen);
  drawScaleBar(pen);
}
