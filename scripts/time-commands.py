#!/usr/bin/env python3
"""Times every reading command on each recording, beside the perfs that have such a command."""

import argparse
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

LIMIT_SECONDS = 60
# A name, anyperf's arguments and perf's. Without --no-inline perf waits for addr2line.
JOBS = [
    ("report", "report --stdio --no-inline", "report --stdio --no-inline"),
    ("script", "script --no-inline", "script --no-inline"),
    ("annotate", "annotate --stdio", None),
    ("diff", "diff {input}", None),
    ("view", "view -o {folder}/page.html", None),
    ("folded", "export -o {folder}/out.folded", None),
    ("pprof", "export -o {folder}/out.pb.gz", None),
    ("firefox", "export --format firefox -o {folder}/out.json", None),
    ("perfetto", "export --format perfetto -o {folder}/out.trace", None),
    ("sqlite", "export --format sqlite -o {folder}/out.db", None),
    ("convert", "convert -o {folder}/out.data", "inject -o {folder}/out.data"),
    ("pack", "pack --no-debug -o {folder}/out.data", None),
    ("doctor", "doctor", None),
    ("info", "info", "report --stats"),
]


class Cost(NamedTuple):
    wall: float
    processor: float
    megabytes: float


def run_once(program: str, arguments: str, recording: str, extra: str) -> Cost | None:
    with tempfile.TemporaryDirectory() as folder:
        words = shlex.split(arguments.format(input=shlex.quote(recording), folder=folder))
        named = [recording] if "{input}" in arguments else ["-i", recording]
        usage = Path(folder, "usage")
        meter = ["timeout", str(LIMIT_SECONDS), "time", "-f", "%U %S %M", "-o", str(usage)]
        command = [*meter, program, *words, *named, *shlex.split(extra)]
        quiet = subprocess.DEVNULL
        start = time.perf_counter()
        if subprocess.call(
            command, env={**os.environ, "HOME": folder}, stdin=quiet, stdout=quiet, stderr=quiet
        ):
            return None
        wall = time.perf_counter() - start
        user, system, kilobytes = map(float, usage.read_text().split())
    return Cost(wall, user + system, kilobytes / 1024)


def measure(runs: int, program: str, arguments: str, recording: str, extra: str = "") -> str:
    costs = []
    for _ in range(runs):
        cost = run_once(program, arguments, recording, extra)
        if not cost:
            return "failed or too slow".rjust(20)
        costs.append(cost)
    wall, processor, megabytes = (statistics.median(figures) for figures in zip(*costs))
    return f"{wall:7.3f} {processor:6.2f} {megabytes:5.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("anyperf")
    parser.add_argument("recordings", nargs="+")
    parser.add_argument("--peer", action="append", default=[], help="a perf; may be repeated")
    parser.add_argument("--only", help="names of jobs, with commas between them")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--symfs", help="given to each command of anyperf that names addresses")
    options = parser.parse_args()
    peers: Sequence[str] = options.peer

    print("wall s / processor s / peak MB of " + " | ".join([options.anyperf, *peers]))
    for recording in options.recordings:
        for name, ours, theirs in JOBS:
            if options.only and name not in options.only.split(","):
                continue
            names = options.symfs and name not in ("convert", "info")
            extra = f"--symfs {shlex.quote(options.symfs)}" if names else ""
            cells = [measure(options.runs, options.anyperf, ours, recording, extra)]
            cells += [measure(options.runs, peer, theirs, recording) for peer in peers if theirs]
            print(f"{os.path.basename(recording):22} {name:9}", " | ".join(cells), flush=True)


if __name__ == "__main__":
    main()
