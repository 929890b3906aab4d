"""The API proxy: a stable prefix, the modelled bill, facts kept and added delay. Every upstream is on loopback.

    python3 benches/proxy.py CASES [prefix] [bill] [facts] [delay]

CASES holds captured outputs: each NAME.txt, with its `command`, `exit_code` and `must_keep` facts in NAME.json.
"""

import contextlib
import http.client
import json
import random
import re
import statistics
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from caching_model import BYTES_PER_TOKEN, Cache, Reply, bill, upstream
from harness import PROJECT, Json, Parsimon, fresh, milliseconds

HOST_LIMIT = 30_000
"""The characters of an output that a host passes on."""
SYSTEM = "You are a careful engineer who works in the repository of the user. " * 700
"""About 12,000 tokens, for an agent's instructions and tool list."""
PATHS = ["/v1/messages", "/v1/chat/completions", "/v1/responses", "/v1beta/models/m:generateContent"]
HISTORIES = ["messages", "messages", "input", "contents"]
SETTINGS = [
    "",
    "min_bytes = 500\ndigest_source = true",
    "min_bytes = 20000",
    "shell_tools = []",
    "keep_tools = ['Bash']",
]
COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


@dataclass
class Case:
    tool: str
    input: Json
    output: str
    facts: list[str]

    def as_a_host_shows_it(self) -> str:
        half = HOST_LIMIT // 2
        return self.output if len(self.output) <= HOST_LIMIT else f"{self.output[:half]}\n...\n{self.output[-half:]}"


def captured(folder: Path) -> list[Case]:
    def load(path: Path) -> Case:
        label, output = json.loads(path.read_text()), path.with_suffix(".txt").read_bytes().decode(errors="replace")
        status = f"Exit code {label['exit_code']}\n" if label["exit_code"] else ""
        return Case("Bash", {"command": label["command"]}, status + output, label["must_keep"])

    return [load(path) for path in sorted(folder.glob("*.json"))]


def source_reads() -> list[Case]:
    paths = sorted((PROJECT / "src").rglob("*.rs"))
    return [Case("Read", {"file_path": str(path.relative_to(PROJECT))}, path.read_text(), []) for path in paths]


class Talk:
    """A conversation in one of the APIs, by its place in PATHS."""

    def __init__(self, api: int, name: str, system: str = "") -> None:
        self.api, self.name, self.system, self.calls = api, name, system, 0
        task = f"Mend {name}."
        self.history: list[Json] = [
            {"role": "user", **({"parts": [{"text": task}]} if api == 3 else {"content": task})}
        ]

    def add(self, tool: str, given: Json, output: str) -> None:
        self.calls += 1
        call_id, function = f"{self.name}_{self.calls}", {"name": tool, "arguments": json.dumps(given)}
        pairs: list[list[Json]] = [
            [
                {"role": "assistant", "content": [{"type": "tool_use", "id": call_id, "name": tool, "input": given}]},
                {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call_id, "content": output}]},
            ],
            [
                {"role": "assistant", "tool_calls": [{"id": call_id, "function": function}]},
                {"role": "tool", "tool_call_id": call_id, "content": output},
            ],
            [
                {"type": "function_call", "call_id": call_id, **function},
                {"type": "function_call_output", "call_id": call_id, "output": output},
            ],
            [
                {"role": "model", "parts": [{"functionCall": {"name": tool, "args": given}}]},
                {"role": "user", "parts": [{"functionResponse": {"name": tool, "response": {"output": output}}}]},
            ],
        ]
        self.history += pairs[self.api]

    def body(self) -> bytes:
        shell = {"name": "Bash"}
        tools = [shell, {"function": shell}, shell, {"functionDeclarations": [shell]}]
        marked = {"system": self.system, "max_tokens": 1000, "cache_control": {"type": "ephemeral"}}
        request = {"model": "m", "tools": [tools[self.api]], HISTORIES[self.api]: self.history}
        return json.dumps(request | marked if self.api == 0 else request).encode()


class Recorder:
    def __init__(self) -> None:
        self.body = b""

    def answer(self, _path: str, body: bytes) -> Reply:
        self.body = body
        return 200, {}, b"{}"


class Link:
    """A kept connection, and the upstream at its far end."""

    def __init__(self, url: str, recorder: Recorder) -> None:
        self.connection, self.recorder = http.client.HTTPConnection(url.removeprefix("http://")), recorder

    def post(self, api: int, body: bytes) -> None:
        self.connection.request("POST", PATHS[api], body)
        self.connection.getresponse().read()

    def send(self, talk: Talk) -> Json:
        """The request as the model gets it."""
        self.post(talk.api, talk.body())
        request: Json = json.loads(self.recorder.body)
        return request


@dataclass
class Bench:
    parsimon: Parsimon
    direct: Link
    url: str
    cases: list[Case]

    @contextlib.contextmanager
    def proxy(self, settings: str = "") -> Iterator[Link]:
        """It ends as in a crash."""
        Path(self.parsimon.env["PARSIMON_HOME"], "config.toml").write_text(f"[proxy]\n{settings}")
        with self.parsimon.start("proxy", "--port", "0", "--upstream", self.url) as process:
            try:
                assert process.stdout
                yield Link(process.stdout.readline().decode().split()[-1], self.direct.recorder)
            finally:
                process.kill()


def last_result(request: Json) -> str:
    return str(request["messages"][-1]["content"][0]["content"])


def prefix(bench: Bench) -> None:
    chance, cases, count = random.Random(1), bench.cases * 10 + source_reads(), Counter[str]()
    for batch in range(10):
        talks = [Talk(n % 4, f"p{batch}_{n}") for n in range(100)]
        seen: list[list[Json]] = [[] for _ in talks]
        for _ in range(8):
            count["restarts"] += 1
            with bench.proxy(chance.choice(["", "", *SETTINGS])) as link:
                for n, talk in enumerate(talks):
                    move = chance.choice(["call"] * 6 + ["retry", "rewind"])
                    if move == "rewind" and len(talk.history) > 3:
                        del talk.history[-2:], seen[n][-2:]
                    elif move != "retry":
                        case = chance.choice(cases)
                        talk.add(case.tool, case.input, f"{case.as_a_host_shows_it()}\n{talk.name}")
                    sent = link.send(talk)[HISTORIES[talk.api]]
                    count["requests"] += 1
                    count["requests with a digest"] += sent != talk.history
                    count["changed prefixes"] += sent[: len(seen[n])] != seen[n]
                    seen[n] = sent
        count["conversations"] += len(talks)
    print("prefix:", ", ".join(f"{value} {name}" for name, value in count.items()))


def charged(link: Link, name: str, seed: int, turns: list[Case], fetch_chance: float) -> Counter[str]:
    """A fetch-back is one more request, with its call as output, and brings the whole original for good."""
    talk, cache, chance = Talk(0, name, SYSTEM), Cache(), random.Random(f"fetches {seed}")
    for case in turns:
        output = case.as_a_host_shows_it()
        talk.add(case.tool, case.input, output)
        sent = link.send(talk)
        cache.charge(sent, len(json.dumps(talk.history[-2])) // BYTES_PER_TOKEN)
        receipt = re.search(r"\[full output: (.* receipt:\w+)\]", last_result(sent))
        if receipt and chance.random() < fetch_chance:
            talk.add("Bash", {"command": receipt[1]}, output)
            cache.charge(link.send(talk), len(json.dumps(talk.history[-2])) // BYTES_PER_TOKEN)
    return cache.usage


def bills(bench: Bench) -> None:
    print("bill: 20 conversations of 50 turns each; lower by median (worst), and how many are higher")
    reads = source_reads()
    rows = [
        (0.0, 0.0, ""),
        (0.0, 0.1, ""),
        (0.0, 0.3, ""),
        (0.0, 1.0, ""),
        (0.5, 0.1, ""),
        (0.5, 0.1, "policy = 'long'"),
    ]
    direct: dict[tuple[float, int], Counter[str]] = {}
    for row, (read_share, fetch_chance, settings) in enumerate(rows):
        pairs = []
        with bench.proxy(settings) as link:
            for seed in range(20):
                chance = random.Random(seed)
                turns = [chance.choice(reads if chance.random() < read_share else bench.cases) for _ in range(50)]
                if (read_share, seed) not in direct:
                    direct[read_share, seed] = charged(bench.direct, f"d0_{seed}", seed, turns, 0)
                pairs.append((direct[read_share, seed], charged(link, f"b{row}_{seed}", seed, turns, fetch_chance)))
        line = f"  {read_share:4.0%} file reads, {fetch_chance:4.0%} fetched back {settings:16}"
        for price in (0.1, 0.025):
            lower = [1 - bill(ours, price) / bill(theirs, price) for theirs, ours in pairs]
            line += (
                f" reads at {price}: {statistics.median(lower):6.1%} ({min(lower):6.1%}) {sum(x < 0 for x in lower):2}"
            )
        print(line)


def facts(bench: Bench) -> None:
    def spaced(text: str) -> str:
        return " ".join(COLOUR.sub("", text).split())

    kept, digested = 0, 0
    with bench.proxy() as link:
        for n, case in enumerate(bench.cases):
            talk = Talk(0, f"f{n}")
            talk.add(case.tool, case.input, case.output)
            sent = last_result(link.send(talk))
            digested += sent != case.output
            for fact in map(spaced, case.facts):
                before, after = r"(?<!\d)" * fact[0].isdigit(), r"(?!\d)" * fact[-1].isdigit()
                if re.search(before + re.escape(fact) + after, spaced(sent)):
                    kept += 1
                else:
                    print(f"  lost from {case.input}: {fact}")
    total = sum(len(case.facts) for case in bench.cases)
    print(f"facts: {kept} of {total} kept; {digested} of {len(bench.cases)} outputs shortened")


def delay(bench: Bench) -> None:
    def added(link: Link, body: bytes) -> tuple[float, float]:
        printing = milliseconds(lambda: json.dumps(json.loads(body)))
        return milliseconds(lambda: link.post(0, body)) - milliseconds(lambda: bench.direct.post(0, body)), printing

    def show(what: str, times: list[tuple[float, float]]) -> None:
        ours, printing = (statistics.median(column) for column in zip(*times, strict=True))
        print(f"delay, {what}: {ours:.2f} ms added, {printing:.2f} ms to parse and print, {ours / printing:.1f}x")

    with bench.proxy() as link:
        for what, history in [("1 MB of outputs", bench.cases), ("1 MB of source", source_reads())]:
            talk, chance, times = Talk(0, f"t{len(history)}", SYSTEM), random.Random(2), []
            while len(talk.body()) < 1_000_000:
                case = chance.choice(history)
                talk.add(case.tool, case.input, case.as_a_host_shows_it())
                link.send(talk)
            for case in bench.cases * 3:
                talk.add(case.tool, case.input, case.as_a_host_shows_it())
                times.append(added(link, talk.body()))
                del talk.history[-2:]
            show(f"{what} and one new output", times)
        times = []
        for n, case in enumerate(case for case in bench.cases if len(case.output) > HOST_LIMIT):
            talk = Talk(0, f"huge{n}")
            talk.add(case.tool, case.input, (case.output * 40)[:1_000_000])
            times.append(added(link, talk.body()))
        show("one new output of 1 MB", times)


def main() -> None:
    parts = {"prefix": prefix, "bill": bills, "facts": facts, "delay": delay}
    if len(sys.argv) < 2 or not (cases := captured(Path(sys.argv[1]))) or not set(sys.argv[2:]) <= set(parts):
        sys.exit(__doc__)
    recorder = Recorder()
    with upstream(recorder.answer) as url, fresh(PROJECT) as parsimon:
        for name in sys.argv[2:] or parts:
            parts[name](Bench(parsimon, Link(url, recorder), url, cases))


if __name__ == "__main__":
    main()
