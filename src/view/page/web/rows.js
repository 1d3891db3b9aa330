/* What the tables of functions have in common. */

import { longCell, make } from "./dom.js";
import { formatShare } from "./format.js";
import { change } from "./state.js";

/** @typedef {import("./profile.js").Profile} Profile */

/** @param {number} part @param {number} whole */
export function shareCell(part, whole) {
  const cell = make("td.number.share", part ? formatShare(part, whole) : "");
  cell.style.setProperty("--share", formatShare(part, whole));
  return cell;
}

/** @param {Profile} profile @param {number} fn */
export function nameCell(profile, fn) {
  const cell = longCell("td", profile.name(fn));
  cell.append(make("span.quiet", profile.remark(fn)));
  return cell;
}

/**
 * A row that makes its function the chosen one.
 * @param {Profile} profile
 * @param {number} fn
 * @param {boolean} isChosen
 * @param {HTMLElement[]} cells
 */
export function functionRow(profile, fn, isChosen, cells) {
  const row = make(`tr.${profile.mode(fn)}`, ...cells);
  row.tabIndex = -1;
  row.setAttribute("aria-current", String(isChosen));
  row.onclick = () => change({ fn: String(fn) });
  return row;
}

/**
 * Moves the choice through a list with the arrow keys. Gives whether the key was one.
 * @param {string} key
 * @param {number[]} functions
 * @param {number} chosen
 */
export function stepThrough(key, functions, chosen) {
  if (key !== "ArrowDown" && key !== "ArrowUp") return false;
  const next = functions[functions.indexOf(chosen) + (key === "ArrowDown" ? 1 : -1)];
  if (next !== undefined) change({ fn: String(next) }, "amend");
  return true;
}
