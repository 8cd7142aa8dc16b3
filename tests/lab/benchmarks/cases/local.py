"""The cases that need no LightRAG."""

import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from gateway import Gateway

from .. import corpus
from ..bench import Bench
from ..figures import Figure, median_time, require, timed
from ..replies import has_notes, header
from ..servers import LAB_HOME, dead_server
from ..user import resident_mib

PEER, PEER_VERSION = "lightrag-mcp", "0.1.1"


def instant(bench: Bench) -> Iterator[Figure]:
    """Search in instant mode at 1,500, 15,000 and 100,000 notes."""
    for notes, target in [(1500, 10), (15_000, 30), (100_000, None)][: bench.size(3, 1)]:
        user, times = bench.reader(notes), []
        with user.gateway() as gateway:
            for query in bench.queries(100, 20):
                took, reply = timed(gateway.call, "memory_search", query=query, mode="instant")
                require(has_notes(reply), f"no notes for {query!r}: {header(reply)}")
                times.append(took)
        yield median_time(f"Instant search, {notes:,} notes", times, at_most=target)
        size = sum(file.stat().st_size for file in user.home.rglob("*") if file.is_file())
        yield Figure(f"Journal on disk, {notes:,} notes", size / 2**20, "MiB")


def start(bench: Bench) -> Iterator[Figure]:
    """Start to first reply, on an empty and a large journal, against PyPI's lightrag-mcp."""
    peer = [str(install_peer()), "--host", "127.0.0.1", "--port", str(bench.stand_in_port)]
    large = bench.size(100_000, 1500)
    with dead_server(bench.stand_in_port) as url:
        theirs, their_memory, first_search = [], [], []
        ours: dict[int, list[float]] = {0: [], large: []}
        with Gateway(peer, str(bench.folder())):
            pass  # Python compiles it on the first start.
        for query in bench.queries(12, 3):
            took, gateway = timed(Gateway, peer, str(bench.folder()))
            with gateway:
                theirs.append(took)
                their_memory.append(resident_mib(gateway.process.pid))
            took, gateway = timed(bench.user(url).gateway)
            with gateway:
                ours[0].append(took)
            took, gateway = timed(bench.reader(large, url).gateway)
            with gateway:
                ours[large].append(took)
                searching, reply = timed(gateway.call, "memory_search", query=query)
                require(has_notes(reply), f"no notes in the first search: {header(reply)}")
                first_search.append(took + searching)
    yield median_time(f"Start to first reply, {PEER} {PEER_VERSION}", theirs)
    yield Figure(f"Resident memory, {PEER} idle", statistics.median(their_memory), "MiB")
    for notes, times in ours.items():
        yield median_time(f"Start to first reply, {notes:,} notes", times)
        ratio = statistics.median(theirs) / statistics.median(times)
        yield Figure(f"Faster than {PEER}, {notes:,} notes", ratio, "×", at_least=30)
    yield median_time(f"Start to first search result, {large:,} notes", first_search)


def install_peer() -> Path:
    venv, uv = LAB_HOME / f"{PEER}-{PEER_VERSION}", LAB_HOME / "uv/bin/uv"
    if not (venv / "ready").exists():
        subprocess.run([uv, "-q", "venv", "--clear", venv], check=True)
        packages = [f"{PEER}=={PEER_VERSION}", "mcp<2"]
        subprocess.run([uv, "-q", "pip", "install", "--python", venv / "bin/python", *packages], check=True)
        (venv / "ready").touch()
    return venv / "bin" / PEER


def import_files(bench: Bench) -> Iterator[Figure]:
    """Import of 10,000 Markdown files, with its peak memory beside that for a tenth of them."""
    files = bench.size(10_000, 300)
    peaks = {}
    for count in (files // 10, files):
        vault, user = write_vault(bench.folder(), count), bench.user()
        took, peaks[count] = timed(user.peak_of, "import", vault)
        user.expect_notes(count)
        yield Figure(f"Import of {count:,} files", took / 1000, "s", at_most=15 if count == 10_000 else None)
        yield Figure(f"Peak memory, import of {count:,} files", peaks[count], "MiB")
    yield Figure("Peak memory for ten times the files", peaks[files] / peaks[files // 10], "×", at_most=2)
    took, _ = timed(user.run, "import", vault)
    user.expect_notes(files)
    yield Figure(f"Import of the same {files:,} files again", took / 1000, "s")


def write_vault(vault: Path, count: int) -> Path:
    for number in range(count):
        note, folder = corpus.note(number), vault / f"folder-{number // 100}"
        folder.mkdir(exist_ok=True)
        text = f"---\ndate: {note['date'][:10]}\n---\n# Note {number}\n\n{note['text']}\n"
        (folder / f"{note['source']}.md").write_text(text)
    return vault
