#!/usr/bin/env python3
"""make-shapes.py FOLDER PROGRAM [SCALE]

Writes recordings of extreme shapes, which no ordinary workload gives, for scripts/time-commands.
Their samples lie in the functions of PROGRAM, a 64-bit ELF file with symbols.
"""

import random
import struct
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

MMAP, COMM, EXIT, FORK, SAMPLE, FINISHED_ROUND = 1, 3, 4, 7, 9, 68
IP, TID, TIME, CALLCHAIN, CPU, PERIOD = 0x1, 0x2, 0x4, 0x20, 0x80, 0x100
MISC_USER, MISC_EXEC = 2, 1 << 13
CONTEXT_USER = 2**64 - 512
SAMPLE_ID_ALL = 1 << 18
HEADER_SIZE, ATTR_SIZE = 104, 128
BASE = 0x7F0000000000
NANOSECONDS = 250_000


class Program:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.size = (path.stat().st_size | 0xFFF) + 1
        symbols = [line.split() for line in self.ask("nm", "-S", "--defined-only")]
        segments = [line.split() for line in self.ask("readelf", "-lW") if "R E" in line]
        bias = int(segments[0][1], 16) - int(segments[0][2], 16)
        self.offsets = [
            int(words[0], 16) + bias + int(words[1], 16) // 2
            for words in symbols
            if len(words) == 4 and words[2] in "tT"
        ]

    def ask(self, *command: str) -> list[str]:
        return subprocess.check_output([*command, self.path], text=True).splitlines()


class Recording:
    def __init__(self, program: Program, order: str = "<") -> None:
        self.program = program
        self.order = order
        self.records: list[bytes] = []
        self.random = random.Random(1)
        self.time = 10**9
        self.cpu = 0

    def pack(self, layout: str, *values: int) -> bytes:
        return struct.pack(self.order + layout, *values)

    def add(self, kind: int, misc: int, body: bytes) -> None:
        self.records.append(self.pack("IHH", kind, misc, 8 + len(body)) + body)

    def origin(self, pid: int) -> bytes:
        self.time += 1000
        return self.pack("IIQII", pid, pid, self.time, self.cpu, 0)

    def change(self, kind: int, misc: int, pid: int, body: bytes) -> None:
        self.add(kind, misc, body + bytes(8 - len(body) % 8) + self.origin(pid))

    def task(self, kind: int, pid: int) -> None:
        self.add(kind, 0, self.pack("IIIIQ", pid, 1, pid, 1, self.time) + self.origin(pid))

    def map(self, pid: int, start: int) -> None:
        place = self.pack("IIQQQ", pid, pid, start, self.program.size, 0)
        self.change(MMAP, MISC_USER, pid, place + bytes(self.program.path))

    def start(self, pid: int, base: int = BASE) -> None:
        self.task(FORK, pid)
        self.change(COMM, MISC_EXEC, pid, self.pack("II", pid, pid) + b"shape")
        self.map(pid, base)

    def chain(self, depth: int, base: int = BASE) -> list[int]:
        """The innermost first. Callers come from few functions, as in real programs."""
        offsets = self.program.offsets
        leaf = offsets[int(self.random.paretovariate(0.4)) % len(offsets)]
        callers = [offsets[7 * level + self.random.getrandbits(1)] for level in range(depth - 1)]
        return [base + offset for offset in (leaf, *callers)]

    def sample(self, pid: int, chain: Sequence[int]) -> None:
        tail = self.pack(f"{len(chain) + 3}Q", NANOSECONDS, len(chain) + 1, CONTEXT_USER, *chain)
        self.add(SAMPLE, MISC_USER, self.pack("Q", chain[0]) + self.origin(pid) + tail)

    def end_round(self) -> None:
        self.add(FINISHED_ROUND, 0, b"")

    def save(self, path: Path) -> None:
        fields = IP | TID | TIME | CALLCHAIN | CPU | PERIOD
        flags = SAMPLE_ID_ALL if self.order == "<" else int(f"{SAMPLE_ID_ALL:064b}"[::-1], 2)
        attr = self.pack("IIQQQQQ", 1, ATTR_SIZE, 0, NANOSECONDS, fields, 0, flags)
        attrs = attr.ljust(ATTR_SIZE + 16, b"\0")
        data_size = sum(map(len, self.records))
        magic = int.from_bytes(b"PERFILE2", "little")
        sections = (HEADER_SIZE, len(attrs), HEADER_SIZE + len(attrs), data_size)
        header = self.pack("7Q", magic, HEADER_SIZE, len(attrs), *sections)
        with path.open("wb") as file:
            file.writelines([header.ljust(HEADER_SIZE, b"\0"), attrs, *self.records])


def processes(recording: Recording, scale: int) -> None:
    for pid in range(2, 2 + 5000 * scale):
        base = BASE + (recording.random.getrandbits(20) << 12)
        recording.start(pid, base)
        for library in range(1, 6):
            recording.map(pid, base + library * recording.program.size)
        for _ in range(20):
            recording.sample(pid, recording.chain(8, base))
        recording.task(EXIT, pid)
        if pid % 100 == 0:
            recording.end_round()


def mappings(recording: Recording, scale: int) -> None:
    recording.start(2)
    starts = [2**32 + i * recording.program.size for i in range(100_000 * scale)]
    recording.random.shuffle(starts)
    for count, start in enumerate(starts):
        recording.map(2, start)
        recording.sample(2, recording.chain(8, starts[recording.random.randint(0, count)]))
        if count % 2000 == 0:
            recording.end_round()


def cpus(recording: Recording, scale: int) -> None:
    """In each round the 256 ring buffers follow each other, and cover the same time."""
    for cpu in range(256):
        recording.start(2 + cpu)
    for _ in range(20 * scale):
        start = recording.time
        for recording.cpu in range(256):
            recording.time = start + recording.cpu
            for _ in range(60):
                recording.sample(2 + recording.cpu, recording.chain(8))
        recording.end_round()


def deep(recording: Recording, scale: int) -> None:
    """A recursion of 1,000 frames through 50 functions, under changing leaves."""
    recording.start(2)
    recursion = recording.chain(50) * 20
    for count in range(5000 * scale):
        recording.sample(2, (recording.chain(6) + recursion)[:1000])
        if count % 500 == 0:
            recording.end_round()


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    folder, program = Path(sys.argv[1]), Program(Path(sys.argv[2]))
    scale = int(sys.argv[3]) if len(sys.argv) == 4 else 1
    shapes: list[tuple[str, Callable[[Recording, int], None], str]] = [
        ("processes", processes, "<"),
        ("mappings", mappings, "<"),
        ("cpus", cpus, "<"),
        ("cpus-big-endian", cpus, ">"),
        ("deep", deep, "<"),
    ]
    folder.mkdir(parents=True, exist_ok=True)
    for name, make, order in shapes:
        recording = Recording(program, order)
        make(recording, scale)
        recording.save(folder / f"{name}.data")


if __name__ == "__main__":
    main()
