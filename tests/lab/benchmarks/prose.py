"""English with a natural vocabulary: the docstrings of the Python that runs this, and of its packages."""

import random
import re
import sysconfig
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

DOCSTRING = re.compile(r'"""(.*?)"""', re.DOTALL)
SENTENCE = re.compile(r"(?:^|(?<=[.:] ))[A-Z][a-z]+(?: [\w'(),/-]+){7,24}\.(?= |$)", re.ASCII)
# So that no one package sets the subject.
SENTENCES_PER_FILE = 30


@cache
def sentences(count: int) -> list[str]:
    """All different. Neighbours mostly come from one file."""
    found = list(islice(all_sentences(), count))
    if len(found) < count:
        raise RuntimeError(f"this Python's docstrings have only {len(found)} sentences")
    return found


def all_sentences() -> Iterator[str]:
    roots = {Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib")}
    files, seen = sorted({file for root in roots for file in root.rglob("*.py")}), set()
    random.Random("prose").shuffle(files)
    for file in files:
        text = " ".join(" ".join(DOCSTRING.findall(file.read_text(errors="replace"))).split())
        for sentence in SENTENCE.findall(text)[:SENTENCES_PER_FILE]:
            if sentence not in seen:
                seen.add(sentence)
                yield sentence


def questions(among: list[str], count: int) -> list[str]:
    """Of 6 to 10 words, each about one of these sentences."""
    rng = random.Random("questions")
    return [" ".join(["What", *text.split()[1 : rng.randint(6, 10)]]) + "?" for text in rng.sample(among, count)]
