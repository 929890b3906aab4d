"""A loopback upstream that caches prompts and prices them as Anthropic and OpenAI document.

Anthropic: the prefix is tools, system, messages. It is written at each `cache_control` marker, and a marker looks back
20 blocks for an earlier write. A thinking block is bound to all that came before it. OpenAI: the longest prefix seen
before is read, without markers. Both cache from 1,024 tokens. A token is four bytes, and nothing expires.
"""

import contextlib
import hashlib
import json
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

MIN_CACHED_TOKENS, LOOK_BACK_BLOCKS, BYTES_PER_TOKEN = 1024, 20, 4
WRITE_PRICE, OUTPUT_PRICE = 1.25, 5.0

Json = dict[str, Any]
Reply = tuple[int, dict[str, str], bytes]


def bill(usage: Counter[str], read_price: float) -> float:
    """In tokens of plain input."""
    cache = usage["cache_read"] * read_price + usage["cache_write"] * WRITE_PRICE
    return usage["input"] + cache + usage["output"] * OUTPUT_PRICE


def blocks(request: Json) -> list[Json]:
    def listed(content: Any) -> list[Json]:
        return [{"type": "text", "text": content}] if isinstance(content, str) else list(content or [])

    head = [*request.get("tools", []), *listed(request.get("system"))]
    if "max_tokens" not in request:
        return head + listed(request.get("messages") or request.get("input"))
    return head + [{"role": turn["role"], **block} for turn in request["messages"] for block in listed(turn["content"])]


class Cache:
    """One account's prompt cache, and what it has been charged."""

    def __init__(self) -> None:
        self.entries: set[str] = set()
        self.usage: Counter[str] = Counter()
        self.prefix_changes = 0
        self.signature = ""

    def charge(self, request: Json, output_tokens: int) -> Counter[str] | None:
        """`None` when a thinking block is bound to another history."""
        state, hashes, ends, marks = hashlib.sha256(), [""], [0], []
        for block in blocks(request):
            if block.get("type") == "thinking" and block["signature"] != hashes[-1]:
                return None
            text = json.dumps({key: value for key, value in block.items() if key != "cache_control"}, sort_keys=True)
            state.update(text.encode())
            hashes.append(state.hexdigest())
            ends.append(ends[-1] + len(text) // BYTES_PER_TOKEN)
            if "cache_control" in block:
                marks.append(len(ends) - 1)
        if "cache_control" in request:
            marks.append(len(ends) - 1)
        if "max_tokens" not in request:
            marks = list(range(len(ends)))
        marks = [mark for mark in marks if ends[mark] >= MIN_CACHED_TOKENS]
        reached = {at for mark in marks for at in range(max(mark - LOOK_BACK_BLOCKS, 0), mark + 1)}
        read = max((ends[at] for at in reached if hashes[at] in self.entries), default=0)
        cached = max((ends[mark] for mark in marks), default=0)
        self.entries.update(hashes[mark] for mark in marks)
        self.prefix_changes += self.signature not in hashes
        self.signature = hashes[-1]
        usage = Counter(input=ends[-1] - cached, cache_read=read, cache_write=cached - read, output=output_tokens)
        self.usage.update(usage)
        return usage


@contextlib.contextmanager
def upstream(answer: Callable[[str, bytes], Reply]) -> Iterator[str]:
    """Serves `answer(path, body)` on a free port of loopback, and gives its URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            status, headers, body = answer(self.path, self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": str(len(body)),
                **headers,
            }.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
