"""Faults, each with a check that nothing is lost and no answer is wrong. Linux only.

usage: python3 benches/faults.py [--seed N] [RUN[=COUNT]...]
       kills caches disks descriptors switches inputs jobs clients (default: all; `clients` takes half an hour)

A refusal during a fault is allowed. A wrong answer never is, nor a refusal once the fault has passed. `disks` mounts
small file systems in a namespace of its own, which `unshare -Urm` must be allowed to make.
"""

import argparse
import contextlib
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import BINARY, Lsp, Mcp, Parsimon, fresh

REFUSAL = re.compile(r"(failed|conflict|too_large|out_of_scope|bad_argument): ")
EDITED = ["edited/a.py", "edited/b.py", "edited/c.py"]
chance = random.Random(1)


class Project:
    """Files that each call `shared` from a function whose name tells the file's version."""

    def __init__(self, root: Path, files: int) -> None:
        self.root, self.versions, self.count = root, [0] * files, 0
        (root / "edited").mkdir()
        (root / "lib.py").write_text("def shared(): ...\n")
        for path in EDITED:
            (root / path).write_text("count = 0\n")
        for file in range(files):
            self.write(file, 0)

    def write(self, file: int, version: int) -> None:
        path = self.root / f"d{file % 50}/m{file}.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"from lib import shared\n\ndef use_{file}_{version}():\n    shared()\n")
        self.versions[file] = version

    def change(self) -> None:
        file = chance.randrange(len(self.versions))
        self.write(file, self.versions[file] + 1)

    def ask(self, mcp: Mcp, may_refuse: bool = False) -> bool:
        """Whether every question was answered. The answers must be exact."""
        names = {f"use_{file}_{version}" for file, version in enumerate(self.versions)}
        one, room = chance.choice(sorted(names)), {"budget": 1_000_000}
        answers = [
            (mcp.call("graph", symbol="shared", **room), names),
            (mcp.call("search", query="def use_", mode="text", limit=100_000, **room), names),
            (mcp.call("read", targets=[one]), {one}),
        ]
        answered = [(answer, wanted) for answer, wanted in answers if not (may_refuse and REFUSAL.match(answer))]
        for answer, wanted in answered:
            found = set(re.findall(r"use_\d+_\d+", answer))
            assert found == wanted, f"wrong answer: {sorted(found ^ wanted)[:5]}\n{answer[:600]}"
        return len(answered) == len(answers)

    def edit(self, mcp: Mcp) -> bool:
        edits = [{"path": path, "old": f"= {self.count}\n", "new": f"= {self.count + 1}\n"} for path in EDITED]
        return mcp.call("edit", edits=edits).startswith("3 edits")

    def check_edit(self, was_acknowledged: bool, may_have_landed: bool = False) -> None:
        (text,) = {(self.root / path).read_text() for path in EDITED}
        count = int(text.removeprefix("count = "))
        assert count == self.count + was_acknowledged or (may_have_landed and count == self.count + 1), text
        assert len(os.listdir(self.root / "edited")) == len(EDITED), "litter"
        self.count = count


@contextlib.contextmanager
def project_of(files: int) -> Iterator[tuple[Project, Parsimon]]:
    with tempfile.TemporaryDirectory() as folder, fresh(Path(folder).resolve()) as parsimon:
        yield Project(parsimon.root, files), parsimon


def children(pid: int) -> list[int]:
    found: list[int] = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            found += map(int, listing.read_text().split())
    return found


def megabytes(pid: int, field: str) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) // 1024


def kill(victim: str, daemon: int, front: int, killed: Counter[str]) -> None:
    for pid in {"daemon": [daemon], "front": [front], "worker": children(daemon)}[victim][:1]:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
            killed[victim] += 1


def kills(count: int = 1000) -> str:
    killed: Counter[str] = Counter()
    notes, cut, span = [], 0, 0.05
    with project_of(8) as (project, parsimon):
        mcp = Mcp(parsimon)
        while killed.total() < count:
            victim, daemon = chance.choice(["daemon", "worker", "front"]), parsimon.json("status")["pid"]
            project.change()
            killer = threading.Timer(chance.uniform(0, span), kill, [victim, daemon, mcp.process.pid, killed])
            killer.start()
            started, edited, is_whole = time.monotonic(), False, False
            # A dead front shows as a closed pipe or an empty line.
            with contextlib.suppress(*([OSError, ValueError] if victim == "front" else [])):
                edited = project.edit(mcp)
                note = f"fact{chance.getrandbits(40):x} holds"
                saved = not REFUSAL.match(mcp.call("memory", action="save", text=note))
                notes += [note] * saved
                is_whole = project.ask(mcp) and edited and saved
                span = (3 * span + time.monotonic() - started) / 4
            killer.join()
            cut += not is_whole
            assert is_whole or victim != "worker"
            if victim == "front":
                with contextlib.suppress(OSError):
                    mcp.input.close()
                mcp.process.wait()
                mcp = Mcp(parsimon)
            project.ask(mcp)
            # A dry run takes the edit lock, and so waits for an edit whose front has died.
            assert not REFUSAL.match(mcp.call("edit", path="lib.py", old="...", new="pass", dry_run=True))
            project.check_edit(edited, may_have_landed=True)
        mcp.close()
        kept = parsimon.run("memory", "list", "--json", "--budget", "10000000").stdout
        assert all(note in kept for note in notes), "a note was lost"
    return f"{dict(killed)}; {cut} cut a call short; {project.count} edits and {len(notes)} notes kept"


def damage(path: Path) -> None:
    size, way = path.stat().st_size, chance.choice(["delete", "truncate", "scramble"])
    if way == "delete":
        path.unlink()
    elif way == "truncate":
        os.truncate(path, chance.randint(0, size))
    else:
        with path.open("r+b") as file:
            start = chance.randint(0, size)
            file.seek(start)
            file.write(chance.randbytes(chance.randint(0, size - start)))


def caches(count: int = 100) -> str:
    damaged: Counter[str] = Counter()
    with project_of(30) as (project, parsimon):
        mcp = Mcp(parsimon)
        for _ in range(count):
            project.change()
            parsimon.run("index")
            state = chance.choice(["stopped", "running"])
            if state == "stopped":
                parsimon.run("stop")
            for path in sorted(Path(parsimon.env["PARSIMON_HOME"], "cache").rglob("*")):
                if path.is_file() and chance.random() < 0.5:
                    with contextlib.suppress(FileNotFoundError):
                        damage(path)
                        damaged[state] += 1
            project.ask(mcp)
        mcp.close()
    return f"{count} rounds; files damaged, by the daemon's state: {dict(damaged)}"


def disks(count: int = 10) -> str:
    if "FAULTS_CONFINED" not in os.environ:
        command = ["unshare", "-Urm", sys.executable, __file__, f"disks={count}", f"--seed={chance.getrandbits(30)}"]
        env = {**os.environ, "FAULTS_CONFINED": "1"}
        return subprocess.check_output(command, env=env, text=True).strip().removeprefix("disks: ")
    outcomes: Counter[str] = Counter()
    for place, fault in [(place, fault) for place in ("home", "root") for fault in ("full", "read-only")] * count:
        with tempfile.TemporaryDirectory() as folder:
            folders = {name: Path(folder).resolve() / name for name in ("home", "root")}
            for path in folders.values():
                path.mkdir()
                subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "none", path], check=True)
            parsimon = Parsimon(folders["root"], {**os.environ, "PARSIMON_HOME": str(folders["home"])})
            try:
                outcomes.update(on_a_bad_disk(Project(parsimon.root, 8), parsimon, folders[place], fault))
            finally:
                parsimon.run("stop", "--all")
                subprocess.run(["umount", "--lazy", *folders.values()], check=True)
    return f"{4 * count} rounds; under the fault: {dict(outcomes)}"


def on_a_bad_disk(project: Project, parsimon: Parsimon, disk: Path, fault: str) -> list[str]:
    assert parsimon.run("memory", "save", "first holds").returncode == 0
    # A file system with a file open for writing cannot be made read-only.
    parsimon.run("stop" if fault == "read-only" or chance.random() < 0.5 else "index")
    project.change()
    if fault == "full":
        free = shutil.disk_usage(disk).free
        (disk / "filler").write_bytes(bytes(max(0, free - 4096 * chance.choice([0, 0, 1, 2, 3, 8]))))
    else:
        subprocess.run(["mount", "-o", "remount,ro,bind", disk], check=True)
    mcp = Mcp(parsimon)
    project.ask(mcp)
    edited = project.edit(mcp)
    project.check_edit(edited)
    saved = not REFUSAL.match(mcp.call("memory", action="save", text="second stands"))
    output = mcp.call("exec", command="seq 9000; echo 'error: kept'; exit 3")
    assert output.startswith("exit 3") and "error: kept" in output, output
    project.ask(mcp)
    if fault == "full":
        (disk / "filler").unlink()
    else:
        subprocess.run(["mount", "-o", "remount,rw,bind", disk], check=True)
    project.change()
    project.ask(mcp)
    assert project.edit(mcp)
    project.check_edit(True)
    notes = mcp.call("memory", action="list")
    assert "first holds" in notes and (not saved or "second stands" in notes), notes
    mcp.close()
    return ["edit landed" if edited else "edit refused", "note saved" if saved else "note refused"]


def descriptors(count: int = 100) -> str:
    outcomes: Counter[str] = Counter()
    with project_of(30) as (project, parsimon):
        mcp = Mcp(parsimon)
        for _ in range(count):
            parsimon.run(chance.choice(["stop", "index", "status"]))
            mcp.call("read", targets=["lib.py"])
            daemon = parsimon.json("status")["pid"]
            usual = resource.prlimit(daemon, resource.RLIMIT_NOFILE)
            most = len(os.listdir(f"/proc/{daemon}/fd")) + chance.randint(-3, 4)
            resource.prlimit(daemon, resource.RLIMIT_NOFILE, (most, usual[1]))
            project.change()
            outcomes["answered" if project.ask(mcp, may_refuse=True) else "refused"] += 1
            edited = project.edit(mcp)
            resource.prlimit(daemon, resource.RLIMIT_NOFILE, usual)
            project.ask(mcp)
            project.check_edit(edited)
        mcp.close()
    return f"{count} rounds within 4 descriptors of the limit: {dict(outcomes)}"


def switches(count: int = 10, files: int = 5000) -> str:
    with project_of(files) as (project, parsimon):

        def git(*args: str) -> None:
            identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "gc.auto=0"]
            subprocess.run(["git", *identity, *args], cwd=project.root, check=True, capture_output=True)

        git("init")
        for version in (0, 1):
            git("checkout", "-b", f"v{version}")
            for file in range(files):
                project.write(file, version)
            git("add", "-A")
            git("commit", "-m", "version")
        mcp, during = Mcp(parsimon), Counter[str]()
        parsimon.run("index")
        for number in range(count):
            switch = threading.Thread(target=git, args=["checkout", f"v{number % 2}"])
            switch.start()
            while switch.is_alive():
                # A file that git is writing is missing or empty for a moment. One that it leaves alone never is.
                file = chance.randrange(files)
                answer = mcp.call("search", query=f"def use_{file}_", mode="text")
                assert set(re.findall(r"use_\d+_\d+", answer)) <= {f"use_{file}_0", f"use_{file}_1"}, answer
                assert "def shared" in mcp.call("read", targets=["lib.py#shared"])
                during["refused" if REFUSAL.match(answer) else "answered"] += 1
            project.versions = [number % 2] * files
            project.ask(mcp)
        mcp.close()
    return f"{count} switches of {files} files, exact after each; searches meanwhile: {dict(during)}"


def inputs(cap_megabytes: int = 2048) -> str:
    with project_of(3) as (project, parsimon):
        root = project.root
        (root / "giga.py").write_text("x = 1\n" * 20_000)
        os.truncate(root / "giga.py", 1 << 30)
        (root / "line.js").write_text("x=1;" * 12_500_000 + "needle")
        for suffix in ("py", "js", "rs", "c", "json", "yaml", "toml"):
            (root / f"deep.{suffix}").write_text(
                "x = " * (suffix not in ("json", "yaml")) + "[" * 100_000 + "]" * 100_000
            )
        os.mkfifo(root / "pipe.py")
        (root / "loop.py").symlink_to("loop.py")
        (root / "up").symlink_to(".")
        (root / os.fsdecode(b"caf\xe9.py")).write_text("def odd(): ...\n")
        capped = ["prlimit", f"--data={cap_megabytes << 20}", str(BINARY), "status"]
        subprocess.run(capped, cwd=root, env=parsimon.env, check=True, capture_output=True)
        daemon, mcp, slowest = parsimon.json("index")["pid"], Mcp(parsimon), (0.0, "")
        for path in ["giga.py", "line.js", "pipe.py", "loop.py", *sorted(it.name for it in root.glob("deep.*"))]:
            calls: list[tuple[str, dict[str, object]]] = [
                ("read", {"targets": [path]}),
                ("search", {"query": "x", "mode": "text", "path": path}),
                ("search", {"query": "[$A]", "mode": "pattern", "path": path}),
                ("edit", {"path": path, "old": "[]" if "deep" in path else "needle", "new": "[1]", "dry_run": True}),
                ("edit", {"path": path, "old": "not  there", "new": "", "dry_run": True}),
            ]
            for tool, arguments in calls:
                started, answer = time.monotonic(), mcp.call(tool, **arguments)
                slowest = max(slowest, (time.monotonic() - started, f"{tool} {arguments}"))
                assert len(answer) < 40_000 and not answer.startswith("failed: please"), (tool, arguments, answer[:300])
                assert parsimon.json("status")["pid"] == daemon, f"{tool} {arguments} ended the daemon"
        assert mcp.call("read", targets=["giga.py"]).startswith("too_large")
        assert "line.js" in mcp.call("search", query="needle", mode="text")
        project.ask(mcp)
        mcp.close()
        return f"peak {megabytes(daemon, 'VmHWM')} MB under a cap of {cap_megabytes}; slowest {slowest[0]:.1f} s, {slowest[1]}"


def jobs() -> str:
    with project_of(1) as (project, parsimon):
        mcp, started = Mcp(parsimon), time.monotonic()
        answer = mcp.call("exec", command="echo begun; until [ -e go ]; do sleep 1; done; echo over", wait_ms=600_000)
        waited = time.monotonic() - started
        assert answer.startswith("running as job 1") and "begun" in answer and 50 <= waited < 60, (waited, answer)
        (project.root / "go").touch()
        assert re.match(r"exit 0.*over", mcp.call("exec", job=1, wait_ms=10_000), re.DOTALL)
        mcp.close()
        flood = parsimon.run("exec", "head -c 330000000 /dev/urandom | base64 -w 4000; echo the last line").stdout
        (receipt,) = set(re.findall(r"receipt:(\w{10})", flood))
        size = Path(parsimon.env["PARSIMON_HOME"], "state/receipts", receipt).stat().st_size >> 20
        end = parsimon.run("read", f"receipt:{receipt}", "--query", "were not kept|the last line").stdout
        assert size <= 260 and "the receipt was full" in end and "the last line" in end, (size, end[:600])
    return (
        f"a command became a job after {waited:.0f} s; 440 MB of noise left a receipt of {size} MiB that says its gap"
    )


def clients(seconds: int = 1800) -> str:
    with project_of(8) as (project, parsimon):
        agents, editors, deaf = [Mcp(parsimon) for _ in range(24)], [Lsp(parsimon) for _ in range(7)], Mcp(parsimon)
        (project.root / "long.txt").write_text("a line of text\n" * 2000)
        daemon, started, rounds, unread, sizes = parsimon.json("index")["pid"], time.monotonic(), 0, 0, []
        os.set_blocking(deaf.input.fileno(), False)
        request = b'{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"read","arguments":%s}}\n'
        while time.monotonic() - started < seconds:
            with contextlib.suppress(BlockingIOError):
                os.write(deaf.input.fileno(), request % (unread + 10, b'{"targets":["long.txt"],"mode":"full"}'))
                unread += 1
            project.change()
            project.ask(chance.choice(agents))
            assert project.edit(chance.choice(agents))
            project.check_edit(True)
            found = chance.choice(editors).request("workspace/symbol", {"query": "use_0_"})
            assert found[0]["name"] == f"use_0_{project.versions[0]}", found
            sizes.append(megabytes(daemon, "VmRSS"))
            rounds += 1
            time.sleep(2)
        assert parsimon.json("status")["pid"] == daemon
        held = megabytes(deaf.process.pid, "VmRSS")
        deaf.process.kill()
        for client in [*agents, *editors, deaf]:
            client.close()
    return (
        f"32 for {seconds} s, {rounds} rounds; the daemon held {sizes[len(sizes) // 10]} MB early and {sizes[-1]} MB at "
        f"the end; the front with {unread} unread answers held {held} MB"
    )


if __name__ == "__main__":
    every: list[Callable[..., str]] = [kills, caches, disks, descriptors, switches, inputs, jobs, clients]
    runs = {run.__name__: run for run in every}
    parser = argparse.ArgumentParser()
    parser.add_argument("runs", nargs="*", default=list(runs))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for argument in options.runs:
        name, *given = argument.split("=")
        chance.seed(options.seed)
        print(f"{name}: {runs[name](*map(int, given))}", flush=True)
