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
from rulescore.learn.progress import Learner
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.kit.view import View
from rulescore.widgets.learn.card import Card
from rulescore.widgets.learn.learner import Record


class Prediction(View):
    """A question to answer, and then to watch played out. One answered on an earlier visit is folded up."""

    def __init__(self, text: str) -> None:
        self._definition = Definition(text)
        self.question = self._definition.question()
        if self.question.answer is None:
            raise Mistake("this question has no answer", f"{self.question.solution} Ask about something that happens.")
        self._record = Record()
        self._recall()
        # Whether this is the question at which the learner left off.
        self._resume = course.left_off_at(self._record.folder, self._record.learner, self._definition.key)
        super().__init__()

    def _saved_answer(self) -> str:
        return self._record.learner.answers.get(self._definition.key, "")

    def _ask(self) -> None:
        self._card = Card(self, self.question, self._definition.key, self._answered)
        self._folded = False

    def _recall(self) -> None:
        """Shows the answer given on an earlier visit, folded up, or else asks."""
        self._ask()
        with suppress(Mistake):
            if self._saved_answer():
                self._card.recall(self._saved_answer())
                self._folded = True

    def wake(self, awake: bool) -> None:
        """Reload the learner's progress when shown again: the Drills page may have reset it meanwhile."""
        before = self._saved_answer()
        if awake and not self.awake:
            self._record.read()
        if self._saved_answer() != before:
            self._recall()
            self.redraw()
        super().wake(awake)

    def _answered(self, typed: str, right: bool) -> None:
        def note(learner: Learner) -> None:
            learner.answers[self._definition.key] = typed
            learner.record(self._definition.topic, right)

        self._record.remember(note)

    def _unfold(self) -> None:
        self._folded = False

    def _again(self) -> None:
        self._ask()
        self._card.focus()

    def draw(self, ui: Controls) -> Markup:
        if self._folded:
            buttons = row(ui.button("See it again", self._unfold), ui.button("Try it again", self._again))
            return markup.para(f"{self.question.story} {self.question.prompt}") + self._card.verdict() + buttons
        card = tag("div", self._card.draw(ui), data_resume=self._resume)
        return self._record.trouble + card + self._record.praise


class Puzzle(View):
    """A race to win by choosing the orders: see `learn.puzzle`."""

    def __init__(self, text: str) -> None:
        self._puzzle = Definition(text)
        self._record = Record()
        self._orders = puzzle.first_try(self._puzzle)
        self._offers = puzzle.priced_orders(self._puzzle)
        won_with = self._record.learner.answers.get(self._puzzle.key, "").splitlines()
        # Restore the orders that won on an earlier visit, if they still fit the puzzle.
        if len(won_with) == len(self._orders) and set(won_with) <= {order for _, order in self._offers}:
            self._orders = won_with
        super().__init__()

    def _set_order(self, place: int, order: str) -> None:
        self._orders[place] = order
        with suppress(Mistake):
            if puzzle.attempt(self._puzzle, self._orders).won:
                won = {self._puzzle.key: "\n".join(self._orders)}
                self._record.remember(lambda learner: learner.answers.update(won))

    def draw(self, ui: Controls) -> Markup:
        choosers = [
            ui.select(f"Order {place + 1}", self._offers, order, partial(self._set_order, place))
            for place, order in enumerate(self._orders)
        ]
        orders = row(*choosers, css="rs-orders-to-pick")
        hint = self._puzzle.settings.get("hint")
        if hint:
            orders += tag("details", tag("summary", "A hint"), markup.para(hint))
        return self._record.trouble + orders + self._outcome(ui) + self._record.praise

    def _outcome(self, ui: Controls) -> Markup:
        try:
            attempt = puzzle.attempt(self._puzzle, self._orders)
        except Mistake as mistake:
            return markup.notice(mistake.problems[0].advice, tone=Tone.PLAIN)
        return attempt.verdict() + ui.chart(timeline_chart(attempt.question.timeline, self.width), attempt.words)
