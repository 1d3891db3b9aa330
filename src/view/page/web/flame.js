/* The flame graph: zooming, pointing and the keyboard's cursor. */

import { addressOf, BoxTree } from "./boxes.js";
import { describeChange } from "./change.js";
import { byId, chooseNext, control, hideTooltip, make, showControl, showTooltip, themed } from "./dom.js";
import { paintFlame, placeBoxes, ROW_HEIGHT } from "./flame_paint.js";
import { counted, formatAmount, formatShare } from "./format.js";
import { change, memo, state } from "./state.js";

/** @typedef {import("./boxes.js").Box} Box */
/** @typedef {import("./profile.js").Profile} Profile */
/** @typedef {import("./selection.js").Selection} Selection */
/** @typedef {import("./selection.js").Search} Search */
/** @typedef {Parameters<typeof paintFlame>[1]} Scene */

/** @param {BoxTree} tree @param {Box} box */
function describeBox(tree, box) {
  const { profile, period, event } = tree.selection;
  const own = box.key < 0 || tree.inverted ? "" : ` · self ${formatShare(tree.ownPeriod(box), period)}`;
  const numbers = profile.isComparison ? describeChange(box, event)
    : `${formatShare(box.period, period)} · ${formatAmount(box.period, event)} · ` +
      `${counted(box.samples, "sample")}${own}`;
  const home = box.key < 0 ? "" : profile.binary(box.key).name + profile.remark(box.key);
  return [make("b", box.name), make("span", numbers), make("span.quiet", home)];
}

/** @param {Selection} selection */
function showLegend({ profile: { isComparison, hasStacks }, event }) {
  if (!isComparison && (event.placeless || !hasStacks)) {
    byId("legend").textContent = `These samples have no ${event.placeless ? "addresses" : "call stacks"}.`;
    return;
  }
  const entries = isComparison
    ? [["more", "more than before"], ["less", "less"], ["neutral", "within noise"]]
    : [["user", "user"], ["kernel", "kernel"]];
  byId("legend").replaceChildren(...entries.map(([colour, meaning]) => {
    const entry = make("span", meaning);
    entry.style.setProperty("--swatch", themed(colour));
    return entry;
  }));
}

export class FlameView {
  /** @param {Profile} profile */
  constructor(profile) {
    this.groupings = ["command", "process", "thread", ...profile.files.length > 1 ? ["recording"] : []];
    byId("group").append(new Option("nothing", ""), ...this.groupings.map(name => new Option(name)));
    this.canvas = byId("flame-canvas");
    this.scroller = byId("flame-scroll");
    /** @type {ReturnType<typeof memo<BoxTree>>} */
    this.cachedTree = memo();
    /** @type {Scene | null} */
    this.scene = null;
    this.scroller.onscroll = () => this.paint();
    this.canvas.onmousemove = event => this.point(event);
    this.canvas.onmouseleave = hideTooltip;
    this.canvas.onclick = event => this.zoom(this.boxAt(event));
    byId("group").onchange = () => change({ group: control("group").value, zoom: "" });
    byId("inverted").onchange = () => change({ inverted: state.inverted ? "" : "1", zoom: "" });
    byId("unzoom").onclick = () => change({ zoom: "" });
    byId("box-calls").onclick = () => this.open("functions");
    byId("box-instructions").onclick = () => this.open("instructions");
  }

  /** @param {Selection} selection @param {Search} search */
  show(selection, search) {
    const { isComparison } = selection.profile;
    const grouping = this.groupings.includes(state.group) && !isComparison ? state.group : "";
    const inverted = state.inverted !== "";
    const tree = this.cachedTree([selection, grouping, inverted],
      () => new BoxTree(selection, grouping, inverted));
    const zoomed = tree.find(state.zoom);
    const last = this.scene;
    const stays = last && last.tree === tree && last.zoomed === zoomed;
    const rows = placeBoxes(tree, zoomed, this.canvas.clientWidth);
    this.scene = { tree, search, rows, zoomed, cursor: stays ? last.cursor : zoomed };
    control("group").value = grouping;
    showControl("group", !isComparison);
    control("inverted").checked = inverted;
    control("unzoom").disabled = !zoomed.parent;
    showLegend(selection);
    byId("flame-height").style.height = `${rows.length * ROW_HEIGHT}px`;
    this.canvas.style.height = `${this.scroller.clientHeight}px`;
    this.moveCursor(this.scene, this.scene.cursor);
  }

  paint() {
    if (this.scene) paintFlame(this.canvas, this.scene, this.scroller.scrollTop);
  }

  /** @param {Scene} scene @param {Box} box */
  moveCursor(scene, box) {
    const { profile } = scene.tree.selection;
    const y = box.depth * ROW_HEIGHT;
    const lowest = y + 2 * ROW_HEIGHT - this.scroller.clientHeight;
    scene.cursor = box;
    this.scroller.scrollTop = Math.min(y, Math.max(lowest, this.scroller.scrollTop));
    byId("box").replaceChildren(...describeBox(scene.tree, box));
    control("box-calls").disabled = box.key < 0;
    control("box-instructions").disabled = !profile.listings.has(this.codeOwner(scene));
    this.paint();
  }

  /** @param {Scene} scene An inlined function's instructions are among its caller's. */
  codeOwner({ tree, cursor }) {
    const { inlined } = tree.selection.profile.data.functions;
    let box = cursor;
    while (inlined[box.key] && box.parent && !tree.inverted) box = box.parent;
    return box.key;
  }

  /** @param {MouseEvent} event */
  boxAt({ offsetX, offsetY }) {
    const depth = Math.floor((offsetY + this.scroller.scrollTop) / ROW_HEIGHT);
    const row = this.scene && this.scene.rows[depth] || [];
    const placed = row.find(({ x, width }) => offsetX >= x && offsetX < x + width);
    return placed && placed.box;
  }

  /** @param {MouseEvent} event */
  point(event) {
    const box = this.boxAt(event);
    this.canvas.style.cursor = box ? "pointer" : "";
    if (box && this.scene) showTooltip(event, describeBox(this.scene.tree, box));
    else hideTooltip();
  }

  /** @param {Box | undefined} box */
  zoom(box) {
    if (box) change({ zoom: addressOf(box) });
  }

  /** @param {string} view in which to show the cursor's function */
  open(view) {
    if (!this.scene || this.scene.cursor.key < 0) return;
    const fn = view === "instructions" ? this.codeOwner(this.scene) : this.scene.cursor.key;
    change({ view, fn: String(fn) });
  }

  /** @param {string} key Gives whether it meant something here. */
  press(key) {
    if (!this.scene) return false;
    const { rows, cursor } = this.scene;
    const [row, below] = [0, 1].map(down => (rows[cursor.depth + down] || []).map(({ box }) => box));
    const moves = new Map([
      ["ArrowUp", cursor.parent],
      ["ArrowDown", below.find(box => box.parent === cursor)],
      ["ArrowLeft", row[row.indexOf(cursor) - 1]],
      ["ArrowRight", row[row.indexOf(cursor) + 1]],
    ]);
    if (moves.has(key)) this.moveCursor(this.scene, moves.get(key) || cursor);
    else if (key === "Enter") this.zoom(cursor);
    else if (key === "c") byId("box-calls").click();
    else if (key === "a") byId("box-instructions").click();
    else if (key === "g") chooseNext("group");
    else if (key === "i") byId("inverted").click();
    else return false;
    return true;
  }
}
