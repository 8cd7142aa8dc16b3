"""A scripted model on loopback: it calls memory_search once, and keeps what the client sends back.

It speaks just enough of three streaming APIs: Anthropic's messages, and OpenAI's responses and chat completions.
"""

import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
TOOL = "memory_search"
CALL = "call_search"
# Clients show a model an MCP tool only once it has looked for it.
LOOK_UP = "call_look_up"


class Model(ThreadingHTTPServer):
    def __init__(self, arguments: Json) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.arguments = json.dumps(arguments)
        self.requests: list[Json] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def texts(self) -> list[str]:
        """Every string that the model was shown."""
        return [text for request in self.requests for text in strings(request)]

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
        if str(item.get("name")).endswith(name):
            return {"name": item["name"]}
    return None


def messages(request: Json, arguments: str) -> list[Json]:
    tool, call = None if results(request) else offered(request), CALL
    if not offered(request) and not results(request, LOOK_UP):
        tool, call, arguments = offered(request, "ToolSearch"), LOOK_UP, json.dumps({"query": TOOL})
    block = {"type": "tool_use", "id": call, "input": {}, **tool} if tool else {"type": "text", "text": ""}
    delta = {"type": "input_json_delta", "partial_json": arguments} if tool else {"type": "text_delta", "text": "Done."}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if tool else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(request: Json, arguments: str) -> list[Json]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if not results(request):
        if tool := offered(request):
            item = {"type": "function_call", "call_id": CALL, "arguments": arguments, **tool}
        elif tool := offered(request, "exec"):
            # Codex's newer models call tools from a script.
            name = f"ALL_TOOLS.find(tool => tool.name.endsWith('{TOOL}')).name"
            script = f"text((await tools[{name}]({arguments})).content[0].text)"
            item = {"type": "custom_tool_call", "call_id": CALL, "input": script, **tool}
        elif not results(request, LOOK_UP):
            item = {"type": "tool_search_call", "call_id": LOOK_UP, "execution": "client", "arguments": {"query": TOOL}}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def completions(request: Json, arguments: str) -> list[Json]:
    tool = None if results(request) else offered(request)
    delta: Json = {"role": "assistant", "content": "Done."}
    if tool:
        call = {"index": 0, "id": CALL, "type": "function", "function": {"arguments": arguments, **tool}}
        delta = {"role": "assistant", "tool_calls": [call]}
    choices: list[Json] = [
        {"delta": delta, "finish_reason": None},
        {"delta": {}, "finish_reason": "tool_calls" if tool else "stop"},
    ]
    chunk = {"id": "chat_1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    return [{**chunk, "choices": [{"index": 0, **choice}]} for choice in choices]


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        apis = {"messages": messages, "responses": responses, "completions": completions}
        api = apis.get(self.path.partition("?")[0].rpartition("/")[2])
        if api is None:
            return self.send_error(404)
        events = api(request, self.server.arguments)
        self.server.requests.append(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass
