"""Holds conversations with the official Anthropic and OpenAI libraries, directly and through the proxy, and reports.

    PYTHONPATH=benches unshare --map-root-user --net python sdks.py PARSIMON

Each request is built from what the library made of the response before it, so a damaged stream cannot go unnoticed.
"""

import fcntl
import itertools
import json
import socket
import struct
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

import anthropic
import openai
from caching_model import Cache, Json, Reply, bill, upstream
from scripted_model import SET_INTERFACE_FLAGS, UP_AND_RUNNING

TURNS = 8
ERROR = "src/app.c:7:3: error: expected a semicolon"
SYSTEM = "You are a careful engineer. " * 200
INPUT = {"command": "make"}


def output_of(call_id: str) -> str:
    return "\n".join(ERROR if n == 300 else f"checking unit {call_id}.{n} ... ok" for n in range(600))


def messages_reply(call_id: str, usage: Counter[str], signature: str) -> tuple[Json, list[Json]]:
    thinking = {"type": "thinking", "thinking": "", "signature": signature}
    call = {"type": "tool_use", "id": call_id, "name": "Bash", "input": INPUT}
    figures = {
        "input_tokens": usage["input"],
        "cache_read_input_tokens": usage["cache_read"],
        "cache_creation_input_tokens": usage["cache_write"],
        "output_tokens": usage["output"],
    }
    whole = {"id": "m", "type": "message", "role": "assistant", "content": [thinking, call], "usage": figures}
    delta = {"type": "input_json_delta", "partial_json": json.dumps(INPUT)}
    return whole, [
        {"type": "message_start", "message": {**whole, "content": [], "usage": {**figures, "output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": thinking},
        {"type": "content_block_stop", "index": 0},
        {"type": "ping"},
        {"type": "content_block_start", "index": 1, "content_block": {**call, "input": {}}},
        {"type": "content_block_delta", "index": 1, "delta": delta},
        {"type": "content_block_stop", "index": 1},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": usage["output"]}},
        {"type": "message_stop"},
    ]


def openai_figures(usage: Counter[str], given: str, made: str) -> Json:
    details = {"cached_tokens": usage["cache_read"], "cache_write_tokens": usage["cache_write"]}
    return {given: usage["input"] + sum(details.values()), f"{given}_details": details, made: usage["output"]}


def chat_reply(call_id: str, usage: Counter[str], _signature: str) -> tuple[Json, list[Json]]:
    call = {"index": 0, "id": call_id, "type": "function", "function": {"name": "Bash", "arguments": json.dumps(INPUT)}}
    message = {"role": "assistant", "tool_calls": [call]}
    figures = openai_figures(usage, "prompt_tokens", "completion_tokens")
    chunks: list[Json] = [
        {"choices": [{"index": 0, "delta": message}], "usage": None},
        {"choices": [], "usage": figures},
    ]
    return {"choices": [{"index": 0, "message": message}], "usage": figures}, chunks


def responses_reply(call_id: str, usage: Counter[str], _signature: str) -> tuple[Json, list[Json]]:
    call = {"type": "function_call", "call_id": call_id, "name": "Bash", "arguments": json.dumps(INPUT)}
    whole = {"id": "r", "output": [call], "usage": openai_figures(usage, "input_tokens", "output_tokens")}
    return whole, [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.completed", "response": whole},
    ]


class Model:
    def __init__(self) -> None:
        self.cache, self.ids, self.last_body = Cache(), itertools.count(), ""

    def answer(self, path: str, body: bytes) -> Reply:
        request, self.last_body = json.loads(body), body.decode()
        if request["model"] == "busy":
            return 429, {"Retry-After": "7"}, b'{"error": {"message": "slow down"}}'
        usage = self.cache.charge(request, 20)
        if usage is None:
            return 400, {}, b'{"error": {"message": "a thinking block belongs to another history"}}'
        replies = {"/v1/messages": messages_reply, "/v1/chat/completions": chat_reply, "/v1/responses": responses_reply}
        whole, events = replies[path](f"call_{next(self.ids)}", usage, self.cache.signature)
        if not request.get("stream"):
            return 200, {}, json.dumps(whole).encode()
        lines = [
            (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}" for event in events
        ]
        return 200, {"Content-Type": "text/event-stream"}, "".join(f"{line}\n\n" for line in lines).encode()


def messages_turn(url: str, history: list[Any], stream: bool, model: str) -> None:
    api = anthropic.Anthropic(base_url=url, api_key="dummy", max_retries=0).messages
    tools = [{"name": "Bash", "input_schema": {"type": "object"}}]
    request: Json = {"model": model, "max_tokens": 99, "system": SYSTEM, "tools": tools, "messages": history}
    request["cache_control"] = {"type": "ephemeral"}
    if stream:
        with api.stream(**request) as events:
            reply = events.get_final_message()
    else:
        reply = api.create(**request)
    call_id = reply.content[1].id
    history.append({"role": "assistant", "content": reply.content})
    history.append(
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call_id, "content": output_of(call_id)}]}
    )


def chat_turn(url: str, history: list[Any], stream: bool, model: str) -> None:
    api = openai.OpenAI(base_url=f"{url}/v1", api_key="dummy", max_retries=0).chat.completions
    request: Json = {"model": model, "tools": [{"type": "function", "function": {"name": "Bash"}}]}
    request["messages"] = [{"role": "system", "content": SYSTEM}, *history]
    if stream:
        first, *_ = api.create(**request, stream=True, stream_options={"include_usage": True})
        message = first.choices[0].delta
    else:
        message = api.create(**request).choices[0].message
    call_id = message.tool_calls[0].id
    history += [message, {"role": "tool", "tool_call_id": call_id, "content": output_of(call_id)}]


def responses_turn(url: str, history: list[Any], stream: bool, model: str) -> None:
    api = openai.OpenAI(base_url=f"{url}/v1", api_key="dummy", max_retries=0).responses
    request: Json = {"model": model, "tools": [{"type": "function", "name": "Bash"}]}
    request["input"] = [{"role": "system", "content": SYSTEM}, *history]
    call = (list(api.create(**request, stream=True))[-1].response if stream else api.create(**request)).output[0]
    history += [call, {"type": "function_call_output", "call_id": call.call_id, "output": output_of(call.call_id)}]


def converse(model: Model, turn: Callable[[str, list[Any], bool, str], None], url: str, stream: bool) -> list[Any]:
    model.cache, history = Cache(), [{"role": "user", "content": f"Mend build {next(model.ids)}."}]
    for _ in range(TURNS):
        turn(url, history, stream, "m")
    return history


def report(model: Model, direct: str, proxy: str) -> Json:
    found: Json = {"runs": [], "usage": Counter(), "rate_limits": []}
    for turn, stream in itertools.product([chat_turn, responses_turn, messages_turn], [False, True]):
        converse(model, turn, direct, stream)
        run = {"api": turn.__name__, "stream": stream, "direct_bill": bill(model.cache.usage, 0.1)}
        history = converse(model, turn, proxy, stream)
        run |= {"proxied_bill": bill(model.cache.usage, 0.1), "prefix_changes": model.cache.prefix_changes}
        found["runs"].append(run | {"saw_the_error": model.last_body.count(ERROR) == TURNS - 1})
        found["usage"].update(model.cache.usage)
    try:
        messages_turn(direct, history, False, "m")
    except anthropic.BadRequestError as error:
        found["after_leaving"] = error.status_code
    for turn in [messages_turn, chat_turn]:
        try:
            turn(proxy, [], True, "busy")
        except (anthropic.RateLimitError, openai.RateLimitError) as error:
            found["rate_limits"].append(error.response.headers["retry-after"])
    return found


def main() -> None:
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", UP_AND_RUNNING))
    model = Model()
    with upstream(model.answer) as direct:
        command = [sys.argv[1], "proxy", "--port", "0", "--upstream", direct]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as proxy:
            try:
                assert proxy.stdout
                print(json.dumps(report(model, direct, proxy.stdout.readline().split()[-1])))
            finally:
                proxy.terminate()


if __name__ == "__main__":
    main()
