/* The table of functions, with the callers and callees of the chosen one. */

import { button, byId, longCell, make, revealCurrent, table } from "./dom.js";
import { formatCount, formatPeriod, formatShare } from "./format.js";
import { functionRow, nameCell, shareCell, stepThrough } from "./rows.js";
import { change, memo, parseIndex, state } from "./state.js";
import { functionTotals, neighbours } from "./totals.js";

/** @typedef {import("./profile.js").Profile} Profile */
/** @typedef {import("./selection.js").Selection} Selection */
/** @typedef {import("./selection.js").Search} Search */
/** @typedef {import("./totals.js").FunctionTotal} FunctionTotal */

const ROWS_AT_ONCE = 200;
const MOST_NEIGHBOURS = 100;
const NO_STACKS = "These samples have no call stacks. Record with -g to see callers and callees.";

/**
 * Each column sorts by its value, upwards.
 * @type {{key: string, title: string, kind: string,
 *   value: (row: FunctionTotal, profile: Profile) => number | string}[]}
 */
const COLUMNS = [
  { key: "self", title: "Self", kind: "th.number", value: row => -row.self },
  { key: "total", title: "Total", kind: "th.number", value: row => -row.total },
  { key: "samples", title: "Samples", kind: "th.number.minor", value: row => -row.samples },
  { key: "name", title: "Function", kind: "th", value: (row, p) => p.name(row.fn).toLowerCase() },
  { key: "binary", title: "Binary", kind: "th.binary", value: (row, p) => p.binary(row.fn).name },
];

/** @param {Profile} profile @param {FunctionTotal[]} totals */
function sortedTotals(profile, totals) {
  const column = COLUMNS.find(({ key }) => key === state.sort.replace("-", "")) || COLUMNS[0];
  const sign = state.sort.startsWith("-") ? -1 : 1;
  return totals
    .map(row => ({ row, value: column.value(row, profile) }))
    .sort((a, b) => sign * (Number(a.value > b.value) - Number(a.value < b.value)) ||
      b.row.total - a.row.total)
    .map(({ row }) => row);
}

function sortingHeadings() {
  return COLUMNS.map(({ key, title, kind }) => {
    const heading = make(kind, button(title, () => change({ sort: state.sort === key ? `-${key}` : key })));
    const descends = (kind.includes("number")) === (state.sort === key);
    if (state.sort.replace("-", "") === key)
      heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
    return heading;
  });
}

/** @param {Selection} selection @param {FunctionTotal} chosen @param {1 | -1} direction */
function neighbourTable(selection, chosen, direction) {
  const { profile, event } = selection;
  const all = neighbours(selection, chosen.fn, direction);
  const rows = all.slice(0, MOST_NEIGHBOURS).map(([fn, period]) => {
    const row = functionRow(profile, fn, false, [shareCell(period, chosen.total),
      make("td.number", formatPeriod(period, event)), nameCell(profile, fn)]);
    row.tabIndex = 0;
    return row;
  });
  const title = direction > 0 ? "Callers" : "Callees";
  const extent = all.length > rows.length ? ` (${rows.length} of ${formatCount(all.length)})` : "";
  const headings = [make("th.number", "Share"), make("th.number", event.unit === "time" ? "Time" : "Events"),
    make("th", all.length ? title + extent : `No ${title.toLowerCase()}`)];
  return make("div.pane", table(headings, rows));
}

/** @param {Selection} selection @param {FunctionTotal} chosen */
function callsPane(selection, chosen) {
  const { profile, period, event } = selection;
  const amount = (/** @type {number} */ part) =>
    `${formatShare(part, period)} (${formatPeriod(part, event)})`;
  const heading = make("div.heading",
    make("h2", profile.name(chosen.fn) + profile.remark(chosen.fn)),
    make("p.quiet", profile.binary(chosen.fn).path),
    make("p", `Self ${amount(chosen.self)} · total ${amount(chosen.total)}`));
  if (profile.listings.has(chosen.fn))
    heading.append(button("Instructions", () => change({ view: "instructions", fn: String(chosen.fn) })));
  if (!profile.hasStacks) return [heading, make("p.message", NO_STACKS)];
  return [heading, neighbourTable(selection, chosen, 1), neighbourTable(selection, chosen, -1)];
}

export class FunctionsView {
  constructor() {
    /** @type {ReturnType<typeof memo<FunctionTotal[]>>} */
    this.cachedTotals = memo();
    /** @type {number[]} */
    this.listed = [];
    this.chosen = -1;
    this.limit = ROWS_AT_ONCE;
  }

  /** @param {Selection} selection @param {Search} search */
  show(selection, search) {
    const { profile, period } = selection;
    const all = this.cachedTotals([selection, state.sort],
      () => sortedTotals(profile, functionTotals(selection)));
    const found = all.filter(({ fn }) => !search.active || search.functions[fn]);
    const asked = parseIndex(state.fn, profile.functionCount);
    const chosen = all.find(({ fn }) => fn === asked) || found[0];
    if (found[this.limit] && found[this.limit] === chosen) this.limit *= 2;
    const shown = found.filter((row, i) => i < this.limit || row === chosen);
    const pane = byId("function-table");
    this.listed = found.map(({ fn }) => fn);
    this.chosen = chosen ? chosen.fn : -1;
    pane.replaceChildren(table(sortingHeadings(), shown.map(row =>
      functionRow(profile, row.fn, row === chosen, [
        shareCell(row.self, period),
        shareCell(row.total, period),
        make("td.number.minor", row.samples ? formatCount(row.samples) : ""),
        nameCell(profile, row.fn),
        longCell("td.binary", profile.binary(row.fn).name),
      ]))));
    if (!all.length) pane.append(make("p.message", "No sample passes these filters."));
    else if (!found.length) pane.append(make("p.message", "No function matches the search."));
    if (found.length > shown.length) {
      pane.append(make("p.rest", button(`Show more of the other ${formatCount(found.length - shown.length)}`, () => {
        const { scrollTop } = pane;
        this.limit *= 2;
        this.show(selection, search);
        pane.scrollTop = scrollTop;
      })));
    }
    revealCurrent(pane);
    byId("calls").replaceChildren(...(chosen ? callsPane(selection, chosen) : []));
  }

  /** @param {string} key Gives whether it meant something here. */
  press(key) {
    if (key !== "a") return stepThrough(key, this.listed, this.chosen);
    change({ view: "instructions", fn: String(this.chosen) });
    return true;
  }
}
