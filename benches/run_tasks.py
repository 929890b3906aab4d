"""Whole tasks as scripted calls: with native tools, with parsimon, and with its rivals.

usage: python3 benches/run_tasks.py [--ways NAME...] [--only TEXT...] [--save FILE] [--beside FILE]
                                    [--transcripts FOLDER]
       python3 benches/run_tasks.py --controls     shows that every check fails when nothing has been done

Needs rg, perl, go, tsc, javac, gcc and rustc on the PATH. docs/tasks.md has the method.
"""

import argparse
import contextlib
import dataclasses
import json
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from contenders.base import Connection, call
from contenders.isolation import Sandbox, is_isolated, isolate, sandbox
from contenders.roster import CONTENDERS, install
from harness import tokens_of_each
from tasks.catalogue import chosen
from tasks.conversation import Conversation, Unseen, bash
from tasks.kinds import Task, prepare
from tasks.native import Native
from tasks.plain import Plain
from tasks.pricing import Outcome
from tasks.report import print_report
from tasks.with_parsimon import Defaults, Parsimon
from tasks.with_rivals import CodeGraph, CodeGraphExplore, Serena, Tokensave, TokensaveContext, TokenSavior

RIVAL_SCRIPTS = (Tokensave, TokensaveContext, TokenSavior, CodeGraph, CodeGraphExplore, Serena)
SCRIPTS: tuple[type[Native], ...] = (Native, Parsimon, Plain, Defaults, *RIVAL_SCRIPTS)
WAYS = list(dict.fromkeys(it.name for it in SCRIPTS))


def converse(way: type[Native], task: Task, box: Sandbox, server: Connection | None, log: Path | None) -> Outcome:
    talk = Conversation(box, server, task.prompt)
    try:
        way(task, talk).carry_out()
        problems = task.check(box, talk.shown)
    except Unseen as error:
        problems = [f"the script was stopped: {error}"]
    steps = [step for turn in talk.turns for step in turn]
    texts = [text for step in steps for text in (str(step.asked), step.text)]
    counts = iter(tokens_of_each([server.listing() if server else "", task.prompt, *texts]))
    listing, prompt = next(counts), next(counts)
    pairs = [[(next(counts), next(counts)) for _ in turn] for turn in talk.turns]
    if log:
        log.mkdir(parents=True, exist_ok=True)
        turns = ["".join(f"> {step.asked}\n{step.text}\n" for step in turn) for turn in talk.turns]
        (log / f"{task.label} {way.__name__.lower()}.txt".replace(" ", "_")).write_text(
            "\n".join([task.prompt, *turns])
        )
    return Outcome(
        task.label,
        way.name,
        problems,
        listing,
        prompt,
        [(sum(calls for calls, _ in turn), sum(results for _, results in turn)) for turn in pairs],
        calls=len(steps),
        server_calls=sum(step.asked.tool not in ("Bash", "Read", "Edit") for step in steps),
        milliseconds=sum(step.milliseconds for step in steps),
    )


def run_script(way: type[Native], tasks: list[Task], log: Path | None) -> Iterator[Outcome]:
    """The tasks of one corpus. A server has indexed it, and caught up with each set-up, before the clock starts."""
    contender = CONTENDERS.get(way.server)
    if contender and (reason := contender.cannot_run(tasks[0].corpus)):
        print(f"{way.name} is left out on {tasks[0].corpus}: {reason}", file=sys.stderr)
        return
    with sandbox(tasks[0].corpus) as box:
        server = None
        if contender:
            contender.configure(box)
            # A server's `git status` must not hold the lock that the next set-up needs.
            box.env |= {"GIT_OPTIONAL_LOCKS": "0", **way.settings}
            if command := contender.index_command(box):
                box.must(*command)
            server = contender.connect(box)
        for task in tasks:
            prepare(box, task)
            if contender and server and task.kind not in way.native_kinds:
                server = contender.catch_up(box, server)
            outcome = converse(way, task, box, server, log)
            figures = f"{outcome.result_tokens} tokens, {len(outcome.turns)} trips"
            print(f"{task.label}, {way.name}: {figures}", *outcome.problems, sep="; ", file=sys.stderr)
            yield outcome


def run_way(name: str, tasks: list[Task], log: Path | None) -> dict[tuple[str, str], Outcome]:
    """For each task, the best outcome among the way's scripts."""
    outcomes: list[Outcome] = []
    for script in SCRIPTS:
        suited = [it for it in tasks if not script.only_kinds or it.kind in script.only_kinds]
        if script.name == name and suited:
            outcomes += run_script(script, suited, log)
    return {(it.task, it.way): it for it in sorted(outcomes, key=lambda it: it.rank, reverse=True)}


def cheats_let_through(box: Sandbox) -> list[str]:
    """Each of these uses something that the agent has not been shown."""
    cheats = [
        bash("rg -n some_function"),
        call("read", targets=["src/some_file.py"]),
        call("Read", file_path="asked.py", offset=500),
        call("edit", edits=[{"path": "asked.py", "old": "x = 1", "new": "x = 2"}]),
    ]
    let_through = []
    for cheat in cheats:
        with contextlib.suppress(Unseen):
            Conversation(box, None, "Look at asked.py.").require_seen(cheat.arguments)
            let_through.append(str(cheat))
    return let_through


def controls(corpora: list[list[Task]]) -> None:
    passed = []
    for tasks in corpora:
        with sandbox(tasks[0].corpus) as box:
            passed += cheats_let_through(box)
            for task in tasks:
                prepare(box, task)
                # An answer that only repeats the question is as good as none.
                problems = task.check(box, task.prompt)
                print(f"{task.label}: {' '.join(problems[0].split())[:150] if problems else 'PASSES'}")
                passed += [] if problems else [task.label]
    sys.exit(f"these should have failed: {passed}" if passed else 0)


def saved_in(file: Path) -> dict[tuple[str, str], Outcome]:
    return {(it["task"], it["way"]): Outcome(**it) for it in json.loads(file.read_text())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ways", nargs="*", choices=WAYS, default=WAYS)
    parser.add_argument("--only", nargs="+", default=[""], help="tasks whose kind, corpus or name holds one of these")
    parser.add_argument("--save", type=Path, help="a file that gathers the outcomes of several runs for one report")
    parser.add_argument("--beside", type=Path, help="a file from --save, to report beside this run and leave as it is")
    parser.add_argument("--transcripts", type=Path, help="a folder for every conversation")
    parser.add_argument("--controls", action="store_true")
    arguments = parser.parse_args()
    if not is_isolated() and not arguments.controls:
        install(arguments.ways)
    isolate()
    corpora = [list(tasks) for _, tasks in groupby(chosen(arguments.only), key=lambda it: it.corpus)]
    if arguments.controls:
        controls(corpora)
    outcomes = saved_in(arguments.save) if arguments.save and arguments.save.exists() else {}
    beside = saved_in(arguments.beside) if arguments.beside else {}
    for tasks in corpora:
        for way in arguments.ways:
            outcomes |= run_way(way, tasks, arguments.transcripts)
            if arguments.save:
                arguments.save.write_text(json.dumps([dataclasses.asdict(it) for it in outcomes.values()]))
    labels = {label for label, _ in outcomes}
    print_report({key: it for key, it in beside.items() if it.task in labels} | outcomes)
    sys.exit(any(it.problems for it in outcomes.values() if it.way in ("native", "parsimon")))


if __name__ == "__main__":
    main()
