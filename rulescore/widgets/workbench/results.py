"""The workbench's charts and words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...rules.problems import Problem, ScenarioError
from ...rules.systems import SYSTEMS
from ...rules.timeline import Timeline
from ...views import markup
from ...views.progress_charts import cartridge_chart, distance_chart, progress_chart
from ...views.sentences import last_word
from ...views.timeline_chart import stacked_chart, timeline_chart
from ...whatif import compare
from ..controls import fill, mark, reveal
from ..mistakes import Mistakes

if TYPE_CHECKING:
    from .page import Workbench

BOTH = "Both systems"
CHARTS = {"Timeline": timeline_chart, "Distance": distance_chart, "Cartridges": cartridge_chart}


class Results:
    def __init__(self, page: Workbench) -> None:
        self._page = page
        ui = page.ui
        self._mistakes = Mistakes(page, page.go_to)
        self._headline, self._words = ui.html(), ui.html()
        self._view = ui.toggles(["Timeline", "Progress", "Distance", "Cartridges", BOTH], lambda _: ui.redraw())
        self._everyone = ui.checkbox("Everyone’s tasks", lambda _: ui.redraw())
        self._wording = ui.toggles(["Account", "Working", "Ledger"], lambda _: ui.redraw())
        self.chart = ui.chart()
        self._shown = ui.column(
            self._headline, ui.row(self._view, self._everyone), self.chart, self._wording, self._words
        )
        self.box = ui.column(self._mistakes.box, self._shown, css="rs-main")

    def draw(self, refusing: bool) -> None:
        store, view = self._page.store, self._view.value
        timeline, problems = store.timeline, store.problems
        stale = bool(problems) or refusing
        heading = "The chart is out of date until this is mended." if timeline else "To play this out, mend this."
        if timeline and view == BOTH and not stale:
            problems = self._draw_both(timeline)
            heading = "The other system needs this first."
        elif timeline:
            self._draw_one(timeline, view)
        if refusing and not problems:
            heading = "The chart is out of date until the marked field is mended."
        self._mistakes.show(heading if stale or problems else "", problems)
        mark(self._shown, "rs-stale", stale)
        reveal(self._shown, timeline and (timeline.lanes or not stale))
        reveal(self._everyone, view == "Progress")
        reveal(self._wording, view != BOTH or stale or problems)

    def _draw_one(self, timeline: Timeline, view: str) -> None:
        names, width = timeline.scenario.names, self.chart.width
        name = names[min(self._page.index, len(names) - 1)] if names else None
        if view == "Progress":
            self.chart.show(progress_chart(timeline, width, None if self._everyone.value else name), "Progress chart")
        else:
            self.chart.show(CHARTS.get(view, timeline_chart)(timeline, width), f"{view} chart; the account is below")
        fill(self._headline, markup.para(last_word(timeline, name), "rs-headline") if name else None)
        if (wording := self._wording.value) == "Account":
            words = markup.account_html(timeline)
        elif wording == "Ledger":
            words = markup.ledger_html(timeline)
        else:
            words = markup.part("workings", timeline, timeline.lane(name).steps if name else ())
        fill(self._words, markup.scrolling(wording, words))

    def _draw_both(self, timeline: Timeline) -> tuple[Problem, ...]:
        try:
            both = compare.under_both(timeline.scenario)
        except ScenarioError as error:
            self._draw_one(timeline, "Timeline")
            return error.problems
        self.chart.show(stacked_chart(both, self.chart.width), "Both systems’ timelines; the finishes are below")
        first, *rest = compare.order_changes(both)
        fill(self._headline, markup.para(first, "rs-headline"))
        header = ["Combatant", "Step", *(system.title for system in SYSTEMS.values())]
        words = markup.part("bullets", rest) + markup.table(header, compare.finishes(both))
        fill(self._words, markup.scrolling("Finishes", words))
        return ()
