/* How the boxes of a comparison have changed. What counts as noise is `diff`'s verdict. */

import { formatPeriod } from "./format.js";

/** @typedef {import("./boxes.js").Box} Box */

/** @param {Box} box Gives from -1 (gone) to 1 (new), and 0 for a change that may be noise. */
export function boxChange({ standsOut, period, periodBefore: before }) {
  const after = period - before;
  return standsOut ? (after - before) / Math.max(after, before) : 0;
}

/** @param {Box} box @param {ProfileEvent} event */
export function describeChange({ standsOut, period, periodBefore: before }, event) {
  const after = period - before;
  const sign = after < before ? "−" : "+";
  const size = Math.abs(after - before);
  const ratio = before ? `${sign}${(100 * size / before).toFixed(1)}%` : "new";
  return `${formatPeriod(before, event)} → ${formatPeriod(after, event)} · ` +
    `${sign}${formatPeriod(size, event)} (${after ? ratio : "gone"})${standsOut ? "" : " · within noise"}`;
}
