"""The largest inputs, each beside a tenth of its size."""

import re
import statistics
from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import count

from gateway import Gateway

from .. import corpus
from ..bench import Bench
from ..figures import Figure, quantity, require, timed
from ..replies import has_notes, header
from ..user import MemoryWatch

# Ten times the input costs 10 times as much if the work is linear, and 100 if it is quadratic.
MOST_GROWTH = 15
REPEATS = 5
Costs = dict[str, float]
PEAK = "peak memory"


def limits(bench: Bench) -> Iterator[Figure]:
    """A 1 MiB note on one line, a 10,000-word query and a chain of 10,000 superseded notes."""
    chain = bench.size(10_000, 1000)
    yield from growth("1 MiB note on one line", bench, long_note, 2**20)
    yield from growth("10,000-word query", bench, long_query, 10_000)
    yield from growth(f"Chain of {chain:,} notes", bench, long_chain, chain)


def growth(name: str, bench: Bench, measure: Callable[[Bench, int], Costs], size: int) -> Iterator[Figure]:
    small, large = measure(bench, size // 10), measure(bench, size)
    for step, cost in large.items():
        unit = "MiB" if step == PEAK else "ms"
        detail = f"{quantity(cost, unit)}, against {quantity(small[step], unit)} for a tenth"
        yield Figure(f"{name}: {step}", cost / small[step], "×", at_most=MOST_GROWTH, detail=detail)


def long_note(bench: Bench, size: int) -> Costs:
    numbers, runs = count(), []
    for _ in range(REPEATS):
        text = "The zebra marker is here."
        while len(text) < size:
            text += " " + corpus.note(next(numbers))["text"]
        # With no sentence ends either, nothing says where a passage stops.
        text = text[:size].replace(".", ",")
        with bench.user().gateway() as gateway, MemoryWatch(gateway.process.pid) as memory:
            saving, saved = timed(gateway.call, "memory_save", text=text)
            searching = expect(gateway, "zebra marker", "memory_search", query="zebra marker and replication lag")
            reading = expect(gateway, "zebra marker", "memory_read", ids=[saved_id(saved)])
        runs.append({"save": saving, "search": searching, "read": reading, PEAK: memory.peak})
    return medians(runs)


def long_query(bench: Bench, size: int) -> Costs:
    """Half of the words occur in the journal, and the rest are all different."""
    runs = []
    with bench.reader(1500).gateway() as gateway, MemoryWatch(gateway.process.pid) as memory:
        for _ in range(REPEATS):
            known = [word for query in bench.queries(size // 10, size // 10) for word in query.split()]
            query = " ".join(f"word{at}" if at % 2 else known[at // 2] for at in range(size))
            took, reply = timed(gateway.call, "memory_search", query=query)
            require(has_notes(reply), f"no notes for a query of {size} words: {header(reply)}")
            runs.append({"search": took})
    return medians(runs) | {PEAK: memory.peak}


def long_chain(bench: Bench, size: int) -> Costs:
    """Every note of the chain matches the search, and only the last may be shown."""

    def link(number: int) -> dict:
        return {
            "lightrag_memory": 1,
            "id": f"g{number:09}",
            "date": (corpus.FIRST_DATE + timedelta(minutes=number)).isoformat(),
            "text": f"The release train leaves from platform {number}.",
            "supersedes": [f"g{number - 1:09}"] if number else [],
        }

    user, runs, newest = bench.user(), [], link(size - 1)["id"]
    importing, _ = timed(user.run, "import", bench.jsonl(map(link, range(size))))
    with user.gateway() as gateway, MemoryWatch(gateway.process.pid) as memory:
        for number in range(size, size + REPEATS):
            text = link(number)["text"]
            saving, saved = timed(gateway.call, "memory_save", text=text, supersedes=[newest])
            newest = saved_id(saved)
            run = {
                "one more save": saving,
                "search": expect(gateway, text, "memory_search", query="release train platform"),
                "read of the first": expect(gateway, link(0)["text"], "memory_read", ids=[link(0)["id"]]),
                "list": expect(gateway, newest, "memory_list"),
            }
            runs.append(run)
    return {"import": importing} | medians(runs) | {PEAK: memory.peak}


def expect(gateway: Gateway, text: str, tool: str, **arguments: object) -> float:
    took, reply = timed(gateway.call, tool, **arguments)
    require(text in reply, f"{tool} did not give {text!r}: {reply[:200]}")
    return took


def saved_id(reply: str) -> str:
    return re.findall(r"id: (\w+)", reply)[0]


def medians(runs: list[Costs]) -> Costs:
    return {step: statistics.median(run[step] for run in runs) for step in runs[0]}
