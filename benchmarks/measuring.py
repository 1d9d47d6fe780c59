"""What the benchmark's parts share."""

import gc
import heapq
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser


class Row(NamedTuple):
    what: str
    value: float
    against: float
    target: float | None = None  # the most that value / against may be; None where it is only reported
    unit: str = "ms"


class Bench(NamedTuple):
    """What a part is given to work with."""

    browser: Browser
    scratch: Path
    beside: Path | None  # another checkout
    brief: bool  # whether this is only a trial of the benchmark itself

    def repeats(self, usual: int) -> int:
        return 1 if self.brief else usual


def timed(work: dict[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """Median milliseconds. The jobs take turns, so that a busy moment slows them all alike."""
    times: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(repeats):
        for name, job in work.items():
            gc.collect()
            start = time.perf_counter()
            job()
            times[name].append(1000 * (time.perf_counter() - start))
    return {name: median(each) for name, each in times.items()}


def _plain_python() -> None:
    """Fixed work of the engine's kind: a queue, exact sums and look-ups. Changing it changes every ratio to it."""
    queue: list[tuple[int, str]] = []
    totals: dict[str, Fraction] = {}
    for number in range(5000):
        heapq.heappush(queue, (number * 7919 % 1009, f"name {number % 12}"))
    while queue:
        tick, name = heapq.heappop(queue)
        totals[name] = totals.get(name, 0) + Fraction(tick, 60)


def yardstick() -> float:
    """The milliseconds that a fixed piece of pure Python takes just now."""
    return timed({"plain": _plain_python}, 15)["plain"]
