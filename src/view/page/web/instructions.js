/* The instructions of the hot functions, with the samples that fell on each. */

import { button, byId, longCell, make, revealCurrent, table } from "./dom.js";
import { counted, formatCount, formatShare } from "./format.js";
import { functionRow, nameCell, shareCell, stepThrough } from "./rows.js";
import { change, memo, parseIndex, state } from "./state.js";
import { functionTotals } from "./totals.js";

/** @typedef {import("./selection.js").Selection} Selection */
/** @typedef {import("./selection.js").Search} Search */
/** @typedef {import("./totals.js").FunctionTotal} FunctionTotal */

const NOT_LISTED = { problem: "the page has only those of the hottest functions; 'anyperf annotate' shows any" };

/** @param {HTMLElement} row */
function goToInstruction(row) {
  for (const old of byId("listing").querySelectorAll("[aria-current]")) old.removeAttribute("aria-current");
  row.setAttribute("aria-current", "true");
  row.scrollIntoView({ block: "center" });
}

/** @param {Instruction} instruction */
function offsetText({ offset }) {
  return `+0x${offset.toString(16)}`;
}

/** @param {Selection} selection @param {Disassembly} disassembly */
function instructionRows(selection, { instructions, first }) {
  const targets = new Set(instructions.map(({ target }) => target));
  const periods = selection.instructionPeriods.subarray(first, first + instructions.length);
  const whole = periods.reduce((a, b) => a + b, 0);
  /** @type {HTMLElement[]} */
  const rows = instructions.map((instruction, i) => {
    const { text, target, place = "" } = instruction;
    const samples = selection.instructionCounts[first + i];
    const link = target === undefined ? ""
      : button(`${offsetText(instructions[target])} ${target > i ? "↓" : "↑"}`, () => goToInstruction(rows[target]));
    const words = longCell("td", text);
    words.append(link);
    return make(targets.has(i) ? "tr.landing" : "tr",
      shareCell(periods[i], whole),
      make("td.number.minor", samples ? formatCount(samples) : ""),
      make("td.number.offset", offsetText(instruction)),
      words,
      longCell("td.place", place));
  });
  return { rows, hottest: periods.reduce((best, period, i) => (period > periods[best] ? i : best), 0) };
}

/** @param {string} text */
function sourceRow(text) {
  const cell = make("td", text);
  cell.setAttribute("colspan", "2");
  return make("tr.source", make("td"), make("td"), make("td"), cell);
}

/** @param {Selection} selection @param {FunctionTotal} chosen */
function showListing(selection, { fn, self, samples }) {
  const { profile } = selection;
  const pane = byId("listing");
  const listing = profile.listings.get(fn) || NOT_LISTED;
  const heading = make("div.heading", make("h2", profile.name(fn)), make("p.quiet",
    `${profile.binary(fn).path} · self ${formatShare(self, selection.period)} · ${counted(samples, "sample")}`));
  pane.className = `pane ${profile.mode(fn)}`;
  if ("problem" in listing) {
    pane.replaceChildren(heading, make("p.message", `No instructions: ${listing.problem}.`));
    return;
  }
  const { instructions, doubts } = listing;
  const { rows, hottest } = instructionRows(selection, listing);
  heading.append(make("p.bad", doubts));
  const headings = [make("th.number", "Share"), make("th.number.minor", "Samples"),
    make("th.number", "Offset"), make("th", "Instruction"), make("th.place", "Line")];
  pane.replaceChildren(heading, table(headings, rows.flatMap((row, i) => {
    const { source } = instructions[i];
    return source ? [sourceRow(source), row] : [row];
  })));
  goToInstruction(rows[hottest]);
}

export class InstructionsView {
  constructor() {
    /** @type {ReturnType<typeof memo<FunctionTotal[]>>} */
    this.cachedTotals = memo();
    /** @type {number[]} */
    this.listed = [];
    this.chosen = -1;
  }

  /** @param {Selection} selection @param {Search} search */
  show(selection, search) {
    const { profile, period } = selection;
    const all = this.cachedTotals([selection],
      () => functionTotals(selection).sort((a, b) => b.self - a.self));
    const hot = all.filter(({ fn, samples }) =>
      samples && profile.listings.has(fn) && (!search.active || search.functions[fn]));
    const asked = parseIndex(state.fn, profile.functionCount);
    const hasCode = (/** @type {FunctionTotal} */ { fn }) => "first" in (profile.listings.get(fn) || NOT_LISTED);
    const chosen = all.find(({ fn }) => fn === asked) || hot.find(hasCode) || hot[0];
    const pane = byId("hot-functions");
    this.listed = hot.map(({ fn }) => fn);
    this.chosen = chosen ? chosen.fn : -1;
    pane.hidden = !hot.length;
    pane.replaceChildren(table([make("th.number", "Self"), make("th", "Function")], hot.map(row => {
      const name = nameCell(profile, row.fn);
      if (!hasCode(row)) name.classList.add("quiet", "codeless");
      return functionRow(profile, row.fn, row === chosen, [shareCell(row.self, period), name]);
    })));
    revealCurrent(pane);
    if (chosen) showListing(selection, chosen);
    else byId("listing").replaceChildren(make("p.message", "No hot, named function is among these samples."));
  }

  /** @param {string} key Gives whether it meant something here. */
  press(key) {
    if (key !== "c") return stepThrough(key, this.listed, this.chosen);
    change({ view: "functions", fn: String(this.chosen) });
    return true;
  }
}
