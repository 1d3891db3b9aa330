#!/usr/bin/env python3
"""drive.py PAGE[#STATE] STEP...: works a page in headless Chromium, with real mouse and keys.

A step is a verb and the rest of its word:

    click SELECTOR [@X,Y]   X is a fraction of the element's width, Y in pixels from its top
    drag SELECTOR @X,X      from one fraction of its width to another
    keys KEY...             as KeyboardEvent.key names them
    type TEXT
    text SELECTOR           prints the text of each match, on a line each
    print EXPRESSION
    run EXPRESSION
    back | reload | dark | size WIDTH HEIGHT | shot FILE.png

It fails if the page throws, breaks its security policy, or asks for any other address.
"""
import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FLAGS = """--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run
    --disable-background-networking --disable-component-update --disable-sync""".split()
FLAGS.append("--host-resolver-rules=MAP * ~NOTFOUND")
READY = """new Promise((done, fail) => { const look = () => {
    const words = document.getElementById("loading").textContent;
    if (document.body.classList.contains("ready")) done();
    else if (words.includes("cannot")) fail(new Error(words));
    else setTimeout(look, 5);
}; look(); })"""


class Browser:
    """Speaks the DevTools protocol over the two pipes that Chromium expects as files 3 and 4."""

    def __init__(self, folder: str):
        flags = FLAGS + [f"--user-data-dir={folder}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.calls = 0
        self.session: dict[str, str] = {}
        self.has_loaded = False
        self.page = ""

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 16)
            if not more:
                sys.exit("Chromium has ended")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        method, details = message.get("method"), message.get("params")
        self.has_loaded |= method == "Page.loadEventFired"
        is_request = method == "Network.requestWillBeSent"
        if ("error" in message or is_request and details["request"]["url"] != self.page
                or method == "Log.entryAdded" and details["entry"]["level"] == "error"
                or method in ("Runtime.exceptionThrown", "Page.javascriptDialogOpening")):
            sys.exit(f"the page misbehaved: {message}")
        return message

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.calls:
            continue
        return answer["result"]

    def evaluate(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, awaitPromise=True,
                           returnByValue=True)
        if "exceptionDetails" in answer:
            sys.exit(f"{expression}: {answer['result']}")
        return answer["result"].get("value")

    def load(self, method: str, **params: Any) -> None:
        self.has_loaded = False
        self.call(method, **params)
        while not self.has_loaded:
            self.receive()
        self.evaluate(READY)

    def open(self, address: str) -> None:
        path, _, state = address.partition("#")
        self.page = Path(path).resolve().as_uri()
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        self.step("size 1280 800")
        self.load("Page.navigate", url=f"{self.page}#{state}")

    def mouse(self, selector: str, start: float, end: float, y: float | None) -> None:
        box = self.evaluate(
            f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        if not box["width"]:
            sys.exit(f"{selector} is not shown")
        for kind, x in ("Pressed", start), ("Moved", end), ("Released", end):
            self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", button="left", clickCount=1,
                      x=box["x"] + x * box["width"], y=box["y"] + (y or box["height"] / 2))

    def step(self, step: str) -> None:
        verb, _, rest = step.partition(" ")
        selector, _, place = rest.partition(" @")
        if verb == "click":
            x, y = map(float, (place or "0.5,0").split(","))
            self.mouse(selector, x, x, y)
        elif verb == "drag":
            start, end = map(float, place.split(","))
            self.mouse(selector, start, end, None)
        elif verb == "keys":
            for key in rest.split():
                for kind in "keyDown", "keyUp":
                    self.call("Input.dispatchKeyEvent", type=kind, key=key)
        elif verb == "type":
            self.call("Input.insertText", text=rest)
        elif verb == "text":
            for text in self.evaluate(
                    f"[...document.querySelectorAll({json.dumps(rest)})].map(e => "
                    "[...e.childNodes].map(c => c.textContent).join(' '))"):
                print(text)
        elif verb == "print":
            print(self.evaluate(rest))
        elif verb == "run":
            self.evaluate(rest)
        elif verb == "back":
            self.evaluate("new Promise(done => { onpopstate = () => done(); history.back(); })")
        elif verb == "reload":
            self.load("Page.reload")
        elif verb == "dark":
            self.call("Emulation.setEmulatedMedia",
                      features=[{"name": "prefers-color-scheme", "value": "dark"}])
            self.load("Page.reload")
        elif verb == "size":
            width, height = map(int, rest.split())
            self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=1, mobile=False)
        elif verb == "shot":
            Path(rest).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
        else:
            sys.exit(f"unknown step: {step}")


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        browser = Browser(folder)
        try:
            browser.open(sys.argv[1])
            for step in sys.argv[2:]:
                browser.step(step)
        finally:
            # It ends when its pipe does.
            browser.process.communicate()


if __name__ == "__main__":
    main()
