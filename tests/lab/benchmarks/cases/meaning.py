"""A memory that grows, searched with the default model. No case here needs LightRAG."""

import json
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import psutil

from .. import grown, prose
from ..bench import Bench
from ..figures import Figure, median_time, require, timed
from ..replies import has_notes, header
from ..user import MODEL, User, resident_mib

# Blocks in a note, and sentences in a block.
LONG_NOTE, SHORT_NOTE = (4, 6), (1, 2)
# As in src/store/nearest.rs, where a search wants the nearest 30.
SHORTLIST, WANTED = 160, 30


@dataclass
class Targets:
    search_ms: int
    mib: int
    save_ms: int | None = None
    hook_ms: int | None = None


def meaning(bench: Bench) -> Iterator[Figure]:
    """Start, search, save, the hook and memory with the default model, at 1,500 and 15,000 notes of 2 kB."""
    stock, user = grown.stock(bench, MODEL, bench.size(20_000, 300)), first_note(bench)
    for notes, search_ms in [(1500, 11), (15_000, 15)][: bench.size(2, 1)]:
        grown.grow(user, stock, notes, *LONG_NOTE)
        label = f"{notes:,} notes"
        yield from calls(bench, user, stock, label, Targets(search_ms, save_ms=10, hook_ms=60, mib=90))
    replies, searches, idle, private = [], [], [], []
    with user.gateway() as first:
        first.call("memory_search", query=stock.sentences[0])
        for query in prose.questions(stock.sentences, bench.size(10, 2)):
            took, gateway = timed(user.gateway)
            with gateway:
                idle.append(resident_mib(gateway.process.pid))
                replies.append(took)
                searches.append(took + timed(gateway.call, "memory_search", query=query)[0])
                private.append(psutil.Process(gateway.process.pid).memory_full_info().uss / 2**20)
    yield median_time(f"Start to first reply, {label}", replies)
    yield median_time(f"Start to first search result, {label}", searches, at_most=70)
    yield Figure(f"Resident memory before the first call, {label}", statistics.median(idle), "MiB", at_most=20)
    yield Figure(f"Private memory of a further process, {label}", statistics.median(private), "MiB", at_most=25)


def growth(bench: Bench) -> Iterator[Figure]:
    """The same at 100,000 notes of 2 kB and 1,000,000 short ones, and what the shortlist loses."""
    stock = grown.stock(bench, MODEL, bench.size(20_000, 300))
    yield Figure(f"Nearest {WANTED} of {len(stock.vectors):,} on the shortlist", shortlisted(stock.vectors), "%")
    for notes, shape, search_ms in [(100_000, LONG_NOTE, 32), (1_000_000, SHORT_NOTE, 54)]:
        user, notes = first_note(bench), bench.size(notes, notes // 100)
        grown.grow(user, stock, notes, *shape)
        yield from calls(bench, user, stock, f"{notes:,} notes", Targets(search_ms, mib=250))


def first_note(bench: Bench) -> User:
    user = bench.user().with_model(MODEL)
    user.run("save", "The zebra crossing was repainted in violet.")
    return user


def calls(bench: Bench, user: User, stock: grown.Stock, label: str, targets: Targets) -> Iterator[Figure]:
    questions, searches, saves, found = prose.questions(stock.sentences, bench.size(100, 10)), [], [], []
    with user.gateway() as gateway:
        for query in questions:
            took, reply = timed(gateway.call, "memory_search", query=query, mode="instant")
            require("embedded" not in header(reply), header(reply))
            searches.append(took)
            found.append(has_notes(reply))
        require(statistics.mean(found) > 0.8, f"only {sum(found)} of {len(found)} searches found notes")
        for at, sentence in enumerate(stock.sentences[: len(questions) // 3]):
            saves.append(timed(gateway.call, "memory_save", text=f"{sentence} {questions[at]} ({label})")[0])
        resident = resident_mib(gateway.process.pid)
    event = {"hook_event_name": "UserPromptSubmit", "cwd": str(user.home)}
    require(
        "violet" in user.run("hook", stdin=json.dumps(event | {"prompt": "Who repainted the zebra crossing?"})),
        "no recall",
    )
    hooks = [timed(user.run, "hook", stdin=json.dumps(event | {"prompt": query}))[0] for query in questions[:20]]
    yield median_time(f"Instant search, {label}", searches, at_most=targets.search_ms)
    yield median_time(f"Save, {label}", saves, at_most=targets.save_ms)
    yield median_time(f"Hook on a prompt, {label}", hooks, at_most=targets.hook_ms)
    yield Figure(f"Resident memory while searching, {label}", resident, "MiB", at_most=targets.mib)


def shortlisted(vectors: np.ndarray) -> float:
    """The share of the exact nearest that a search keeps, by the rule of `Sketcher` done again in NumPy."""
    kept = []
    for query in vectors[:: len(vectors) // 100]:
        weights = np.minimum(np.round(abs(query) * 1.5 * np.sqrt(len(query))), 3)
        shortlist = np.argsort(((vectors > 0) != (query > 0)) @ weights)[:SHORTLIST]
        kept.append(np.isin(np.argsort(-vectors @ query)[1 : WANTED + 1], shortlist).mean())
    return 100 * float(np.mean(kept))
