"""What an English reply holds."""

import re


def has_notes(reply: str) -> bool:
    return "\n## Note fragments\n[" in reply


def has_graph(reply: str) -> bool:
    return "\n## Entities\n- " in reply or "\n## Relations\n- " in reply


def is_from_server(reply: str) -> bool:
    return "mode instant" not in header(reply)


def header(reply: str) -> str:
    return reply.partition("\n")[0]


def relation_count(reply: str) -> int:
    return len(re.findall(r"^- [^:\n]+ — ", reply, re.MULTILINE))
