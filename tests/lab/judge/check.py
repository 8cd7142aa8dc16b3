"""Scores a binary on a set through its tools and its hook, and fails if a figure is on the wrong side of its limit.

The default set, own/, is model-written and model-labelled, and the weights are not fitted on it.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from uuid import uuid4

from gateway import Gateway

from .memory import Memory, memory, packed, rows

# A reply up to this long has cost little.
SHORT = 1500
# Each is about one question short of today's figure.
AT_LEAST = {
    "recall": 0.96,
    "right_first": 0.68,
    "brief_when_unanswerable": 0.58,
    "hook_right": 0.87,
    "save_names_old": 0.8,
}
AT_MOST = {"false_nothing": 0.06, "hook_noise": 0.09, "stale_alone": 0.2, "sibling_first": 0.25}


def main() -> None:
    parser = argparse.ArgumentParser(prog="run check", description=__doc__)
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("--set", type=Path, default=Path(__file__).parent / "own")
    parser.add_argument("--model", default="multilingual")
    options = parser.parse_args()
    with memory(options.binary, options.model) as held:
        with Gateway([str(held.binary)], str(held.home), **held.settings) as gateway:
            figures = measure(held, gateway, options.set)
    print(json.dumps(figures))
    worse = [f"{name} is under {limit}" for name, limit in AT_LEAST.items() if figures[name] < limit]
    worse += [f"{name} is over {limit}" for name, limit in AT_MOST.items() if figures[name] > limit]
    sys.exit("; ".join(worse) or None)


def measure(held: Memory, gateway: Gateway, folder: Path) -> dict[str, float]:
    saved = {note["text"]: gateway.call("memory_save", **note) for note in rows(folder / "notes.jsonl")}
    ids = {text: re.split(r"id: (\w+)", reply)[1] for text, reply in saved.items()}
    held.run("sync")

    def search(row: dict) -> str:
        return gateway.call("memory_search", query=row["query"], max_chars=4000)

    def result(row: dict) -> dict:
        return json.loads(held.run("search", "--json", "--", row["query"], may_fail=True))

    def first(result: dict) -> str:
        return "".join(part for note in result["notes"][:1] for part in note["fragments"])

    def hook(row: dict) -> str:
        event = {"hook_event_name": "UserPromptSubmit", "session_id": str(uuid4()), "cwd": str(held.home)}
        return held.run("hook", stdin=json.dumps(event | {"prompt": row["query"]}))

    questions, prompts, pairs = (rows(folder / f"{name}.jsonl") for name in ("questions", "prompts", "pairs"))
    results = [(result(row), row) for row in questions]
    changed = [(search(pair), pair) for pair in pairs if pair["changed"]]
    return {
        "recall": share(found(search(row), row) for row in questions),
        "right_first": share(found(first(it), row) for it, row in results if len(row["evidence"]) == 1),
        "false_nothing": share(it["nothing_fits"] for it, _ in results),
        "brief_when_unanswerable": share(len(search(row)) <= SHORT for row in rows(folder / "unanswerable.jsonl")),
        "hook_right": share(found(hook(row), row) > 0 for row in prompts if row["evidence"]),
        "hook_noise": share(bool(hook(row)) for row in prompts if not row["evidence"]),
        "save_names_old": share(ids[pair["old"]] in saved[pair["new"]] for _, pair in changed),
        "stale_alone": share(ids[it["old"]] in reply and ids[it["new"]] not in reply for reply, it in changed),
        "sibling_first": share(first(result(pair)) == pair["new"] for pair in pairs if not pair["changed"]),
    }


def found(reply: str, row: dict) -> float:
    return mean(packed(evidence) in packed(reply) for evidence in row["evidence"])


def share(outcomes: Iterable[float]) -> float:
    return round(float(mean(outcomes)), 3)


if __name__ == "__main__":
    main()
