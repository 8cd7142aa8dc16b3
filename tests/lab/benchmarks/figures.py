"""A measured figure with its target, and the arithmetic of timing."""

import math
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")
# The default search deadline, and the tenth of a second that a reply may take beyond it.
LATEST_REPLY_MS = 1600


@dataclass
class Figure:
    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool | None:
        """None for a figure that is only reported."""
        if self.at_most is not None:
            return self.value <= self.at_most
        return None if self.at_least is None else self.value >= self.at_least

    @property
    def shown(self) -> str:
        return quantity(self.value, self.unit) + (f" ({self.detail})" if self.detail else "")

    @property
    def target(self) -> str:
        if self.at_most is not None:
            return f"≤ {quantity(self.at_most, self.unit)}" if self.at_most else "0"
        return "" if self.at_least is None else f"≥ {quantity(self.at_least, self.unit)}"


def quantity(value: float, unit: str = "") -> str:
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return number + (unit if unit in ("", "×", "%") else f" {unit}")


def timed(action: Callable[..., T], *arguments: Any, **named: Any) -> tuple[float, T]:
    """The milliseconds that it took, and its result."""
    started = time.perf_counter()
    result = action(*arguments, **named)
    return 1000 * (time.perf_counter() - started), result


def percentile(values: Sequence[float], percent: int) -> float:
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def median_time(name: str, times: Sequence[float], at_most: float | None = None) -> Figure:
    detail = f"p95 {quantity(percentile(times, 95))}, n = {len(times):,}"
    return Figure(f"{name}, median", statistics.median(times), "ms", at_most=at_most, detail=detail)


def share_of(name: str, passed: Sequence[bool], at_least: float | None = 100) -> Figure:
    detail = f"{sum(passed):,} of {len(passed):,}"
    return Figure(name, 100 * sum(passed) / len(passed), "%", at_least=at_least, detail=detail)


def for_seconds(seconds: float) -> Iterator[None]:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        yield


def require(condition: object, problem: str) -> None:
    """The time of a call that did not do its job is no figure."""
    if not condition:
        raise RuntimeError(problem)
