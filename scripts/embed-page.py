#!/usr/bin/env python3
"""embed-page.py OUTPUT.c FILE...: joins the page's HTML, styles and scripts into C arrays.

The scripts are modules that import only each other. They become one, in the order given.
"""
import base64
import hashlib
import re
import sys
from pathlib import Path

BYTES_PER_LINE = 24


def joined(paths: list[Path], suffix: str) -> str:
    return "\n".join(path.read_text("utf-8") for path in paths if path.suffix == suffix)


def policy_hash(text: str) -> str:
    digest = hashlib.sha256(text.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def filled(template: str, parts: dict[str, str]) -> str:
    return re.sub(r"@(\w+)@", lambda match: parts[match[1]], template)


def c_array(name: str, text: str) -> str:
    data = text.encode() + b"\0"
    lines = (data[at:at + BYTES_PER_LINE] for at in range(0, len(data), BYTES_PER_LINE))
    body = "".join("".join(f"{byte}," for byte in line) + "\n" for line in lines)
    return f"const unsigned char {name}[] = {{\n{body}}};\n"


def main() -> None:
    output, *paths = map(Path, sys.argv[1:])
    style = joined(paths, ".css")
    script = re.sub(r"^import .*;\n|^export ", "", joined(paths, ".js"), flags=re.MULTILINE)
    parts = {"STYLE": style, "STYLE_HASH": policy_hash(style),
             "SCRIPT": script, "SCRIPT_HASH": policy_hash(script)}
    before, after = (filled(half, parts) for half in joined(paths, ".html").split("@DATA@"))
    output.write_text('#include "view/page/template.h"\n' + c_array("page_before_data", before)
                      + c_array("page_after_data", after))


if __name__ == "__main__":
    main()
