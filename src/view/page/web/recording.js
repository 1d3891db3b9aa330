/* What `info` and `doctor` say of the recordings. */

import { byId, make, table } from "./dom.js";
import { counted, formatCount, formatDuration, formatShare } from "./format.js";

/** @typedef {import("./profile.js").Profile} Profile */

const SLIGHT_SHARE = 0.01;

/** @param {(string | number | null)[]} parts Gives those that are known, on one line. */
function known(...parts) {
  return parts.filter(Boolean).join(" · ");
}

/** @param {Info} info Gives the command that was recorded, if the recorder's words show it. */
function workload({ recorder }) {
  const words = recorder.command_line || [];
  return words.includes("--") ? words.slice(words.indexOf("--") + 1).join(" ") : "";
}

/** @param {Profile} profile */
function showHeader({ files, data: { recordings, runs_before: before } }) {
  const sides = before ? [files.slice(0, before), files.slice(before)] : [files];
  const title = sides.map(side => side.join(", ")).join(" → ");
  const [{ machine, time }] = recordings;
  const isAlone = recordings.length === 1;
  document.title = `${title} – anyperf`;
  byId("title").replaceChildren(title, " ", make("span.quiet", isAlone ? workload(recordings[0]) : ""));
  byId("summary").textContent = isAlone
    ? known(machine.host, machine.architecture, machine.kernel, time.duration_ns && formatDuration(time.duration_ns))
    : counted(recordings.length, "recording");
}

/** @param {Info["events"][0]} event */
function eventRow({ name, frequency, period, samples, count, lost_samples: lost }) {
  const rate = frequency ? `${formatCount(frequency)} Hz` : period && `1 in ${formatCount(period)}`;
  return make("tr", make("td", name), make("td.number.minor", rate || ""),
    make("td.number", formatCount(samples)), make("td.number.minor", samples ? formatCount(count) : ""),
    make("td.number", formatCount(lost)));
}

/** @param {Info} info */
function infoSection({ file, format, recorder, machine, time, events }) {
  const { cpus_online: cpus, memory_kib: memory } = machine;
  const facts = [
    ["Command", (recorder.command_line || []).join(" ")],
    ["Recorder", `${recorder.name} ${recorder.version || ""}`],
    ["Started", time.started_unix ? new Date(time.started_unix * 1000).toUTCString() : ""],
    ["Duration", time.duration_ns ? formatDuration(time.duration_ns) : ""],
    ["Host", known(machine.host, machine.kernel && `Linux ${machine.kernel}`)],
    ["Machine", known(machine.architecture, machine.processor, cpus && counted(cpus, "CPU"),
      memory && `${(memory / 2 ** 20).toFixed(1)} GiB`)],
    ["Form", known(format.form, `${format.byte_order}-endian`, format.word_bits && `${format.word_bits} bits`)],
  ].filter(([, value]) => value);
  const headings = [make("th.number.minor", "Rate"), make("th.number", "Samples"),
    make("th.number.minor", "Count"), make("th.number", "Lost")];
  return make("section",
    make("div.heading", make("h2", file),
      make("dl", ...facts.flatMap(([name, value]) => [make("dt", name), make("dd", value)]))),
    table([make("th", "Event"), ...headings], events.map(eventRow)));
}

/** @param {Diagnosis} binary @param {number} samples */
function finding(binary, samples) {
  return make("div.finding",
    make("p", make("b", binary.path), `: ${binary.problem}`),
    make("p.quiet", known(binary.unnamed_samples &&
      `${formatShare(binary.unnamed_samples, samples)} of the samples have a frame there without a name`)),
    make("p", binary.remedy ? `Advice: ${binary.remedy}` : ""),
    make("code", binary.command || ""));
}

/** @param {Diagnosis[]} binaries @param {number} samples */
function binariesSection(binaries, samples) {
  const rows = binaries.map(binary => {
    const row = make("tr",
      make("td", binary.path),
      make("td.number", formatShare(binary.samples, samples)),
      make("td.number.minor", formatShare(binary.samples_with_callers, samples)),
      make(binary.problem ? "td.number.bad" : "td.number.good", binary.status),
      make("td.binary.minor", known(binary.symbols ? "symbols" : "", binary.unwind_tables ? "unwind tables" : "",
        binary.lines ? "lines" : "")));
    row.title = known(binary.path, binary.build_id && `build id ${binary.build_id}`);
    return row;
  });
  const headings = [make("th.number", "Self"), make("th.number.minor", "In stacks"), make("th.number", "File")];
  return make("section", make("div.heading", make("h2", "Binaries")),
    table([make("th", "Path"), ...headings, make("th.binary.minor", "Has")], rows));
}

/** @param {Profile} profile */
export function showRecordings(profile) {
  const { data } = profile;
  const { binaries, samples } = data.doctor || { binaries: [], samples: 0 };
  const troubled = binaries.filter(({ problem }) => problem);
  const matters = (/** @type {Diagnosis} */ binary) => binary.unnamed_samples >= samples * SLIGHT_SHARE;
  const empty = data.tallies.node.length ? "" : "There are no samples: none were recorded, or none passed the filters.";
  const findings = [
    ...[empty, ...data.notes.split("\n")].filter(Boolean).map(note => make("div.finding", make("p", note))),
    ...troubled.filter(matters).map(binary => finding(binary, samples)),
  ];
  const slight = troubled.filter(binary => !matters(binary)).map(binary => finding(binary, samples));
  const pane = byId("recording");
  showHeader(profile);
  byId("findings-count").textContent = findings.length ? String(findings.length) : "";
  if (slight.length) {
    const words = `${counted(slight.length, "file")} with a problem in under ${100 * SLIGHT_SHARE}% of the samples`;
    findings.push(make("details", make("summary", words), ...slight));
  }
  pane.append(...data.recordings.map(infoSection));
  if (findings.length) pane.append(make("section", make("div.heading", make("h2", "Findings"), ...findings)));
  if (binaries.length) pane.append(binariesSection(binaries, samples));
}
