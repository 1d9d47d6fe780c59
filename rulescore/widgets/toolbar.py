"""The scenario's title and system, a new one, the examples, Undo, and any trouble with saving."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from markupsafe import Markup

from rulescore.core.edits import merging
from rulescore.core.files.examples import example, example_names, example_title, is_own_work
from rulescore.core.live.live import Live, Notice
from rulescore.core.model.scenario import Scenario, SystemName
from rulescore.core.model.words import count, tidy
from rulescore.core.rules.systems import SYSTEMS
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.kit.view import FightView, notice_html


def offer_to_open(fight: Live, scenario: Scenario, opened: Callable[[], object] = lambda: None) -> None:
    """Open a scenario, asking first if it would replace the user's own work. `opened` is called once it is open."""

    def open_it() -> None:
        fight.open(scenario)
        opened()

    here = fight.scenario
    if here == scenario or not is_own_work(here):
        open_it()
        return
    answers: dict[str, Callable[[], object]] = {
        "Replace them": open_it,
        "Add to them": partial(fight.edit, merging.merge, scenario),
        "Cancel": lambda: None,
    }
    words = f"Open “{scenario.title or 'Untitled'}”? This scenario already has {count(len(here.names), 'combatant')}."
    fight.notice = Notice(words, answers=answers)


def undo_buttons(ui: Controls, fight: Live) -> Markup:
    undo = ui.button("Undo", fight.undo if fight.past else None, repeats=True)
    return undo + ui.button("Redo", fight.redo if fight.future else None, repeats=True)


def troubles(ui: Controls, fight: Live) -> Markup:
    """The lasting notices about saving and reading, with their buttons."""
    return Markup().join(stack(notice_html(ui, trouble)) for trouble in fight.troubles())


@cache
def _example_options() -> list[tuple[str, str]]:
    """The title and name of each example, after an option that chooses none."""
    titled = sorted((example_title(name), name) for name in example_names())
    return [("Choose…", ""), *titled]


def example_chooser(ui: Controls, fight: Live) -> Markup:
    def choose(name: str) -> None:
        if name:
            offer_to_open(fight, example(name))

    return ui.select("Open an example", _example_options(), "", choose, css="rs-grow")


def retitle(fight: Live, title: str) -> None:
    fight.edit(partial(replace, title=tidy(title)))


class Toolbar(FightView):
    """The bar at the top of a page. `undo=False` leaves out Undo and the notices, for a page that has its own."""

    def __init__(self, fight: Live, undo: bool = True) -> None:
        self._undo = undo
        super().__init__(fight)

    def _switch(self, system: SystemName) -> None:
        self.fight.edit(partial(replace, system=system))

    def _start_anew(self) -> None:
        self.fight.open(Scenario(system=self.fight.scenario.system))

    def draw(self, ui: Controls) -> Markup:
        scenario = self.fight.scenario
        systems = [(system.title, name) for name, system in SYSTEMS.items()]
        controls = [
            ui.field("Scenario", scenario.title, partial(retitle, self.fight), placeholder="Untitled", css="rs-grow"),
            ui.toggles("System", systems, scenario.system, self._switch),
            ui.button("New scenario", self._start_anew),
            example_chooser(ui, self.fight),
        ]
        if not self._undo:
            return row(*controls)
        return row(*controls, undo_buttons(ui, self.fight)) + troubles(ui, self.fight)
