"""Edits on real code: do they land where they should, whole, and at what cost?

usage: python3 benches/edit.py [MEASURE[=COUNT]...]    fuzzy symbols kills clients latency (default: all)
"""

import json
import os
import random
import re
import string
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from statistics import median

from harness import BINARY, Mcp, Parsimon, copy_of, corpus, fresh, milliseconds, percentile, yardstick

SUFFIXES = {"django": ".py", "rxjs": ".ts", "tokio": ".rs", "go-git": ".go", "jdk-http": ".java", "libgit2": ".c"}


def sources(root: Path, suffix: str) -> list[str]:
    return [str(path.relative_to(root)) for path in sorted(root.rglob("*")) if path.suffix == suffix]


def symbols_of(parsimon: Parsimon) -> list[str]:
    """The address of every definition."""
    parsimon.run("index")
    searches = [["search", start, "--mode", "symbol", "--limit", "1000000"] for start in string.ascii_letters + "_$"]
    hits = [hit for search in searches for hit in parsimon.json(*search)["results"]]
    return sorted({f"{hit['path']}#{hit['symbol'].removeprefix(hit['path'] + '#')}" for hit in hits})


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def perturbation(chance: random.Random, lines: list[str]) -> Callable[[list[str]], str]:
    """One to three of the ways in which a model miscopies code, to be applied to `old` and `new` alike."""
    indents = [indent_of(line) for line in lines if line.strip()]
    margin, has_tabs = os.path.commonprefix(indents), any("\t" in indent for indent in indents)
    unit = "\t" if has_tabs else "    "

    def restyled(line: str) -> str:
        indent = indent_of(line)
        if has_tabs:
            return indent.replace("\t", "    ") + line.lstrip()
        return indent.replace("    ", "\t") + line.lstrip()

    def curled(line: str) -> str:
        return re.sub(r"'", "\u2019", re.sub(r'"([^"]*)"', "\u201c\\1\u201d", line)).replace(" - ", " \u2013 ")

    shifts: list[Callable[[str], str]] = [
        lambda line: line.removeprefix(margin),
        lambda line: unit + line if line else "",
    ]
    ways: list[Callable[[str], str]] = [chance.choice(shifts), restyled, lambda line: line + " ", curled, str]
    chosen = sorted(chance.sample(range(len(ways)), chance.randint(1, 3)))

    def apply(lines: list[str]) -> str:
        for way in chosen:
            lines = [ways[way](line) for line in lines]
        return ("\r\n" if len(ways) - 1 in chosen else "\n").join(lines)

    return apply


@cache
def squeezed(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in text.split("\n"))


def seeded_edit(chance: random.Random, text: str) -> tuple[str, str, list[str]] | None:
    """A perturbed `old` and `new`, and the text that should result: before the place, at it and after it."""
    ending = "\r\n" if "\r\n" in text else "\n"
    lines = text.split(ending)
    start = chance.randrange(len(lines))
    end = min(len(lines), start + chance.randint(1, 6))
    # As an agent would, take more lines until no other place reads the same.
    while squeezed(text).count(squeezed("\n".join(lines[start:end]))) > 1:
        if end - start > 20:
            return None
        start, end = max(0, start - 1), min(len(lines), end + 1)
    old = lines[start:end]
    worded = [index for index, line in enumerate(old) if re.search(r"[A-Za-z]\w", line)]
    if not worded or not old[0].strip() or not old[-1].strip():
        return None
    index, new, kind = chance.choice(worded), list(old), chance.choice(["change", "change", "insert", "delete"])
    changed = re.sub(r"[A-Za-z]\w+", r"\g<0>Zq", old[index], count=1).rstrip()
    if kind == "change" or len(old) == 1:
        new[index] = changed
    elif kind == "insert":
        new.insert(index + 1, changed)
    else:
        del new[index]
    perturb = perturbation(chance, old)
    if perturb(old) in text or not "".join(new).strip():
        return None
    before, after = ending.join([*lines[:start], ""]), ending.join(["", *lines[end:]])
    return perturb(old), perturb(new), [before, ending.join(new), after]


def fuzzy(count: int = 10_000) -> None:
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, fresh(Path(folder).resolve()) as parsimon:
        mcp = Mcp(parsimon)
        for number, (name, suffix) in enumerate(SUFFIXES.items()):
            chance, paths = random.Random(name), sources(corpus(name), suffix)
            # Only Python is matched in a way of its own. The others need no parse, which would take most of the time.
            copy = parsimon.root / ("copy.py" if suffix == ".py" else "copy.txt")
            while outcomes.total() < count * (number + 1) // len(SUFFIXES):
                path = chance.choice(paths)
                text = (corpus(name) / path).read_bytes().decode()
                if not (seeded := seeded_edit(chance, text)):
                    continue
                old, new, expected = seeded
                copy.write_bytes(text.encode())
                # Deleting a line at random breaks the syntax, which is not what is measured here.
                answer = mcp.call("edit", path=copy.name, old=old, new=new, force=True)
                written = copy.read_bytes().decode()
                if written == "".join(expected):
                    outcome = "right"
                elif written == text:
                    outcome = "refused"
                elif written.startswith(expected[0]) and written.endswith(expected[2]):
                    outcome = "right place, other blanks or quotes"
                else:
                    outcome = "WRONG PLACE"
                outcomes[outcome] += 1
                if outcome != "right":
                    print(f"  {outcome}: {name}/{path} {json.dumps([old, new, answer])}"[:900], flush=True)
        mcp.close()
    print(f"perturbed edits: {dict(outcomes)}; {outcomes['right'] / count:.2%} land byte for byte", flush=True)


def symbols(every: int = 1) -> None:
    batch = 200
    for name in reversed(SUFFIXES):
        with fresh(corpus(name)) as parsimon:
            found, failed = symbols_of(parsimon)[::every], 0
            for start in range(0, len(found), batch):
                addresses = found[start : start + batch]
                read = parsimon.json("read", "--mode", "full", "--budget", "100000000", *addresses)
                for refused in read.get("refused", []):
                    print(f"  not read: {refused}"[:300], flush=True)
                    addresses.remove(refused["target"])
                    failed += 1
                pairs = zip(addresses, read["results"], strict=True)
                failed += changing(parsimon, [{"symbol": symbol, "new": shown["text"]} for symbol, shown in pairs])
            print(f"{name}: {len(found)} symbols written back, {failed} changed a byte or were refused", flush=True)


def changing(parsimon: Parsimon, edits: list[dict[str, str]]) -> int:
    answer = parsimon.run("call", "edit", "-", stdin=json.dumps({"edits": edits, "dry_run": True, "force": True}))
    if answer.stdout.startswith("nothing changed"):
        return 0
    if len(edits) == 1:
        print(f"  {edits[0]['symbol']}: {answer.stdout}{answer.stderr}"[:700], flush=True)
        return 1
    return changing(parsimon, edits[: len(edits) // 2]) + changing(parsimon, edits[len(edits) // 2 :])


def kills(count: int = 500) -> None:
    chance = random.Random(1)
    with copy_of("rxjs") as corpus_root:
        root = corpus_root / "src/internal/scheduler"
        (root / ".git").write_text("")
        paths = sources(root, ".ts")[:20]
        before = {path: (root / path).read_bytes() for path in sources(root, ".ts")}
        edits = json.dumps([{"path": path, "content": before[path].decode() + "// edited\n"} for path in paths])
        outcomes: Counter[str] = Counter()
        with fresh(root) as parsimon:
            parsimon.env["PARSIMON_NO_DAEMON"] = "1"
            assert len(paths) == 20 and parsimon.run("edit", edits).returncode == 0
            pending = next(Path(parsimon.env["PARSIMON_HOME"]).glob("state/edits/*")) / "pending"
            while outcomes["killed"] < count:
                for path in paths:
                    (root / path).write_bytes(before[path])
                # Half of the kills are aimed at one of the files, the others at any time after the journal is begun.
                aim = root / chance.choice(paths[:-1])
                inode, delay = aim.stat().st_ino, chance.choice([None, chance.uniform(0, 0.02)])
                child = subprocess.Popen([BINARY, "edit", edits], cwd=root, env=parsimon.env, stdout=subprocess.DEVNULL)
                while child.poll() is None and (not pending.exists() if delay else aim.stat().st_ino == inode):
                    pass
                time.sleep(delay) if delay else None
                child.kill()
                if child.wait() == 0:
                    continue
                changed = sum((root / path).read_bytes() != before[path] for path in paths)
                outcomes.update(["killed"] + ["between two files"] * (0 < changed < len(paths)))
                assert parsimon.run("read", paths[0]).returncode == 0
                tails = {(root / path).read_bytes().removeprefix(before[path]) for path in paths}
                is_clean = sorted(set(os.listdir(root)) - {".git"}) == sorted(before)
                ends = {frozenset([b""]): "nothing", frozenset([b"// edited\n"]): "all"}
                outcomes[ends.get(frozenset(tails), "TORN") if is_clean else "LITTER"] += 1
    print(f"kills during a 20-file edit: {dict(outcomes)}", flush=True)


def clients(count: int = 1000) -> None:
    with copy_of("rxjs") as root, fresh(root) as parsimon:
        (root / "shared.py").write_text("".join(f"# client {client}\n" for client in range(8)))
        apart = Parsimon(root, {**parsimon.env, "PARSIMON_NO_DAEMON": "1"})
        landed: list[str] = []

        def work(client: int) -> None:
            """Two clients run apart from the daemon, and every second one overwrites the file from its last read."""
            mcp, mark = Mcp(apart if client < 2 else parsimon), f"# client {client}\n"
            for number in range(count // 8):
                line = f"x_{client}_{number} = 1\n"
                if client % 2:
                    read = parsimon.json("read", "shared.py", "--mode", "full", "--budget", "1000000")["results"][0]
                    edit = {"content": read["text"].replace(mark, mark + line), "base": read["digest"]}
                else:
                    edit = {"old": mark, "new": mark + line}
                if mcp.call("edit", path="shared.py", **edit).startswith("1 edit"):
                    landed.append(line)
            mcp.close()

        threads = [threading.Thread(target=work, args=[client]) for client in range(8)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        found = Counter((root / "shared.py").read_text().splitlines(keepends=True))
        lost = sum(found[line] != 1 for line in landed)
    print(f"8 clients: {len(landed)} of {count} edits landed, {lost} lost or doubled", flush=True)


def write_and_sync(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def latency(count: int = 200) -> None:
    chance = random.Random(1)
    with copy_of("django") as root, fresh(root) as parsimon:
        parsimon.run("index")
        mcp = Mcp(parsimon)
        places = []
        for path in sources(root, ".py"):
            text = (root / path).read_text()
            returns = re.findall(r"^ +return [\w.]+\(.*\)\n", text, re.MULTILINE)
            places += [(path, line) for line in returns if text.count(line) == 1]
        ours, bare, answers = [], [], []
        for path, line in chance.sample(places, count):
            edit = partial(mcp.call, "edit", path=path, old=line, new=line.rstrip() + " or None\n")
            ours.append(milliseconds(lambda: answers.append(edit())))  # noqa: B023
            assert answers[-1].startswith("1 edit"), answers[-1]
            parse = yardstick("parse", str(root / path))
            (root.parent / "bare.py").write_bytes(data := (root / path).read_bytes())
            bare.append(parse + milliseconds(partial(write_and_sync, root.parent / "bare.py", data)))
        mcp.close()
    ratios = [a / b for a, b in zip(ours, bare, strict=True)]
    print(
        f"one-line edit: {median(ours):.2f} ms, bare write, sync and parse {median(bare):.2f} ms; "
        f"median ratio {median(ratios):.2f}x, 90th percentile {percentile(ratios, 0.9):.2f}x",
        flush=True,
    )


if __name__ == "__main__":
    measures: dict[str, Callable[..., None]] = {it.__name__: it for it in [fuzzy, symbols, kills, clients, latency]}
    for argument in sys.argv[1:] or measures:
        measure, *given = argument.split("=")
        measures[measure](*map(int, given))
