"""What holding notes against the work tree costs."""

import os
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from gateway import Gateway

from ..bench import Bench
from ..figures import Figure, median_time, require, timed

NOTES, TOPICS = 300, 30
MOST_ADDED_MS = 5


def anchors(bench: Bench) -> Iterator[Figure]:
    """Searches whose notes each name a file and an identifier, in a repository of 50,000 files."""
    size, user = bench.size(50_000, 2000), bench.user()
    home, rounds = user.home, bench.size(10, 1)
    for number in range(size):
        write(home, number)
    git(home, "init")
    git(home, "remote", "add", "origin", "https://example.com/team/large.git")
    git(home, "add", "src")
    git(home, "commit", "-m", "Start")

    # A gateway looks for its repository once, so this one has the same notes and checks nothing.
    (home / ".git").rename(home / "hidden")
    with user.gateway() as outside:
        outside.call("memory_list")
        (home / "hidden").rename(home / ".git")
        with user.gateway() as inside:
            saves = [timed(inside.call, "memory_save", text=note(number))[0] for number in range(NOTES)]
            yield median_time(f"Save that names one of {size:,} files", saves)
            yield added("every file in place", inside, outside, rounds, "")

            firsts = []
            for part in range(5):
                for number in range(part, NOTES, 5):
                    (home / path(number)).rename(home / path(number).replace("/file", "/moved"))
                git(home, "add", "src")
                git(home, "commit", "-m", "Move")
                took, reply = timed(inside.call, "memory_search", query=f"topic{part}")
                require("moved to" in reply, f"no move in {reply[:300]!r}")
                firsts.append(took)
            yield median_time("First search to meet a moved file after a commit", firsts)
            yield added("every file moved", inside, outside, rounds, "moved to")


def added(state: str, inside: Gateway, outside: Gateway, rounds: int, mark: str) -> Figure:
    checked, unchecked = [], []
    for number in range(rounds * TOPICS):
        query = f"topic{number % TOPICS}"
        took, reply = timed(inside.call, "memory_search", query=query)
        require(query in reply and mark in reply and "is gone" not in reply, f"unexpected {reply[:300]!r}")
        checked.append(took)
        unchecked.append(timed(outside.call, "memory_search", query=query)[0])
    with_check, without = statistics.median(checked), statistics.median(unchecked)
    detail = f"medians of {with_check:.2f} and {without:.2f} ms, n = {len(checked)}"
    return Figure(f"Anchors add to a search, {state}", with_check - without, "ms", MOST_ADDED_MS, detail=detail)


def note(number: int) -> str:
    return f"For topic{number % TOPICS}, `handle_{number}_last` in {path(number)} must stay idempotent."


def path(number: int) -> str:
    return f"src/part{number % 50}/module{number % 1000}/file{number}.rs"


def write(home: Path, number: int) -> None:
    """The files that notes name are about 20 kB, with the identifier at the end."""
    names = [*map(str, range(500 if number < NOTES else 0)), "last"]
    file = home / path(number)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"pub fn handle_{number}_{name}(input: u32) {{}}\n" for name in names))


def git(home: Path, *arguments: str) -> None:
    options = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
    subprocess.run(["git", *options, *arguments], cwd=home, env=environment, check=True, capture_output=True)
