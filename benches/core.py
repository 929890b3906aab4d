"""Speed, size and freshness of search, read and callers, each beside its yardstick in the same run.

usage: python3 benches/core.py [MEASURE...]    first warm keystroke outline stale callers call_sites (default: all)
"""

import ast
import random
import re
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median

from harness import (
    Lsp,
    Mcp,
    Parsimon,
    copy_of,
    corpus,
    fresh,
    milliseconds,
    percentile,
    rg_milliseconds,
    tokens,
    yardstick,
)

# How to find functions without parsimon, so that its answers can be checked.
CORPORA = {
    "django": (".py", r"^\s*(?:async )?def (\w+)\("),
    "rxjs": (".ts", r"^export function (\w+)[<(]"),
    "tokio": (".rs", r"^\s*(?:pub(?:\(\w+\))? )?(?:async |unsafe |const )*fn (\w+)[<(]"),
}


def sources(name: str) -> dict[str, str]:
    root = corpus(name)
    return {str(path.relative_to(root)): path.read_text() for path in sorted(root.rglob(f"*{CORPORA[name][0]}"))}


def functions_defined_once(name: str) -> list[tuple[str, str]]:
    """Each with its file, in a seeded order."""
    pattern = re.compile(CORPORA[name][1], re.MULTILINE)
    found = [(function, path) for path, text in sources(name).items() for function in pattern.findall(text)]
    counts = Counter(function for function, _ in found)
    once = [(function, path) for function, path in found if counts[function] == 1]
    random.Random(1).shuffle(once)
    return once


def report(measure: str, ours: float, other: float, what: str) -> None:
    print(f"{measure}: {ours:.2f} ms, {ours / other:.3f}x {what} ({other:.2f} ms)", flush=True)


def cold(root: Path, expected: str, *args: str) -> float:
    """From process start to a right answer, with no cache and no daemon."""
    with fresh(root) as parsimon:
        answers: list[str] = []
        spent = milliseconds(lambda: answers.append(parsimon.run(*args).stdout))
    assert expected in answers[0], f"{args} gave {answers[0]}"
    return spent


def first() -> None:
    for name in CORPORA:
        root, sample = corpus(name), functions_defined_once(name)[:20]
        for mode in ("symbol", "auto"):
            pairs = [
                (cold(root, path, "search", function, "--mode", mode), rg_milliseconds(root, "-nw", function))
                for function, path in sample
            ]
            report(f"{name}, first answer, {mode}", median(a for a, _ in pairs), median(b for _, b in pairs), "rg")


def timed_call(mcp: Mcp, expected: str, tool: str, **arguments: object) -> float:
    answers: list[str] = []
    spent = milliseconds(lambda: answers.append(mcp.call(tool, **arguments)))
    assert expected in answers[0], f"{tool} {arguments} gave {answers[0]}"
    return spent


def warm() -> None:
    """No name is asked twice, so no answer is remembered from an earlier call."""
    for name in CORPORA:
        root, names = corpus(name), functions_defined_once(name)
        size = min(100, len(names) // 4)
        searched, auto, read, called = (names[i * size : (i + 1) * size] for i in range(4))
        with fresh(root) as parsimon:
            parsimon.run("index")
            mcp = Mcp(parsimon)
            rg = median(rg_milliseconds(root, "-nw", function) for function, _ in searched[:20])
            for measure, times in {
                "symbol search": [timed_call(mcp, at, "search", query=it, mode="symbol") for it, at in searched],
                "auto search": [timed_call(mcp, at, "search", query=it) for it, at in auto],
                "symbol read": [timed_call(mcp, at, "read", targets=[f"{at}#{it}"]) for it, at in read],
                "callers": [timed_call(mcp, at, "graph", symbol=f"{at}#{it}") for it, at in called],
            }.items():
                report(f"{name}, warm {measure}", median(times), rg, "rg")
            mcp.close()


def keystroke() -> None:
    """Types into the middle of a file of about 3,000 lines; after each key the agent reads that function."""
    for name in ("django", "tokio"):
        path, text = min(sources(name).items(), key=lambda item: abs(item[1].count("\n") - 3000))
        lines = text.split("\n")
        once = {function for function, at in functions_defined_once(name) if at == path}
        line, function = next(
            (number, found[1])
            for number, content in enumerate(lines)
            if number > len(lines) // 2 and (found := re.match(CORPORA[name][1], content))
            if found[1] in once and content.endswith((":", "{"))
        )
        indent = " " * (len(lines[line]) - len(lines[line].lstrip()) + 4)
        with fresh(corpus(name)) as parsimon:
            parsimon.run("index")
            times = type_and_read(parsimon, path, text, line + 1, indent, function)
        floor = yardstick("parse", str(corpus(name) / path))
        measure = f"{name}, keystroke in {len(lines)} lines, 95th percentile"
        report(measure, percentile(times, 0.95), floor, "a bare tree-sitter parse")


def type_and_read(parsimon: Parsimon, path: str, text: str, line: int, indent: str, function: str) -> list[float]:
    lsp, mcp, uri = Lsp(parsimon), Mcp(parsimon), (parsimon.root / path).as_uri()
    lsp.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "", "version": 0, "text": text}})

    def insert(version: int, column: int, typed: str) -> None:
        at = {"line": line, "character": column}
        change = {"range": {"start": at, "end": at}, "text": typed}
        lsp.notify(
            "textDocument/didChange", {"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]}
        )

    def until_seen(expected: str) -> None:
        # The two connections race, so the agent may have to ask again.
        while expected not in mcp.call("read", targets=[f"{path}#{function}"]):
            pass

    def press(count: int) -> None:
        insert(count + 1, len(indent) + count, "x")
        until_seen("x" * (count + 1) + "();")

    insert(1, 0, f"{indent}x();\n")
    until_seen("x();")
    times = [milliseconds(partial(press, count)) for count in range(1, 300)]
    lsp.close()
    mcp.close()
    return times


def outline() -> None:
    for name, (_, pattern) in CORPORA.items():
        large = {path: text for path, text in sources(name).items() if text.count("\n") > 300}
        with fresh(corpus(name)) as parsimon:
            outlines = {path: parsimon.run("read", path, "--mode", "outline").stdout for path in large}
        functions = [(path, it) for path, text in large.items() for it in re.findall(pattern, text, re.MULTILINE)]
        lost = [f"{path}#{function}" for path, function in functions if function not in outlines[path]]
        share = tokens("".join(outlines.values())) / tokens("".join(large.values()))
        print(
            f"{name}, outlines of {len(large)} files: {share:.1%} of the tokens, {len(lost)} of {len(functions)} functions lost",
            *lost[:9],
        )


def stale() -> None:
    with copy_of("django") as root, fresh(root) as parsimon:
        mcp, paths, count = Mcp(parsimon), random.Random(1).choices(list(sources("django")), k=1000), 0
        for number, path in enumerate(paths):
            with (root / path).open("a") as file:
                file.write(f"\ndef written_{number}_times(): pass\n")
            count += not mcp.call("read", targets=[f"written_{number}_times"]).startswith(path)
        mcp.close()
    print(f"django, from a cold start: {count} stale answers in {len(paths)} rounds")


def callers() -> None:
    root, texts = corpus("django"), sources("django")
    rare = [it for it in functions_defined_once("django")[:60] if sum(it[0] in text for text in texts.values()) < 20]
    pairs = [(cold(root, path, "graph", it), rg_milliseconds(root, "-nw", it)) for it, path in rare[:20]]
    report("django, first callers query", median(a for a, _ in pairs), median(b for _, b in pairs), "rg")


def call_sites() -> None:
    """Python's own parser says where the calls are."""
    root, texts = corpus("django"), sources("django")
    sites: dict[str, set[tuple[str, int]]] = {name: set() for name, _ in functions_defined_once("django")[:1000]}
    for path, text in texts.items():
        for call in (node.func for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)):
            name = call.id if isinstance(call, ast.Name) else call.attr if isinstance(call, ast.Attribute) else ""
            sites.get(name, set()).add((path, call.end_lineno or 0))
    missed = []
    with fresh(root) as parsimon:
        parsimon.run("index")
        for name, path in functions_defined_once("django")[:1000]:
            answer = parsimon.json("graph", f"{path}#{name}")
            listed = {(it["path"], it["line"]) for it in answer.get("results", [])}
            missed += [f"{name} {at}:{line}" for at, line in sorted(sites[name] - listed)]
    total = sum(map(len, sites.values()))
    print(f"django, calls by the names of 1,000 functions defined once: {total - len(missed)} of {total} listed")
    print(*missed, sep="\n")


if __name__ == "__main__":
    MEASURES = {measure.__name__: measure for measure in (first, warm, keystroke, outline, stale, callers, call_sites)}
    for wanted in sys.argv[1:] or MEASURES:
        MEASURES[wanted]()
