// The ground: the node's tiles, and the overlays that it draws round the selected entity.

import { camera, toGround, toScreen } from "./camera.js";
import { post } from "./node.js";
import { emit, shows, world } from "./world.js";

const PIXELS = 256;
const [FINEST, COARSEST] = [-3, 11];
const KEPT_MAX = 600;
/** A browser has six connections to one host, and frames and commands need some. */
const LOADING_MAX = 3;
const RETRY_MS = 3000;

/** @type {Map<string, HTMLImageElement | null>} Least recently used first; null until it has come. */
const tiles = new Map();
let loading = 0;

/** @param {string} key */
function load(key) {
  const image = new Image();
  tiles.set(key, null);
  loading += 1;
  image.src = `tiles/${key}`;
  const keep = () => tiles.set(key, image);
  const retry = () => setTimeout(() => tiles.delete(key) && emit("drawn"), RETRY_MS);
  image
    .decode()
    .then(keep, retry)
    .then(() => {
      loading -= 1;
      if (tiles.size > KEPT_MAX) tiles.delete(tiles.keys().next().value ?? "");
      emit("drawn");
    });
}

/** A box of ground on the screen, in whole device pixels so that no seams show. @param {number[]} low @param {number[]} high */
function box(low, high) {
  const snap = (/** @type {number} */ it) => Math.round(it * devicePixelRatio) / devicePixelRatio;
  const [left, bottom, right, top] = [...toScreen(low), ...toScreen(high)].map(snap);
  return /** @type {const} */ ([left, top, right - left, bottom - top]);
}

/** Draws one tile, or while that is missing, its part of a coarser one. @param {CanvasRenderingContext2D} pen @param {number[]} place */
function drawTile(pen, [level, column, row]) {
  const side = PIXELS * 2 ** level;
  for (let up = 0; level + up <= COARSEST; up += 1) {
    const [parts, key] = [2 ** up, `${level + up}/${column >> up}/${row >> up}`];
    const image = tiles.get(key);
    if (!image) continue;
    tiles.delete(key);
    tiles.set(key, image);
    const part = PIXELS / parts;
    const target = box([column * side, row * side], [(column + 1) * side, (row + 1) * side]);
    pen.drawImage(image, (column % parts) * part, PIXELS - ((row % parts) + 1) * part, part, part, ...target);
    return;
  }
}

/** @param {CanvasRenderingContext2D} pen @param {number[]} size The arena's. */
export function drawGround(pen, size) {
  pen.save();
  pen.beginPath();
  pen.rect(...box([0, 0], size));
  pen.fillStyle = "#d9e0cd";
  pen.fill();
  pen.clip();
  if (shows("terrain")) {
    const wanted = Math.floor(Math.log2(camera.pixel / Math.min(2, devicePixelRatio)) + 0.25);
    const level = Math.max(FINEST, Math.min(COARSEST, wanted));
    const side = PIXELS * 2 ** level;
    const [west, south] = toGround([0, camera.height]).map((it) => Math.max(0, Math.floor(it / side)));
    const [east, north] = toGround([camera.width, 0]).map((it, axis) => Math.min(it, size[axis]) / side);
    const missing = [];
    for (let row = south; row < north; row += 1) {
      for (let column = west; column < east; column += 1) {
        drawTile(pen, [level, column, row]);
        const key = `${level}/${column}/${row}`;
        const distance = Math.hypot((column + 0.5) * side - camera.x, (row + 0.5) * side - camera.y);
        if (!tiles.has(key)) missing.push({ key, distance });
      }
    }
    // Paler ground lets the symbols stand out.
    pen.fillStyle = "#e8e6de48";
    pen.fillRect(0, 0, camera.width, camera.height);
    missing.sort((a, b) => a.distance - b.distance);
    for (const { key } of missing.slice(0, LOADING_MAX - loading)) load(key);
  }
  pen.restore();
}

/** @typedef {{entity: string, at: number[], picture?: {image: HTMLImageElement, bounds: number[][]}}} Overlay */
/** @type {Map<string, Overlay>} By layer. */
const overlays = new Map();
/** An overlay is drawn again when its entity has gone this far. */
const STALE_M = 40;
let drawing = false;

/** @param {string} layer @param {Overlay} overlay */
async function refresh(layer, overlay) {
  drawing = true;
  try {
    const drawn = await post("overlay", { layer, entity: overlay.entity, at: overlay.at });
    if (drawn) {
      const image = new Image();
      image.src = `data:image/png;base64,${drawn.png}`;
      await image.decode();
      overlay.picture = { image, bounds: drawn.bounds };
    }
    overlays.set(layer, overlay);
  } finally {
    drawing = false;
  }
  emit("drawn");
}

/** @param {CanvasRenderingContext2D} pen */
export function drawOverlays(pen) {
  const { id, x, y } = world.parts.selection ?? {};
  if (!id || x === null) return;
  for (const layer of ["visible", "cover", "planner"].filter(shows)) {
    const known = overlays.get(layer);
    const overlay = known?.entity === id ? known : undefined;
    const isStale = !overlay || Math.hypot(overlay.at[0] - x, overlay.at[1] - y) > STALE_M;
    if (isStale && !drawing && !world.trouble) refresh(layer, { entity: id, at: [x, y] });
    if (overlay?.picture) {
      const { image, bounds } = overlay.picture;
      pen.imageSmoothingEnabled = layer === "visible";
      pen.drawImage(image, ...box(bounds[0], bounds[1]));
      pen.imageSmoothingEnabled = true;
    }
  }
}
