"""Drives an MCP server over stdio, as a client would. Standard library only."""

import json
import os
import subprocess
import urllib.request
from typing import Any

direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def http(url: str, body: Any = None) -> Any:
    """GET, or POST where there is a body; JSON both ways."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"content-type": "application/json"})
    with direct.open(request, timeout=120) as response:
        return json.load(response)


class Gateway:
    """One server process whose HOME, and so all of its state, is the given folder."""

    def __init__(self, command: list[str], home: str, **env: str) -> None:
        os.makedirs(home, exist_ok=True)
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=home,
            env={"PATH": os.environ["PATH"], "HOME": home, **env},
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.last_id = 0
        hello = {"name": "lab", "version": "1"}
        self.info = self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=hello)
        self.send({"method": "notifications/initialized"})

    def send(self, message: dict) -> None:
        self.input.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.input.flush()

    def request(self, method: str, **params: Any) -> dict:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        for line in self.output:
            reply = json.loads(line)
            if reply.get("id") == self.last_id:
                if "error" in reply:
                    raise RuntimeError(f"{method}: {reply['error']}")
                return reply["result"]
        raise RuntimeError(f"{method}: the server exited")

    def call(self, tool: str, **arguments: Any) -> str:
        """The tool's text; a tool error is raised."""
        result = self.request("tools/call", name=tool, arguments=arguments)
        text = "\n".join(block.get("text", "") for block in result["content"])
        if result.get("isError"):
            raise RuntimeError(f"{tool}: {text}")
        return text

    def __enter__(self) -> "Gateway":
        return self

    def __exit__(self, *_: object) -> None:
        self.input.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
