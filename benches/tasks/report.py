"""The tables of docs/tasks.md."""

from collections.abc import Callable, Sequence

from contenders.roster import RIVALS

from tasks.catalogue import TASKS
from tasks.pricing import Outcome

BEST_RIVAL = "best rival"
TARGETS: dict[str, Callable[[Outcome], float]] = {
    "tokens": lambda it: it.result_tokens,
    "trips": lambda it: len(it.turns),
    "cost": lambda it: it.cost(),
}
TOTALS: dict[str, Callable[[Outcome], float]] = {
    "Tool-result tokens": TARGETS["tokens"],
    "Round trips": TARGETS["trips"],
    "Calls": lambda it: it.calls,
    "Modelled cost": TARGETS["cost"],
    "Modelled cost as a session's first task": lambda it: it.cost(is_first=True),
}

# One task's outcomes, by way.
Row = dict[str, Outcome]


def by_task(outcomes: dict[tuple[str, str], Outcome]) -> list[Row]:
    rows = [{way: it for (label, way), it in outcomes.items() if label == task.label} for task in TASKS]
    for row in rows:
        if rivals := [it for way, it in row.items() if way in RIVALS]:
            row[BEST_RIVAL] = min(rivals, key=lambda it: it.rank)
    return [row for row in rows if row]


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print()
    for cells in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(cells)} |")


def total(rows: list[Row], way: str, measure: Callable[[Outcome], float]) -> float:
    return sum(measure(row[way]) for row in rows)


def change(rows: list[Row], way: str, measure: Callable[[Outcome], float]) -> str:
    """Empty for native tools themselves, and where they were not run."""
    if way == "native" or not all("native" in row for row in rows):
        return ""
    return f"{total(rows, way, measure) / total(rows, 'native', measure) - 1:+.0%}"


def total_and_change(rows: list[Row], way: str, measure: Callable[[Outcome], float]) -> str:
    return f"{total(rows, way, measure):,.0f} ({change(rows, way, measure)})".removesuffix(" ()")


def triple(rows: list[Row], way: str) -> str:
    """As changes from native tools, where there are any to compare with."""
    return " / ".join(change(rows, way, it) or f"{total(rows, way, it):,.0f}" for it in TARGETS.values())


def passes(rows: list[Row], way: str) -> str:
    return str(sum(not row[way].problems for row in rows))


def cheapest(row: Row, ways: list[str]) -> str:
    return min(ways, key=lambda way: row[way].rank)


def print_totals(rows: list[Row], ways: list[str]) -> None:
    lines = [[name, *(total_and_change(rows, way, it) for way in ways)] for name, it in TOTALS.items()]
    lines.append(["Checks passed", *(passes(rows, way) for way in ways)])
    winners = [cheapest(row, ways) for row in rows]
    lines.append(["Tasks where it is cheapest", *(str(winners.count(way)) for way in ways)])
    table([f"{len(rows)} tasks", *ways], lines)


def print_rivals(rows: list[Row]) -> None:
    lines = []
    for name in RIVALS:
        if some := [row for row in rows if name in row]:
            used = sum(row[name].server_calls > 0 for row in some)
            lines.append([name, str(len(some)), str(used), passes(some, name), triple(some, name)])
    if lines:
        table(["Rival", "Tasks", "With its tools", "Passed", "Tokens / trips / cost"], lines)


def losses(row: Row, ways: list[str]) -> str:
    """The measures in which another way that passes does better than parsimon."""
    others = [row[way] for way in ways if not row[way].problems]
    if row["parsimon"].problems:
        return "the check"
    return ", ".join(name for name, it in TARGETS.items() if min(map(it, others)) < it(row["parsimon"]))


def print_tasks(rows: list[Row], ways: list[str]) -> None:
    def cell(row: Row, way: str) -> str:
        outcome = row[way]
        figures = " / ".join(f"{it(outcome):,.0f}" for it in TARGETS.values())
        remarks = [
            f"**{figures}**" if way == cheapest(row, ways) else figures,
            outcome.way if way == BEST_RIVAL else "",
            "(unused)" if outcome.listing_tokens and not outcome.server_calls else "",
            "FAILED" if outcome.problems else "",
        ]
        return " ".join(filter(None, remarks))

    head = ["Tokens / trips / cost", *ways]
    lines = [[row[ways[0]].task, *(cell(row, way) for way in ways)] for row in rows]
    if "parsimon" in ways:
        head.append("parsimon loses on")
        lines = [[*line, losses(row, ways)] for line, row in zip(lines, rows, strict=True)]
    table(head, lines)


def print_report(outcomes: dict[tuple[str, str], Outcome]) -> None:
    rows = by_task(outcomes)
    ways = [way for way in (rows[0] if rows else ()) if way not in RIVALS and all(way in row for row in rows)]
    if not ways:
        print("no way has done all of these tasks")
        return
    kinds: dict[str, list[Row]] = {}
    for row in rows:
        kinds.setdefault(row[ways[0]].task.split()[0], []).append(row)
    groups = {f"{kind} ({len(some)})": some for kind, some in kinds.items()}

    print_totals(rows, ways)
    table(["Tokens / trips / cost", *ways], [[name, *(triple(it, way) for way in ways)] for name, it in groups.items()])
    print_rivals(rows)
    print_tasks(rows, ways)
    times = [
        [name, *(total_and_change(some, way, lambda it: it.milliseconds) for way in ways)]
        for name, some in {**groups, "all": rows}.items()
    ]
    table(["Wall time in tools, ms", *ways], times)
