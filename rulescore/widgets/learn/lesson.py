"""The question and puzzle widgets of a lesson. Each is built from text: see `learn.definition`."""

from contextlib import suppress
from functools import partial

from markupsafe import Markup

from rulescore.core.model.problems import Mistake
from rulescore.core.views import markup
from rulescore.core.views.markup import Tone, tag
from rulescore.core.views.timeline_chart import timeline_chart
from rulescore.learn import course, puzzle
from rulescore.learn.definition import Definition
from rulescore.learn.drills import drill
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.learn.card import Card
from rulescore.widgets.learn.learner import LearnerView


class Prediction(LearnerView):
    """A question to answer, and then to watch played out. One answered on an earlier visit is folded up.

    With `own`, it is asked about the player's own character, with numbers that suit them.
    """

    def __init__(self, text: str, *, own: bool = False) -> None:
        self._definition = Definition(text)
        super().__init__(self._definition.key, own=own)

    def _ask(self) -> None:
        self._card = Card(self, self.question, self._key, self._answered)
        self._folded = False

    def begin(self) -> None:
        """Shows the answer given on an earlier visit, folded up, or else asks."""
        learner = self.learner
        self.question = self._definition.question()
        if self.question.answer is None:
            raise Mistake("this question has no answer", f"{self.question.solution} Ask about something that happens.")
        self._asked_of = ""  # saved with the answer, which must not be marked against another character's question
        if self.player:
            self.question = drill(self._definition, self._key, 1, self.player)
            self._asked_of = str(learner.character)
        # Whether this is the question at which the learner left off.
        self._resume = course.left_off_at(self.folder, learner, self._key)
        self._ask()
        if self._key in learner.answers and learner.kept.get(self._key, "") == self._asked_of:
            with suppress(Mistake):
                self._card.recall(learner.answers[self._key])
                self._folded = True

    def _answered(self, typed: str, right: bool) -> None:
        with self.saving():
            self.learner.record(self._definition.topic, right)
            self.learner.kept[self._key] = self._asked_of
        self.answer(typed)

    def _unfold(self) -> None:
        self._folded = False

    def _again(self) -> None:
        self._ask()
        self._card.focus()

    def show(self, ui: Controls) -> Markup:
        if self._folded:
            buttons = row(ui.button("See it again", self._unfold), ui.button("Try it again", self._again))
            return markup.para(f"{self.question.story} {self.question.prompt}") + self._card.verdict() + buttons
        return tag("div", self._card.draw(ui), data_resume=self._resume)


class Puzzle(LearnerView):
    """A race to win by choosing the orders: see `learn.puzzle`."""

    def __init__(self, text: str) -> None:
        self._puzzle = Definition(text)
        self._offers = puzzle.priced_orders(self._puzzle)
        super().__init__(self._puzzle.key)

    def begin(self) -> None:
        self._orders = puzzle.first_try(self._puzzle)
        won_with = self.learner.answers.get(self._key, "").splitlines()
        # Restore the orders that won on an earlier visit, if they still fit the puzzle.
        if len(won_with) == len(self._orders) and set(won_with) <= {order for _, order in self._offers}:
            self._orders = won_with

    def _set_order(self, place: int, order: str) -> None:
        self._orders[place] = order
        with suppress(Mistake):
            if not puzzle.why_lost(puzzle.attempt(self._puzzle, self._orders)):
                self.answer("\n".join(self._orders))

    def show(self, ui: Controls) -> Markup:
        choosers = [
            ui.select(f"Order {place + 1}", self._offers, order, partial(self._set_order, place))
            for place, order in enumerate(self._orders)
        ]
        orders = row(*choosers, css="rs-orders-to-pick")
        hint = self._puzzle.settings.get("hint")
        if hint:
            orders += tag("details", tag("summary", "A hint"), markup.para(hint))
        try:
            race = puzzle.attempt(self._puzzle, self._orders)
        except Mistake as mistake:
            return orders + markup.notice(mistake.problems[0].advice, tone=Tone.PLAIN)
        return orders + puzzle.verdict(race) + ui.chart(timeline_chart(race.timeline, self.width), race.solution)
