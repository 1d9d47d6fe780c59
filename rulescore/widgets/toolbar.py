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
    """Work on the screen is never replaced unasked. `opened` is called if it is replaced."""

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
    return Markup().join(stack(notice_html(ui, trouble)) for trouble in fight.troubles())


@cache
def _examples() -> list[tuple[str, str]]:
    return [("Choose…", ""), *sorted((example_title(name), name) for name in example_names())]


def example_chooser(ui: Controls, fight: Live) -> Markup:
    def choose(name: str) -> None:
        if name:
            offer_to_open(fight, example(name))

    return ui.select("Open an example", _examples(), "", choose, css="rs-grow")


class Toolbar(FightView):
    def __init__(self, fight: Live, undo: bool = True) -> None:
        self._undo = undo
        super().__init__(fight)

    def _retitle(self, text: str) -> None:
        self.fight.edit(lambda scenario: replace(scenario, title=tidy(text)))

    def _switch(self, system: SystemName) -> None:
        self.fight.edit(lambda scenario: replace(scenario, system=system))

    def _start_anew(self) -> None:
        self.fight.open(Scenario(system=self.fight.scenario.system))

    def draw(self, ui: Controls) -> Markup:
        scenario = self.fight.scenario
        bar = row(
            ui.field("Scenario", scenario.title, self._retitle, placeholder="Untitled", css="rs-grow"),
            ui.toggles("System", [(each.title, name) for name, each in SYSTEMS.items()], scenario.system, self._switch),
            ui.button("New scenario", self._start_anew),
            example_chooser(ui, self.fight),
            undo_buttons(ui, self.fight) if self._undo else None,
        )
        return bar + troubles(ui, self.fight) if self._undo else bar
