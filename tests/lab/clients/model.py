"""A scripted model on loopback: it calls tools as it is told, and keeps what the client sends.

It speaks just enough of four streaming APIs: Anthropic's, Gemini's, and OpenAI's responses and chat completions.
"""

import json
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
TOOL = "memory_search"
CALL = "call_search"
# Clients show a model an MCP tool only once it has looked for it.
LOOK_UP = "call_look_up"


@dataclass
class Call:
    id: str
    # Its name, with its namespace where the API has them. None is the API's own search for tools.
    tool: Json | None
    # Text is for a tool that takes no JSON.
    arguments: Json | str


# What the model does next. None ends its turn.
Plan = Callable[[Json], Call | None]


def searching(arguments: Json) -> Plan:
    """Calls memory_search once, however the client offers it."""

    def plan(request: Json) -> Call | None:
        if results(request):
            return None
        if tool := offered(request):
            return Call(CALL, tool, arguments)
        if tool := offered(request, "exec"):
            # Codex's newer models call tools from a script.
            name = f"ALL_TOOLS.find(tool => tool.name.endsWith('{TOOL}')).name"
            return Call(CALL, tool, f"text((await tools[{name}]({json.dumps(arguments)})).content[0].text)")
        can_look_up = "input" in request or offered(request, "ToolSearch")
        if can_look_up and not results(request, LOOK_UP):
            return Call(LOOK_UP, offered(request, "ToolSearch"), {"query": TOOL})
        return None

    return plan


def calling(calls: list[tuple[str, Json | str]]) -> Plan:
    """Makes each call in turn. A request that does not offer the tool is the client's own, as for a title."""
    left = list(calls)

    def plan(request: Json) -> Call | None:
        tool = offered(request, left[0][0]) if left else None
        return Call(f"call_{len(left)}", tool, left.pop(0)[1]) if tool else None

    return plan


class Model(ThreadingHTTPServer):
    def __init__(self, plan: Plan) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.plan = plan
        self.requests: list[Json] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def times_shown(self, words: str) -> int:
        """The most that one request holds them. Each request repeats the conversation so far."""
        return max((sum(text.count(words) for text in strings(request)) for request in self.requests), default=0)

    def was_offered(self, name: str) -> bool:
        return any(offered(request, name) for request in self.requests)

    def tool_results(self) -> list[str]:
        return [text for request in self.requests for result in results(request) for text in strings(result)]


def strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from strings(item)
    elif isinstance(value, str):
        yield value


def objects(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects(item)


def results(request: Json, call: str = CALL) -> list[Json]:
    said = objects(request.get("messages") or request.get("input"))
    answers = (item for item in said if item.get("type") not in ("function_call", "custom_tool_call"))
    return [item for item in answers if call in [item.get(key) for key in ("tool_use_id", "call_id", "tool_call_id")]]


def offered(request: Json, name: str = TOOL) -> Json | None:
    """The full name of a tool, with its namespace where the API has them."""
    found = [item["tools"] for item in objects(request) if isinstance(item.get("tools"), list)]
    for item in objects(found):
        if item.get("type") == "namespace" and any(tool.get("name") == name for tool in item["tools"]):
            return {"namespace": item["name"], "name": name}
        # Clients put the server's name before an MCP tool's.
        if item.get("name") == name or (name.startswith("memory_") and str(item.get("name")).endswith(name)):
            return {"name": item["name"]}
    return None


def messages(call: Call | None) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Done."}
    if call and call.tool:
        block = {"type": "tool_use", "id": call.id, "input": {}, **call.tool}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(call: Call | None) -> list[Json]:
    item: Json
    if call is None:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    elif call.tool is None:
        item = {"type": "tool_search_call", "call_id": call.id, "execution": "client", "arguments": call.arguments}
    elif isinstance(call.arguments, str):
        item = {"type": "custom_tool_call", "call_id": call.id, "input": call.arguments, **call.tool}
    else:
        item = {"type": "function_call", "call_id": call.id, "arguments": json.dumps(call.arguments), **call.tool}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def completions(call: Call | None) -> list[Json]:
    delta: Json = {"role": "assistant", "content": "Done."}
    if call and call.tool:
        function = {"arguments": json.dumps(call.arguments), **call.tool}
        made = {"index": 0, "id": call.id, "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [made]}
    choices: list[Json] = [
        {"delta": delta, "finish_reason": None},
        {"delta": {}, "finish_reason": "tool_calls" if call else "stop"},
    ]
    chunk = {"id": "chat_1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    return [{**chunk, "choices": [{"index": 0, **choice}]} for choice in choices]


def gemini(call: Call | None) -> list[Json]:
    part = {"functionCall": {"args": call.arguments, **call.tool}} if call and call.tool else {"text": "Done."}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        apis = {
            "messages": messages,
            "responses": responses,
            "completions": completions,
            "streamGenerateContent": gemini,
        }
        api = apis.get(self.path.partition("?")[0].replace(":", "/").rpartition("/")[2])
        if api is None:
            return self.send_error(404)
        events = api(self.server.plan(request))
        self.server.requests.append(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass
