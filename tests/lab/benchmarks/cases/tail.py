"""The slowest calls: searches that meet a freeze, and saves beside an import."""

import os
import signal
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from gateway import Gateway

from .. import corpus
from ..bench import Bench
from ..figures import LATEST_REPLY_MS, Figure, for_seconds, median_time, require, share_of, timed
from ..replies import has_notes, header, is_from_server
from ..servers import Lab
from ..user import PIPES, finish

SEARCH_PAUSE = 0.1
SAVE_PAUSE = 0.15
GATEWAYS = 8
# As many replies as a machine keeps, to know how long LightRAG usually takes.
WARM_UP = 32
WEAKLY_ANSWERED = "why is the lighthouse painted in stripes?"


def search(bench: Bench) -> Iterator[Figure]:
    """The worst search through a save, a stopped process and a hung embedder, and what health keeps."""
    lab, user, seconds = bench.filled_lab(), bench.mirrored_user(), bench.size(5, 3)

    def ask(gateway: Gateway, turns: Iterable[object]) -> tuple[list[float], list[str]]:
        times, replies = [], []
        for _ in turns:
            took, reply = timed(gateway.call, "memory_search", query=next(bench.all_queries))
            # The queries are random, so a few have no clear answer.
            require(has_notes(reply) or "\n## Nearest notes\n[" in reply, f"no notes: {header(reply)}")
            times.append(took)
            replies.append(reply)
            time.sleep(SEARCH_PAUSE)
        return times, replies

    def worst(fault: str, gateway: Gateway, turns: Iterable[object]) -> Figure:
        times, _ = ask(gateway, turns)
        return Figure(f"Worst search, {fault}", max(times), "ms", at_most=allowed, detail=f"n = {len(times)}")

    def recover(gateway: Gateway) -> None:
        answered = (is_from_server(ask(gateway, [0])[1][0]) for _ in for_seconds(120))
        require(any(answered), "LightRAG did not recover")

    with closing(bench), user.gateway() as gateway:
        ask(gateway, range(WARM_UP))
        times, replies = ask(gateway, range(bench.size(200, 30)))
        yield median_time("Healthy search", times)
        allowed = max(200, round(2 * statistics.median(times)))
        yield share_of("Healthy searches with LightRAG's reply", list(map(is_from_server, replies)), at_least=95)
        with lab.saving(corpus.note(0)) as indexed:
            yield worst("a note being saved", gateway, iter(indexed.is_set, True))
        recover(gateway)
        with stopped(lab):
            yield worst("the server's process stopped", gateway, for_seconds(seconds))
        recover(gateway)
        with stopped(lab):
            commands = [timed(user.run, "search", WEAKLY_ANSWERED) for _ in range(5)]
            reply, took = commands[0][1], max(took for took, _ in commands)
            require("weak match" in reply or "clearly fits" in reply, f"the answer was not weak: {header(reply)}")
            yield Figure("Worst of five new processes in a freeze, with a weak answer", took, "ms", at_most=allowed)
        recover(gateway)
        lab.set_faults(embed_delay=600)
        yield worst("the embedder hanging", gateway, for_seconds(seconds))
        yield without_hits("in the gateway that met it", lambda query: gateway.call("memory_search", query=query))
        yield without_hits("in a new process", lambda query: user.run("search", query))


@contextmanager
def stopped(lab: Lab) -> Iterator[None]:
    process = int((lab.folder / "lightrag.pid").read_text())
    os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(process, signal.SIGCONT)


def without_hits(where: str, ask: Callable[[str], str]) -> Figure:
    took = max(timed(ask, query)[0] for query in ["zxqv", "qjwk", "vvxz"])
    return Figure(f"No local hit and a known stall, {where}", took, "ms", at_most=LATEST_REPLY_MS)


def save(bench: Bench) -> Iterator[Figure]:
    """The worst save of eight gateways while 5,000 files are imported."""
    user, folder, files = bench.user(), bench.folder(), bench.size(5000, 1000)
    for number in range(files):
        (folder / f"{number}.md").write_text(corpus.note(number)["text"])
    user.run("save", "The journal exists.")
    os.sync()

    def keep_saving(gateway: Gateway) -> list[float]:
        times: list[float] = []
        while importing.poll() is None:
            times.append(timed(gateway.call, "memory_save", text=f"Note {len(times)} of {gateway.process.pid}.")[0])
            time.sleep(SAVE_PAUSE)
        return times

    with ExitStack() as stack, ThreadPoolExecutor(GATEWAYS) as pool:
        gateways = [stack.enter_context(user.gateway()) for _ in range(GATEWAYS)]
        started, importing = time.monotonic(), user.spawn("import", folder, **PIPES)
        agents = pool.map(keep_saving, gateways)
        finish(importing, "")
        took, times = time.monotonic() - started, [each for agent in agents for each in agent]
    user.expect_notes(1 + files + len(times))
    yield Figure(f"Worst save during an import of {files:,} files", max(times), "ms", at_most=250)
    yield median_time("Save during that import", times)
    yield Figure("That import", took, "s")
