"""Race and break-even, and the two moments that they share with the sweep."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...files.quantities import with_unit
from ...rules.scenario import Scenario
from ...rules.words import count, number
from ...views import markup
from ...views.timeline_chart import timeline_chart
from ...views.whatif_charts import break_even_chart
from ...whatif import break_even, races
from ...whatif.races import Point
from ..controls import Controls, offer, reveal
from ..pickers import step_choices
from .stage import Job

if TYPE_CHECKING:
    from .page import WhatIf

A_TIME = "a time"
MOST_CHARTED = 12
SIDES = ("first", "second")


class Moments:
    def __init__(self, ui: Controls) -> None:
        labels = ("This moment", "Against this one")
        self._choosers = [ui.dropdown(label, change=lambda _: ui.redraw(), css="") for label in labels]
        self._times = [ui.text(f"{label}: seconds", lambda _: ui.redraw(), value="3", css="") for label in labels]
        self.box = ui.column(*(each for pair in zip(self._choosers, self._times, strict=True) for each in pair))

    def start(self, scenario: Scenario, wanted: tuple[str, str] | None) -> None:
        """Unless others are wanted: two people's first shots or, where they have none, their last steps."""
        usual = []
        for who in (who for who in scenario.combatants if who.plan):
            shot = next((n for n, step in enumerate(who.plan, 1) if step.kind == "shot"), None)
            usual.append((shot is None, f"{who.name} step {shot or len(who.plan)}"))
        shooters_first = (moment for _, moment in sorted(usual, key=lambda pair: pair[0]))
        self.show(scenario, wanted or (*shooters_first, A_TIME, A_TIME)[:2])

    def show(self, scenario: Scenario, wanted: tuple[str | None, ...] = (None, None)) -> None:
        marks = [(event.subject, f"mark {event.subject}") for event in scenario.events if event.kind == "mark"]
        choices = [*step_choices(scenario), *dict(marks).items(), ("A time…", A_TIME)]
        for chooser, time, value in zip(self._choosers, self._times, wanted, strict=True):
            reveal(time, offer(chooser, choices, value) == A_TIME)

    def points(self, scenario: Scenario) -> tuple[Point, Point]:
        first, second = (
            races.find_point(scenario, with_unit(time.value, "s") if chooser.value == A_TIME else chooser.value)
            for chooser, time in zip(self._choosers, self._times, strict=True)
        )
        return first, second


class RacePane:
    def __init__(self, page: WhatIf) -> None:
        self._page = page
        self.box = page.ui.column(page.ui.hint("Which comes first, and by how much?"), page.moments.box)

    def draw(self) -> None:
        page, timeline = self._page, self._page.run
        race = races.run_race(timeline, *page.moments.points(timeline.scenario))
        steps = {(each.step.combatant, each.step.step): each.step for each in race.reached if each.step}
        detail = markup.part("workings", timeline, steps.values()) if steps else None
        page.stage.show(races.answer(timeline, race), timeline_chart(timeline, page.stage.chart.width), detail)


class BreakEvenPane:
    def __init__(self, page: WhatIf) -> None:
        self._page = page
        hint = page.ui.hint("What is the smallest change in one number that flips this race?")
        self.box = page.ui.column(hint, page.moments.box)

    def draw(self) -> None:
        page, timeline = self._page, self._page.run
        scenario, stage = timeline.scenario, page.stage
        points = page.moments.points(scenario)

        def search() -> Job:
            size = sum(len(break_even.scanned_values(each)) for each in break_even.candidates(scenario))
            return Job(break_even.scanning(scenario, points), size)

        job = stage.job((scenario, points), search)
        if job.running:
            stage.show("Trying every value of every number…")
            return
        scans = list(filter(None, job.results))
        best = break_even.ranked(scans)
        rows = [
            (
                each.number.title,
                number(each.number.value),
                number(each.nearest or 0),
                *(break_even.ranges(each, side) for side in SIDES),
            )
            for each in best
        ]
        now = races.answer(timeline, races.run_race(timeline, *points))
        detail = markup.para(f"As it stands: {now}")
        detail += (
            markup.table(["Number", "Now", "Flips at", *(races.verdict(points, side) for side in SIDES)], rows)
            if rows
            else ""
        )
        if idle := len(scans) - len(best):
            detail += markup.para(f"{count(idle, 'other number')} flipped nothing in the ranges tried.", "rs-quiet")
        answer = f"Stopped after {len(scans)} numbers. " * job.cut_short + break_even.answer(points, best)
        stage.show(answer, break_even_chart(points, best[:MOST_CHARTED], stage.chart.width), detail)
