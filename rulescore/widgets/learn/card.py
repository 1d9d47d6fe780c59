"""One question: the situation and a prediction, and then the playback, a slider and the rule."""

import sys
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake
from rulescore.core.model.words import number
from rulescore.core.views import markup
from rulescore.core.views.markup import Tone, tag
from rulescore.core.views.rule_text import RuleText, rule
from rulescore.core.views.timeline_chart import timeline_chart
from rulescore.learn import playback
from rulescore.learn.marking import Graded, mark
from rulescore.learn.question import ODDS, Dial, Find, Question
from rulescore.learn.situation import situation
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.kit.view import View

ANSWER = "Your prediction"
THE_END = sys.maxsize  # a frame past the last of any playback


def _table(caption: str, pairs: Iterable[tuple[int, int]], style: str = "+") -> Markup:
    """A table of two rows that wraps to fit the page. `style` is the format of its lower row."""
    cells = (tag("p", heading, tag("b", format(figure, style))) for heading, figure in pairs)
    return markup.quiet(caption) + tag("div", *cells, css="rs-odds")


def _tables(question: Question) -> Iterator[Markup]:
    """The tables in which to look up the answer."""
    gun = question.result.shots and question.result.shots[-1].gun
    if question.find is Find.ROLL and gun:
        yield _table("Skill: each gun skill, and under it the figure.", figures.pairs("skill-accuracy").items())
        yield _table(f"The {gun.name}: Actions of aim. If yours is not listed, take the next lower.", gun.aim)
        yield _table("Range, in hexes. If yours is not listed, take the next higher.", figures.pairs("range").items())
    if question.find in (Find.ROLL, Find.GAIN):
        yield _table("Odds: each accuracy level, and under it the roll.", figures.pairs("odds").items(), "02")


class Card:
    """One question, drawn as part of a `view`. `answered` is given the answer as typed, and whether it was right."""

    def __init__(self, view: View, question: Question, name: str, answered: Callable[[str, bool], object]) -> None:
        self._view = view
        self._answered = answered
        self._name = name  # keeps a half-typed answer with its own question
        self.question = question
        self._shown = question  # as changed by the slider
        self._dial = question.dial  # at the value that it has been slid to
        self.typed = ""
        self.marked: Graded | None = None  # None until the question is answered
        self._frame = 0  # the index of the playback frame on show

    def recall(self, typed: str) -> Graded:
        """Marks an answer and shows it, without counting it in the player's record."""
        self.marked = mark(self.question, typed)
        self.typed = typed
        return self.marked

    def focus(self) -> None:
        self._view.focus_on(next(iter(self.question.choices), ANSWER))

    def _check(self, typed: str) -> None:
        if self.marked:
            return
        try:
            self._answered(typed, self.recall(typed).right)
        except Mistake:
            self._view.bring_into_view(".rs-error")
            raise
        self._view.focus_on(f"Next {self.question.timeline.system.unit}")

    def _go(self, frame: int) -> None:
        self._frame = frame
        self._view.bring_into_view(".rs-player")

    def draw(self, ui: Controls) -> Markup:
        return ui.about(self._name, lambda: ui.keyed("div", *self._parts(ui), css="rs-stack rs-question"))

    def _parts(self, ui: Controls) -> Iterator[object]:
        question = self.question
        if question.story:
            yield markup.para(question.story)
        if question.find not in ODDS:
            yield situation(question.timeline)
        yield markup.para(question.prompt, "rs-headline")
        yield from _tables(question)
        if self.marked is None:
            yield self._answer_box(ui)
            return
        yield self.verdict()
        if not self.marked.right:
            yield markup.notes(question.working())
        if question.find not in ODDS:
            yield self._playback(ui)
        if self._dial:
            yield self._slider(ui, self._dial)
        if question.rule:
            # The game's own words come first. Our rulings on them are fine print, which is left to the Rules page.
            yield stack(tag("h3", "The rule"), RuleText(rule(question.rule).notes[:1])._repr_html_())

    def verdict(self) -> Markup:
        assert self.marked
        words = f"You said “{self.typed}”. {self.marked.words}"
        if self.marked.right:
            return markup.notice(words, tone=Tone.GOOD)
        return markup.notice(words)

    def _answer_box(self, ui: Controls) -> Markup:
        choices = self.question.choices
        if choices:
            return row(*(ui.button(choice, partial(self._check, choice)) for choice in choices))
        return ui.form(
            "answer", {ANSWER: ""}, "Check", lambda sent: self._check(sent[ANSWER]), "rs-answer", numeric=True
        )

    def _playback(self, ui: Controls) -> Markup:
        timeline = self._shown.timeline
        if self._shown.find in (Find.FIRST, Find.STANDING):
            return ui.chart(timeline_chart(timeline, self._view.width), self._shown.solution)
        lane = self._shown.lane
        frames = playback.frames(timeline, lane)
        frame = min(self._frame, len(frames) - 1)
        buttons = row(
            ui.button(f"Next {timeline.system.unit}", partial(self._go, frame + 1), primary=True, repeats=True),
            ui.button("Back", partial(self._go, max(0, frame - 1)), repeats=True),
            ui.button("From the start", partial(self._go, 0)),
            ui.button("To the end", partial(self._go, THE_END)),
        )
        board = tag("div", playback.counters(timeline, lane, frames[frame]), aria_live="polite")
        return stack(tag("h3", "See it"), buttons, board, css="rs-player")

    def _slider(self, ui: Controls, dial: Dial) -> Markup:
        def slide(value: Fraction, _gesture: object) -> None:
            self._shown = dial.question_at(value)
            self._dial = dial._replace(value=value)
            self._frame = THE_END

        slider = ui.slider(
            dial.label, slide, value=dial.value, shown=number(dial.value), low=dial.low, high=dial.high, step=dial.step
        )
        return stack(tag("h3", "Change it"), slider, tag("p", self._shown.solution, aria_live="polite"))
