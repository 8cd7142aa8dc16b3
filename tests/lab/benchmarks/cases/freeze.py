"""Whether a save freezes LightRAG's own search on PostgreSQL, as it does on the file stores."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing

import psutil

from .. import corpus
from ..bench import Bench
from ..figures import Figure, median_time, quantity, require, timed
from ..servers import Lab

PAUSE = 0.1


def postgres(bench: Bench) -> Iterator[Figure]:
    """LightRAG's own search during saves, on PostgreSQL and on the file stores, with equal bases."""
    bench.close()
    notes = bench.size(bench.options.postgres_notes, 20)
    for name, version in [("File stores", "1.5.7"), ("PostgreSQL", "postgres")]:
        with closing(Lab(bench.spare_lab_port)) as lab:
            took, size = timed(start_filled, lab, version, notes)
            yield Figure(f"{name}: time to make the base", took / 1000, "s", detail=size)
            yield from searches_around_saves(f"{name}, {notes:,} notes", bench, lab)


def start_filled(lab: Lab, version: str, notes: int) -> str:
    """`lab fill` makes one size on one kind of store, so this fills with the settings that the server got."""
    lab.do("up", version)
    settings = psutil.Process(int((lab.folder / "lightrag.pid").read_text())).environ()
    lab.do("kill")
    command = [sys.executable, "-m", "benchmarks.fill_any_store", f"{lab.models}/v1", str(notes)]
    filled = subprocess.run(command, cwd=lab.folder, env=settings, capture_output=True, text=True)
    require(filled.returncode == 0, f"filling failed: {filled.stderr[-250:]}")
    lab.do("up", version)
    require(lab.document_count() == notes, "the server does not see the base")
    return filled.stdout.strip().splitlines()[-1]


def searches_around_saves(name: str, bench: Bench, lab: Lab) -> Iterator[Figure]:
    def search() -> float:
        time.sleep(PAUSE)
        took, chunks = timed(lab.naive, next(bench.all_queries))
        require(chunks, "a naive search found nothing")
        return took

    search()
    yield median_time(f"{name}: naive search at rest", [search() for _ in range(bench.size(12, 4))])
    worst, saves = [], []
    for number in range(bench.size(3, 1)):
        # One sentence: the stores are rewritten just the same, and searches do not queue at the lab's embedder.
        note, started = corpus.note(number), time.monotonic()
        with lab.saving(note | {"text": note["text"].partition(". ")[0]}) as indexed:
            worst.append(max(search() for _ in iter(indexed.is_set, True)))
        saves.append(time.monotonic() - started)
    each = "the median of " + ", ".join(map(quantity, worst))
    yield Figure(f"{name}: slowest search during a save", statistics.median(worst), "ms", detail=each)
    yield Figure(f"{name}: time to index a note", statistics.median(saves), "s")
