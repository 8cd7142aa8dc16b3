"""The fit itself: the weights under which the right passages, or "none of these", are likeliest."""

from collections import Counter

import numpy as np
from scipy.optimize import minimize

from .cases import Case

# These are rules of the product, or no data set shows them, so each is stated as the odds that it adds.
STATED = {"rare_identifiers": 3000, "about_file": 3000, "is_record": 100, "other_project": 1 / 3, "is_unmerged": 1 / 2}
STATED |= {"is_commit": 1 / 3}
# More of these never speaks against a passage, whatever a few sets may suggest.
NEVER_AGAINST = (
    "own_words near_words sentence_words note_words topic_words name_words subject_words quotes "
    "rarity_held meaning meaning_after note_meaning whole_meaning server in_period"
).split()
# What a trial of each kind counts for. With its answer removed, another note may well answer a question.
WORTH = {
    "removed": 0.3,
    "identifier": 0.5,
    "quotation": 0.3,
    "changed": 2,
    "small and changed": 0.5,
    "sibling": 0.25,
    "period": 0.5,
}
# No set is large, so nothing shows that a larger memory should be surer.
NEVER_FOR = ["memory_size", "words_place", "meaning_place"]
RIDGE = 3e-4


def chances(case: Case, weights: np.ndarray) -> np.ndarray:
    """Of each candidate. What is missing from 1 is the chance of none."""
    scores = np.append(case.features @ weights, 0.0)
    odds = np.exp(scores - scores.max())
    return (odds / odds.sum())[:-1]


def fit(names: list[str], families: dict[str, list[Case]], shares: dict[str, float]) -> np.ndarray:
    """Each family counts for its share, however many questions it has."""
    blocks, right, worth = [], [], []
    for family, cases in families.items():
        usable = [case for case in lessons(cases) if len(case.features)]
        total = sum(map(worth_of, usable))
        for case in usable:
            # "None of these" is one more row, of zeros.
            targets = [np.append(row, False) for row in case.holds if row.any()]
            for target in targets if len(case.holds) else [np.arange(len(case.features) + 1) == len(case.features)]:
                blocks.append(np.vstack([case.features, np.zeros(len(names), np.float32)]))
                right.append(target)
                worth.append(shares.get(family, 1) * worth_of(case) / total / max(1, len(case.holds)))
    features, is_right, counts = np.vstack(blocks).astype(float), np.concatenate(right), np.array(worth) / sum(worth)
    sizes = np.array([len(block) for block in blocks])
    starts, scale = np.cumsum(sizes) - sizes, np.maximum(features.std(axis=0), 0.2)
    features /= scale

    def softmax(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        top = np.maximum.reduceat(scores, starts)
        odds = np.exp(scores - top.repeat(sizes))
        sums = np.add.reduceat(odds, starts)
        return top + np.log(sums), odds / sums.repeat(sizes)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = features @ weights
        (of_all, given), (of_right, wanted) = softmax(scores), softmax(np.where(is_right, scores, -np.inf))
        slope = features.T @ ((given - wanted) * counts.repeat(sizes))
        return counts @ (of_all - of_right) + RIDGE * weights @ weights, slope + 2 * RIDGE * weights

    def bounds(name: str, scale: float) -> tuple[float | None, float | None]:
        if name in STATED:
            return (np.log(STATED[name]) * scale,) * 2
        return (0 if name in NEVER_AGAINST else None), (0 if name in NEVER_FOR else None)

    limits = list(map(bounds, names, scale))
    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=limits, options={"maxcor": 40})
    return found.x / scale


def worth_of(case: Case) -> float:
    """The default model counts double."""
    return WORTH.get(case.kind, 1) * (2 if case.model == "multilingual" else 1)


def lessons(cases: list[Case]) -> list[Case]:
    """Not every sentence of a prompt is about its note, so only a prompt of one part teaches that it has one."""
    parts = Counter(case.trial for case in cases)
    return [case for case in cases if not len(case.holds) or parts[case.trial] == 1]
