"""Lesson widgets that own a practice fight. Other widgets play their `fight`, and these show the verdict."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from rulescore.core.files.scenario_reader import loads
from rulescore.core.files.scenario_writer import dumps
from rulescore.core.live.live import Live
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.views import markup
from rulescore.core.views.markup import Tone
from rulescore.learn import debrief, puzzle
from rulescore.learn.definition import Definition, key_of
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.kit.view import FightView
from rulescore.widgets.learn.learner import Record


class _Scratch(FightView):
    """A widget with a practice fight, which is saved with the learner's progress so that it survives a reload."""

    def __init__(self, text: str, start: Scenario) -> None:
        self._key = key_of(text)
        self._start = start
        self._record = Record()
        with suppress(KeyError, ScenarioError):  # nothing is saved yet, or it cannot be read
            start = loads(self._record.learner.kept[self._key])
        super().__init__(Live(start))
        self.watch(self.fight, self._save_progress, first=True)

    def _done(self) -> bool:
        """Whether the learner has completed the exercise."""
        raise NotImplementedError

    def _save_progress(self) -> None:
        self._record.keep(self._key, dumps(self.fight.scenario))
        if self._done():
            self._record.remember(lambda learner: learner.answers.update({self._key: "done"}))


class Goal(_Scratch):
    """A race to win on the allocation board. Its text is that of a `Puzzle`, without the orders to choose from."""

    def __init__(self, text: str) -> None:
        self._puzzle = Definition(text)
        self._question = self._puzzle.question()
        super().__init__(text, self._question.scenario)

    def _attempt(self) -> puzzle.Attempt:
        return puzzle.judged(self._puzzle, replace(self._question, timeline=self.fight.playable()))

    def _done(self) -> bool:
        return self._attempt().won

    def draw(self, ui: Controls) -> Markup:
        return self._record.trouble + self._attempt().verdict() + self._record.praise


class Debrief(_Scratch):
    """A scenario to play as its first combatant. Once anyone is down, it looks back on the player's choices."""

    def __init__(self, text: str) -> None:
        super().__init__(text, loads(text, "The fight"))

    def _done(self) -> bool:
        return bool(self.fight.current and debrief.ending(self.fight.current))

    def draw(self, ui: Controls) -> Markup:
        if not self._done():
            return self._record.trouble
        timeline = self.fight.playable()
        parts = [
            markup.notice(debrief.ending(timeline), tone=Tone.PLAIN),
            markup.heading("Where your Actions went"),
            markup.bullets(debrief.spending(timeline)),
            markup.heading("How another choice would have fared"),
            debrief.other_aims(self._start, timeline),
            row(ui.button("Fight again", partial(self.fight.open, self._start), primary=True)),
        ]
        return self._record.trouble + Markup().join(parts) + self._record.praise
