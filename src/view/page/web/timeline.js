/* The samples over time, and the choice of a range. */

import { beginDrawing, byId, hideTooltip, make, showTooltip, themed } from "./dom.js";
import { formatAmount, formatDuration, formatSeconds } from "./format.js";
import { chosenRange } from "./selection.js";
import { change, memo } from "./state.js";

/** @typedef {import("./profile.js").Profile} Profile */
/** @typedef {import("./selection.js").Scope} Scope */
/** @typedef {import("./selection.js").Search} Search */

const AXIS_HEIGHT = 18;
const BAR_WIDTH = 3;
const SAMPLES_PER_BAR = 8;
const LABEL_DISTANCE = 90;
const SHORTEST_DRAG = 3;
/** From the bottom of a bar. */
const LAYERS = ["match", "kernel", "user"];

/**
 * For each bar, the period of each layer.
 * @param {Scope} scope
 * @param {Search} search
 * @param {Timeline} timeline
 * @param {number} width
 */
function sumBars(scope, search, timeline, width) {
  const { profile } = scope;
  const { ticks, tickCount, data } = profile;
  let samples = 0;
  for (let i = 0; i < ticks.length; i++) samples += Number(scope.has(timeline, i));
  const most = Math.min(width / BAR_WIDTH, Math.max(samples / SAMPLES_PER_BAR, 50));
  const ticksPerBar = Math.ceil(tickCount / Math.max(most, 1));
  const bars = Array.from({ length: Math.ceil(tickCount / ticksPerBar) }, () => [0, 0, 0]);
  const layers = search.tallies.map((matches, tally) =>
    LAYERS.indexOf(matches ? "match" : profile.mode(data.nodes.function[data.tallies.node[tally]])));
  for (let i = 0; i < ticks.length; i++) {
    if (scope.has(timeline, i))
      bars[Math.floor(ticks[i] / ticksPerBar)][layers[timeline.tally[i]]] += timeline.period[i];
  }
  return { bars, ticksPerBar, event: scope.event };
}

/** @param {number[]} bar */
function barTotal(bar) {
  return bar[0] + bar[1] + bar[2];
}

export class TimelineView {
  /** @param {Profile} profile @param {Timeline} timeline */
  constructor(profile, timeline) {
    this.profile = profile;
    this.timeline = timeline;
    this.canvas = byId("timeline");
    /** @type {ReturnType<typeof memo<ReturnType<typeof sumBars>>>} */
    this.cachedSums = memo();
    /** @type {ReturnType<typeof sumBars> | null} */
    this.sums = null;
    /** Where a drag began; -1 without one. */
    this.anchor = -1;
    this.canvas.onpointerdown = event => {
      if (event.button) return;
      this.anchor = event.offsetX;
      this.canvas.setPointerCapture(event.pointerId);
    };
    this.canvas.onpointermove = event => {
      if (this.anchor >= 0) this.drag(event, "preview");
      else this.point(event);
    };
    this.canvas.onpointerup = event => this.anchor >= 0 && this.drag(event, "step");
    this.canvas.onlostpointercapture = () => (this.anchor = -1);
    this.canvas.onpointerleave = hideTooltip;
    byId("whole").onclick = () => change({ range: "" });
  }

  /** @param {number} x */
  tickAt(x) {
    return Math.max(0, Math.min(1, x / this.canvas.clientWidth)) * this.profile.tickCount;
  }

  /** @param {number} from @param {number} length @param {Parameters<typeof change>[1]} kind */
  choose(from, length, kind) {
    const all = this.profile.tickCount;
    const ticks = Math.max(1, Math.round(length));
    const first = Math.max(0, Math.min(all - ticks, Math.round(from)));
    change({ range: ticks < all ? `${first}-${first + ticks}` : "" }, kind);
  }

  /** @param {PointerEvent} event @param {Parameters<typeof change>[1]} kind */
  drag(event, kind) {
    const [a, b] = [this.tickAt(this.anchor), this.tickAt(event.offsetX)];
    const isClick = Math.abs(event.offsetX - this.anchor) < SHORTEST_DRAG;
    this.choose(Math.min(a, b), isClick ? Infinity : Math.abs(a - b), kind);
  }

  /** @param {PointerEvent} event */
  point(event) {
    if (!this.sums) return;
    const { bars, ticksPerBar } = this.sums;
    const index = Math.min(bars.length - 1, Math.floor(this.tickAt(event.offsetX) / ticksPerBar));
    const span = ticksPerBar * this.timeline.tick;
    const total = barTotal(bars[index]);
    showTooltip(event, [
      make("b", formatSeconds(index * span, span)),
      make("span", this.sums.event.unit === "time" ? `${(total / span).toFixed(2)} CPUs busy`
        : `${formatAmount(total, this.sums.event)} in ${formatDuration(span)}`),
      make("span.quiet", "Drag to choose a range"),
    ]);
  }

  /** @param {string} key Gives whether it meant something here. */
  press(key) {
    const [from, to] = chosenRange(this.profile);
    const length = to - from;
    if (key === "+" || key === "=") this.choose(from + length / 4, length / 2, "step");
    else if (key === "-") this.choose(from - length / 2, length * 2, "step");
    else if (key === "[") this.choose(from - length, length, "step");
    else if (key === "]") this.choose(to, length, "step");
    else return false;
    return true;
  }

  /** @param {Scope} scope @param {Search} search */
  show(scope, search) {
    const width = this.canvas.clientWidth;
    const height = this.canvas.clientHeight - AXIS_HEIGHT;
    const pen = beginDrawing(this.canvas, 11);
    this.sums = this.cachedSums([scope, search, width],
      () => sumBars(scope, search, this.timeline, width));
    pen.fillStyle = themed("panel");
    pen.fillRect(0, 0, width, height);
    this.paintBars(pen, this.sums, width, height);
    this.paintAxis(pen, width, height);
    this.showRange(pen, width, height);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {ReturnType<typeof sumBars>} sums
   * @param {number} width
   * @param {number} height
   */
  paintBars(pen, { bars, ticksPerBar, event }, width, height) {
    const scale = (height - 4) / Math.max(1, ...bars.map(barTotal));
    const step = width * ticksPerBar / this.profile.tickCount;
    const colours = LAYERS.map(layer => themed(event.placeless ? "quiet" : layer));
    bars.forEach((bar, i) => {
      const [left, right] = [Math.round(i * step), Math.round((i + 1) * step)];
      let y = height;
      bar.forEach((period, layer) => {
        y -= period * scale;
        pen.fillStyle = colours[layer];
        pen.fillRect(left, y, right - left, period * scale);
      });
    });
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} width @param {number} height */
  paintAxis(pen, width, height) {
    const duration = this.profile.tickCount * this.timeline.tick;
    const least = Math.max(1, duration * LABEL_DISTANCE / width);
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * ([1, 2, 5].find(factor => factor * decade >= least) || 10);
    pen.fillStyle = themed("quiet");
    for (let time = 0; time < duration - least / 2; time += step) {
      const x = Math.round(time / duration * width);
      pen.fillRect(x, height, 1, 5);
      pen.fillText(formatSeconds(time, step), x + 4, height + AXIS_HEIGHT / 2 + 1);
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} width @param {number} height */
  showRange(pen, width, height) {
    const { tick, start } = this.timeline;
    const [from, to] = chosenRange(this.profile);
    const isWhole = to - from === this.profile.tickCount;
    const length = (to - from) * tick;
    const [first, last] = [from, to].map(t => formatSeconds(t * tick, Math.max(tick, length / 100)));
    const clock = [from, to].map(t => ((start + t * tick) / 1e9).toFixed(6));
    byId("whole").hidden = isWhole;
    byId("range").textContent = isWhole ? "" : `${first} to ${last} (${formatDuration(length)})`;
    byId("range").title = `--time ${clock.join(",")}`;
    if (isWhole) return;
    const [left, right] = [from, to].map(t => t * width / this.profile.tickCount);
    pen.globalAlpha = 0.7;
    pen.fillStyle = themed("paper");
    pen.fillRect(0, 0, left, height);
    pen.fillRect(right, 0, width - right, height);
    pen.globalAlpha = 1;
    pen.strokeStyle = themed("accent");
    pen.lineWidth = 2;
    pen.strokeRect(left, 1, right - left, height - 2);
  }
}
