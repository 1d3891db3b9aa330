/* The controls that choose the event, the threads and the processor. */

import { byId, control, make, showControl } from "./dom.js";
import { counted, formatAmount, formatCount, formatShare } from "./format.js";
import { change, state } from "./state.js";

/** @typedef {import("./profile.js").Profile} Profile */
/** @typedef {import("./selection.js").Scope} Scope */
/** @typedef {import("./selection.js").Selection} Selection */
/** @typedef {import("./selection.js").Search} Search */

/** A longer menu is slow and of no use; the flame graph can group by all threads. */
const MOST_CHOICES = 300;

/**
 * Adds up the counts of equal keys. Gives the greatest first.
 * @template T
 * @param {T[]} keys
 * @param {ArrayLike<number>} counts
 */
function bySamples(keys, counts) {
  /** @type {Map<T, number>} */
  const sums = new Map();
  keys.forEach((key, i) => sums.set(key, (sums.get(key) || 0) + counts[i]));
  return [...sums].sort((a, b) => b[1] - a[1]);
}

/** @param {string} label @param {HTMLOptionElement[]} options */
function optionGroup(label, options) {
  const group = make("optgroup", ...options);
  group.setAttribute("label", label);
  group.hidden = !options.length;
  return group;
}

/** @param {Profile} profile */
export function setUpFilters(profile) {
  const { files, threads, data: { events, tallies, timeline } } = profile;
  const threadSamples = new Uint32Array(threads.length);
  if (timeline) timeline.thread.forEach((thread, i) => (threadSamples[thread] += profile.sampleCounts[i]));
  const eventSamples = new Map(bySamples(tallies.event, tallies.samples));
  const commands = bySamples(threads.map(({ comm }) => comm), threadSamples);
  const busiest = bySamples([...threads.keys()], threadSamples);
  const cpus = [...new Set(timeline ? timeline.cpu : [])].filter(Boolean).map(cpu => cpu - 1).sort((a, b) => a - b);
  byId("event").append(...events.flatMap(({ name }, i) => {
    const samples = eventSamples.get(i);
    if (!samples) return [];
    return [new Option(eventSamples.size > 1 ? `${name} (${formatCount(samples)})` : name, String(i))];
  }));
  byId("threads").append(new Option("all", ""),
    optionGroup("Recordings", files.length > 1 ? files.map((file, i) => new Option(file, `recording:${i}`)) : []),
    optionGroup("Commands", commands.slice(0, MOST_CHOICES).map(([comm]) => new Option(comm, `command:${comm}`))),
    optionGroup("Threads", busiest.slice(0, MOST_CHOICES).map(([thread]) =>
      new Option(profile.groupName(thread, "thread"), `thread:${thread}`))));
  byId("cpu").append(new Option("all", ""), ...cpus.map(cpu => new Option(String(cpu))));
  showControl("cpu", cpus.length > 1);
  showControl("threads", !profile.isComparison);
  for (const id of ["event", "threads", "cpu"]) byId(id).onchange = () => change({ [id]: control(id).value });
}

/** @param {Scope} scope @param {Selection} selection @param {Search} search */
export function showFilters(scope, selection, search) {
  const { profile, tallies, periods, period, samples, event } = selection;
  const matched = tallies.reduce((sum, tally) => sum + search.tallies[tally] * periods[tally], 0);
  control("event").value = String(scope.eventIndex);
  control("threads").value = state.threads;
  control("cpu").value = state.cpu;
  if (control("search").value !== state.search) control("search").value = state.search;
  byId("matched").textContent = search.active ? `${formatShare(matched, period)} matched` : "";
  byId("selected").textContent = counted(samples, "sample") +
    (profile.isComparison ? "" : ` · ${formatAmount(period, event)}`);
}
