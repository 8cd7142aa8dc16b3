"""What an agent gets with no server: answers, an honest nothing, the hook's passages, and facts that have changed."""

import re
import statistics
from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

from gateway import Gateway

from ..bench import Bench
from ..figures import Figure, share_of
from ..recall import rows
from ..user import User
from .hooks import INSTRUCTIONS, run_hook

MODELS = {"faq": "english", "records": "english", "faq-ru": "multilingual", "faq-ru-to-en": "multilingual"}
SETS = [*MODELS, "changes"]
# A reply that says that nothing fits is no longer than this.
SHORT_REPLY = 1500
LONG_AGO = "2026-01-15"


def answers(bench: Bench) -> Iterator[Figure]:
    """People's questions on the sets in --data, with and without an answer in memory."""
    for name, model in MODELS.items():
        user, folder = newcomer(bench, model), bench.options.data / name
        with user.gateway() as gateway:
            if (folder / "docs").is_dir():
                user.run("import", folder.resolve() / "docs")
            else:
                named = ["on the same subject" in save(gateway, **note) for note in rows(folder / "notes.jsonl")]
                yield share_of(f"{name}: saves that name another note", named, None)
            user.run("sync")
            yield from ask(user, gateway, folder)


def ask(user: User, gateway: Gateway, folder: Path) -> Iterator[Figure]:
    name, questions = folder.name, rows(folder / "questions.jsonl")
    unanswerable = [row["query"] for row in rows(folder / "unanswerable.jsonl")]
    for budget in (2000, 4000, 16_000):
        replies = [search(gateway, row["query"], budget) for row in questions]
        yield share_of(f"{name}: evidence in {budget:,} characters", list(map(holds, replies, questions)), None)
    yield Figure(f"{name}: median reply", statistics.median(map(len, replies)), "characters")
    yield share_of(f"{name}: nothing fits, wrongly", ["clearly fits" in reply for reply in replies], None)
    short = [len(search(gateway, query)) <= SHORT_REPLY for query in unanswerable]
    yield share_of(f"{name}: no answer, and a short reply", short, None)
    for how, form in [("alone", "{}"), ("among instructions", INSTRUCTIONS)]:
        given = [holds(prompt(user, form.format(row["query"])), row) for row in questions]
        yield share_of(f"{name}: the hook answers a question {how}", given, None)
    yield share_of(f"{name}: no answer, and the hook speaks", [bool(prompt(user, it)) for it in unanswerable], None)


def changes(bench: Bench) -> Iterator[Figure]:
    """Facts that change with no link between the notes, among the documents of `records`."""
    pairs, tasks = (rows(bench.options.data / "changes" / name) for name in ("pairs.jsonl", "tasks.jsonl"))
    changed = [pair for pair in pairs if pair["changed"]]
    for label, user in [("English model", newcomer(bench, "english")), ("no model", newcomer(bench, None))]:
        user.run("import", bench.options.data.resolve() / "records/docs")
        with user.gateway() as gateway:
            for pair in pairs:
                pair["id"] = id_in(save(gateway, text=pair["old"], date=LONG_AGO, **labels(pair)))
            opened = [id_in(save(gateway, text=task["open"], status="open", date=LONG_AGO)) for task in tasks]
            user.run("sync")
            for pair in pairs:
                pair["is_named"] = pair["id"] in save(gateway, text=pair["new"], **labels(pair))
            for task in tasks:
                save(gateway, text=task["done"], status="done")
            user.run("sync")
            still_open = gateway.call("memory_list", state="open")
            alike = [pair[side] for pair in pairs if not pair["changed"] for side in ("old", "new")]
            outcomes = {
                "a save names the old note": [pair["is_named"] for pair in changed],
                "the new note leads": [leads(search(gateway, pair["query"], 4000), pair) for pair in changed],
                "the hook gives the old note first": [is_stale(prompt(user, it["query"]), it) for it in changed],
                "notes that only look alike stay": [text in search(gateway, text) for text in alike],
                "a report closes its task": [task not in still_open for task in opened],
            }
        for name, passed in outcomes.items():
            yield share_of(f"Changes, {label}: {name}", passed, None)


def newcomer(bench: Bench, model: str | None) -> User:
    user = bench.user().with_model(model) if model else bench.user()
    user.settings["LIGHTRAG_MCP_PROJECT"] = "bench"
    return user


def save(gateway: Gateway, **note: str) -> str:
    return gateway.call("memory_save", **note)


def search(gateway: Gateway, query: str, budget: int = 16_000) -> str:
    return gateway.call("memory_search", query=query, max_chars=budget)


def prompt(user: User, text: str) -> str:
    return run_hook(user, str(uuid4()), "UserPromptSubmit", prompt=text)[1]


def labels(pair: dict) -> dict[str, str]:
    return {"kind": pair["kind"], "source": pair["source"]}


def id_in(reply: str) -> str:
    return re.findall(r"id: (\w+)", reply)[0]


def holds(reply: str, question: dict) -> bool:
    packed = "".join(reply.split())
    return all("".join(evidence.split()) in packed for evidence in question["evidence"])


def leads(reply: str, pair: dict) -> bool:
    before, found, _ = reply.partition(pair["new"])
    return bool(found) and pair["old"] not in before


def is_stale(reply: str, pair: dict) -> bool:
    return pair["old"] in reply and not leads(reply, pair)
