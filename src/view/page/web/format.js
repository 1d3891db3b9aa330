/* Numbers as words. */

const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} count */
export function formatCount(count) {
  return GROUPED.format(count);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} part @param {number} whole */
export function formatShare(part, whole) {
  return `${(whole ? 100 * part / whole : 0).toFixed(2)}%`;
}

/** @param {number} value @param {string[]} units each a thousand times the one before */
function scaled(value, units) {
  let step = 0;
  for (; value >= 999.5 && step + 1 < units.length; step++) value /= 1000;
  return (step && value < 100 ? value.toPrecision(3) : formatCount(value)) + units[step];
}

/** @param {number} nanoseconds */
export function formatDuration(nanoseconds) {
  return scaled(nanoseconds, [" ns", " µs", " ms", " s"]);
}

/** @param {number} period @param {ProfileEvent} event */
export function formatPeriod(period, { unit }) {
  if (unit === "percent") return formatShare(period, 100);
  return unit === "time" ? formatDuration(period) : scaled(period, ["", " k", " M", " G", " T"]);
}

/** @param {number} period @param {ProfileEvent} event Gives it with its unit. */
export function formatAmount(period, event) {
  return formatPeriod(period, event) + (event.unit !== "events" ? "" : period === 1 ? " event" : " events");
}

/** @param {number} nanoseconds @param {number} grain the least difference that must show */
export function formatSeconds(nanoseconds, grain) {
  const decimals = 9 - Math.floor(Math.log10(grain) + 1e-9);
  return `${(nanoseconds / 1e9).toFixed(Math.max(0, Math.min(9, decimals)))} s`;
}
