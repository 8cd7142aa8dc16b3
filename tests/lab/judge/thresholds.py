"""The chance that each use of the judge wants, from how often it may be wrong."""

from collections import defaultdict

import numpy as np

from .cases import Case
from .softmax import chances

# The share of the right passages that a reply may end before.
CUT_OFF = 0.008
# The share of the questions with no answer that may be answered as if surely.
FALSELY_SURE = 0.2
# Words alone miss many answers that are there, so they must be more doubtful before a reply is cut short.
FALSELY_SURE_BY_WORDS = 0.5
# The share of the questions with an answer that may be told that nothing fits.
FALSELY_NOTHING = 0.02
# The share of the idle prompts, and of the questions with no answer, on which the hook may speak.
NOISE = 0.12
# With words alone, one that is shared by chance is enough to mislead, so the hook is quieter.
NOISE_BY_WORDS = 0.1
# The share of the notes that change a fact whose save may fail to name the old note, though it is among the best.
UNNAMED = 0.04
# The share of those that the review queue may leave out. Far more siblings come in with each step down.
UNREVIEWED = 0.25
# A reply has room for about so many characters of passages.
ROOM = 4000
# As in src/find/selection.rs. What that does for asides and newer notes is left out here.
LABEL, PASSAGE_COST, USUAL_REPLY = 0.05, 0.2, 2.8


def prices_met(case: Case, given: np.ndarray) -> list[float]:
    """For each piece of evidence that a reply has room for, the highest `shown` at which a search gives it."""
    worth = given / (case.chars / 1000 + PASSAGE_COST)
    order = np.lexsort((-worth, given < given.max(initial=0)))
    ends = np.cumsum(case.chars[order] / 1000 + LABEL)
    prices = worth[order] / given.max(initial=1e-30) / (1 + (np.append(0, ends[:-1]) / USUAL_REPLY) ** 8)
    fitting = [row[order] & (ends <= ROOM / 1000) for row in case.holds]
    return [prices[row].max() for row in fitting if row.any()]


def thresholds(families: dict[str, list[Case]], shares: dict[str, float], weights: np.ndarray) -> dict[str, float]:
    seen: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for family, cases in families.items():
        loudest: dict[int, float] = {}
        for case in cases:
            given = chances(case, weights)
            order = np.argsort(-given)
            if case.kind == "question":
                seen["answerable"][family].append(given.sum())
                seen["right"][family] += prices_met(case, given)
            if case.kind == "unanswerable":
                seen["unanswerable"][family].append(given.sum())
            if case.kind in ("unanswerable", "idle"):
                loudest[case.trial] = max(loudest.get(case.trial, 0), given.max(initial=0))
            if case.kind == "changed":
                seen[case.kind][family] += [given[row].max() for row in case.holds if row[order[:3]].any()]
        seen["noise"][family] += loudest.values()

    def quantile(name: str, share: float) -> float:
        """Each family counts for its share."""
        groups = [(values, shares.get(family, 1)) for family, values in seen[name].items()]
        worth = [share / len(values) for values, share in groups for _ in values]
        values = [value for values, _ in groups for value in values]
        return float(np.quantile(values, share, weights=worth, method="inverted_cdf"))

    has_vectors = any(case.has_vectors for cases in families.values() for case in cases)
    sure = quantile("unanswerable", 1 - (FALSELY_SURE if has_vectors else FALSELY_SURE_BY_WORDS))
    return {
        "shown": quantile("right", CUT_OFF),
        "sure": sure,
        "possible": min(sure, quantile("answerable", FALSELY_NOTHING)),
        "unasked": quantile("noise", 1 - (NOISE if has_vectors else NOISE_BY_WORDS)),
        "same_subject": quantile("changed", UNNAMED),
        "worth_review": quantile("changed", UNREVIEWED),
    }
