"""How right `git review` and `map dead` are, as judged by each language's own type checker.

usage: seeded.py review|dead [CORPUS...] [--seeds 50] [--batch 5]
Needs go, javac 17 and node on the PATH, and the package `typescript` under NODE_PATH.
"""

import argparse
import contextlib
import json
import random
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import Json, Parsimon, copy_of, fresh

JUDGES = Path(__file__).resolve().parent / "judges"
PLANTED = 30
SEEDED_PARAMETERS = {".go": "seeded chan int, ", ".ts": "seeded: symbol, "}
Judge = Callable[[str], list[Json]]


def javac(root: Path) -> list[Json]:
    with tempfile.TemporaryDirectory() as out:
        sources = [str(path.relative_to(root)) for path in root.rglob("*.java")]
        command = ["javac", "-nowarn", "-proc:none", "--patch-module", "java.net.http=.", "-d", out, *sources]
        command += ["--add-exports", "java.base/jdk.internal.ref=java.net.http"]
        output = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False).stderr
    return [{"path": path, "message": text} for path, text in re.findall(r"(?m)^(?:(\S+):\d+: )?error: (.*)", output)]


@contextlib.contextmanager
def judge_of(name: str, root: Path) -> Iterator[Judge]:
    if name == "jdk-http":
        yield lambda _: javac(root)
        return
    command = ["node", str(JUDGES / "check.cjs")]
    if name == "go-git":
        command = [str(root.parent / "check")]
        subprocess.run(["go", "build", "-o", command[0], str(JUDGES / "check.go")], cwd=root.parent, check=True)
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(question: str) -> list[Json]:
            assert process.stdin and process.stdout
            print(question, file=process.stdin, flush=True)
            answer: list[Json] = json.loads(process.stdout.readline())
            return answer

        yield ask


def new_errors_of(judge: Judge) -> Callable[[], list[Json]]:
    known = {(error["path"], error["message"]) for error in judge("errors")}
    print(f"  errors before any change, which are not counted: {len(known)}")
    # An import that only the deleted code used goes with it.
    is_leftover = re.compile(r"imported (as \w+ )?and not used").search
    return lambda: [
        error
        for error in judge("errors")
        if (error["path"], error["message"]) not in known and not is_leftover(error["message"])
    ]


def rewrite(path: Path, start: int, end: int, new: str) -> None:
    """Go counts offsets in bytes, and TypeScript in characters."""
    encoding = "latin-1" if path.suffix == ".go" else "utf-8"
    text = path.read_bytes().decode(encoding)
    path.write_bytes((text[:start] + new + text[end:]).encode(encoding))


def git(root: Path, *args: str) -> None:
    subprocess.run(["git", *args], cwd=root, check=True, capture_output=True)


def review(parsimon: Parsimon, judge: Judge, seeds: int, batch: int) -> None:
    root, chance, new_errors = parsimon.root, random.Random(8), new_errors_of(judge)
    code = "".join(path.read_text("latin-1") for suffix in ("go", "ts") for path in root.rglob(f"*.{suffix}"))
    functions = sorted(judge("functions"), key=lambda function: (function["path"], function["parts"]))
    chance.shuffle(functions)
    called = (function for function in functions if code.count(function["name"] + "(") > len(function["parts"]))
    rejected = found = named = others = 0
    for done in range(0, seeds, batch):
        # Seeds that share a run differ in name and file, so that each error and each site belongs to one of them.
        chosen: dict[str, Json] = {}
        while len(chosen) < min(batch, seeds - done):
            function = next(called)
            if all(function["path"] != other["path"] for other in chosen.values()):
                chosen.setdefault(function["name"], function)
        for function in chosen.values():
            removes, path = chance.random() < 0.5, root / function["path"]
            for start, parameters, end in reversed(function["parts"]):
                if removes:
                    rewrite(path, start, end, "")
                else:
                    rewrite(path, parameters, parameters, SEEDED_PARAMETERS[path.suffix])
        errors = new_errors()
        truth = {(name, it["path"], line) for it in errors for name, line in it["names"].items() if name in chosen}
        sites = parsimon.json("git", "review")["results"]
        listed = {(re.split("[#.]", it["breaks_on"].split("@")[0])[-1], it["path"], it["line"]) for it in sites}
        for missed in sorted(truth - listed)[:5]:
            print("  missed", *missed)
        rejected, found, named = rejected + len(truth), found + len(truth & listed), named + len(listed)
        others += sum(not chosen.keys() & error["names"].keys() for error in errors)
        git(root, "checkout", "-q", ".")
    print(f"  {seeds} seeds: named {found} of {rejected} rejected sites ({found / rejected:.1%}; target 95%)")
    print(f"  named {named} sites in all; {others} further errors were not at a use of a seed")


def plant(root: Path, chance: random.Random) -> set[str]:
    files = sorted(path for suffix in ("go", "ts", "java") for path in root.rglob(f"*.{suffix}"))
    files = [path for path in files if not re.search(r"_test|/tests?/|_examples|-info|index\.ts|types\.ts", str(path))]
    files = [path for path in files if path.suffix != ".java" or re.search(r"(?m)^[\w ]*class ", path.read_text())]
    names = set()
    for number, path in enumerate(chance.sample(files, PLANTED)):
        name, text = f"sumUpTo{number}", path.read_text()
        result = f"n < 1 ? 0 : n + {name}(n - 1)" if number % 3 == 0 else "n + 1"
        if path.suffix == ".go":
            text += f"\nfunc {name}(n int) int {{\n\treturn {name + '(n - 1)' if number % 3 == 0 else 'n'}\n}}\n"
        elif path.suffix == ".ts":
            text += f"\n{'export ' * (number % 2)}function {name}(n: number): number {{\n  return {result};\n}}\n"
        else:
            method = f"\n    {'private ' * (number % 2)}static int {name}(int n) {{\n        return {result};\n    }}\n"
            text = text[: text.rindex("}")] + method + "}\n"
        path.write_text(text)
        names.add(name)
    return names


def dead(parsimon: Parsimon, judge: Judge) -> None:
    root, new_errors = parsimon.root, new_errors_of(judge)
    # One error in its imports keeps javac from looking at any body, and it would then accept every deletion.
    assert root.name != "jdk-http" or not judge("errors"), "javac must accept the corpus as it is"

    def surely_dead() -> list[Json]:
        return [it for it in parsimon.json("map", "dead")["results"] if it["confidence"] == "exact"]

    def breaking(symbols: list[Json]) -> list[Json]:
        """Deletes all at once, and halves the list only if that breaks something."""
        for symbol in sorted(symbols, key=lambda it: -it["start_line"]):
            lines = (root / symbol["path"]).read_bytes().splitlines(keepends=True)
            del lines[symbol["start_line"] - 1 : symbol["end_line"]]
            (root / symbol["path"]).write_bytes(b"".join(lines))
        is_broken = bool(symbols and new_errors())
        git(root, "checkout", "-q", ".")
        if not is_broken or len(symbols) == 1:
            return symbols * is_broken
        return breaking(symbols[: len(symbols) // 2]) + breaking(symbols[len(symbols) // 2 :]) or symbols

    found = surely_dead()
    wrong = breaking(found)
    print(f"  deleting breaks the compile for {len(wrong)} of {len(found)} (target: under 2%)")
    for symbol in wrong:
        print("  breaks", symbol["path"], symbol["symbol"])
    planted = plant(root, random.Random(8))
    missed = planted - {symbol["symbol"].split(".")[-1] for symbol in surely_dead()}
    print(f"  found {len(planted) - len(missed)} of {len(planted)} planted functions (target: 90%)", *sorted(missed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["review", "dead"])
    parser.add_argument("corpora", nargs="*")
    parser.add_argument("--seeds", type=int, default=50, help="for each corpus")
    parser.add_argument("--batch", type=int, default=5, help="seeds to a run of the checker")
    options = parser.parse_args()
    for name in options.corpora or ["rxjs", "go-git"] + ["jdk-http"] * (options.measure == "dead"):
        print(name, flush=True)
        with copy_of(name) as root, fresh(root) as parsimon, judge_of(name, root) as judge:
            if options.measure == "review":
                review(parsimon, judge, options.seeds, options.batch)
            else:
                dead(parsimon, judge)


if __name__ == "__main__":
    main()
