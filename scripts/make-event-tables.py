#!/usr/bin/env python3
"""make-event-tables.py LIBPFM_SOURCE > src/event/model_events.inc

Builds libpfm4 once for each architecture, under LIBPFM_SOURCE/build, and asks it for the code of
every event of the models in src/event/models.c. src/event/model_events.h describes the output.
"""

import ctypes
import itertools
import os
import re
import shutil
import subprocess
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path

ARCHITECTURES = ("x86_64", "i386", "arm64", "arm", "powerpc")
MODELS_SOURCE = Path(__file__).parent.parent / "src/event/models.c"
PMU_LIMIT = 2048
OS_NONE = 0
KERNEL_AND_USER = 0x9
ATTR_UMASK = 1
# The user, kernel, interrupt and enable bits, which say nothing of what is counted.
X86_CONTROL_BITS = 0x530000


class PmuInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("desc", c_char_p),
        ("size", c_size_t),
        ("pmu", c_int),
        ("type", c_int),
        ("nevents", c_int),
        ("first_event", c_int),
        ("rest", c_int * 4),
    )


DESCRIPTION = (
    ("name", c_char_p),
    ("desc", c_char_p),
    ("equiv", c_char_p),
    ("size", c_size_t),
    ("code", c_uint64),
)


class EventInfo(ctypes.Structure):
    _fields_ = (
        *DESCRIPTION,
        ("pmu", c_int),
        ("dtype", c_int),
        ("idx", c_int),
        ("nattrs", c_int),
        ("rest", c_int * 2),
    )


class AttrInfo(ctypes.Structure):
    _fields_ = (
        *DESCRIPTION,
        ("type", c_int),
        ("rest", c_int * 7),
    )


class Encoding(ctypes.Structure):
    _fields_ = (
        ("codes", POINTER(c_uint64)),
        ("fstr", c_void_p),
        ("size", c_size_t),
        ("count", c_int),
        ("idx", c_int),
    )


def build(source: Path, architecture: str) -> Path:
    folder = source / "build" / architecture
    if not folder.exists():
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns("build", "docs"))
    settings = [f"ARCH={architecture}", "DBG=-w", "OPTIM=-O0"]
    command = ["make", "-s", f"-j{os.cpu_count()}", "-C", str(folder / "lib"), *settings]
    subprocess.run(command, check=True, stdout=sys.stderr)
    return next(folder.glob("lib/libpfm.so.*")).resolve()


class Libpfm:
    """One architecture's build of the library."""

    def __init__(self, source: Path, architecture: str) -> None:
        self.architecture = architecture
        self.library = ctypes.CDLL(str(build(source, architecture)))
        if self.library.pfm_initialize() != 0:
            sys.exit(f"libpfm4 for {architecture} does not start")

    def models(self) -> Iterator[tuple[str, int]]:
        for number in range(PMU_LIMIT):
            pmu = PmuInfo()
            if self.library.pfm_get_pmu_info(number, byref(pmu)) == 0:
                yield pmu.name.decode(), pmu.first_event

    def code(self, name: str) -> str | None:
        codes = (c_uint64 * 8)()
        encoding = Encoding(codes=codes, count=len(codes))
        encode = self.library.pfm_get_os_event_encoding
        if encode(name.encode(), KERNEL_AND_USER, OS_NONE, byref(encoding)) != 0:
            return None
        if self.architecture in ("x86_64", "i386"):
            extra = f"/{codes[1]:x}" if encoding.count > 1 else ""
            return f"{codes[0] & ~X86_CONTROL_BITS:x}{extra}"
        # Arm's register holds the privilege levels above the event's number.
        return f"{codes[0] if self.architecture == 'powerpc' else codes[0] & 0xFFFF:x}"

    def masks(self, event: EventInfo) -> Iterator[str]:
        for number in range(event.nattrs):
            attr = AttrInfo()
            found = self.library.pfm_get_event_attr_info(event.idx, number, OS_NONE, byref(attr))
            # An equivalent with modifiers, such as STALL_CYCLES, is a name worth having.
            if found == 0 and attr.type == ATTR_UMASK and (not attr.equiv or b"=" in attr.equiv):
                yield attr.name.decode()

    def combining(self, event: str, codes: dict[str, str]) -> Iterator[str]:
        """The masks that may be given with another, and then add their bits to its."""
        bits = {mask: int(code, 16) for mask, code in codes.items() if "/" not in code}
        for first, second in itertools.combinations(bits, 2):
            union = bits[first] | bits[second]
            adds = union not in (bits[first], bits[second])
            if adds and self.code(f"{event}:{first}:{second}") == f"{union:x}":
                yield from (first, second)

    def describe(self, model: str, event: EventInfo) -> str | None:
        name = event.name.decode()
        full = f"{model}::{name}"
        codes = {mask: code for mask in self.masks(event) if (code := self.code(f"{full}:{mask}"))}
        if not codes:
            code = self.code(full)
            return f"{name}={code}" if code else None
        joined = set(self.combining(full, codes))
        words = (f":{mask}{'+' if mask in joined else ''}={code}" for mask, code in codes.items())
        return " ".join((name, *words))

    def events(self, model: str, index: int) -> Iterator[str]:
        while index != -1:
            event = EventInfo()
            if self.library.pfm_get_event_info(index, OS_NONE, byref(event)) != 0:
                sys.exit(f"libpfm4 does not describe event {index} of {model}")
            if not event.equiv and (text := self.describe(model, event)):
                yield text
            index = self.library.pfm_get_event_next(index)


def print_string(text: str) -> None:
    for line in textwrap.wrap(text, 96, break_long_words=False, break_on_hyphens=False):
        print(f'"{line} "')


def print_tables(source: Path, models_by_event: dict[str, list[str]]) -> None:
    settings = (source / "config.mk").read_text()
    version = ".".join(re.findall(r"^(?:VERSION|REVISION|AGE)=(\d+)", settings, re.MULTILINE))
    licence = (source / "COPYING").read_text().rpartition("following license:")[2].strip()
    print(f"/*\n * Made by scripts/make-event-tables.py from libpfm {version}.\n *")
    print(textwrap.indent(licence, " * ", lambda _: True).replace(" \n", "\n") + "\n */")
    groups: dict[str, list[str]] = defaultdict(list)
    for event, models in models_by_event.items():
        groups[" ".join(models)].append(event)
    for names, events in sorted(groups.items()):
        print("{")
        print_string(names)
        print(",")
        print_string(" ".join(events))
        print("},")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    source = Path(sys.argv[1])
    missing = set(re.findall(r'^\t\{"(\w+)", "', MODELS_SOURCE.read_text(), re.MULTILINE))
    models_by_event: dict[str, list[str]] = defaultdict(list)
    os.environ["LIBPFM_ENCODE_INACTIVE"] = "1"
    for architecture in ARCHITECTURES:
        libpfm = Libpfm(source, architecture)
        for model, first_event in libpfm.models():
            if model in missing and first_event != -1:
                missing.remove(model)
                for event in dict.fromkeys(libpfm.events(model, first_event)):
                    models_by_event[event].append(model)
    if missing:
        sys.exit(f"libpfm4 has no events for {', '.join(sorted(missing))}")
    print_tables(source, models_by_event)


if __name__ == "__main__":
    main()
