/* Draws the part of a flame graph that is in sight. */

import { boxChange } from "./change.js";
import { beginDrawing, themed } from "./dom.js";

/** @typedef {import("./boxes.js").Box} Box */
/** @typedef {import("./boxes.js").BoxTree} BoxTree */
/** @typedef {import("./selection.js").Search} Search */
/** @typedef {{box: Box, x: number, width: number}} PlacedBox */

export const ROW_HEIGHT = 19;
const NARROWEST_BOX = 0.6;
const NARROWEST_LABEL = 26;
const LABEL_MARGIN = 4;

/**
 * The boxes that are wide enough to see, by row.
 * @param {BoxTree} tree
 * @param {Box} zoomed
 * @param {number} width
 */
export function placeBoxes(tree, zoomed, width) {
  const scale = width / zoomed.period;
  /** @type {PlacedBox[][]} */
  const rows = [tree.root, ...zoomed.path()].map(box => [{ box, x: 0, width }]);
  for (;;) {
    const row = rows[rows.length - 1]
      .flatMap(({ box }) => tree.children(box))
      .filter(box => box.period * scale >= NARROWEST_BOX)
      .map(box => ({ box, x: (box.start - zoomed.start) * scale, width: box.period * scale }));
    if (!row.length) return rows;
    rows.push(row);
  }
}

/** @param {string} text Gives a number from 0 to 1 that depends on nothing else. */
function scatter(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x9e3779b1);
  return (hash >>> 0) / 2 ** 32;
}

/**
 * The kernel is warm, and each other binary has a cool hue of its own.
 * @param {BoxTree} tree
 * @param {Search} search
 * @returns {(box: Box) => [string, number]} a colour, and how strongly it covers the neutral one
 */
function boxColours(tree, search) {
  const { profile } = tree.selection;
  const { functions } = profile.data;
  const [match, more, less] = ["match", "more", "less"].map(themed);
  const [saturation, lightness] = ["frame-saturation", "frame-lightness"].map(themed).map(Number);
  return box => {
    const dimming = search.active ? 0.3 : 1;
    if (search.functions[box.key]) return [match, 1];
    if (profile.isComparison) {
      const change = boxChange(box);
      return [change > 0 ? more : less, change && dimming * (0.3 + 0.7 * Math.abs(change))];
    }
    if (box.key < 0) return [match, 0];
    const binary = profile.binary(box.key);
    const shade = scatter(box.name);
    const hue = binary.kernel ? 20 + 22 * shade : 165 + 55 * scatter(binary.name) + 10 * shade;
    const faint = functions.inlined[box.key] || !profile.isNamed(box.key);
    const colour = `hsl(${hue} ${saturation - (binary.kernel ? -8 : 18)}% ${lightness + 5 * shade}%)`;
    return [colour, dimming * (faint ? 0.5 : 1)];
  };
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {number} room */
function shortened(pen, text, room) {
  let length = Math.min(text.length, Math.floor(room / 3));
  for (;;) {
    const shown = length < text.length ? `${text.slice(0, length)}…` : text;
    const { width } = pen.measureText(shown);
    if (width <= room) return shown;
    length = Math.min(length - 1, Math.ceil(length * room / width));
    if (length < 2) return "";
  }
}

/**
 * @param {HTMLElement} canvas
 * @param {{tree: BoxTree, search: Search, rows: PlacedBox[][], zoomed: Box, cursor: Box}} scene
 * @param {number} top how far it is scrolled
 */
export function paintFlame(canvas, { tree, search, rows, zoomed, cursor }, top) {
  const pen = beginDrawing(canvas, 12);
  const colourOf = boxColours(tree, search);
  const [ink, neutral] = ["ink", "neutral"].map(themed);
  const end = Math.ceil((top + canvas.clientHeight) / ROW_HEIGHT);
  pen.strokeStyle = ink;
  pen.lineWidth = 1.5;
  for (const { box, x, width } of rows.slice(Math.max(0, Math.floor(top / ROW_HEIGHT)), end).flat()) {
    const y = box.depth * ROW_HEIGHT - top;
    const opacity = box.depth < zoomed.depth ? 0.5 : 1;
    const inside = width > 3 ? width - 1 : width * 0.8;
    const [colour, strength] = colourOf(box);
    pen.globalAlpha = opacity;
    pen.fillStyle = neutral;
    pen.fillRect(x, y, inside, ROW_HEIGHT - 1);
    pen.globalAlpha = opacity * strength;
    pen.fillStyle = colour;
    pen.fillRect(x, y, inside, ROW_HEIGHT - 1);
    pen.globalAlpha = 1;
    pen.fillStyle = ink;
    if (width >= NARROWEST_LABEL) {
      const label = shortened(pen, box.name, width - 2 * LABEL_MARGIN);
      pen.fillText(label, x + LABEL_MARGIN, y + ROW_HEIGHT / 2);
    }
    if (box === cursor && box.parent) pen.strokeRect(x + 0.75, y + 0.75, inside - 1.5, ROW_HEIGHT - 2.5);
  }
}
