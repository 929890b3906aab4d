"""Concept search on django, side by side with `rg`. docs/concept-search.md has the figures."""

import argparse
import statistics
import time

import harness

QUESTIONS = [
    "how are passwords hashed and verified",
    "where is the csrf token checked",
    "turn a queryset filter into SQL",
    "detect changes between models to write a migration",
    "resolve a URL to a view",
    "parse multipart file uploads",
    "expire old sessions",
    "escape HTML in template variables",
    "send mail over SMTP",
    "roll back a transaction to a savepoint",
    "reload the development server when a file changes",
    "split results into pages",
]


def resident_megabytes(parsimon: harness.Parsimon) -> float:
    with open(f"/proc/{parsimon.json('status')['pid']}/statm") as statm:
        return int(statm.read().split()[1]) * 4096 / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    with harness.copy_of("django") as root, harness.fresh(root) as parsimon:
        parsimon.run("index")
        mcp = harness.Mcp(parsimon)

        def ask(question: str) -> float:
            started = time.perf_counter()
            answer = mcp.call("search", query=question, mode="concept")
            assert ".py" in answer, answer
            return (time.perf_counter() - started) * 1000

        before = resident_megabytes(parsimon)
        first = ask(QUESTIONS[0])
        grown = resident_megabytes(parsimon) - before
        warm, rg, edited = [], [], []
        for question in QUESTIONS * rounds:
            warm.append(ask(question))
            rg.append(harness.rg_milliseconds(root, "-nw", max(question.split(), key=len)))
        target = next(root.rglob("paginator.py"))
        for number, question in enumerate(QUESTIONS):
            target.write_text(f"{target.read_text()}\ndef added_{number}(): pass\n")
            edited.append(ask(question))
        mcp.close()

    one_rg = statistics.median(rg)
    print(f"one rg                {one_rg:8.1f} ms")
    for name, value in [
        ("first question", first),
        ("warm, median", statistics.median(warm)),
        ("warm, 95th", harness.percentile(warm, 0.95)),
        ("after a write, median", statistics.median(edited)),
    ]:
        print(f"{name:22}{value:8.1f} ms  {value / one_rg:6.2f} of rg")
    print(f"daemon grew by        {grown:8.1f} MB")


if __name__ == "__main__":
    main()
