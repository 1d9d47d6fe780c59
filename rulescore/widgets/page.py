"""What every page has: the links, the messages, and for a GM's page the open scenario."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import ipywidgets as w
from markupsafe import Markup

from ..campaign.folder import find_folder
from ..campaign.history import History
from ..campaign.library import example, example_names, is_own_work
from ..campaign.store import Store
from ..edits import roster
from ..rules.problems import ScenarioError, advice_on
from ..rules.scenario import Scenario
from ..rules.systems import SYSTEMS, System
from ..rules.timeline import Timeline
from ..rules.words import count, tidy
from ..views import markup
from . import navigation
from .browser import Bridge
from .controls import Controls, fill, reveal


class Prompt:
    """A question across the page, with a button for each answer."""

    def __init__(self, ui: Controls) -> None:
        self._ui = ui
        self._answers: list[Callable[[], object]] = []
        self._words, self._buttons = ui.html(), ui.row()
        self.box = ui.column(self._words, self._buttons, css="rs-notice rs-hidden")
        self._pool: list[w.Button] = []

    def ask(self, words: str, answers: Mapping[str, Callable[[], object]]) -> None:
        self._answers = list(answers.values())
        while len(self._pool) < len(answers):
            place = len(self._pool)
            self._pool.append(self._ui.button("", partial(self._answer, place), place == 0))
        for button, label in zip(self._pool, answers, strict=False):
            button.description = label
        self._buttons.children = self._pool[: len(answers)]
        fill(self._words, Markup('<p role="alert">{}</p>').format(words))
        reveal(self.box, True)

    def dismiss(self) -> None:
        self._answers = []
        reveal(self.box, False)

    def _answer(self, place: int) -> None:
        answers = self._answers
        self.dismiss()
        if answers:
            answers[place]()


class Page:
    name = ""
    css = ""
    _open: ClassVar[dict[object, "Page"]] = {}

    def __init__(self, folder: str | Path | None = None, identity: object = None) -> None:
        # Running a cell again replaces its page, rather than leaving two alive.
        if earlier := Page._open.get((type(self), identity)):
            earlier.close()
        Page._open[type(self), identity] = self
        self.folder = Path(folder) if folder else find_folder()
        self.ui = ui = Controls(self._report, self.redraw)
        self.bridge = ui.make(Bridge, title=f"{self.name} · Rulescore", css="rs-bridge")
        self.bridge.on_msg(lambda _, message, __: self._hear(message))
        self.message = ui.html()
        self.box = ui.column(css=f"rs rs-page tex2jax_ignore mathjax_ignore {self.css}")

    def lay_out(self, *children: w.Widget) -> None:
        self.box.children = (self.bridge, self.ui.html(navigation.bar(self.name)), *children)
        self.ui.guard(self.redraw)

    def _hear(self, message: dict[str, str]) -> None:
        self.bridge.send({"go": message.get("go")})
        if message["what"] == "return":
            self.ui.guard(self.returned_to)

    def returned_to(self) -> None:
        """The user has come back from another tab."""

    def _report(self, content: Markup | None) -> None:
        fill(self.message, content)

    def say(self, words: str, items: Sequence[object] = ()) -> None:
        self._report(markup.part("notice", words, items, "rs-good"))

    def redraw(self) -> None:
        with self.ui.quietly():
            self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        self.ui.close()

    def _repr_mimebundle_(self, **settings: Any) -> Any:
        return self.box._repr_mimebundle_(**settings) | {"text/plain": f"Rulescore: {self.name}"}


class ScenarioPage(Page):
    """A page on the campaign's open scenario."""

    def __init__(self, folder: str | Path | None = None) -> None:
        super().__init__(folder)
        ui = self.ui
        self.store = Store(self.folder, self.redraw)
        self.prompt, self._conflict = Prompt(ui), Prompt(ui)
        self._file_trouble = ui.html()
        self._title = ui.text("Scenario", lambda text: self.change(title=tidy(text)), placeholder="Untitled")
        self._system = ui.toggles([(s.title, name) for name, s in SYSTEMS.items()], self._switch)
        examples = [("Choose…", ""), *sorted((example(name).title, name) for name in example_names())]
        self._examples = ui.dropdown("Open an example", examples, self._open_example)
        self.undo, self.redo = (
            ui.button("Undo", lambda: self.history.undo()),
            ui.button("Redo", lambda: self.history.redo()),
        )
        self.toolbar = ui.row(self._title, self._system, self._examples, self.undo, self.redo)
        self.head = (self.toolbar, self._file_trouble, self._conflict.box, self.prompt.box, self.message)

    @property
    def scenario(self) -> Scenario:
        return self.store.scenario

    @property
    def history(self) -> History:
        """What Undo and Redo work on."""
        return self.store

    @property
    def system(self) -> System:
        return SYSTEMS[self.scenario.system]

    @property
    def current(self) -> Timeline | None:
        """The Timeline of the scenario as it stands: none while it has mistakes."""
        return None if self.store.problems else self.store.timeline

    def playable(self) -> Timeline:
        if self.current is None:
            raise ScenarioError(self.store.problems)
        return self.current

    def edit(self, change: Callable[..., Scenario], *values: Any, gesture: object = None) -> None:
        self.store.edit(lambda scenario: change(scenario, *values), gesture)

    def change(self, **settings: Any) -> None:
        self.store.edit(lambda scenario: replace(scenario, **settings))

    def _switch(self, system: str) -> None:
        self.change(system=system)
        if self.scenario.now:
            self.say(f"The fight so far is replayed in {self.system.title}. Switching back puts it as it was.")

    def problem(self, *field: str | int) -> str:
        """What is wrong with one field of the scenario, if anything."""
        return advice_on(self.store.problems, field)

    def _open_example(self, name: str) -> None:
        with self.ui.quietly():
            self._examples.value = ""
        if name:
            self.offer_to_open(example(name))

    def offer_to_open(self, scenario: Scenario) -> None:
        """Work on the screen is never replaced unasked."""
        current = self.scenario
        if current == scenario or not is_own_work(current):
            self.open(scenario)
            return
        self.prompt.ask(
            f"Open “{scenario.title or 'Untitled'}”? There {'is' if len(current.names) == 1 else 'are'} "
            f"{count(len(current.names), 'combatant')} here already.",
            {
                "Replace them": lambda: self.open(scenario),
                "Add to them": lambda: self.edit(roster.merge, scenario),
                "Cancel": lambda: None,
            },
        )

    def open(self, scenario: Scenario) -> None:
        self.prompt.dismiss()
        if self.store.open(scenario):
            self.say("What was here before is in the library’s bin, and Undo brings it back.")

    def returned_to(self) -> None:
        if self.store.catch_up():
            self.say("This page now shows the changes made in another tab.")

    def redraw(self) -> None:
        store = self.store
        with self.ui.quietly():
            self.draw()
            self._title.value, self._system.value = self.scenario.title, self.scenario.system
            self.undo.disabled, self.redo.disabled = not self.history.past, not self.history.future
        trouble = ("Your last change is not saved. Download the scenario to keep it.", store.unsaved)
        words, error = trouble if store.unsaved else store.trouble or ("", None)
        fill(self._file_trouble, markup.part("notice", words, error.problems) if error else None)
        if store.conflict:
            self._conflict.ask(
                "Another tab has changed this scenario too, and neither has been overwritten. "
                "The one that you do not choose stays in the library’s bin.",
                {"Keep this tab’s": lambda: store.settle(True), "Use the other tab’s": lambda: store.settle(False)},
            )
        else:
            self._conflict.dismiss()
