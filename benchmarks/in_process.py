"""Timings that need no browser."""

import io
import json
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import openpyxl

import rulescore
from rulescore.core.edits import plans, play, roster
from rulescore.core.live.live import Live
from rulescore.core.model.event import EventKind
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.notation.step_reader import read_steps
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.simulate import simulate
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


def _long_play(bench: Bench) -> Iterator[Row]:
    """After 180 orders, one a Phase, with the first shot recorded as a miss."""
    people = [{"name": name, "actions": 4} for name in ("Ash", "Bo", "Cy")]
    people[0] |= {"plan": ["aim 2 at Cy (50%)"]}
    live = Live(rulescore.loads(json.dumps({"combatants": people})))
    order = read_steps("aim 2 at Bo (50%)", Vocabulary.of(live.scenario))
    for phase in range(1, 181):
        live.go_to(Fraction(2 * phase))
        live.rule(plans.give_orders, "Ash", EventKind.MORE_ORDERS, order)
    live.record({ShotName("Ash", 1): Roll.MISS})
    scenario, timeline = live.scenario, live.playable()
    jobs = {
        "run": lambda: simulate(scenario),
        "Rename": lambda: simulate(roster.rename(scenario, 1, "Boris")),
        "Correct the first shot": lambda: simulate(play.record(timeline, {ShotName("Ash", 1): Roll.DOWN})),
    }
    times = timed(jobs, bench.repeats(5))
    for job in list(jobs)[1:]:
        yield Row(f"{job}, after 180 orders / `simulate`", times[job], times["run"], 8)


def rows(bench: Bench) -> Iterator[Row]:
    yield from _scaling(bench, "phases")
    yield from _scaling(bench, "rounds")
    yield _sweeping(bench)
    yield _importing(bench)
    yield from _long_play(bench)
