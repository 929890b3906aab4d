"""parsimon on the Linux kernel, when idle, beside a build, and as its input grows. Linux only.

usage: python3 benches/scale.py [MEASURE...]    first kernel idle build growth (default: all)
"""

import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from core import cold, functions_defined_once, report, timed_call, type_and_read
from harness import (
    Lsp,
    Mcp,
    Parsimon,
    corpus,
    fresh,
    milliseconds,
    percentile,
    resident_megabytes,
    rg_milliseconds,
    yardstick,
)

C_FUNCTION = re.compile(r"^(?:static )?(?:int|void|bool) (\w{12,})\([^;{]*\)\n\{$", re.MULTILINE)


def kernel_functions(count: int) -> list[tuple[str, str]]:
    """One function from each of a seeded sample of files, with that file."""
    root, rng = corpus("linux"), random.Random(1)
    paths = sorted(str(path.relative_to(root)) for path in root.rglob("*.c") if not path.is_symlink())
    found: dict[str, str] = {}
    for path in rng.sample(paths, count * 2):
        if names := C_FUNCTION.findall((root / path).read_text(errors="replace")):
            found.setdefault(rng.choice(names), path)
    return list(found.items())[:count]


def processes(parsimon: Parsimon) -> list[Path]:
    """The fronts, the daemon and its workers."""

    def is_ours(process: Path) -> bool:
        try:
            return parsimon.env["PARSIMON_HOME"].encode() in (process / "environ").read_bytes()
        except OSError:
            return False

    return [process for process in Path("/proc").glob("[0-9]*") if is_ours(process)]


def total(parsimon: Parsimon, file: str, measure: Callable[[str], float]) -> float:
    figure = 0.0
    for process in processes(parsimon):
        try:
            figure += measure((process / file).read_text())
        except (OSError, IndexError):
            continue
    return figure


def megabytes(parsimon: Parsimon) -> float:
    return total(parsimon, "smaps_rollup", resident_megabytes)


def cpu_ticks(parsimon: Parsimon) -> float:
    return total(parsimon, "stat", lambda text: sum(map(int, text.rsplit(")", 1)[1].split()[11:13])))


def size_of(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file() and not path.is_symlink()) / 1e6


def first() -> None:
    root = corpus("linux")
    pairs = [
        (cold(root, path, "search", name, "--mode", "symbol"), rg_milliseconds(root, "-nw", name))
        for name, path in kernel_functions(5)
    ]
    report("linux, first answer", median(a for a, _ in pairs), median(b for _, b in pairs), "rg")


def symbol_and_keystroke(
    parsimon: Parsimon, names: Sequence[tuple[str, str]], path: str, opening: str
) -> tuple[float, float]:
    """Medians. The keys go into the first function after the middle of `path` whose head matches `opening`."""
    mcp = Mcp(parsimon)
    symbol = median(timed_call(mcp, name, "search", query=name, mode="symbol") for name, _ in names)
    mcp.close()
    text = (parsimon.root / path).read_text()
    head = re.compile(opening, re.MULTILINE).search(text, len(text) // 2)
    assert head
    line = text.count("\n", 0, head.end()) + 1
    indent = re.split(r"\S", text.split("\n")[line])[0]
    return symbol, median(type_and_read(parsimon, path, text, line, indent, head[1]))


def kernel() -> None:
    root, names = corpus("linux"), kernel_functions(1230)
    with fresh(root) as parsimon:
        full = milliseconds(lambda: parsimon.run("index"))
        report("linux, full index", full, yardstick("floor", str(root)), "the floor")
        parsimon.run("stop")
        report("linux, restart to warm", milliseconds(lambda: parsimon.run("index")), full, "a full index")
        cache, source = Path(parsimon.env["PARSIMON_HOME"], "cache"), size_of(root)
        index, facts = size_of(cache / "trees"), size_of(cache / "facts")
        print(f"linux, index: {index:.0f} MB, {index / source:.1%} of {source:.0f} MB; facts: {facts:.0f} MB")

        # Both files have about 3,000 lines.
        symbol, key = symbol_and_keystroke(parsimon, names[:200], "mm/page-writeback.c", C_FUNCTION.pattern)
        with fresh(corpus("django")) as django:
            django.run("index")
            few = functions_defined_once("django")[:200]
            base = symbol_and_keystroke(django, few, "django/db/models/sql/query.py", r"^    def (\w+)\(.*:$")
        report("linux, warm symbol search", symbol, base[0], "django")
        report("linux, keystroke until read", key, base[1], "django")

        mcp = Mcp(parsimon)
        pairs = [
            (timed_call(mcp, name[2:-1], "search", query=name[2:-1], mode="text"), rg_milliseconds(root, name[2:-1]))
            for name, _ in names[200:230]
        ]
        report("linux, rare substring", median(a for a, _ in pairs), median(b for _, b in pairs), "rg")

        relations, times, peak = ["callers", "callees", "refs", "impact", "tests"], [], 0.0
        for number, (name, path) in enumerate(names[230:]):
            times.append(timed_call(mcp, name, "graph", symbol=f"{path}#{name}", relation=relations[number % 5]))
            peak = max(peak, megabytes(parsimon) if number % 50 == 0 else 0)
        after = megabytes(parsimon)
        print(
            f"linux, {len(times)} graph queries: median {median(times):.1f} ms, 95th {percentile(times, 0.95):.0f} ms"
        )
        print(f"linux, memory after them: {after:.0f} MB, highest sample {max(peak, after):.0f} MB")
        mcp.close()

        parsimon.run("stop")
        parsimon.run("index")
        mcp = Mcp(parsimon)
        report("linux, map of the layout", timed_call(mcp, "drivers/", "map"), full, "a full index")
        report("linux, map of mm", timed_call(mcp, "central symbols", "map", path="mm"), full, "a full index")
        print(f"linux, memory after those maps: {megabytes(parsimon):.0f} MB")
        mcp.close()


def idle() -> None:
    path = "django/utils/text.py"
    with fresh(corpus("django")) as parsimon:
        parsimon.run("index")
        lsp, uri, text = Lsp(parsimon), (parsimon.root / path).as_uri(), (parsimon.root / path).read_text()
        lsp.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "", "version": 0, "text": text}})
        sizes, rng = [], random.Random(1)
        for key in range(100_000):
            # Ten letters of an ever new name, which are then taken back one by one.
            typed = key % 20 < 10
            column = key % 20 if typed else 19 - key % 20
            span = {"start": {"line": 0, "character": column}, "end": {"line": 0, "character": column + (not typed)}}
            change = {"range": span, "text": rng.choice("abcdefghijklmnopqrstuvwxyz") if typed else ""}
            document = {"uri": uri, "version": key + 1}
            lsp.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
            lsp.request("textDocument/definition", {"textDocument": document, "position": span["start"]})
            if key + 1 in (1000, 100_000):
                time.sleep(7)
                sizes.append(megabytes(parsimon))
        print(f"memory after 1,000 and 100,000 keystrokes: {sizes[0]:.1f} and {sizes[1]:.1f} MB")
        before = cpu_ticks(parsimon)
        time.sleep(20)
        print(f"processor time in 20 idle seconds: {cpu_ticks(parsimon) - before:.0f} ticks")
        lsp.close()


def build() -> None:
    """The build is one busy process for each core."""
    script = 'for n in $(seq "$(nproc)"); do awk "BEGIN { while (i++ < 100000000); }" & done; wait'
    run_build = partial(subprocess.run, ["sh", "-c", script], check=True)
    alone = milliseconds(run_build)
    with fresh(corpus("linux")) as parsimon:
        mcp = Mcp(parsimon)
        mcp.call("read", targets=["README"])
        time.sleep(3)
        report("a build while linux is indexed", milliseconds(run_build), alone, "the build alone")
        status = parsimon.json("status")
        assert status["indexed"] < status["files"], "the index was done too early to matter"
        mcp.close()


def module(number: int, functions: int, uses: int = 1) -> str:
    body = "    total += shared(total)\n" * uses
    defined = (f"def f{number}_{n}(total):\n{body}    return total\n\n" for n in range(functions))
    return "from base import shared\n\n" + "".join(defined)


def cost(files: Sequence[str], work: Callable[[Parsimon], object]) -> tuple[float, float]:
    with tempfile.TemporaryDirectory(prefix="growth-") as folder, fresh(Path(folder)) as parsimon:
        Path(folder, "base.py").write_text("def shared(value):\n    return value\n")
        for number, text in enumerate(files):
            Path(folder, f"p{number // 100}").mkdir(exist_ok=True)
            Path(folder, f"p{number // 100}/m{number}.py").write_text(text)
        return milliseconds(lambda: work(parsimon)), megabytes(parsimon)


def growth() -> None:
    def index(parsimon: Parsimon) -> None:
        status = parsimon.json("index")
        assert status["indexed"] == status["files"] and not status["problems"], status

    def references(uses: int, parsimon: Parsimon) -> None:
        assert parsimon.json("graph", "shared", "--relation", "refs")["total"] >= uses

    def clients(count: int, parsimon: Parsimon) -> None:
        def ask(client: int) -> None:
            mcp = Mcp(parsimon)
            for n in range(100):
                timed_call(mcp, f"m{client}.py", "read", targets=[f"f{client}_{n}"])
            attached.append(mcp)

        parsimon.run("index")
        with ThreadPoolExecutor(count) as pool:
            list(pool.map(ask, range(count)))

    attached: list[Mcp] = []
    kinds: dict[str, Callable[[int], tuple[float, float]]] = {
        "files, from 200": lambda n: cost([module(it, 10) for it in range(200 * n)], index),
        "file size, from 35 KB": lambda n: cost([module(0, 500 * n)], index),
        "uses of one name, from 1,000": lambda n: cost(
            [module(it, 10, n) for it in range(100)], partial(references, 1000 * n)
        ),
        "clients, from 1": lambda n: cost([module(it, 100) for it in range(100)], partial(clients, n)),
    }
    for kind, measure in kinds.items():
        print(kind, *(f"{n}x: {it[0]:.0f} ms, {it[1]:.0f} MB" for n in (1, 10, 100) for it in [measure(n)]), sep=" | ")
    for mcp in attached:
        mcp.close()


if __name__ == "__main__":
    MEASURES = {measure.__name__: measure for measure in (first, kernel, idle, build, growth)}
    for wanted in sys.argv[1:] or MEASURES:
        MEASURES[wanted]()
