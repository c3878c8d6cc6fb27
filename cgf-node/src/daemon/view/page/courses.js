// The places in the selection's orders, as shapes on the map. Changing a shape amends its order.

import { position } from "./camera.js";
import { catalog } from "./catalog.js";
import { library } from "./draft.js";
import { give } from "./giving.js";
import { shapeSources } from "./handles.js";
import { word } from "./node.js";
import { ring } from "./pen.js";
import { whereIs } from "./selection.js";
import { wordsOf } from "./usage.js";
import { world } from "./world.js";

/** @import { Reply } from "./world.js" */
/** @typedef {{points: number[][], closed: boolean, least: number, name?: string, write: (points: string[]) => string[]}} Figure A shape, and the order's words with other points for it. */

/** Only so many orders of a long queue are drawn. */
const DRAWN_MAX = 50;
const PLACES = /^(?:(\w+)=)?(-?[\d.]+,-?[\d.]+(?:;-?[\d.]+,-?[\d.]+)*)$/;

/** @param {string} text @returns {number[][]} */
const pointsOf = (text) =>
  PLACES.exec(text)?.[2]
    .split(";")
    .map((it) => it.split(",").map(Number)) ?? [];

/** The via points and the goal of a `route` are one line. @param {string[]} words @returns {Figure[]} */
function routeFigures([verb, name, goal, ...options]) {
  /** @type {string[][]} */
  const [via, rest] = [[], []];
  let isVia = false;
  for (const it of options) {
    if (!PLACES.test(it)) isVia = it.toLowerCase() === "via";
    (isVia ? via : rest).push(it);
  }
  /** @param {string[]} points */
  const write = (points) => [verb, name, ...routeWords(points), ...rest];
  return [{ points: [...via, goal].flatMap(pointsOf), closed: false, least: 1, write }];
}

/** What follows the name in a `route` through these points. @param {string[]} points */
export const routeWords = (points) => [
  ...points.slice(-1),
  ...(points.length > 1 ? ["via", ...points.slice(0, -1)] : []),
];

/** The arguments of a mission that goes to `key` through the points before the last. @param {string} key @param {string[]} points */
export const missionWords = (key, points) => [
  `${key}=${points.at(-1)}`,
  ...(points.length > 1 ? [`via=${points.slice(0, -1).join(";")}`] : []),
];

/** @param {string[]} words @returns {Figure[]} */
function missionFigures(words) {
  const errand = [...catalog.missions, ...library.palette].find(
    (it) => it.name === words[2] && it.parameters,
  );
  /** @type {import("./catalog.js").Parameter[]} */
  const parameters = errand?.parameters ?? [];
  const given = (/** @type {string} */ key) => words.find((it) => it.startsWith(`${key}=`)) ?? "";
  const via = pointsOf(given("via"));
  const hasVia = parameters.some((it) => it.name === "via") && (via.length > 0 || !given("via"));
  const goal = hasVia && parameters.find((it) => it.type === "position" && PLACES.test(given(it.name)))?.name;
  return parameters.flatMap(({ name, type }) => {
    const points = pointsOf(given(name));
    if (points.length === 0 || (goal && name === "via")) return [];
    const others = words.filter((it) => it !== given(name) && !(name === goal && it === given("via")));
    /** @param {string[]} points */
    const write = (points) => [
      ...others,
      ...(name === goal ? missionWords(name, points) : [`${name}=${points.join(";")}`]),
    ];
    if (name === goal) return { points: [...via, ...points], closed: false, least: 1, name, write };
    if (type === "area" && points.length > 1)
      return { points: ring(points), closed: true, least: 3, name, write };
    return { points, closed: false, least: type === "position" || type === "area" ? 0 : 1, name, write };
  });
}

/** The points of any other order, which only a plain flight plan can have more or fewer of. @param {string[]} words @returns {Figure[]} */
function plainFigures(words) {
  const places = words.flatMap((it, place) => (place > 1 && PLACES.test(it) ? place : []));
  const grows = words[0] === "fly" && places.length === words.length - 2;
  /** @param {string[]} points */
  const write = (points) =>
    grows ? [...words.slice(0, 2), ...points] : words.map((it, place) => points[places.indexOf(place)] ?? it);
  return [
    { points: places.flatMap((it) => pointsOf(words[it])), closed: false, least: Number(grows), write },
  ];
}

/** What a command that changes one of the selection's orders begins with. @param {string} verb @param {Reply} order */
export const changing = (verb, order) =>
  `${verb} ${word((world.parts.unit ?? world.parts.selection).name)} ${order.order ?? "current"}`;

function orderShapes() {
  const { orders, unit, selection } = world.parts;
  const holder = unit ?? selection;
  if (!orders || !holder || !world.selected || world.group.length > 0) return [];
  let end = whereIs(unit?.name ?? selection.id) ?? [holder.x, holder.y];
  return /** @type {Reply[]} */ (orders).slice(0, DRAWN_MAX).flatMap((order, turn) => {
    const [words, start] = [wordsOf(order.command), changing("amend", order)];
    const isMission = ["task", "behave"].includes(words[0]);
    const figures = (isMission ? missionFigures : words[0] === "route" ? routeFigures : plainFigures)(words);
    return figures
      .filter((it) => it.points.length > 0)
      .map(({ points, closed, least, name, write }, nth) => {
        const from = end;
        if (nth === 0 && !closed) end = points[points.length - 1];
        const title = nth === 0 ? `${turn + 1} ${words[isMission ? 2 : 0]}` : name;
        const commit = (/** @type {number[][]} */ points) =>
          give(`${start} ${write(points.map(position)).join(" ")}`);
        return { points, closed, least, from, title, commit };
      });
  });
}

export const startCourses = () => shapeSources.push(orderShapes);
