#!/usr/bin/env python3
"""Measures `exec` and `compress`: facts kept, reduction, speed beside `rg` and `sh`, and memory. Needs `rg`.

usage: exec.py [FOLDER of cases]
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness import BINARY, PROJECT, Parsimon, fresh, milliseconds

HOST_LIMIT = 30_000
LOG_BYTES = 100_000_000


def score(parsimon: Parsimon, folder: Path, with_command: bool) -> str:
    facts = kept = before = after = grew = 0
    for path in sorted(folder.glob("*.json")):
        label = json.loads(path.read_text())
        output = path.with_suffix(".txt").read_bytes()
        flags = ["--exit-code", str(label["exit_code"]), *(["--command", label["command"]] if with_command else [])]
        command = [str(BINARY), "compress", *flags]
        digest = subprocess.run(command, env=parsimon.env, input=output, capture_output=True, check=True).stdout
        spaced = " ".join(digest.decode().split())
        facts += len(label["must_keep"])
        kept += sum(" ".join(fact.split()) in spaced for fact in label["must_keep"])
        before += min(len(output.decode()), HOST_LIMIT)
        after += len(digest.decode())
        grew += len(digest) > len(output)
    return f"{kept} of {facts} facts, {1 - after / before:.1%} smaller, {grew} grew"


def write_log(path: Path) -> None:
    """A service's log with ids, users' names, warnings and a few errors."""
    rng = random.Random(1)
    users = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(500)]
    with path.open("w") as log:
        written = count = 0
        while written < LOG_BYTES:
            count += 1
            route = f"/api/{rng.choice(['carts', 'orders', 'products', 'users'])}/{rng.randrange(10**5)}"
            if count % 50_000 == 0:
                event = f"ERROR payment failed: error {rng.randrange(900)} from the gateway"
            elif count % 40 == 0:
                event = f"WARN slow query on {route}"
            else:
                event = f'INFO user={rng.choice(users)} "GET {route} HTTP/1.1" 200 {rng.randrange(300)}ms'
            clock = f"{count // 60_000 % 60:02}:{count // 1000 % 60:02}.{count % 1000:03}"
            written += log.write(f"2026-01-05T10:{clock}Z req={rng.getrandbits(48):012x} {event}\n")


def side_by_side(parsimon: Parsimon, commands: Sequence[Sequence[str]], runs: int, stdin: Path) -> str:
    """The medians of ours and of the yardstick, run in turns."""

    def once(command: Sequence[str]) -> float:
        with stdin.open("rb") as source:
            return milliseconds(
                lambda: subprocess.run(
                    command, cwd=parsimon.root, env=parsimon.env, stdin=source, stdout=subprocess.DEVNULL, check=True
                )
            )

    rounds = [[once(command) for command in commands] for _ in range(runs)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds))
    return f"{ours:.2f} ms beside {theirs:.2f} ms, {ours / theirs:.1f}x"


def peak_megabytes(parsimon: Parsimon, script: str) -> float:
    process = parsimon.start("exec", script)
    return os.wait4(process.pid, 0)[2].ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    cases = Path(sys.argv[1]) if len(sys.argv) > 1 else PROJECT / "tests/outputs"
    with tempfile.TemporaryDirectory(prefix="exec-") as folder, fresh(Path(folder)) as parsimon:
        print("cases, with their commands:", score(parsimon, cases, True))
        print("cases, by content alone:", score(parsimon, cases, False))
        log = Path(folder) / "service.log"
        write_log(log)
        commands = [[str(BINARY), "compress"], ["rg", "-c", "error", str(log)]]
        print("100 MB of logs, and rg -c error:", side_by_side(parsimon, commands, 9, log))
        commands = [[str(BINARY), "exec", "--", "true"], ["/bin/sh", "-c", "true"]]
        print("exec -- true, and sh -c true:", side_by_side(parsimon, commands, 300, Path(os.devnull)))
        gigabyte = "for n in 0 1 2 3 4 5 6 7 8 9; do cat service.log; done"
        print(f"peak memory for 1 GB of output: {peak_megabytes(parsimon, gigabyte):.0f} MB")


if __name__ == "__main__":
    main()
