"""parsimon beside tokensave, Token Savior, CodeGraph, Serena and ripgrep: the same seeded questions, judged apart.

usage: python3 benches/rivals.py [--tools NAME...] [--corpora NAME...] [--questions N] [--answers FOLDER]

Installs what is missing into $PARSIMON_RIVALS (~/.cache/parsimon-rivals), then cuts the network. docs/benchmarks.md
defines the measures.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median

from contenders.base import Call, Connection, Contender
from contenders.isolation import Sandbox, is_isolated, isolate, megabytes_of_descendants, sandbox
from contenders.judge import KINDS, Question, questions
from contenders.roster import CONTENDERS, RIVALS, install
from harness import corpus, milliseconds, percentile, tokens, tokens_of_each, yardstick

# A start is repeated while it is quick, since a single short time is mostly noise.
MOST_STARTS, REPEAT_WITHIN_MS = 5, 3000
WARM_UP_QUESTIONS, SPARE_QUESTIONS = 2, 30

FIRST, INDEX, RESTART = "Start to first right answer, ms", "Full index, ms", "Restart with a cache, ms"
MEMORY, LISTING = "Memory of all processes, MB", "Tool list, tokens"

Questions = dict[str, list[Question]]


@dataclass
class Answer:
    asked: Call
    text: str
    milliseconds: float
    facts: list[bool]
    tokens: int = 0


@dataclass
class Result:
    figures: dict[str, float] = field(default_factory=dict)
    answers: dict[str, list[Answer]] = field(default_factory=dict)


def ask(contender: Contender, connection: Connection, question: Question) -> Answer:
    name, path = question.function.name, question.function.path
    asked = {
        "find": contender.find(name),
        "read": contender.read(name, path),
        "outline": contender.outline(path),
        "callers": contender.callers(name, path),
    }[question.kind]
    started = time.perf_counter()
    text = connection.ask(asked)
    return Answer(asked, text, (time.perf_counter() - started) * 1000, question.facts(text))


def start(contender: Contender, box: Sandbox, spare: Iterator[Question]) -> Connection:
    """Returns at the first right answer. A wrong one is followed by another question."""
    connection, last = contender.connect(box), ""
    for question in spare:
        answer = ask(contender, connection, question)
        if all(answer.facts):
            return connection
        last = answer.text
    raise RuntimeError(f"{contender.name} gave no right answer; the last was: {last[:500]}")


def repeated(run: Callable[[], dict[str, float]]) -> dict[str, float]:
    runs = [run()]
    while len(runs) < MOST_STARTS and sum(max(it.values()) for it in runs) < REPEAT_WITHIN_MS:
        runs.append(run())
    return {measure: median(it[measure] for it in runs) for measure in runs[0]}


def measure(contender: Contender, name: str, asked: Questions, count: int) -> Result:
    result, spare = Result(), iter(asked["find"][WARM_UP_QUESTIONS + count :])

    def index(box: Sandbox) -> float:
        return milliseconds(lambda: box.must(*contender.index_command(box) or []))

    def index_alone() -> dict[str, float]:
        with sandbox(name) as box:
            contender.configure(box)
            return {INDEX: index(box)}

    def whole_life() -> dict[str, float]:
        """A start without a cache and one with it. The first time, the warm questions follow."""
        with sandbox(name) as box:
            contender.configure(box)
            started = time.perf_counter()
            figures = {INDEX: index(box)} if contender.needs_index else {}
            connection = start(contender, box, spare)
            figures[FIRST] = (time.perf_counter() - started) * 1000
            contender.until_warm(box)
            connection.close()

            started = time.perf_counter()
            connection = start(contender, box, spare)
            contender.until_warm(box)
            figures[RESTART] = (time.perf_counter() - started) * 1000
            if not result.answers:
                for kind in KINDS:
                    answers = [ask(contender, connection, it) for it in asked[kind][: WARM_UP_QUESTIONS + count]]
                    result.answers[kind] = answers[WARM_UP_QUESTIONS:]
                result.figures |= {MEMORY: megabytes_of_descendants(), LISTING: tokens(connection.listing())}
            connection.close()
            if not contender.index_command(box):
                figures[INDEX] = figures[FIRST]
            return figures

    result.figures |= repeated(whole_life)
    if INDEX not in result.figures:
        result.figures |= repeated(index_alone)
    if contender.name == "rg":
        result.figures = {FIRST: result.figures[FIRST]}
    for kind, answers in result.answers.items():
        for answer, count_of_tokens in zip(answers, tokens_of_each([it.text for it in answers]), strict=True):
            answer.tokens = count_of_tokens
        times = [it.milliseconds for it in answers]
        result.figures |= {
            f"Warm {kind}, median ms": median(times),
            f"Warm {kind}, 95th percentile ms": percentile(times, 0.95),
            f"Warm {kind}, mean tokens": mean(it.tokens for it in answers),
            f"Warm {kind}, % of facts found": 100 * mean(fact for it in answers for fact in it.facts),
        }
    return result


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 20 else f"{value:.2g}"


def print_table(name: str, results: dict[str, Result]) -> None:
    print(f"\n| {name} | {' | '.join(results)} |\n|---|{'---|' * len(results)}")
    warm = [it for it in next(iter(results.values())).figures if it.startswith("Warm")]
    for row in (FIRST, INDEX, RESTART, MEMORY, LISTING, *warm):
        print(f"| {row} | {' | '.join(figure(it.figures.get(row)) for it in results.values())} |")


def print_targets(results: dict[str, Result], floor: float) -> None:
    ours, rivals = results["parsimon"], {name: it for name, it in results.items() if name in RIVALS}

    def row(what: str, ratio: float, most: float) -> None:
        print(f"| {what} | {ratio:.3g} | {most:g} | {'met' if ratio <= most else 'missed'} |")

    def against_best(measure: str, most: float) -> None:
        if rivals:
            best = min(rivals, key=lambda name: rivals[name].figures[measure])
            row(f"{measure}: {best}", ours.figures[measure] / rivals[best].figures[measure], most)

    print("\n| parsimon as a share of | Ratio | At most | |\n|---|---|---|---|")
    against_best(FIRST, 1 / 50)
    if "rg" in results:
        row(f"{FIRST}: rg", ours.figures[FIRST] / results["rg"].figures[FIRST], 3)
    against_best(INDEX, 1 / 5)
    row(f"{INDEX}: the floor, {figure(floor)}", ours.figures[INDEX] / floor, 2.5)
    row(f"{RESTART}: its own full index", ours.figures[RESTART] / ours.figures[INDEX], 1 / 10)
    against_best(MEMORY, 1 / 2)
    for kind in KINDS:
        against_best(f"Warm {kind}, median ms", 1)
        against_best(f"Warm {kind}, 95th percentile ms", 1)
        ratios = {}
        for name, rival in rivals.items():
            pairs = zip(ours.answers[kind], rival.answers[kind], strict=True)
            if right := [(a.tokens, b.tokens) for a, b in pairs if all(a.facts + b.facts)]:
                ratios[f"{name}, on {len(right)} that both got right"] = sum(a for a, _ in right) / sum(
                    b for _, b in right
                )
        if ratios:
            leanest = max(ratios, key=lambda name: ratios[name])
            row(f"Tokens of {kind}: {leanest}", ratios[leanest], 1)


def save_answers(file: Path, result: Result) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    answers = [it for some in result.answers.values() for it in some]
    file.write_text(
        "".join(
            f"> {it.asked}  ({sum(it.facts)} of {len(it.facts)} facts, {it.tokens} tokens)\n{it.text}\n\n"
            for it in answers
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", nargs="+", choices=list(CONTENDERS), default=list(CONTENDERS))
    parser.add_argument("--corpora", nargs="+", choices=["django", "tokio"], default=["django", "tokio"])
    parser.add_argument("--questions", type=int, default=40, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--answers", type=Path, help="a folder for every answer's text")
    arguments = parser.parse_args()
    if not is_isolated():
        install(arguments.tools)
    isolate()
    for name in arguments.corpora:
        asked = questions(corpus(name), WARM_UP_QUESTIONS + arguments.questions + SPARE_QUESTIONS, arguments.seed)
        results, floor = {}, 0.0
        for tool in arguments.tools:
            if reason := CONTENDERS[tool].cannot_run(name):
                print(f"{tool} is left out on {name}: {reason}")
                continue
            results[tool] = measure(CONTENDERS[tool], name, asked, arguments.questions)
            if tool == "parsimon":
                # At once, since a shared machine's speed drifts within minutes.
                floor = median(yardstick("floor", str(corpus(name))) for _ in range(MOST_STARTS))
            if arguments.answers:
                save_answers(arguments.answers / f"{name}-{tool}.txt", results[tool])
        if results:
            print_table(name, results)
        if "parsimon" in results:
            print_targets(results, floor)


if __name__ == "__main__":
    main()
