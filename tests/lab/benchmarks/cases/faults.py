"""Searching and saving while LightRAG is busy, hanging or gone. Both leave the filled lab unfit for use."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing

from gateway import Gateway

from .. import corpus
from ..bench import Bench
from ..figures import LATEST_REPLY_MS, Figure, for_seconds, median_time, require, share_of, timed
from ..replies import has_notes, header, is_from_server
from ..servers import dead_server
from ..user import User

SEARCH_PAUSE = 0.2
SAVE_PAUSE = 0.03
JOURNAL_NOTES = 1500


def search(bench: Bench) -> Iterator[Figure]:
    """Search while the LLM hangs, a note is being saved, the embedder hangs and the server is down."""
    lab, seconds = bench.filled_lab(), bench.size(8, 3)
    with closing(bench):
        with healthy_gateway(bench) as gateway:
            lab.set_faults(llm_delay=600)
            yield from keep_searching("LLM hanging", bench, gateway, for_seconds(seconds))
            lab.set_faults(llm_delay=0)
        with healthy_gateway(bench) as gateway, lab.saving(corpus.note(0)) as indexed:
            yield from keep_searching("A note being saved", bench, gateway, iter(indexed.is_set, True))
        with healthy_gateway(bench) as first, healthy_gateway(bench) as second:
            lab.set_faults(embed_delay=600)
            yield from keep_searching("Embedder hanging", bench, first, for_seconds(seconds))
            lab.do("kill")
            yield from keep_searching("Server down", bench, second, for_seconds(seconds))


def healthy_gateway(bench: Bench) -> Gateway:
    """One that has only seen the server well, so that the search which discovers the fault is measured."""
    gateway = bench.mirrored_user().gateway()
    reply = gateway.call("memory_search", query=next(bench.all_queries), wait=True)
    require(is_from_server(reply), f"the server was in trouble before the fault: {header(reply)}")
    return gateway


def keep_searching(fault: str, bench: Bench, gateway: Gateway, turns: Iterable[object]) -> Iterator[Figure]:
    times, replies = [], []
    for _ in turns:
        took, reply = timed(gateway.call, "memory_search", query=next(bench.all_queries))
        times.append(took)
        replies.append(reply)
        time.sleep(SEARCH_PAUSE)
    yield median_time(fault, times, at_most=50)
    served = f"LightRAG answered {sum(map(is_from_server, replies))} of {len(replies)}"
    yield Figure(f"{fault}, worst", max(times), "ms", at_most=LATEST_REPLY_MS, detail=served)
    yield share_of(f"{fault}, replies with notes", list(map(has_notes, replies)))


def save(bench: Bench) -> Iterator[Figure]:
    """Save with the server down, hanging and up, on 1,500 notes that await delivery and 1,500 mirrored."""
    prepared = bench.mirrored_user()
    with dead_server(bench.stand_in_port) as url:
        prepared = User(bench.binary, prepared.home, url)
        prepared.run("import", bench.jsonl(map(corpus.note, range(JOURNAL_NOTES))))
        yield keep_saving("down", bench, bench.user(url, like=prepared.home))
    with dead_server(bench.stand_in_port, hangs=True) as url:
        yield keep_saving("hanging", bench, bench.user(url, like=prepared.home))
    with closing(bench):
        lab = bench.filled_lab()
        yield keep_saving("up and indexing", bench, bench.user(lab.url, like=prepared.home))
        require(lab.document_count() > JOURNAL_NOTES, "the outbox sent nothing to a server that was up")


def keep_saving(state: str, bench: Bench, user: User) -> Figure:
    """The pauses let the outbox work between the saves, as it would."""
    times, count = [], bench.size(150, 50)
    with user.with_model().gateway() as gateway:
        for note in map(corpus.note, range(JOURNAL_NOTES, JOURNAL_NOTES + count)):
            times.append(timed(gateway.call, "memory_save", **note)[0])
            time.sleep(SAVE_PAUSE)
    User(bench.binary, user.home, "off").expect_notes(JOURNAL_NOTES + count)
    return median_time(f"Save, server {state}", times, at_most=10)
