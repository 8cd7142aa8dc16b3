"""The hook as a client runs it: a whole process for each event."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..bench import Bench
from ..figures import Figure, median_time, require, timed
from ..user import User

PROJECT = Path(__file__).resolve().parents[4]
INSTRUCTIONS = "Act as a patient mentor for a newcomer. {} Quote the relevant configuration in your reply."


def times(bench: Bench) -> Iterator[Figure]:
    """The hook from start to exit: at the start of a conversation, on a prompt and after a tool."""
    for notes in [1500, 15_000][: bench.size(2, 1)]:
        user = bench.user(like=bench.reader(notes).home)
        subprocess.run(["git", "init", "--quiet", user.home], check=True)
        for name in ("crossing.py", "other.py"):
            (user.home / name).write_text("pass\n")
        # The hook is silent when it fails too, so it must show that it recalls.
        user.run("save", "The zebra crossing in crossing.py was repainted in violet.")
        _, recalled = run_hook(user, "first", "UserPromptSubmit", prompt="Who repainted the zebra crossing?")
        require("violet" in recalled, f"a prompt did not recall its note: {recalled!r}")
        took: dict[str, list[float]] = {}
        # These notes have no vectors, so the events that search go by words. `meaning` times them with the model.
        modelled = User(bench.binary, user.home, "off").with_model()
        for prompt in bench.queries(30, 5):
            events: list[tuple[str, str, dict[str, Any], str]] = [
                ("at the start", "SessionStart", {}, "because of"),
                ("on a prompt", "UserPromptSubmit", {"prompt": prompt}, ""),
                ("on a prompt with instructions", "UserPromptSubmit", {"prompt": INSTRUCTIONS.format(prompt)}, ""),
                ("on a routine prompt", "UserPromptSubmit", {"prompt": "run the tests"}, ""),
                ("after a tool, no note", "PostToolUse", reading("other.py"), ""),
                ("after a tool, with a note", "PostToolUse", reading("crossing.py"), "violet"),
            ]
            for name, event, fields, expected in events:
                time, given = run_hook(user if "on a prompt" in name else modelled, f"{name} {prompt}", event, **fields)
                require(expected in given, f"the hook {name} gave {given!r}")
                took.setdefault(name, []).append(time)
        for name, all_times in took.items():
            target = 30 if "start" in name else 150 if "on a prompt" in name else 10
            yield median_time(f"Hook {name}, {notes:,} notes", all_times, at_most=target)


def ordinary_commands(bench: Bench) -> Iterator[Figure]:
    """How many of 100 ordinary commands, written by a model, recall something from this project's manual."""
    user = bench.user().with_model()
    user.settings["LIGHTRAG_MCP_PROJECT"] = "manual"
    user.run("import", PROJECT / "docs", "--project", "manual")
    user.run("sync")
    _, recalled = run_hook(user, "first", "UserPromptSubmit", prompt="Does Codex skip an untrusted hook?")
    require(recalled, "a real question recalled nothing")
    commands = Path(__file__).with_name("ordinary-commands.txt").read_text(encoding="utf-8").splitlines()
    fired = sum(bool(run_hook(user, command, "UserPromptSubmit", prompt=command)[1]) for command in commands)
    yield Figure(f"Hooks firing on {len(commands)} ordinary commands", fired, "", at_most=5)


def reading(file: str) -> dict[str, Any]:
    return {"tool_name": "Read", "tool_input": {"file_path": file}}


def run_hook(user: User, conversation: str, event: str, **fields: Any) -> tuple[float, str]:
    given = {"hook_event_name": event, "session_id": conversation, "cwd": str(user.home), **fields}
    return timed(user.run, "hook", stdin=json.dumps(given))
