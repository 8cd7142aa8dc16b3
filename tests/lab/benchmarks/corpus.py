"""Seeded notes and queries in the words of the filled base.

Those are only about 200, so every query matches a large share of the notes: a hard case for an index.
"""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count

from fill import AREAS, CAUSES, HUBS, PARTS, TEAMS, VERBS, sentences

FIRST_DATE = datetime(2020, 1, 1, tzinfo=UTC)


def note(number: int) -> dict[str, str]:
    """The arguments of a save, for a note of 1 to 3 kB. One in ten is a decision, and one in fifty a task."""
    text = " ".join(sentence for sentence, _, _ in sentences(random.Random(f"note {number}")))
    kind = "task" if number % 50 == 1 else "decision" if number % 10 == 0 else "fact"
    date = FIRST_DATE + timedelta(minutes=20 * number)
    return {"text": text, "source": f"bench-{number}", "kind": kind, "date": date.isoformat()}


def queries() -> Iterator[str]:
    """No query comes twice, and every fourth names a hub."""
    rng, seen = random.Random("queries"), set()
    for number in count():
        while True:
            component = f"{rng.choice(TEAMS)} {rng.choice(AREAS)} {rng.choice(PARTS)}"
            if number % 4 == 0:
                hub = rng.choices(HUBS, [1 / rank for rank in range(1, len(HUBS) + 1)])[0]
                query = f"How does {hub} affect the {component} during {rng.choice(CAUSES)}?"
            else:
                query = f"What {rng.choice(VERBS)} the {component} because of {rng.choice(CAUSES)}?"
            if query not in seen:
                break
        seen.add(query)
        yield query
