"""Whether kills lose notes, and how recall grows with the store. docs/memory.md has the figures."""

import contextlib
import itertools
import random
import signal
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness

WRITERS = 8
KILLS = 200
SIZES = (1_000, 100_000)
QUESTIONS = 200

WORDS = ["".join(letters) for letters in itertools.product("bdfgklmnprt", "aou", "bdfgklmnprt", "aou", "bdfgkmp")]
# As in real text, the nth most common word is about 1/n as common as the first.
FREQUENCIES = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


@contextlib.contextmanager
def empty_project() -> Iterator[harness.Parsimon]:
    with tempfile.TemporaryDirectory(prefix="project-") as folder, harness.fresh(Path(folder).resolve()) as parsimon:
        yield parsimon


def write_until_killed_enough(parsimon: harness.Parsimon, writer: int) -> list[str]:
    """Returns the acknowledged notes. Only a kill that met a running process counts."""
    chance = random.Random(writer)
    acknowledged, kills, usual = [], 0, 0.0
    for number in itertools.count():
        if kills == KILLS // WRITERS:
            break
        text, started = f"writer {writer} wrote note {number}", time.perf_counter()
        process = parsimon.start("memory", "save", text)
        if number % 2:
            time.sleep(chance.uniform(0, usual))
            process.kill()
        if process.communicate()[0].startswith(b"saved"):
            acknowledged.append(text)
        else:
            assert process.returncode == -signal.SIGKILL, f"a save failed with status {process.returncode}"
        kills += process.returncode == -signal.SIGKILL
        usual = time.perf_counter() - started
    return acknowledged


def lost_notes() -> int:
    with empty_project() as parsimon, ThreadPoolExecutor(WRITERS) as pool:
        # Each writer then holds the database itself, so a kill can land inside its transaction.
        parsimon.env["PARSIMON_NO_DAEMON"] = "1"
        written = pool.map(write_until_killed_enough, [parsimon] * WRITERS, range(WRITERS))
        acknowledged = {text for texts in written for text in texts}
        stored = {note["text"] for note in parsimon.json("memory", "list")["results"]}
    lost = len(acknowledged - stored)
    print(f"{WRITERS} writers, {KILLS} kills: {len(acknowledged)} acknowledged, {len(stored)} stored, {lost} lost")
    return lost


def recall_milliseconds(size: int) -> float:
    chance = random.Random(size)
    notes = [chance.choices(WORDS, cum_weights=FREQUENCIES, k=14) for _ in range(size)]
    page = "".join(f"## n\n- id: n{number}\n{' '.join(words)}\n" for number, words in enumerate(notes))
    with empty_project() as parsimon:
        imported = parsimon.run("memory", "import", stdin=page)
        assert imported.returncode == 0, imported.stderr
        mcp = harness.Mcp(parsimon)
        times, found = [], 0
        for number in chance.sample(range(size), QUESTIONS):
            question, started = " ".join(chance.sample(notes[number], 5)), time.perf_counter()
            answer = mcp.call("memory", action="recall", text=question)
            times.append((time.perf_counter() - started) * 1000)
            found += f"\nn{number} " in answer
        mcp.close()
    median = statistics.median(times)
    print(f"{size:7} notes: median recall {median:.1f} ms; five words of a note found it {found} of {QUESTIONS} times")
    return median


def main() -> None:
    lost = lost_notes()
    few, many = map(recall_milliseconds, SIZES)
    print(f"ratio {many / few:.1f}")
    sys.exit(1 if lost else 0)


if __name__ == "__main__":
    main()
