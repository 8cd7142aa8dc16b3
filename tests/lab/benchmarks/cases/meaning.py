"""The embedding model, and a memory that grows. No case here needs LightRAG."""

import json
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .. import grown, prose
from ..bench import Bench
from ..figures import Figure, median_time, require, timed
from ..replies import has_notes, header
from ..servers import LAB_HOME
from ..user import User, resident_mib

# Blocks in a note, and sentences in a block.
LONG_NOTE, SHORT_NOTE = (4, 6), (1, 2)


def embedding(bench: Bench) -> Iterator[Figure]:
    """Embedding queries and passages, against ONNX Runtime. Ours is timed as `sync`, with loading and storing."""
    sentences = prose.sentences(3000)
    passages = [" ".join(sentences[start : start + 5]) for start in range(0, 5 * bench.size(300, 10), 5)]
    for kind, texts in [("query", prose.questions(sentences, bench.size(1000, 20))), ("passage", passages)]:
        texts, ours, theirs = sorted(set(texts)), [], []
        for _ in range(bench.size(3, 1)):
            ours.append(time_sync(bench, "english", texts))
            theirs.append(time_onnx_runtime(texts))
        yield Figure(f"Embedding a {kind}, ONNX Runtime", statistics.median(theirs), "ms")
        yield Figure(f"Embedding a {kind}, english", statistics.median(ours), "ms")
        ratio = statistics.median(ours) / statistics.median(theirs)
        yield Figure(f"Embedding a {kind}, against ONNX Runtime", ratio, "×", at_most=1.5)
        yield Figure(f"Embedding a {kind}, multilingual", time_sync(bench, "multilingual", texts), "ms")


def time_sync(bench: Bench, model: str, texts: list[str]) -> float:
    user = bench.user().with_model(model)
    user.run("--model=off", "import", bench.jsonl({"text": text, "source": "note"} for text in texts))
    took, report = timed(user.ask, "sync")
    require(report["model"]["unembedded_notes"] == 0, f"sync left notes: {report['model']}")
    return took / len(texts)


def time_onnx_runtime(texts: list[str]) -> float:
    command: list[str | Path] = [LAB_HOME / "models/bin/python", "-P", Path(__file__).parents[1] / "onnx_baseline.py"]
    return 1000 * float(subprocess.check_output(command, input=json.dumps(texts), text=True)) / len(texts)


def meaning(bench: Bench) -> Iterator[Figure]:
    """Start, search, save, the hook and memory with each model, at 1,500 and 15,000 notes of 2 kB."""
    for model, sentences, memory in [("english", 20_000, 120), ("multilingual", 4000, 300)]:
        stock, is_held = grown.stock(bench, model, bench.size(sentences, 300)), model == "english"
        user = first_note(bench, model)
        for notes, target in [(1500, 20), (15_000, 40)][: bench.size(2, 1)]:
            grown.grow(user, stock, notes, *LONG_NOTE)
            label = f"{notes:,} notes, {model}"
            yield from calls(bench, user, stock, label, target if is_held else None, memory, 30 if is_held else None)
        replies, searches, idle = [], [], []
        for query in prose.questions(stock.sentences, bench.size(10, 2)):
            took, gateway = timed(user.gateway)
            with gateway:
                idle.append(resident_mib(gateway.process.pid))
                replies.append(took)
                searches.append(took + timed(gateway.call, "memory_search", query=query)[0])
        yield median_time(f"Start to first reply, {label}", replies)
        yield median_time(f"Start to first search result, {label}", searches, at_most=200 if is_held else None)
        yield Figure(f"Resident memory before the first call, {label}", statistics.median(idle), "MiB", at_most=20)


def growth(bench: Bench) -> Iterator[Figure]:
    """The same at 100,000 notes of 2 kB and 1,000,000 short ones, and what the shortlist loses."""
    stock = grown.stock(bench, "english", bench.size(20_000, 300))
    for notes, shape, target in [(100_000, LONG_NOTE, 50), (1_000_000, SHORT_NOTE, 150)]:
        user, notes = first_note(bench, "english"), bench.size(notes, notes // 100)
        grown.grow(user, stock, notes, *shape)
        yield from calls(bench, user, stock, f"{notes:,} notes", target, 250, None)
    yield Figure(f"Nearest 50 of {len(stock.vectors):,} real vectors on the shortlist", shortlisted(stock.vectors), "%")


def first_note(bench: Bench, model: str) -> User:
    user = bench.user().with_model(model)
    user.run("save", "The zebra crossing was repainted in violet.")
    return user


def calls(
    bench: Bench, user: User, stock: grown.Stock, label: str, search_ms: int | None, mib: int, save_ms: int | None
) -> Iterator[Figure]:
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
    yield median_time(f"Instant search, {label}", searches, at_most=search_ms)
    yield median_time(f"Save, {label}", saves, at_most=save_ms)
    yield median_time(f"Hook on a prompt, {label}", hooks)
    yield Figure(f"Resident memory while searching, {label}", resident, "MiB", at_most=mib)


def shortlisted(vectors: np.ndarray) -> float:
    """The share of the exact nearest that a search keeps, by the rule of `Sketcher` done again in NumPy."""
    kept = []
    for query in vectors[:: len(vectors) // 100]:
        weights = np.minimum(np.round(abs(query) * 1.5 * np.sqrt(len(query))), 3)
        shortlist = np.argsort(((vectors > 0) != (query > 0)) @ weights)[:256]
        kept.append(np.isin(np.argsort(-vectors @ query)[1:51], shortlist).mean())
    return 100 * float(np.mean(kept))
