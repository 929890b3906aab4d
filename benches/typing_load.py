#!/usr/bin/env python3
"""Keystroke to diagnostics in django, with no agent and with four that query, in alternating rounds.

With --alarms it instead opens every source file of every corpus, and prints each diagnostic.
"""

import argparse
import multiprocessing
import time
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Event
from pathlib import Path

from harness import CORPORA, Json, Lsp, Mcp, Parsimon, corpus, fresh, milliseconds, percentile

AGENTS = 4
ROUNDS = 4
KEY_SECONDS = 0.03
TYPED = "        rows = [row for row in self.filter(pk__in=keys) if row.pk is not None]\n"
ANCHOR = "    def first(self):\n"
NAMES = ["get_queryset", "QuerySet.filter", "force_str", "reverse", "ValidationError", "get_connection", "slugify"]
SOURCE = {".c", ".h", ".go", ".java", ".js", ".py", ".rs", ".ts", ".tsx"}


def agent(parsimon: Parsimon, number: int, pause: float, busy: Event, calls: "Synchronized[int]") -> None:
    mcp = Mcp(parsimon)
    for step in range(number, 1 << 62):
        busy.wait()
        name = NAMES[step % len(NAMES)]
        tool, arguments = [("search", {"query": name}), ("read", {"targets": name}), ("graph", {"symbol": name})][
            step % 3
        ]
        mcp.call(tool, **arguments)
        calls.value += 1
        time.sleep(pause)


def open_file(lsp: Lsp, path: Path) -> str:
    text = path.read_text(errors="replace")
    item = {"uri": path.as_uri(), "languageId": "", "version": 0, "text": text}
    lsp.notify("textDocument/didOpen", {"textDocument": item})
    return text


class Typist:
    def __init__(self, lsp: Lsp, path: Path) -> None:
        self.lsp, self.uri, self.version = lsp, path.as_uri(), 0
        text = open_file(lsp, path)
        self.line = text[: text.index(ANCHOR)].count("\n") + 1

    def replace(self, start: Json, end: Json, text: str) -> None:
        self.version += 1
        change = {"range": {"start": start, "end": end}, "text": text}
        document = {"uri": self.uri, "version": self.version}
        self.lsp.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        while self.lsp.receive().get("params", {}).get("version") != self.version:
            pass

    def key(self, column: int) -> float:
        at = {"line": self.line, "character": column}
        time.sleep(KEY_SECONDS)
        return milliseconds(lambda: self.replace(at, at, TYPED[column]))

    def type_line(self) -> list[float]:
        start = {"line": self.line, "character": 0}
        self.replace(start, start, "\n")
        times = [self.key(column) for column in range(len(TYPED) - 1)]
        self.replace(start, {"line": self.line + 1, "character": 0}, "")
        return times


def typing(pause: float) -> None:
    with fresh(corpus("django")) as parsimon:
        parsimon.run("index")
        busy, calls = multiprocessing.Event(), multiprocessing.Value("i", 0)
        agents = [multiprocessing.Process(target=agent, args=(parsimon, n, pause, busy, calls)) for n in range(AGENTS)]
        for process in agents:
            process.start()
        lsp = Lsp(parsimon)
        typist = Typist(lsp, next(parsimon.root.glob("**/db/models/query.py")))
        typist.type_line()
        idle: list[float] = []
        loaded: list[float] = []
        for _ in range(ROUNDS):
            idle += typist.type_line()
            busy.set()
            loaded += typist.type_line()
            busy.clear()
            time.sleep(0.5)
        for process in agents:
            process.terminate()
        lsp.close()
    for name, times in [("idle", idle), (f"{AGENTS} agents, {calls.value} calls", loaded)]:
        print(f"{name}: median {percentile(times, 0.5):.1f} ms, 95th percentile {percentile(times, 0.95):.1f} ms")
    print(f"ratio at the 95th percentile: {percentile(loaded, 0.95) / percentile(idle, 0.95):.2f} (target: at most 2)")


def alarms(root: Path) -> None:
    files = sorted(path for path in root.rglob("*") if path.suffix in SOURCE and path.is_file())
    counts = {1: 0, 4: 0}
    with fresh(root) as parsimon:
        parsimon.run("index")
        lsp = Lsp(parsimon)
        for path in files:
            open_file(lsp, path)
            document = {"textDocument": {"uri": path.as_uri()}}
            for found in lsp.request("textDocument/diagnostic", document)["items"]:
                counts[found["severity"]] += 1
                print(f"  {path.relative_to(root)}:{found['range']['start']['line'] + 1} {found['message']}")
            lsp.notify("textDocument/didClose", document)
        lsp.close()
    print(f"{root.name}: {len(files)} files, {counts[1]} errors, {counts[4]} hints", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alarms", nargs="*", metavar="CORPUS")
    parser.add_argument("--pause", type=float, default=0, help="seconds between one agent's calls")
    options = parser.parse_args()
    if options.alarms is None:
        typing(options.pause)
    else:
        for name in options.alarms or sorted(path.name for path in CORPORA.iterdir() if path.is_dir()):
            alarms(corpus(name).resolve())
