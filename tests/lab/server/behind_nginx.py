#!/usr/bin/env python3
"""Runs the nginx sample of docs/team.md before a gateway, with LightRAG on PostgreSQL.

Only the sample's ports and certificate paths are changed. Everything listens on loopback.
"""

import argparse
import json
import os
import re
import socket
import ssl
import subprocess
import tempfile
import time
from contextlib import ExitStack
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any

from gateway import http
from verdicts import check, wait

HERE = Path(__file__).resolve().parent
HOST = "memory.example.com"


class Team:
    """The gateway as a client sees it through the proxy, and its command line."""

    def __init__(self, binary: Path, folder: Path, port: int) -> None:
        self.binary, self.folder, self.port = binary, folder, port
        self.environment = {
            "HOME": str(folder),
            "LIGHTRAG_URL": f"http://127.0.0.1:{port}",
            "LIGHTRAG_MCP_ALLOWED_HOSTS": HOST,
        }

    def run(self, *arguments: str) -> str:
        return subprocess.check_output([self.binary, *arguments], env=self.environment, cwd=self.folder, text=True)

    def request(self, token: str, path: str, body: Any = None, **headers: str) -> HTTPResponse:
        tls = ssl.create_default_context(cafile=self.folder / f"{HOST}.pem")
        connection = HTTPConnection(HOST)
        plain = socket.create_connection(("127.0.0.1", self.port + 3), timeout=60)
        connection.sock = tls.wrap_socket(plain, server_hostname=HOST)
        headers |= {"authorization": f"Bearer {token}", "accept": "application/json, text/event-stream"}
        headers["content-type"] = "application/json"
        connection.request("POST" if body else "GET", path, json.dumps(body) if body else None, headers)
        return connection.getresponse()

    def begin(self, token: str, tool: str, meta: dict[str, int], **arguments: Any) -> HTTPResponse:
        call = {"name": f"memory_{tool}", "arguments": arguments, "_meta": meta}
        return self.request(token, "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})

    def call(self, token: str, tool: str, **arguments: Any) -> str:
        return str(json.load(self.begin(token, tool, {}, **arguments))["result"]["content"][0]["text"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--port", type=int, default=9791, help="the first of four free ports (9791)")
    options = parser.parse_args()
    with ExitStack() as stack:
        team = Team(options.binary.resolve(), Path(stack.enter_context(tempfile.TemporaryDirectory())), options.port)
        stack.callback(lambda: subprocess.run([HERE / "lab", "wipe", str(team.port)]))
        subprocess.run([HERE / "lab", "up", str(team.port), "postgres"], check=True)
        first = team.run("token", "add", "first").strip()
        serve = [str(team.binary), "serve", "--http", f"127.0.0.1:{team.port + 2}"]
        for command, environment in [(serve, team.environment), (nginx_command(team), dict(os.environ))]:
            process = stack.enter_context(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))
            stack.callback(process.terminate)
        wait("nginx reaches the gateway over TLS", lambda: team.request("", "/healthz").status == 200)
        exercise(team, first)


def nginx_command(team: Team) -> list[str]:
    folder = team.folder
    openssl = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={HOST} -addext subjectAltName=DNS:{HOST}"
    files = ["-keyout", f"{HOST}.key", "-out", f"{HOST}.pem"]
    subprocess.run(["openssl", *openssl.split(), *files], cwd=folder, check=True, capture_output=True)
    [sample] = re.findall(r"```nginx\n(.*?)```", (HERE.parents[2] / "docs/team.md").read_text(), re.DOTALL)
    sample = sample.replace("listen 443", f"listen 127.0.0.1:{team.port + 3}").replace("/etc/ssl", str(folder))
    sample = sample.replace(":9620", f":{team.port + 2}")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    # With no workers there is no user to become, but as root nginx still looks one up.
    main = "user root; daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{main}\nhttp {{ access_log off; {paths}\n{sample}}}\n")
    return ["nginx", "-p", str(folder), "-e", "nginx.log", "-c", "nginx.conf"]


def exercise(team: Team, first: str) -> None:
    check("a wrong token is refused", team.request("wrong", "/metrics").status == 401)
    scoped = team.run("token", "add", "scoped", "--scope", "shop").strip()
    saved = team.call(first, "save", text="Billing Service keeps its orders in CockroachDB.", project="billing")
    team.call(first, "save", text="My orders are zanzibarquux.", private=True)
    [note] = re.findall(r"id: (\w+)", saved)
    wait(
        "LightRAG indexes the note",
        lambda: json.loads(team.run("status", "--json"))["server"]["documents"]["processed"],
    )
    check("its graph is served", "CockroachDB" in team.call(first, "graph", entities=["Billing Service"]))
    check("a search finds it", note in team.call(first, "search", query="Billing Service orders", wait=True))
    hidden = team.call(scoped, "search", query="Billing Service orders", wait=True)
    check("a token added meanwhile sees only its scope", "No match" in hidden and note not in hidden)
    check("the largest note passes", "id: " in team.call(first, "save", text="я " * 349_525, private=True))
    check("the private notes stay", len(documents(team)) == 1)

    http(f"http://127.0.0.1:{team.port + 1}/control", {"llm_delay": 5})
    stream = team.begin(first, "answer", {"progressToken": 1}, query="Where does Billing Service keep orders?")
    events = [(time.monotonic(), line) for line in stream if line.startswith(b"data: {")]
    check("progress comes ahead of the answer", events[-1][0] - events[0][0] > 3 and b'"result"' in events[-1][1])

    check("metrics are served", b'tool="memory_answer"' in team.request(first, "/metrics").read())
    team.run("token", "revoke", "scoped")
    check("a revoked token is refused", team.request(scoped, "/metrics").status == 401)


def documents(team: Team) -> list[Any]:
    return list(http(f"http://127.0.0.1:{team.port}/documents/paginated", {"page": 1, "page_size": 10})["documents"])


if __name__ == "__main__":
    main()
