/* The profile that the page holds. */

/** @param {string} base64 of deflated JSON */
async function unpackPart(base64) {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  const deflated = /** @type {ReadableStream} */ (new Response(bytes).body);
  const json = deflated.pipeThrough(new DecompressionStream("deflate"));
  return new Response(json).json();
}

/** @param {string} text parts of the data, with commas between them */
export async function unpackProfile(text) {
  return new Profile(Object.assign({}, ...await Promise.all(text.split(",").map(unpackPart))));
}

/** @param {Info[]} recordings Gives their paths without the folders that all have in common. */
function shortFileNames(recordings) {
  const paths = recordings.map(({ file }) => file.split(/\/(?=.)/));
  const firstOwn = paths[0].findIndex((part, i) => paths.some(path => path[i] !== part || i + 1 === path.length));
  return paths.map(path => path.slice(firstOwn).join("/"));
}

export class Profile {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.isComparison = Boolean(data.runs_before);
    this.functionCount = data.functions.name.length;
    this.tallyCount = data.tallies.node.length;
    this.threads = data.timeline ? data.timeline.threads : [];
    this.files = shortFileNames(data.recordings);
    this.hasStacks = data.nodes.back.some(Boolean);
    /** @type {number[][]} */
    this.stacksByNode = new Array(data.nodes.back.length);
    /** Of each sample, since the first. */
    this.ticks = new Uint32Array(data.timeline ? data.timeline.step : []);
    for (let i = 1; i < this.ticks.length; i++) this.ticks[i] += this.ticks[i - 1];
    /** How many recorded samples each stands for. */
    this.sampleCounts = data.timeline && data.timeline.count || new Uint8Array(this.ticks.length).fill(1);
    this.tickCount = this.ticks.length ? this.ticks[this.ticks.length - 1] + 1 : 0;
    /** @type {Map<number, Listing>} by function; of several with one name, the hottest */
    this.listings = new Map();
    for (const listing of data.code ? data.code.listings : []) {
      for (const fn of listing.functions) this.listings.set(fn, this.listings.get(fn) || listing);
    }
  }

  /** @param {number} tally Gives its functions, from the sampled one outwards. */
  stack(tally) {
    const { nodes, tallies } = this.data;
    const leaf = tallies.node[tally];
    if (!this.stacksByNode[leaf]) {
      const stack = [nodes.function[leaf]];
      for (let node = leaf; nodes.back[node];) {
        node -= nodes.back[node];
        stack.push(nodes.function[node]);
      }
      this.stacksByNode[leaf] = stack;
    }
    return this.stacksByNode[leaf];
  }

  /** @param {number} tally Gives the function whose symbol was sampled, as `report` does. */
  owner(tally) {
    const stack = this.stack(tally);
    const owner = stack.find(fn => !this.data.functions.inlined[fn]);
    return owner === undefined ? stack[0] : owner;
  }

  /** @param {number} fn */
  binary(fn) {
    return this.data.binaries[this.data.functions.binary[fn]];
  }

  /** @param {number} fn */
  mode(fn) {
    return this.binary(fn).kernel ? "kernel" : "user";
  }

  /** @param {number} fn */
  isNamed(fn) {
    return this.data.functions.name[fn] !== "";
  }

  /** @param {number} fn */
  name(fn) {
    if (this.isNamed(fn)) return this.data.functions.name[fn];
    const { name } = this.binary(fn);
    return name.startsWith("[") ? name : `[${name}]`;
  }

  /** @param {number} fn */
  remark(fn) {
    return this.data.functions.inlined[fn] ? " (inlined)" : "";
  }

  /**
   * @param {number} thread
   * @param {string} grouping "command", "process", "thread" or "recording"
   */
  groupName(thread, grouping) {
    const { comm, pid, tid, source } = this.threads[thread];
    if (grouping === "command") return comm;
    if (grouping === "recording") return this.files[source];
    const file = this.files.length > 1 ? ` in ${this.files[source]}` : "";
    return (grouping === "process" ? `${comm} ${pid}` : `${comm} ${pid}/${tid}`) + file;
  }

  /** @param {number} tally Gives whether it is of a comparison's earlier side. */
  isBefore(tally) {
    return this.source(tally) < (this.data.runs_before || 0);
  }

  /** @param {number} tally */
  source(tally) {
    return this.data.tallies.source[tally];
  }
}
