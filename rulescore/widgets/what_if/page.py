"""The what-if page. It explores a copy: only keeping a variant changes the open scenario."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...campaign.history import History
from ...campaign.library import example, is_own_work
from ...rules.problems import ScenarioError
from ...rules.scenario import Scenario
from ...rules.simulate import simulate
from ...rules.systems import SYSTEMS
from ...rules.timeline import Timeline
from ...views import markup
from ...whatif import variants
from ..controls import Panes, Tabs, fill, reveal
from ..page import ScenarioPage
from .aim_pane import AimPane
from .compare_pane import ComparePane
from .race_panes import BreakEvenPane, Moments, RacePane
from .stage import Stage
from .sweep_pane import SweepPane


class Worked(NamedTuple):
    example: str
    tab: str
    moments: tuple[str, str]


MINE = "Your open scenario"
WORKED = {
    "The breach: does Crowe fire first?": Worked("breach", "Race", ("Crowe step 3", "Guard step 3")),
    "The ambush: aim or shoot?": Worked("ambush", "Aim or shoot?", ("Crowe step 1", "Runner step 1")),
    "The grenade: what would save Slow?": Worked("grenade", "Break-even", ("Slow step 3", "mark Grenade explodes")),
}


class WhatIf(ScenarioPage):
    name = "What-if"

    def __init__(self, folder: str | Path | None = None) -> None:
        super().__init__(folder)
        ui = self.ui
        self._run: Timeline | None = None
        self._source = ui.toggles([*WORKED, MINE], lambda _: self._choose())
        self._under = ui.toggles([(s.title, name) for name, s in SYSTEMS.items()], lambda _: self.redraw())
        self.stage, self.moments, self._trouble = Stage(ui), Moments(ui), ui.html()
        panes: Panes = {
            "Race": partial(RacePane, self),
            "Compare": partial(ComparePane, self),
            "Sweep": partial(SweepPane, self),
            "Break-even": partial(BreakEvenPane, self),
            "Aim or shoot?": partial(AimPane, self),
        }
        self._tabs = Tabs(ui, panes, css="rs-side")
        self._work = ui.column(self._tabs.picker, ui.row(self._tabs.holder, self.stage.box, css="rs-columns"))
        self._source.add_class("rs-grow")
        self.toolbar.children = (self._source, self._under, self.undo, self.redo)
        with ui.quietly():
            if len(self.scenario.names) > 1 and is_own_work(self.scenario):
                self._source.value = MINE
            self._set_up()
        self.lay_out(*self.head, self._trouble, self._work)

    @property
    def source(self) -> str:
        return str(self._source.value)

    @property
    def history(self) -> History:
        """Only what is on show can be undone: the variant being edited, or else the user's own scenario."""
        pane = self._tabs.built.get(self._tabs.picker.value)
        if isinstance(pane, ComparePane) and pane.history:
            return pane.history
        return self.store if self.source == MINE else History(lambda: self.base, lambda _: None)

    @property
    def base(self) -> Scenario:
        """The scenario that the questions are about, as saved."""
        worked = WORKED.get(self.source)
        return example(worked.example) if worked else self.scenario

    @property
    def subject(self) -> Scenario:
        """The same, under the system chosen here."""
        return self.under_chosen(variants.fork(self.base))

    def under_chosen(self, scenario: Scenario) -> Scenario:
        return replace(scenario, system=self._under.value)

    @property
    def run(self) -> Timeline:
        if self._run is None or self._run.scenario != self.subject:
            self._run = simulate(self.subject)
        return self._run

    def _set_up(self) -> None:
        worked = WORKED.get(self.source)
        self._under.value = self.base.system
        self.moments.start(self.base, worked.moments if worked else None)
        if worked:
            self._tabs.picker.value = worked.tab

    def _choose(self) -> None:
        with self.ui.quietly():
            self._set_up()
        self.redraw()

    def keep(
        self, name: str, variant: Scenario, editing: str | None = None, then: Callable[[], object] = lambda: None
    ) -> None:
        """`then` is called if, and just before, it is really kept."""
        kept = variants.keep(self.base, name, replace(variant, system=self.base.system), editing)

        def save() -> None:
            then()
            if self.source != MINE:
                self.store.library.keep_safe(self.scenario)
            with self.ui.quietly():
                self._source.value = MINE
            self.store.edit(lambda _: kept)
            self.say(f"“{name}” is saved with “{kept.title or 'Untitled'}”, your open scenario.")

        if self.source == MINE or not is_own_work(self.scenario):
            save()
        else:
            words = f"A variant is saved with its scenario. Open “{kept.title}” and put yours in the library’s bin?"
            self.prompt.ask(words, {"Open it": save, "Cancel": lambda: None})

    def draw(self) -> None:
        try:
            timeline = self.run
        except ScenarioError as error:
            fill(
                self._trouble,
                markup.part("notice", "Mend this in the Workbench first, under this system.", error.problems),
            )
            reveal(self._work, False)
            return
        fill(
            self._trouble,
            None if timeline.lanes else markup.para("Your scenario has nobody in it yet. Try a worked question."),
        )
        reveal(self._work, timeline.lanes)
        if timeline.lanes:
            self.moments.show(timeline.scenario)
            self.stage.begin(self._tabs.picker.value)
            try:
                self._tabs.draw()
            except ScenarioError as error:
                # Why a question cannot be answered stands where its answer would.
                self.stage.cancel()
                self.stage.show(error.problems[0].advice)
