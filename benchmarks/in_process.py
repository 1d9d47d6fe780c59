"""Timings that need no browser."""

import io
from collections.abc import Iterator
from functools import partial

import openpyxl

import rulescore
from rulescore.sheets.importing import try_roster
from rulescore.sheets.roster_reader import find_roster, read_roster
from rulescore.sheets.workbooks import read_sheets
from rulescore.what_if import sweeps

from .measuring import Bench, Row, timed, yardstick
from .subjects import fight, workbook


def _scaling(bench: Bench, system: str) -> Iterator[Row]:
    sizes = {"usual": (12, 10), "combatants": (120, 10), "steps": (12, 100)}
    jobs = {name: partial(rulescore.simulate, fight(*size, system)) for name, size in sizes.items()}
    times = timed(jobs, bench.repeats(15))
    yield Row(f"{system.capitalize()}: `simulate` / plain Python", times["usual"], yardstick())
    for size in ("combatants", "steps"):
        yield Row(f"{system.capitalize()}: 10 × the {size}", times[size], times["usual"], 15)


def _sweeping(bench: Bench) -> Row:
    def sweep() -> None:
        vary = ["Crowe actions=1..20", "Guard actions=1..20"]
        list(sweeps.cells(sweeps.plan_sweep(rulescore.example("breach"), vary, "Crowe step 3")))

    return Row("20 × 20 sweep / plain Python", timed({"sweep": sweep}, bench.repeats(5))["sweep"], yardstick())


def _importing(bench: Bench) -> Row:
    data = workbook()

    def bare() -> None:
        list(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).active.values)

    def ours() -> None:
        result = try_roster(rulescore.Scenario(), read_roster(find_roster(read_sheets(data, "a.xlsx"), "a.xlsx")))
        assert len(result.scenario.combatants) == 500

    times = timed({"ours": ours, "bare": bare}, bench.repeats(15))
    return Row("Import of 500 / bare read", times["ours"], times["bare"], 3)


def rows(bench: Bench) -> Iterator[Row]:
    yield from _scaling(bench, "phases")
    yield from _scaling(bench, "rounds")
    yield _sweeping(bench)
    yield _importing(bench)
