/* All that the user has chosen. It lives in the address, so that links and "back" work. */

const DEFAULT_STATE = {
  view: "flame",
  theme: "",
  event: "",
  /** "recording:INDEX", "command:NAME" or "thread:INDEX". */
  threads: "",
  cpu: "",
  /** "FROM-TO" in ticks, without the last. */
  range: "",
  search: "",
  group: "",
  inverted: "",
  /** The keys of the flame graph's boxes from its root, joined by dots. */
  zoom: "",
  /** A column, with "-" before it for the other direction. */
  sort: "self",
  fn: "",
};

/** @typedef {Record<keyof typeof DEFAULT_STATE, string>} State */

const STATE_KEYS = /** @type {(keyof State)[]} */ (Object.keys(DEFAULT_STATE));

/** @type {State} */
export const state = { ...DEFAULT_STATE };
let onStateChange = () => {};

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const key of STATE_KEYS) state[key] = given.has(key) ? String(given.get(key)) : DEFAULT_STATE[key];
  onStateChange();
}

/**
 * @param {Partial<State>} defaults that suit this profile
 * @param {() => void} listener is called now, and after each change
 */
export function watchState(defaults, listener) {
  Object.assign(DEFAULT_STATE, defaults);
  onStateChange = listener;
  addEventListener("popstate", readAddress);
  readAddress();
}

/**
 * @param {Partial<State>} changes
 * @param {"step" | "amend" | "preview"} [kind] only a step is one that "back" undoes, and a
 *   preview leaves the address alone, which browsers do not let change at every frame
 */
export function change(changes, kind = "step") {
  Object.assign(state, changes);
  const changed = STATE_KEYS.filter(key => state[key] !== DEFAULT_STATE[key]);
  const address = `#${new URLSearchParams(changed.map(key => [key, state[key]]))}`;
  onStateChange();
  if (kind === "preview" || address === (location.hash || "#")) return;
  if (kind === "step") history.pushState(null, "", address);
  else history.replaceState(null, "", address);
}

/** @param {string} text @param {number} count Gives a number below `count`, or else -1. */
export function parseIndex(text, count) {
  return /^\d+$/.test(text) && Number(text) < count ? Number(text) : -1;
}

/**
 * Remembers the last result of a computation.
 * @template T
 * @returns {(inputs: unknown[], compute: () => T) => T}
 */
export function memo() {
  /** @type {{inputs: unknown[], result: T} | null} */
  let last = null;
  return (inputs, compute) => {
    if (!last || last.inputs.some((input, i) => input !== inputs[i]))
      last = { inputs, result: compute() };
    return last.result;
  };
}
