/* The flame graph's tree. A box is split into its children only when they are looked at. */

/** @typedef {import("./selection.js").Selection} Selection */
/**
 * The samples of one tally, or those of them that belong to one group of threads.
 * @typedef {{tally: number, group: number, period: number, samples: number}} Part
 */

export class Box {
  /**
   * @param {Box | null} parent
   * @param {number} key a function; or, below 0, the root or a group of threads
   * @param {string} name
   */
  constructor(parent, key, name) {
    this.parent = parent;
    this.key = key;
    this.name = name;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** @type {Part[]} */
    this.parts = [];
    /** @type {Box[] | null} */
    this.children = null;
    /** The period of the boxes to its left. */
    this.start = 0;
    this.period = 0;
    this.samples = 0;
    /** In a comparison, how much of the period is the earlier side's. */
    this.periodBefore = 0;
    this.standsOut = false;
    /** Its node among the comparison's marks, if it has one. */
    this.node = parent ? NaN : -1;
  }

  /** From the root's child down to this box. */
  path() {
    const path = [];
    for (let box = /** @type {Box} */ (this); box.parent; box = box.parent) path.push(box);
    return path.reverse();
  }
}

export class BoxTree {
  /** @param {Selection} selection @param {string} grouping @param {boolean} inverted */
  constructor(selection, grouping, inverted) {
    this.selection = selection;
    this.grouping = grouping;
    this.inverted = inverted;
    this.root = new Box(null, -1, "all");
    for (const part of this.parts()) this.add(this.root, part);
    const { verdicts } = selection.event;
    const marks = verdicts ? verdicts[inverted ? "inverted" : "upright"] : [];
    this.marks = new Map(marks.map(mark => [`${mark.parent} ${mark.function}`, mark]));
    this.root.standsOut = Boolean(verdicts && verdicts.total_stands_out);
  }

  /** @returns {Iterable<Part>} */
  parts() {
    const { profile, tallies, periods, counts } = this.selection;
    const { timeline } = profile.data;
    if (!this.grouping || !timeline)
      return tallies.map(tally => ({ tally, group: 0, period: periods[tally], samples: counts[tally] }));
    const groups = this.numberGroups();
    /** @type {Map<number, Part>} */
    const parts = new Map();
    this.selection.eachSample(timeline, i => {
      const tally = timeline.tally[i];
      const group = groups[timeline.thread[i]];
      const key = group * profile.tallyCount + tally;
      let part = parts.get(key);
      if (!part) parts.set(key, part = { tally, group, period: 0, samples: 0 });
      part.period += timeline.period[i];
      part.samples += profile.sampleCounts[i];
    });
    return parts.values();
  }

  /** For each thread, a key that leads back to the thread after which its group is named. */
  numberGroups() {
    const { threads } = this.selection.profile;
    const groups = threads.map(({ comm, pid, source }, thread) =>
      String({ command: comm, process: [source, pid], thread, recording: source }[this.grouping]));
    /** @type {Map<string, number>} */
    const leaders = new Map();
    threads.forEach(({ pid, tid }, i) => {
      if (!leaders.has(groups[i]) || pid === tid) leaders.set(groups[i], i);
    });
    return groups.map(group => -1 - Number(leaders.get(group)));
  }

  /** @param {Box} box @param {Part} part */
  add(box, part) {
    box.parts.push(part);
    box.period += part.period;
    box.samples += part.samples;
    if (this.selection.profile.isBefore(part.tally)) box.periodBefore += part.period;
  }

  /** @param {Box} box @param {Part} part Gives undefined where its stack ends. */
  keyBelow(box, { tally, group }) {
    const { profile } = this.selection;
    const level = this.grouping ? box.depth - 1 : box.depth;
    if (level < 0) return group;
    const stack = profile.stack(tally);
    if (level >= stack.length || this.selection.event.placeless) return undefined;
    return stack[this.inverted ? level : stack.length - 1 - level];
  }

  /** @param {Box} box Gives them widest first. */
  children(box) {
    if (box.children) return box.children;
    const { profile } = this.selection;
    /** @type {Map<number, Box>} */
    const byKey = new Map();
    for (const part of box.parts) {
      const key = this.keyBelow(box, part);
      if (key === undefined) continue;
      let child = byKey.get(key);
      if (!child) {
        const name = key < 0 ? profile.groupName(-1 - key, this.grouping) : profile.name(key);
        byKey.set(key, child = new Box(box, key, name));
      }
      this.add(child, part);
    }
    box.parts = [];
    box.children = [...byKey.values()].sort((a, b) => b.period - a.period || a.key - b.key);
    let start = box.start;
    for (const child of box.children) {
      const mark = this.marks.get(`${box.node} ${child.key}`);
      if (mark) [child.node, child.standsOut] = [mark.node, mark.stands_out];
      child.start = start;
      start += child.period;
    }
    return box.children;
  }

  /** @param {Box} box Gives the period of the stacks that end there. */
  ownPeriod(box) {
    return this.children(box).reduce((rest, child) => rest - child.period, box.period);
  }

  /** @param {string} address from addressOf(). Gives the deepest box on its way that exists. */
  find(address) {
    let box = this.root;
    for (const key of address.split(".")) {
      const child = this.children(box).find(each => each.key === parseInt(key, 36));
      if (!child) break;
      box = child;
    }
    return box;
  }
}

/** @param {Box} box */
export function addressOf(box) {
  return box.path().map(each => each.key.toString(36)).join(".");
}
