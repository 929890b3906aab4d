"""Running other people's programs apart: an empty environment, a scratch home, and a network that has only loopback."""

import contextlib
import fcntl
import functools
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import copy_of, resident_megabytes

SET_INTERFACE_FLAGS, UP_AND_RUNNING = 0x8914, 0x41
NAMESPACES = ["--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc"]
MARK = "PARSIMON_BENCH_ISOLATED"


def is_isolated() -> bool:
    return os.getpid() == 1 and MARK in os.environ


def isolate(keep_network: bool = False) -> None:
    """Starts this script again as the first process of new namespaces, so that nothing it starts outlives it."""
    if not is_isolated():
        if not shutil.which("unshare"):
            sys.exit("this benchmark needs Linux and its `unshare`")
        sys.stdout.flush()
        flags = NAMESPACES if keep_network else [*NAMESPACES, "--net"]
        os.execvpe("unshare", ["unshare", *flags, sys.executable, *sys.argv], {**os.environ, MARK: "1"})
    if not keep_network:
        with socket.socket() as control:
            fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", UP_AND_RUNNING))


def descendants() -> list[int]:
    """Daemons included: within the namespace, every other process was started from here."""
    if not is_isolated():
        raise RuntimeError("call `isolate` first")
    return [int(name) for name in os.listdir("/proc") if name.isdigit() and name != "1"]


def end_descendants() -> None:
    while pids := descendants():
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        for pid in pids:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(pid, 0)


def megabytes_of_descendants() -> float:
    megabytes = 0.0
    for pid in descendants():
        with contextlib.suppress(OSError):
            megabytes += resident_megabytes(Path(f"/proc/{pid}/smaps_rollup").read_text())
    return megabytes


@functools.cache
def rust_toolchain() -> Path:
    """rustup's proxies find no toolchain from a scratch home."""
    return Path(subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip())


@dataclass
class Sandbox:
    corpus: str
    root: Path
    home: Path
    env: dict[str, str]

    def run(self, command: Sequence[str | Path]) -> "subprocess.CompletedProcess[str]":
        """Both streams come as `stdout`, in the order in which a terminal would show them."""
        return subprocess.run(
            command,
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )

    def must(self, *command: str | Path) -> str:
        done = self.run(command)
        if done.returncode:
            raise RuntimeError(f"{command} failed: {done.stdout[-2000:]}")
        return done.stdout

    def start(self, command: Sequence[str | Path]) -> "subprocess.Popen[bytes]":
        with (self.home / "server.log").open("ab") as log:
            pipe = subprocess.PIPE
            return subprocess.Popen(command, cwd=self.root, env=self.env, stdin=pipe, stdout=pipe, stderr=log)


@contextlib.contextmanager
def sandbox(corpus: str) -> Iterator[Sandbox]:
    """A copy of the corpus, since rivals keep their indexes in it. Only one may be in use at a time."""
    with copy_of(corpus) as root, tempfile.TemporaryDirectory(prefix="home-") as home:
        try:
            yield Sandbox(corpus, root, Path(home), {"HOME": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"})
        finally:
            end_descendants()
