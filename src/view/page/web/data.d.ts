/* What the C code beside this folder writes into the page. Long lists come as columns. */

interface Data {
  binaries: { name: string; path: string; kernel: boolean }[];
  functions: { name: string[]; binary: number[]; inlined: number[] };
  /** The call tree. A node's caller lies `back` nodes before it; a root has 0. */
  nodes: { back: number[]; function: number[] };
  events: ProfileEvent[];
  /** The samples of one event and recording in one stack. */
  tallies: { node: number[]; event: number[]; source: number[]; samples: number[]; period: number[] };
  recordings: Info[];
  /** Lines. */
  notes: string;
  /** A comparison has only this of what follows, and a profile all the others. */
  runs_before?: number;
  timeline?: Timeline;
  code?: Code;
  doctor?: { samples: number; binaries: Diagnosis[] };
}

interface ProfileEvent {
  name: string;
  unit: "time" | "events" | "percent";
  /** Its samples have no address. */
  placeless?: boolean;
  /** Only in a comparison. */
  verdicts?: Verdicts;
}

interface Verdicts {
  /** By recording: from its periods to its part of its side's figure. */
  divisors: number[];
  total_stands_out: boolean;
  upright: Mark[];
  inverted: Mark[];
}

/** A box that stands out, or leads to one that does. The root is node -1. */
interface Mark {
  node: number;
  parent: number;
  function: number;
  stands_out: boolean;
}

/** Each sample, in time order. */
interface Timeline {
  /** In nanoseconds. */
  start: number;
  tick: number;
  /** Ticks since the sample before. */
  step: number[];
  /** In a long recording, how many like samples each one stands for. */
  count?: number[];
  tally: number[];
  period: number[];
  /** From 1; 0 if not recorded. */
  cpu: number[];
  thread: number[];
  threads: { comm: string; pid: number; tid: number; source: number }[];
}

/** Instructions are numbered through all listings, from 1 to `count`. */
interface Code {
  listings: Listing[];
  count: number;
  /** For each sample; 0 if it fell in no listing. */
  sampled: number[];
}

type Listing = { functions: number[] } & ({ problem: string } | Disassembly);

interface Disassembly {
  first: number;
  instructions: Instruction[];
  /** About the source text. */
  doubts: string;
}

interface Instruction {
  offset: number;
  text: string;
  /** Of a jump within the function: an index, which the text lacks. */
  target?: number;
  /** These come where they change. */
  place?: string;
  source?: string;
}

/** As `anyperf info --json` prints it. */
interface Info {
  file: string;
  format: { form: string; byte_order: string; word_bits: number | null };
  recorder: { name: string; version: string | null; command_line: string[] | null };
  machine: {
    host: string | null;
    architecture: string | null;
    kernel: string | null;
    processor: string | null;
    cpus_online: number | null;
    memory_kib: number | null;
  };
  time: { started_unix: number | null; duration_ns: number | null };
  events: {
    name: string;
    frequency: number | null;
    period: number | null;
    samples: number;
    count: number;
    lost_samples: number;
  }[];
}

/** As `anyperf doctor --json` prints it. */
interface Diagnosis {
  path: string;
  build_id: string | null;
  status: string;
  samples: number;
  samples_with_callers: number;
  unnamed_samples: number;
  symbols: boolean;
  unwind_tables: boolean;
  lines: boolean;
  problem: string | null;
  remedy: string | null;
  command: string | null;
}

/** TypeScript 4.8 does not know it yet. */
declare const DecompressionStream: new (format: string) => TransformStream;
