"""Forking a scenario into variants, and seeing what differs."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ...campaign.autosave import Damaged
from ...campaign.drafts import Draft, read_drafts, save_drafts
from ...campaign.history import History
from ...edits.roster import free_name
from ...rules.problems import Problem, ScenarioError, advice_on
from ...rules.scenario import Scenario
from ...rules.simulate import simulate
from ...rules.timeline import Timeline
from ...views import markup
from ...views.timeline_chart import stacked_chart
from ...whatif import compare, variants
from .. import grid
from ..controls import Pane, Tabs, offer, reveal
from ..details import DetailsPane
from ..grid import Row
from ..planner import EventsPane, PlanPane

if TYPE_CHECKING:
    from .page import WhatIf


class ComparePane:
    """Also the desk for the variant being explored, which is held here until it is kept."""

    def __init__(self, page: WhatIf) -> None:
        self._page = page
        ui = page.ui
        self._drafts = self._read()
        self._histories: dict[str, History] = {}
        self.current: Timeline | None = None
        self._problems: tuple[Problem, ...] = ()
        self._kept, self._fork = (ui.grid(), ui.button("Fork a variant", partial(self._begin, None), primary=True))
        self._name = ui.text("Variant’s name", self._rename, css="")
        self._who = ui.dropdown("Combatant", change=lambda _: ui.redraw(), css="")
        editors: dict[str, Callable[..., Pane]] = {"Plan": PlanPane, "Details": DetailsPane, "Events": EventsPane}
        self._tabs = Tabs(ui, {name: partial(pane, page, self) for name, pane in editors.items()})
        buttons = ui.row(ui.button("Keep variant", self._keep, primary=True), ui.button("Discard", self._discard))
        self._editor = ui.column(self._name, buttons, self._who, self._tabs.box)
        self.box = ui.column(self._kept, ui.row(self._fork), self._editor)

    def _read(self) -> dict[str, Draft]:
        try:
            return read_drafts(self._page.folder)
        except Damaged as damaged:
            self._page.store.trouble = (damaged.about("Your unkept variants"), damaged.error)
            return {}

    def _hold(self, source: str, draft: Draft | None) -> None:
        self._drafts = {key: each for key, each in (self._read() | {source: draft}).items() if each}
        save_drafts(self._page.folder, self._drafts)

    @property
    def _draft(self) -> Draft | None:
        return self._drafts.get(self._page.source)

    @property
    def scenario(self) -> Scenario:
        return self._page.under_chosen(self._draft.scenario) if self._draft else self._page.subject

    @property
    def index(self) -> int:
        return int(self._who.value or 0)

    @property
    def history(self) -> History | None:
        if self._draft is None:
            return None
        source = self._page.source
        return self._histories.setdefault(source, History(lambda: self._drafts[source].scenario, self._put))

    def _put(self, scenario: Scenario) -> None:
        source = self._page.source
        self._hold(source, self._drafts[source]._replace(scenario=scenario))
        self._page.redraw()

    def edit(self, change: Callable[..., Scenario], *values: Any, gesture: object = None) -> None:
        if self._draft and (history := self.history):
            changed = self._page.store.with_table(change(self.scenario, *values))
            if changed != self._draft.scenario:
                history.remember()
            self._put(changed)

    def problem(self, *field: str | int) -> str:
        return advice_on(self._problems, field)

    def _begin(self, name: str | None) -> None:
        kept = dict(self._page.base.variants)
        draft = kept[name] if name else self._page.subject
        self._histories.pop(self._page.source, None)
        self._hold(self._page.source, Draft(draft, name or free_name("Variant", kept), name))
        self._page.redraw()

    def _rename(self, name: str) -> None:
        if self._draft:
            self._hold(self._page.source, self._draft._replace(name=name))
            self._page.redraw()

    def _keep(self) -> None:
        if draft := self._draft:
            source = self._page.source
            self._page.keep(draft.name, draft.scenario, draft.editing, then=lambda: self._hold(source, None))

    def _discard(self) -> None:
        self._hold(self._page.source, None)
        self._page.redraw()

    def draw(self) -> None:
        page, draft = self._page, self._draft
        named = [(name, each) for name, each in page.base.variants if not draft or name != draft.editing]
        self._kept.show([self._row(name) for name, _ in named])
        timelines, trouble = [(variants.ORIGINAL, page.run)], []
        for name, scenario in [*named, *([(draft.name, draft.scenario)] if draft else [])]:
            try:
                self.current, self._problems = simulate(page.under_chosen(scenario)), ()
                timelines.append((name, self.current))
            except ScenarioError as error:
                self.current, self._problems = None, error.problems
                trouble += [f"{name}, {problem}" for problem in error.problems]
        header = [name for name, _ in timelines]
        detail = markup.part("notice", "A variant with mistakes is left out.", trouble) if trouble else markup.para("")
        inputs = compare.input_differences([timeline.scenario for _, timeline in timelines])
        for title, rows in (
            ("What was changed", inputs),
            ("What comes out differently", compare.outcome_differences(timelines)),
        ):
            if rows:
                detail += markup.table([title, *header], [(row.what, *row.values) for row in rows])
        page.stage.show(compare.answer(timelines), stacked_chart(timelines, page.stage.chart.width), detail)
        reveal(self._editor, draft)
        reveal(self._fork, not draft)
        if draft:
            self._name.value = draft.name
            offer(self._who, [(name, index) for index, name in enumerate(draft.scenario.names)])
            self._tabs.draw()

    def _adopt(self, name: str) -> None:
        self._page.edit(variants.adopt, name)
        self._page.say(f"“{name}” is now your scenario. What it replaced is kept as a variant.")

    def _row(self, name: str) -> Row:
        cells = [
            grid.text(name),
            grid.button("Edit", f"Edit {name}", None if self._draft else partial(self._begin, name)),
            grid.button("Adopt", f"Adopt {name}", partial(self._adopt, name)),
            grid.button("Delete", f"Delete {name}", partial(self._page.edit, variants.drop, name)),
        ]
        return Row(name, cells)
