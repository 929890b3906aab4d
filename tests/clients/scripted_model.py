"""Runs an agent client against a scripted model on loopback, and keeps the requests that reach the model.

    unshare --map-root-user --net python3 scripted_model.py SCRIPT.json REQUESTS.json CLIENT [ARGUMENT...]

SCRIPT.json lists tool calls, each `{"name": ..., "input": ...}`. The model makes them one by one and then says "done".
It speaks Anthropic's Messages, OpenAI's Responses and Gemini's generateContent, on port 8484 of its own network.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

PORT = 8484
CLIENT_SECONDS = 100
SET_INTERFACE_FLAGS, UP_AND_RUNNING = 0x8914, 0x41

Json = dict[str, Any]


def anthropic(call: Json | None, turn: int) -> list[Json]:
    usage = {"input_tokens": 10, "cache_creation_input_tokens": 200, "cache_read_input_tokens": 3000}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{turn}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "usage": {**usage, "output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 5}},
        {"type": "message_stop"},
    ]


def openai(call: Json | None, turn: int) -> list[Json]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    if call and isinstance(call["input"], str):
        item = {"type": "custom_tool_call", "call_id": f"call_{turn}", **call}
    elif call:
        item = {"type": "function_call", "call_id": f"call_{turn}", **call}
        item["arguments"] = json.dumps(item.pop("input"))
    usage = {
        "input_tokens": 3010,
        "input_tokens_details": {"cached_tokens": 3000},
        "output_tokens": 5,
        "total_tokens": 3015,
    }
    return [
        {"type": "response.created", "response": {"id": f"resp_{turn}"}},
        {"type": "response.output_item.done", "item": {"id": f"item_{turn}", **item}},
        {"type": "response.completed", "response": {"id": f"resp_{turn}", "usage": usage}},
    ]


def gemini(call: Json | None, _turn: int) -> list[Json]:
    part = {"functionCall": {"name": call["name"], "args": call["input"]}} if call else {"text": "done"}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def serve(script: list[Json], requests: list[Json]) -> None:
    class Model(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            path = self.path.partition("?")[0]
            dialects = {"/messages": anthropic, "/responses": openai, ":streamGenerateContent": gemini}
            dialect = next((reply for ending, reply in dialects.items() if path.endswith(ending)), None)
            if dialect is None:
                self.send_error(404)
                return
            # A request without tools is a side question, such as a title for the conversation.
            turn, call = len(requests), None
            if request.get("tools") or dialect is openai:
                requests.append(request)
                call = script[turn] if turn < len(script) else None
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in dialect(call, turn):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    threading.Thread(target=ThreadingHTTPServer(("127.0.0.1", PORT), Model).serve_forever, daemon=True).start()


def main() -> int:
    script, requests_file, *client = sys.argv[1:]
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", UP_AND_RUNNING))
    requests: list[Json] = []
    serve(json.loads(Path(script).read_text()), requests)
    try:
        return subprocess.run(client, stdin=subprocess.DEVNULL, timeout=CLIENT_SECONDS, check=False).returncode
    finally:
        Path(requests_file).write_text(json.dumps(requests))


if __name__ == "__main__":
    sys.exit(main())
