"""Seeded renames, judged by each language's own type checker.

usage: python3 benches/rename.py [--count N] [--seed N] [--refusals] [CORPUS...]

The corpora are go-git, jdk-http, rxjs and tokio, whose library is checked with the feature `full`.

Needs `go`, with go-git's dependencies under GOPATH (Debian: golang-github-go-git-go-git-dev, in /usr/share/gocode);
`javac` 17; and Node.js with the package `typescript` 5 on NODE_PATH, or its `tsc` on PATH.

Each rename is made by itself on the untouched corpus, recorded and undone. The renames have distinct old names and
distinct new ones, so they touch different tokens and one cannot mend what another breaks: when many together add no
error, none of them does. A rename is blamed only once it has added an error alone. With --refusals, each refused
rename is forced and judged too, to tell whether the refusal was needed.
"""

import argparse
import difflib
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from harness import PROJECT, Json, Parsimon, copy_of, corpus, fresh

from edit import symbols_of

SUFFIXES = {"go-git": ".go", "jdk-http": ".java", "rxjs": ".ts", "tokio": ".rs"}
TOKEN = re.compile(r"\w+|\W")
ERROR = re.compile(r"^(?:\./)?([^\s:(]+\.(?:go|java|rs)):(\d+):(?:\d+:)? (?!warning)(.*)", re.MULTILINE)

Place = tuple[str, int]
Error = tuple[Place, str]


@dataclass
class Rename:
    symbol: str
    name: str
    listed: set[Place] = field(default_factory=set)
    moves: dict[str, str] = field(default_factory=dict)
    # By file and line: which tokens become what.
    splices: dict[Place, list[tuple[int, int, str]]] = field(default_factory=dict)


def lines_of(path: Path) -> list[str]:
    return path.read_bytes().decode().split("\n")


def seeded_symbols(parsimon: Parsimon, name: str, count: int, seed: int) -> list[tuple[str, str]]:
    """Definitions of any kind, drawn evenly from all that the corpus has, no two with one name."""
    symbols = [symbol for symbol in symbols_of(parsimon) if f"{SUFFIXES[name]}#" in symbol]
    symbols = [symbol for symbol in symbols if name != "tokio" or symbol.startswith("src/")]
    random.Random(seed).shuffle(symbols)
    chosen: dict[str, str] = {}
    for symbol in symbols:
        word = re.split(r"[#.]", symbol)[-1].split("@")[0]
        # These are words of the language, not names that someone chose.
        if word.isidentifier() and word not in ("constructor", "_"):
            chosen.setdefault(word, symbol)
    return [(symbol, word) for word, symbol in chosen.items()][:count]


class Judge:
    def __init__(self, name: str, root: Path, scratch: Path) -> None:
        self.name, self.root, self.scratch, self.runs = name, root, scratch, 0
        self.env = {"GOPATH": "/usr/share/gocode", **os.environ, "GO111MODULE": "off"}
        if name == "go-git":
            build = ["go", "build", "-o", str(scratch / "typecheck"), str(PROJECT / "benches/judges/typecheck.go")]
            subprocess.run(build, env=self.env, check=True)
        self.service = None
        if name == "rxjs":
            beside_tsc = Path(shutil.which("tsc") or "tsc").resolve().parent.parent.parent
            env, pipe = {"NODE_PATH": str(beside_tsc), **os.environ}, subprocess.PIPE
            command = ["node", str(PROJECT / "benches/judges/check.cjs")]
            self.service = subprocess.Popen(command, cwd=root, env=env, stdin=pipe, stdout=pipe, text=True)
        self.baseline = {place for place, _ in self.errors()}

    def close(self) -> None:
        if self.service:
            self.service.communicate()

    def errors(self, only: Collection[str] = ()) -> list[Error]:
        """A judge may keep to the files in `only`."""
        self.runs += 1
        if self.service:
            assert self.service.stdin and self.service.stdout
            print("errors", *only, file=self.service.stdin, flush=True)
            return [((it["path"], it["line"]), it["message"]) for it in json.loads(self.service.stdout.readline())]
        sources = [str(path.relative_to(self.root)) for path in sorted(self.root.rglob("*.java"))]
        javac = ["javac", "-J-XX:TieredStopAtLevel=1", "-Xmaxerrs", "9999", "--should-stop=ifError=FLOW", "-nowarn"]
        command = {
            "go-git": [str(self.scratch / "typecheck"), "github.com/go-git/go-git/v5"],
            "jdk-http": [*javac, "--patch-module", "java.net.http=.", "-d", str(self.scratch), *sources],
            "tokio": ["cargo", "check", "--features=full", "--message-format=short", f"--target-dir={self.scratch}"],
        }[self.name]
        done = subprocess.run(command, cwd=self.root, env=self.env, capture_output=True, text=True, check=False)
        output = re.sub(r"\n\s+", " ", done.stdout + done.stderr)
        found = [((path, int(line)), message) for path, line, message in ERROR.findall(output)]
        assert found or done.returncode == 0, output
        return found

    def added_by(self, renames: list[Rename], only: Collection[str] = ()) -> list[Error]:
        """The errors on lines that had none. A rename adds no line, so lines compare."""
        moves = {old: new for rename in renames for old, new in rename.moves.items()}
        splices: dict[Place, list[tuple[int, int, str]]] = defaultdict(list)
        for rename in renames:
            for place, changes in rename.splices.items():
                splices[place] += changes
        texts = {path: lines_of(corpus(self.name) / path) for path in {path for path, _ in splices} | set(moves)}
        for (path, line), changes in splices.items():
            tokens = TOKEN.findall(texts[path][line - 1])
            for start, end, text in sorted(changes, reverse=True):
                tokens[start:end] = [text]
            texts[path][line - 1] = "".join(tokens)
        for path, lines in texts.items():
            (self.root / path).unlink()
            (self.root / moves.get(path, path)).parent.mkdir(parents=True, exist_ok=True)
            (self.root / moves.get(path, path)).write_bytes("\n".join(lines).encode())
        origins = {new: old for old, new in moves.items()}
        errors = [((origins.get(path, path), line), message) for (path, line), message in self.errors(only)]
        for path in texts:
            (self.root / moves.get(path, path)).unlink()
            (self.root / path).write_bytes((corpus(self.name) / path).read_bytes())
        return [(place, message) for place, message in errors if place not in self.baseline]

    def breaking(self, renames: list[Rename]) -> list[tuple[Rename, list[Error]]]:
        broken: list[tuple[Rename, list[Error]]] = []
        while renames and (errors := self.added_by(renames)):
            files = {path for (path, _), _ in errors}
            named = {word for _, message in errors for word in re.findall(r"\w+", message)}
            words = {word for (path, line), _ in errors for word in TOKEN.findall(lines_of(self.root / path)[line - 1])}
            suspects = [it for it in renames if it.name in named & words or f"{it.name}Zq" in named]
            suspects = suspects or [it for it in renames if it.name in named]
            found = [(it, alone) for it in suspects if (alone := self.added_by([it], files))]
            broken += found or [self.bisect(renames, files)]
            renames = [it for it in renames if all(it is not blamed for blamed, _ in broken)]
        return broken

    def bisect(self, renames: list[Rename], files: Collection[str]) -> tuple[Rename, list[Error]]:
        while len(renames) > 1:
            half = renames[: len(renames) // 2]
            renames = half if self.added_by(half, files) else renames[len(half) :]
        errors = self.added_by(renames, files)
        assert errors, "two renames add an error only together"
        return renames[0], errors


def record(rename: Rename, answer: Json, original: Path, root: Path) -> None:
    rename.listed = {(use["path"], use["line"]) for use in answer.get("left", [])}
    for file in answer["results"]:
        path = file.get("from", file["path"])
        if path != file["path"]:
            rename.moves[path] = file["path"]
        for number, (old, new) in enumerate(zip(lines_of(original / path), lines_of(root / file["path"]), strict=True)):
            if old != new:
                tokens = TOKEN.findall(new)
                steps = difflib.SequenceMatcher(None, TOKEN.findall(old), tokens, autojunk=False).get_opcodes()
                changes = [(a, b, "".join(tokens[c:d])) for step, a, b, c, d in steps if step != "equal"]
                rename.splices[path, number + 1] = changes


def measure(name: str, count: int, seed: int, judges_refusals: bool) -> None:
    with copy_of(name) as root, tempfile.TemporaryDirectory() as scratch:
        done: list[Rename] = []
        forced: list[Rename] = []
        chosen = 0
        with fresh(root) as parsimon:
            for symbol, word in seeded_symbols(parsimon, name, count, seed):
                chosen += 1
                edit, group = json.dumps({"symbol": symbol, "rename": f"{word}Zq"}), done
                answer = parsimon.json("edit", edit)
                if "error" in answer:
                    print(f"  refused {symbol}: {answer['error']['message'].splitlines()[0]}", flush=True)
                    answer, group = parsimon.json("edit", edit, "--force"), forced
                if "error" not in answer:
                    group.append(Rename(symbol, word))
                    record(group[-1], answer, corpus(name), root)
                    assert parsimon.run("edit", "--undo", answer["id"]).returncode == 0
        with closing(Judge(name, root, Path(scratch))) as judge:
            broken = judge.breaking(done)
            if judges_refusals:
                needless = [it.symbol for it in forced if not judge.added_by([it])]
                print(f"  of {len(forced)} refused renames, these add no error when forced: {needless}")
    unlisted = 0
    for rename, errors in broken:
        was_listed = any(place in rename.listed for place, _ in errors)
        unlisted += not was_listed
        print(f"  {'listed' if was_listed else 'UNLISTED'} {rename.symbol}: {len(errors)} errors, as {errors[0]}"[:400])
    print(
        f"{name}: {len(done)} of {chosen} carried out, {len(done) - len(broken)} add no error, "
        f"{unlisted} of the other {len(broken)} had not listed the use ({judge.runs} compiler runs, "
        f"{len(judge.baseline)} lines in error before)",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("corpora", nargs="*", default=list(SUFFIXES))
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--refusals", action="store_true")
    arguments = parser.parse_args()
    for corpus_name in arguments.corpora:
        measure(corpus_name, arguments.count, arguments.seed, arguments.refusals)
