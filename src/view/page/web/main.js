/* Loads the profile, and keeps the views in step with the state and the keyboard. */

import { byId, chooseNext, control, hideTooltip } from "./dom.js";
import { setUpFilters, showFilters } from "./filters.js";
import { FlameView } from "./flame.js";
import { FunctionsView } from "./functions.js";
import { InstructionsView } from "./instructions.js";
import { unpackProfile } from "./profile.js";
import { showRecordings } from "./recording.js";
import { Scope, Search, Selection } from "./selection.js";
import { change, memo, state, watchState } from "./state.js";
import { TimelineView } from "./timeline.js";

/** @typedef {import("./profile.js").Profile} Profile */
/** @typedef {{show(selection: Selection, search: Search): void, press(key: string): boolean}} View */

const VIEW_NAMES = ["flame", "functions", "instructions", "recording"];
const PREFERS_DARK = matchMedia("(prefers-color-scheme: dark)");

function isDark() {
  return state.theme ? state.theme === "dark" : PREFERS_DARK.matches;
}

function dropNarrowest() {
  if (state.search) change({ search: "" });
  else if (state.zoom && state.view === "flame") change({ zoom: "" });
  else change({ range: "" });
}

/** @type {Map<string, () => void>} */
const GENERAL_KEYS = new Map([
  ["/", () => control("search").select()],
  ["?", () => byId("show-keys").click()],
  ["d", () => byId("theme").click()],
  ["e", () => chooseNext("event")],
  ["Escape", dropNarrowest],
]);

/** @param {Profile} profile Without stacks, a table says more than a flame graph of one row. */
function defaultsFor({ hasStacks, tallyCount, data }) {
  if (hasStacks || !tallyCount) return {};
  return { group: "command", view: data.events[data.tallies.event[0]].placeless ? "flame" : "functions" };
}

class Page {
  /** @param {Profile} profile */
  constructor(profile) {
    const { timeline } = profile.data;
    this.profile = profile;
    this.timeline = timeline && profile.tickCount > 1 ? new TimelineView(profile, timeline) : null;
    /** @type {Map<string, View>} */
    this.views = new Map();
    if (profile.tallyCount) this.views.set("flame", new FlameView(profile));
    if (profile.tallyCount && !profile.isComparison)
      this.views.set("functions", new FunctionsView()).set("instructions", new InstructionsView());
    this.views.set("recording", { show() {}, press: () => false });
    /** @type {ReturnType<typeof memo<Scope>>} */
    this.cachedScope = memo();
    /** @type {ReturnType<typeof memo<Selection>>} */
    this.cachedSelection = memo();
    /** @type {ReturnType<typeof memo<Search>>} */
    this.cachedSearch = memo();
  }

  start() {
    const { tallyCount } = this.profile;
    showRecordings(this.profile);
    setUpFilters(this.profile);
    for (const name of VIEW_NAMES) {
      byId(`tab-${name}`).hidden = !this.views.has(name);
      byId(`tab-${name}`).onclick = () => change({ view: name });
    }
    byId("timeline").hidden = !this.timeline;
    byId("whole").hidden = byId("loading").hidden = true;
    byId("filters").hidden = byId("search").hidden = !tallyCount;
    byId("box-calls").hidden = byId("box-instructions").hidden = !this.views.has("functions");
    byId("search").oninput = () => change({ search: control("search").value }, state.search ? "amend" : "step");
    byId("theme").onclick = () => change({ theme: isDark() ? "light" : "dark" }, "amend");
    byId("show-keys").onclick = () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal();
    byId("keys").onclick = () => /** @type {HTMLDialogElement} */ (byId("keys")).close();
    onresize = PREFERS_DARK.onchange = () => this.show();
    document.addEventListener("keydown", event => this.press(event) && event.preventDefault());
    /* After a click the keys belong to the view again, and not to what was clicked. */
    document.addEventListener("click", ({ detail, target }) => {
      if (detail && target instanceof HTMLButtonElement) target.blur();
    });
    document.body.classList.add("ready");
    watchState(defaultsFor(this.profile), () => this.show());
  }

  viewName() {
    return this.views.has(state.view) ? state.view : [...this.views.keys()][0];
  }

  view() {
    return /** @type {View} */ (this.views.get(this.viewName()));
  }

  show() {
    const scope = this.cachedScope([state.event, state.threads, state.cpu], () => new Scope(this.profile));
    const selection = this.cachedSelection([scope, state.range], () => new Selection(scope));
    const search = this.cachedSearch([state.search], () => new Search(this.profile, state.search));
    hideTooltip();
    document.documentElement.classList.toggle("dark", isDark());
    for (const name of VIEW_NAMES) {
      byId(name).hidden = name !== this.viewName();
      byId(`tab-${name}`).setAttribute("aria-current", String(name === this.viewName()));
    }
    showFilters(scope, selection, search);
    if (this.timeline) this.timeline.show(scope, search);
    this.view().show(selection, search);
  }

  /** @param {KeyboardEvent} event Gives whether the key was ours. */
  press({ key, target, ctrlKey, metaKey, altKey }) {
    const element = /** @type {HTMLElement} */ (target);
    if (ctrlKey || metaKey || altKey || element.closest("dialog")) return false;
    if (element.matches("#search, select")) {
      if (key === "Escape" || (key === "Enter" && element.id === "search")) element.blur();
      if (key !== "Escape") return false;
      if (element.id === "search") change({ search: "" });
      return true;
    }
    if (key === "Enter" && element.matches("button, summary, tr")) {
      element.click();
      return true;
    }
    const action = GENERAL_KEYS.get(key);
    const name = [...this.views.keys()][Number(key) - 1];
    if (action) action();
    else if (name) change({ view: name });
    else return this.view().press(key) || Boolean(this.timeline && this.timeline.press(key));
    return true;
  }
}

byId("loading").textContent = "Loading…";
unpackProfile(byId("data").textContent || "").then(profile => new Page(profile).start(), error => {
  byId("loading").textContent = `This profile cannot be shown: ${error.message}`;
});
