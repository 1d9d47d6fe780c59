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
from rulescore.learn.player import sheet_of, starring
from rulescore.learn.question import Question
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.learn.learner import LearnerView


class _Scratch(LearnerView):
    """A widget with a practice fight, which is saved so that it survives a reload.

    With `own`, the player's own character takes the place of its first combatant.
    """

    def __init__(self, text: str, own: bool) -> None:
        self.fight = Live(Scenario())
        super().__init__(key_of(text), self.fight, own)
        self.watch(self.fight, self._save_progress, first=True)

    def _opening(self) -> Scenario:
        """The fight as it starts."""
        raise NotImplementedError

    def _done(self) -> bool:
        """Whether the learner has completed the exercise."""
        raise NotImplementedError

    def begin(self) -> None:
        self._start = self._opening()
        scenario = self._start
        with suppress(KeyError, ScenarioError):  # nothing is saved yet, or it cannot be read
            kept = loads(self.learner.kept[self._key])
            if sheet_of(kept.combatants[0]) == sheet_of(scenario.combatants[0]):
                scenario = kept
        self.fight.open(scenario)

    def _save_progress(self) -> None:
        self.keep(self._key, dumps(self.fight.scenario))
        if self._done():
            self.answer("done")


class Goal(_Scratch):
    """A race to win on the allocation board. Its text is that of a `Puzzle`, without the orders to choose from."""

    def __init__(self, text: str, *, own: bool = False) -> None:
        self._puzzle = Definition(text)
        super().__init__(text, own)

    def _opening(self) -> Scenario:
        self._question = self._puzzle.question(player=self.player)
        return self._question.scenario

    def _race(self) -> Question:
        """The race as the player has allocated it."""
        return replace(self._question, timeline=self.fight.playable())

    def _done(self) -> bool:
        return not puzzle.why_lost(self._race())

    def show(self, ui: Controls) -> Markup:
        task = markup.para(self._question.story) + markup.para(self._question.wording, "rs-headline")
        return task + puzzle.verdict(self._race())


class Debrief(_Scratch):
    """A scenario to play as its first combatant. Once anyone is down, it looks back on the player's choices."""

    def __init__(self, text: str, *, own: bool = False) -> None:
        self._written = loads(text, "The fight")
        super().__init__(text, own)

    def _opening(self) -> Scenario:
        if self.player:
            return starring(self._written, self.player)
        return self._written

    def _done(self) -> bool:
        return bool(self.fight.current and debrief.ending(self.fight.current))

    def show(self, ui: Controls) -> Markup:
        if not self._done():
            return Markup()
        timeline = self.fight.playable()
        return stack(
            markup.notice(debrief.ending(timeline), tone=Tone.PLAIN),
            markup.heading("Where your Actions went"),
            markup.bullets(debrief.spending(timeline)),
            markup.heading("Your shots, and what else you might have tried"),
            debrief.other_aims(self._start, timeline),
            row(ui.button("Fight again", partial(self.fight.open, self._start), primary=True)),
        )
