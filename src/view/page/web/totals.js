/* A selection's totals by function. One that recurses counts once for each sample. */

/** @typedef {import("./selection.js").Selection} Selection */
/** @typedef {{fn: number, self: number, total: number, samples: number}} FunctionTotal */

/** @param {Selection} selection */
export function functionTotals({ profile, tallies, periods, counts }) {
  /** @type {FunctionTotal[]} */
  const totals = profile.data.functions.name.map((_, fn) => ({ fn, self: 0, total: 0, samples: 0 }));
  const lastTally = new Int32Array(profile.functionCount).fill(-1);
  for (const tally of tallies) {
    const owner = totals[profile.owner(tally)];
    owner.self += periods[tally];
    owner.samples += counts[tally];
    for (const fn of profile.stack(tally)) {
      if (lastTally[fn] !== tally) totals[fn].total += periods[tally];
      lastTally[fn] = tally;
    }
  }
  return totals.filter(({ fn }) => lastTally[fn] >= 0);
}

/**
 * Pairs of a function and its period, the greatest first.
 * @param {Selection} selection
 * @param {number} fn
 * @param {1 | -1} direction 1 for its callers, -1 for its callees
 */
export function neighbours({ profile, tallies, periods }, fn, direction) {
  /** @type {Map<number, number>} */
  const sums = new Map();
  const lastTally = new Int32Array(profile.functionCount).fill(-1);
  for (const tally of tallies) {
    const stack = profile.stack(tally);
    for (let i = stack.indexOf(fn); i >= 0; i = stack.indexOf(fn, i + 1)) {
      const other = stack[i + direction];
      if (other === undefined || lastTally[other] === tally) continue;
      lastTally[other] = tally;
      sums.set(other, (sums.get(other) || 0) + periods[tally]);
    }
  }
  return [...sums].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
}
