"""What the benchmarks share: the binary, the corpora, scratch homes, and small MCP and LSP clients."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("PARSIMON_BINARY") or PROJECT / "target/release/parsimon").resolve()
CORPORA = Path(os.environ.get("PARSIMON_CORPORA") or "~/.cache/parsimon-corpora").expanduser()

Json = dict[str, Any]


def corpus(name: str) -> Path:
    path = CORPORA / name
    if not path.is_dir():
        sys.exit(f"no corpus at {path}: docs/benchmarks.md says where each comes from")
    return path


@contextlib.contextmanager
def copy_of(name: str) -> Iterator[Path]:
    """A corpus that may be written to."""
    with tempfile.TemporaryDirectory(prefix="corpus-") as folder:
        yield Path(shutil.copytree(corpus(name), Path(folder).resolve() / name, symlinks=True))


@dataclass
class Parsimon:
    """The binary in one root, with one home."""

    root: Path
    env: dict[str, str]
    command: Sequence[str | Path] = (BINARY,)

    def run(self, *args: str, stdin: str | None = None) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            [*self.command, *args],
            cwd=self.root,
            env=self.env,
            input=stdin or "",
            capture_output=True,
            text=True,
            check=False,
        )

    def json(self, command: str, *args: str) -> Json:
        answer: Json = json.loads(self.run(command, "--json", *args).stdout)
        return answer

    def start(self, *args: str) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        return subprocess.Popen([*self.command, *args], cwd=self.root, env=self.env, stdin=pipe, stdout=pipe)


@contextlib.contextmanager
def fresh(root: Path) -> Iterator[Parsimon]:
    """No cache and no daemon to begin with, and none left afterwards."""
    with tempfile.TemporaryDirectory(prefix="home-", ignore_cleanup_errors=True) as home:
        parsimon = Parsimon(root, {**os.environ, "PARSIMON_HOME": home})
        try:
            yield parsimon
        finally:
            parsimon.run("stop", "--all")


class Rpc:
    """JSON-RPC with a child process."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.process, self.input, self.output = process, process.stdin, process.stdout
        self.last_id = 0

    def send(self, message: Json) -> None:
        self.input.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.input.flush()

    def receive(self) -> Json:
        message: Json = json.loads(self.output.readline())
        return message

    def notify(self, method: str, params: Json) -> None:
        self.send({"method": method, "params": params})

    def next_message(self) -> Json:
        """A response or a notification. The other side's requests get an empty answer."""
        while "method" in (message := self.receive()) and "id" in message:
            self.send({"id": message["id"], "result": None})
        return message

    def request(self, method: str, params: Json) -> Any:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        while (message := self.next_message()).get("id") != self.last_id:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message.get("result")

    def close(self) -> None:
        self.input.close()
        self.process.wait()


class Mcp(Rpc):
    def __init__(self, parsimon: Parsimon) -> None:
        super().__init__(parsimon.start("mcp"))
        client = {"name": "benchmark", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        self.notify("notifications/initialized", {})

    def call(self, tool: str, **arguments: Any) -> str:
        """The text of the result, a refusal's too."""
        text: str = self.request("tools/call", {"name": tool, "arguments": arguments})["content"][0]["text"]
        return text


class FramedRpc(Rpc):
    """With a header before each message, as language servers have it."""

    def send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def receive(self) -> Json:
        headers = dict(line.lower().split(b":", 1) for line in iter(lambda: self.output.readline().strip(), b""))
        message: Json = json.loads(self.output.read(int(headers[b"content-length"])))
        return message


class Lsp(FramedRpc):
    def __init__(self, parsimon: Parsimon) -> None:
        super().__init__(parsimon.start("lsp"))
        self.request("initialize", {"processId": None, "rootUri": parsimon.root.as_uri(), "capabilities": {}})
        self.notify("initialized", {})


def resident_megabytes(smaps_rollup: str) -> float:
    """Proportional set size, which divides a shared page among the processes that share it."""
    return sum(int(line.split()[1]) for line in smaps_rollup.splitlines() if line.startswith("Pss:")) / 1024


def milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def rg_milliseconds(root: Path, *args: str) -> float:
    command = ["rg", *args]
    return milliseconds(
        lambda: subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    )


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def yardstick_output(*args: str, stdin: str = "") -> str:
    """Runs yardstick.rs, which `cargo build --release --bins --examples` builds."""
    command = [os.environ.get("PARSIMON_YARDSTICK") or str(BINARY.parent / "examples/yardstick"), *args]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def yardstick(*args: str, stdin: str = "") -> float:
    return float(yardstick_output(*args, stdin=stdin))


def tokens(text: str) -> int:
    return int(yardstick("tokens", stdin=text))


def tokens_of_each(texts: Sequence[str]) -> list[int]:
    return [int(count) for count in yardstick_output("tokens-each", stdin=json.dumps(list(texts))).split()]
