"""The workbench page."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import ipywidgets as w
from markupsafe import Markup

from ...edits import roster
from ...learn.progress import progress_path
from ...rules.problems import Problem
from ...rules.scenario import Combatant, Scenario
from .. import navigation
from ..controls import Pane, Tabs, offer, reveal
from ..details import DetailsPane
from ..importer import Importer
from ..library_pane import LibraryPane
from ..page import ScenarioPage
from ..planner import EventsPane, PlanPane
from .results import Results
from .slider_pane import SliderPane


class _ForSomeone:
    """A pane about the chosen combatant, or a prompt while there is none."""

    def __init__(self, page: "Workbench", pane: Pane) -> None:
        self._page, self.pane = page, pane
        self._prompt = page.ui.hint("Nobody is here yet. Press Add, or open an example.")
        self.box = page.ui.column(self._prompt, pane.box)

    def draw(self) -> None:
        anyone = self._page.scenario.combatants
        reveal(self._prompt, not anyone)
        reveal(self.pane.box, anyone)
        if anyone:
            self.pane.draw()


class Workbench(ScenarioPage):
    name = "Workbench"

    def __init__(self, folder: str | Path | None = None) -> None:
        super().__init__(folder)
        ui = self.ui
        self._who = ui.dropdown("Combatant", change=lambda _: self.redraw())
        self._clone = ui.button("Clone", lambda: self._gain(roster.clone, self.index))
        self._remove = ui.button("Remove", self._remove_chosen)
        self._notes = ui.text(
            "GM notes on the scenario", lambda text: self.change(notes=text.strip()), w.Textarea, css="", rows=3
        )
        self._importer = Importer(self)
        self._details: DetailsPane | None = None
        self._tabs = Tabs(
            ui,
            {
                "Sliders": lambda: _ForSomeone(self, SliderPane(self, self)),
                "Plan": lambda: _ForSomeone(self, PlanPane(self, self)),
                "Details": self._make_details,
                "Events": partial(EventsPane, self, self),
                "Files": partial(LibraryPane, self, self._importer.take),
            },
        )
        self.results = Results(self)
        people = ui.row(self._who, ui.button("Add", self._add), self._clone, self._remove)
        side = ui.column(people, self._tabs.box, self._notes, css="rs-side")
        self.lay_out(*self.head, self._importer.box, ui.row(side, self.results.box, css="rs-columns"))
        if self.store.first_visit and not self.store.trouble and not progress_path(self.folder).exists():
            lessons = navigation.link("the lessons", navigation.FIRST_LESSON)
            self.say(
                Markup("New to these rules? Take {}, about twenty minutes in all. Or just drag a slider.").format(
                    lessons
                )
            )

    def _make_details(self) -> Pane:
        self._details = DetailsPane(self, self)
        return _ForSomeone(self, self._details)

    @property
    def index(self) -> int:
        return max(0, min(self._who.value or 0, len(self.scenario.combatants) - 1))

    def _add(self) -> None:
        # Someone new starts with the Combat Actions of whoever was chosen, so no figure is invented.
        like = self.scenario.combatants[self.index].actions if self.scenario.combatants else None
        with self.ui.quietly():
            self._tabs.picker.value = "Details"
        self._gain(roster.add, [Combatant("New combatant", actions=like)])

    def _remove_chosen(self) -> None:
        before, name = self.scenario.events, self.scenario.names[self.index]
        self.edit(roster.remove, self.index)
        gone = [event.text for event in before if event.kind != "mark" and event.subject == name]
        self.say(f"{name} is removed{', with these events' * bool(gone)}. Undo takes that back.", gone)

    def _gain(self, change: Callable[..., Scenario], *values: object) -> None:
        self.edit(change, *values)
        self._who.value = len(self.scenario.combatants) - 1

    def go_to(self, problem: Problem) -> None:
        field = problem.field
        with self.ui.quietly():
            if field[:1] == ("combatants",) and len(field) > 2:
                self._who.value = field[1]
                self._tabs.picker.value = {"plan": "Plan", "allocate": "Sliders"}.get(str(field[2]), "Details")
            elif field[:1] == ("events",):
                self._tabs.picker.value = "Events"
        self.redraw()

    def draw(self) -> None:
        names = self.scenario.names
        offer(self._who, [(name, index) for index, name in enumerate(names)], self.index)
        self._clone.disabled = self._remove.disabled = not names
        on_details = self._tabs.picker.value == "Details"
        if on_details:
            self._tabs.draw()
        # The chart goes out first: it is what the eye is on.
        self.results.draw(on_details and self._details is not None and self._details.refusing)
        if not on_details:
            self._tabs.draw()
        self._importer.draw()
        self._notes.value = self.scenario.notes
