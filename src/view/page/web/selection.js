/* The samples that pass the page's filters, and the functions that its search finds. */

import { parseIndex, state } from "./state.js";

/** @typedef {import("./profile.js").Profile} Profile */

/** @param {Profile} profile Gives the chosen ticks, without the last. */
export function chosenRange(profile) {
  const [from, to = -1] = state.range.split("-").map(n => parseIndex(n, profile.tickCount + 1));
  return from >= 0 && from < to ? [from, to] : [0, profile.tickCount];
}

/** @param {Uint32Array} ticks @param {number} tick */
function firstSampleAt(ticks, tick) {
  let low = 0;
  for (let high = ticks.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (ticks[middle] < tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** One event, on some threads and processors, at any time. */
export class Scope {
  /** @param {Profile} profile */
  constructor(profile) {
    const { events, tallies } = profile.data;
    const asked = parseIndex(state.event, events.length);
    this.profile = profile;
    this.eventIndex = asked >= 0 ? asked : tallies.event[0] || 0;
    this.event = events[this.eventIndex] || { name: "", unit: "events" };
    this.cpu = parseIndex(state.cpu, Infinity);
    this.hasTally = Uint8Array.from(tallies.event, event => Number(event === this.eventIndex));
    this.hasThread = Uint8Array.from(profile.threads, ({ comm, source }, i) =>
      Number(["", `recording:${source}`, `command:${comm}`, `thread:${i}`].includes(state.threads)));
  }

  /** @param {Timeline} timeline @param {number} sample */
  has(timeline, sample) {
    return this.hasTally[timeline.tally[sample]] && this.hasThread[timeline.thread[sample]] &&
      (this.cpu < 0 || timeline.cpu[sample] === this.cpu + 1);
  }
}

/** The totals of a scope within the chosen range. */
export class Selection {
  /** @param {Scope} scope */
  constructor(scope) {
    const { profile } = scope;
    const { timeline, code } = profile.data;
    this.profile = profile;
    this.scope = scope;
    this.event = scope.event;
    this.span = chosenRange(profile).map(tick => firstSampleAt(profile.ticks, tick));
    /** By tally. */
    this.periods = new Float64Array(profile.tallyCount);
    this.counts = new Float64Array(profile.tallyCount);
    this.instructionPeriods = new Float64Array(code ? code.count + 1 : 0);
    this.instructionCounts = new Float64Array(this.instructionPeriods.length);
    if (timeline && code) this.addSamples(timeline, code);
    if (scope.event.verdicts) this.addTallies(scope, scope.event.verdicts);
    /** @type {number[]} */
    this.tallies = [];
    this.counts.forEach((count, tally) => count && this.tallies.push(tally));
    this.period = this.periods.reduce((a, b) => a + b, 0);
    this.samples = this.counts.reduce((a, b) => a + b, 0);
  }

  /** @param {Timeline} timeline @param {(sample: number) => void} visit */
  eachSample(timeline, visit) {
    const [first, end] = this.span;
    for (let i = first; i < end; i++) {
      if (this.scope.has(timeline, i)) visit(i);
    }
  }

  /** @param {Timeline} timeline @param {Code} code */
  addSamples(timeline, { sampled }) {
    const { sampleCounts } = this.profile;
    this.eachSample(timeline, i => {
      this.periods[timeline.tally[i]] += timeline.period[i];
      this.counts[timeline.tally[i]] += sampleCounts[i];
      this.instructionPeriods[sampled[i]] += timeline.period[i];
      this.instructionCounts[sampled[i]] += sampleCounts[i];
    });
  }

  /** @param {Scope} scope @param {Verdicts} verdicts */
  addTallies(scope, { divisors }) {
    const { tallies } = this.profile.data;
    scope.hasTally.forEach((has, i) => {
      this.periods[i] = has * tallies.period[i] / divisors[this.profile.source(i)];
      this.counts[i] = has * tallies.samples[i];
    });
  }
}

/** @param {string} text Names of C++ are often no regular expression, or another one. */
function nameMatcher(text) {
  const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  try {
    return new RegExp(`${literal}|${new RegExp(text).source}`, "i");
  } catch {
    return new RegExp(literal, "i");
  }
}

export class Search {
  /** @param {Profile} profile @param {string} text */
  constructor(profile, text) {
    const matcher = nameMatcher(text);
    this.active = text !== "";
    this.functions = new Uint8Array(profile.functionCount).map((_, fn) =>
      Number(this.active && matcher.test(profile.name(fn))));
    /** Those with such a function anywhere in their stack. */
    this.tallies = new Uint8Array(profile.tallyCount).map((_, tally) =>
      Number(this.active && profile.stack(tally).some(fn => this.functions[fn])));
  }
}
