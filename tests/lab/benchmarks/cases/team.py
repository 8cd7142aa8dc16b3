"""One gateway over HTTP for many agents at once."""

import asyncio
import json
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gateway import direct

from ..bench import Bench
from ..figures import LATEST_REPLY_MS, Figure, for_seconds, percentile, quantity, require
from ..replies import has_notes, header, is_from_server
from ..user import resident_mib

CLIENTS = 64
PROTOCOL = "2025-06-18"
CALL_TIMEOUT = 30


@dataclass
class Tally:
    times: list[float] = field(default_factory=list)
    failures: Counter[str] = field(default_factory=Counter)
    from_server: int = 0
    memory: list[float] = field(default_factory=list)


def many_clients(bench: Bench) -> Iterator[Figure]:
    """64 clients over HTTP for a minute, in instant mode and in the default mode."""
    for mode, arguments in [("instant", {"mode": "instant"}), ("default", {})]:
        user = bench.mirrored_user()
        server = user.spawn("serve", "--http", f"127.0.0.1:{bench.http_port}", stderr=subprocess.DEVNULL)
        try:
            wait_until_listening(server, bench.http_port)
            cpu_before = time.process_time()
            started, tally = time.monotonic(), asyncio.run(crowd(bench, server.pid, arguments))
            seconds = time.monotonic() - started
        finally:
            server.kill()
            server.wait()
        yield from figures(mode, tally, seconds, (time.process_time() - cpu_before) / seconds)


def figures(mode: str, tally: Tally, seconds: float, client_cores: float) -> Iterator[Figure]:
    name, is_instant = f"{CLIENTS} clients, {mode}", mode == "instant"
    commonest = "".join(f"; mostly {cause}" for cause, _ in tally.failures.most_common(1))
    detail = f"of {len(tally.times) + tally.failures.total():,} in {seconds:.0f} s{commonest}"
    yield Figure(f"{name}: failed calls", tally.failures.total(), at_most=0, detail=detail)
    detail = f"LightRAG answered {tally.from_server:,}; the clients took {client_cores:.0%} of a core"
    rate = len(tally.times) / seconds
    yield Figure(f"{name}: searches a second", rate, at_least=100 if is_instant else None, detail=detail)
    detail = f"median {quantity(statistics.median(tally.times))}, worst {quantity(max(tally.times))}"
    slowest = None if is_instant else LATEST_REPLY_MS
    yield Figure(f"{name}: p99", percentile(tally.times, 99), "ms", at_most=slowest, detail=detail)
    # The first quarter fills the caches, so flat means that the last is like the second.
    quarter = len(tally.memory) // 4
    early, late = statistics.median(tally.memory[quarter : 2 * quarter]), statistics.median(tally.memory[-quarter:])
    detail = f"{tally.memory[0]:.0f} MiB at the start, {early:.0f} in the second quarter, {late:.0f} in the last"
    yield Figure(f"{name}: growth of memory", late / early, "×", at_most=1.1, detail=detail)


def wait_until_listening(server: subprocess.Popen[str], port: int) -> None:
    for _ in for_seconds(30):
        time.sleep(0.1)
        require(server.poll() is None, f"the gateway could not serve on port {port}")
        try:
            return direct.open(f"http://127.0.0.1:{port}/healthz", timeout=5).close()
        except OSError:
            continue
    raise TimeoutError("the gateway did not start to listen")


async def crowd(bench: Bench, pid: int, arguments: dict[str, str]) -> Tally:
    """Each client sends its next search as soon as it has a reply."""
    tally, seconds = Tally(), bench.size(60, 5)

    async def keep_searching() -> None:
        client = None
        for _ in for_seconds(seconds):
            try:
                async with asyncio.timeout(CALL_TIMEOUT):
                    client = client or await Client.connect(bench.http_port)
                    query, started = next(bench.all_queries), time.perf_counter()
                    reply = await client.search({"query": query, **arguments})
                require(has_notes(reply), f"no notes: {header(reply)}")
                tally.times.append(1000 * (time.perf_counter() - started))
                tally.from_server += is_from_server(reply)
            except (OSError, EOFError, RuntimeError) as error:
                tally.failures[repr(error)[:100]] += 1
                client = None

    async def watch_memory() -> None:
        for _ in for_seconds(seconds):
            tally.memory.append(resident_mib(pid))
            await asyncio.sleep(0.25)

    await asyncio.gather(watch_memory(), *(keep_searching() for _ in range(CLIENTS)))
    return tally


class Client:
    """MCP on one kept-alive socket. An HTTP library would take a good part of the cores being measured."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, port: int) -> None:
        self.reader, self.writer, self.last_id = reader, writer, 0
        self.head = (
            f"POST /mcp HTTP/1.1\r\nhost: 127.0.0.1:{port}\r\nmcp-protocol-version: {PROTOCOL}\r\n"
            "content-type: application/json\r\naccept: application/json, text/event-stream\r\n"
        )

    @classmethod
    async def connect(cls, port: int, token: str | None = None) -> "Client":
        client = cls(*await asyncio.open_connection("127.0.0.1", port), port)
        if token:
            client.head += f"authorization: Bearer {token}\r\n"
        hello = {"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
        headers, _ = await client.post({"id": 0, "method": "initialize", "params": hello})
        if session := headers.get("mcp-session-id"):
            client.head += f"mcp-session-id: {session}\r\n"
        await client.post({"method": "notifications/initialized"})
        return client

    async def search(self, arguments: dict[str, str]) -> str:
        self.last_id += 1
        call = {"name": "memory_search", "arguments": arguments}
        _, body = await self.post({"id": self.last_id, "method": "tools/call", "params": call})
        reply = json.loads(body)
        if "error" in reply or reply["result"].get("isError"):
            raise RuntimeError(reply.get("error") or reply["result"]["content"])
        return reply["result"]["content"][0]["text"]

    async def post(self, message: dict[str, Any]) -> tuple[dict[str, str], bytes]:
        body = json.dumps({"jsonrpc": "2.0", **message})
        self.writer.write(f"{self.head}content-length: {len(body)}\r\n\r\n{body}".encode())
        status, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
        require(status.split()[1] in ("200", "202"), status)
        return headers, await self.reader.readexactly(int(headers["content-length"]))
