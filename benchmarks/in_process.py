"""Timings that need no browser."""

import gc
import io
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import median

import openpyxl

import rulescore
from rulescore.sheets.importing import try_roster
from rulescore.sheets.roster_reader import find_roster, read_roster
from rulescore.sheets.workbooks import read_sheets
from rulescore.what_if import sweeps

from .subjects import fight, workbook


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


def _peak_kilobytes(job: Callable[[], object]) -> float:
    gc.collect()
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1024


def scaling(system: str) -> tuple[dict[str, float], dict[str, float]]:
    sizes = {"usual": (12, 10), "combatants": (120, 10), "steps": (12, 100)}
    jobs = {name: partial(rulescore.simulate, fight(*size, system)) for name, size in sizes.items()}
    return timed(jobs, 21), {name: _peak_kilobytes(job) for name, job in jobs.items()}


def sweeping() -> dict[str, float]:
    def run(crowe: int, guard: int) -> None:
        vary = [f"Crowe actions=1..{crowe}", f"Guard actions=1..{guard}"]
        list(sweeps.cells(sweeps.plan_sweep(rulescore.example("breach"), vary, "Crowe step 3")))

    return timed({"400": partial(run, 20, 20), "4000": partial(run, 50, 80)}, 5)


def importing() -> dict[str, float]:
    def bare(data: bytes) -> None:
        list(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).active.values)

    def ours(data: bytes) -> None:
        result = try_roster(rulescore.Scenario(), read_roster(find_roster(read_sheets(data, "a.xlsx"), "a.xlsx")))
        assert len(result.scenario.combatants) == 500

    books = {"": workbook(), " padded": workbook(empty_rows=5000)}
    return timed({job.__name__ + name: partial(job, data) for job in (bare, ours) for name, data in books.items()}, 15)
