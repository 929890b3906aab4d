"""The speed of `git`, `rev` and `map` on django, each beside its yardstick in the same run."""

import random
import subprocess
from collections.abc import Callable
from pathlib import Path
from statistics import median

from harness import Mcp, copy_of, fresh, milliseconds, rg_milliseconds

ROUNDS = 21


def git(root: Path, *args: str) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    subprocess.run(["git", *identity, *args], cwd=root, check=True, capture_output=True)


def git_status_milliseconds(root: Path) -> float:
    return milliseconds(lambda: git(root, "status"))


def report(what: str, ours: float, yardstick: str, theirs: float, target: str) -> None:
    print(f"{what}: {ours:.1f} ms, {ours / theirs:.2f} times {yardstick} ({theirs:.1f} ms); {target}")


def side_by_side(ours: Callable[[], object], theirs: Callable[[], float]) -> tuple[float, float]:
    ours()
    pairs = [(milliseconds(ours), theirs()) for _ in range(ROUNDS)]
    return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)


def main() -> None:
    with copy_of("django") as root, fresh(root) as parsimon:
        sources = sorted(path for path in root.rglob("*.py") if path.stat().st_size > 0)

        def edit(paths: list[Path], mark: str) -> None:
            for path in paths:
                path.write_text(f"{path.read_text()}\n\ndef {mark}():\n    pass\n")

        # Each older revision differs from the work tree in 50 files whose texts the cache has never seen.
        for number in range(5):
            edit(random.Random(number).sample(sources, 50), f"only_in_revision_{number}")
            git(root, "commit", "-qam", "Older")
            git(root, "tag", f"r{number}")
            git(root, "reset", "-q", "--hard", "HEAD~1")
        index = milliseconds(lambda: parsimon.run("index"))
        mcp = Mcp(parsimon)

        def ask(expected: str, tool: str, **arguments: str) -> None:
            answer = mcp.call(tool, **arguments)
            assert expected in answer, answer

        def at_revision(name: str, expected: str) -> float:
            git(root, "status")
            return milliseconds(lambda: ask(expected, "search", query=expected, mode="symbol", rev=name))

        first = median(at_revision(f"r{number}", "get_object_or_404") for number in range(3))
        report("first symbol query at a revision", first, "a full index", index, "target 0.1")
        worst = median(at_revision(f"r{number}", f"only_in_revision_{number}") for number in (3, 4))
        report("the same, for a name in all 50 files", worst, "a full index", index, "for comparison")

        for state, edited in (("clean", 0), ("3 files edited", 3)):
            edit(random.Random(9).sample(sources, edited), "fresh")
            ours, theirs = side_by_side(lambda: ask("on main", "git"), lambda: git_status_milliseconds(root))
            report(f"status, {state}", ours, "git status", theirs, "target 2")

        print(f"first overview: {milliseconds(lambda: ask('central symbols', 'map')):.0f} ms")
        ours, theirs = side_by_side(lambda: ask("central", "map"), lambda: rg_milliseconds(root, "-c", "import"))
        report("overview, warm", ours, "rg -c import", theirs, "target 2")
        edit([root / "django/shortcuts.py"], "later")
        report("overview after an edit", milliseconds(lambda: ask("central", "map")), "rg", theirs, "for comparison")
        mcp.close()


if __name__ == "__main__":
    main()
