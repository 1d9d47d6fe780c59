"""One question: the situation, a prediction, the playback, a slider, and the rule."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from markupsafe import Markup

from ...learn.question import Marked, Question, mark
from ...rules import figures
from ...rules.problems import ScenarioError
from ...rules.timeline import Timeline
from ...views import markup, playback
from ..browser import number_slider
from ..controls import fill, reveal
from ..page import Page


class Player:
    """Steps through one combatant's counters."""

    def __init__(self, page: Page) -> None:
        self._page, ui = page, page.ui
        self.place, self._last = 0, 0
        self._board = ui.html(css="rs-live")
        self._on = ui.button("Next Action", lambda: self._go(self.place + 1), primary=True)
        self._on.add_class("rs-play")
        self._back = ui.button("Back", lambda: self._go(self.place - 1))
        buttons = (
            self._on,
            self._back,
            ui.button("From the start", lambda: self._go(0)),
            ui.button("To the end", self._finish),
        )
        self.box = ui.column(ui.row(*buttons), self._board, css="rs-player")

    def _go(self, place: int) -> None:
        self.place = max(0, min(place, self._last))
        self._page.redraw()
        self._page.bridge.bring_into_view(".rs-player")

    def _finish(self) -> None:
        self._go(self._last)

    def show(self, timeline: Timeline, name: str, at_end: bool = False) -> None:
        lane = timeline.lane(name)
        frames = playback.frames(timeline, lane)
        self._last = len(frames) - 1
        self.place = self._last if at_end else min(self.place, self._last)
        self._on.description = f"Next {timeline.system.unit}"
        fill(self._board, playback.counters(timeline, lane, frames[self.place]))


class Card:
    def __init__(self, page: Page, answered: Callable[[bool], object]) -> None:
        self._page, self._answered = page, answered
        ui = page.ui
        self._question: Question | None = None
        self._varied: tuple[Fraction, Question] | None = None
        self._just_varied = False
        self._marked: Marked | None = None
        self._situation, self._feedback, self._outcome, self._rule = (
            ui.html(css="rs-situation"),
            ui.html(css="rs-live"),
            ui.html(css="rs-live"),
            ui.html(),
        )
        self._answer = ui.text("Your prediction", self._check, css="rs-answer")
        self._check_button = ui.button("Check", lambda: self._check(self._answer.value), primary=True)
        self._player, self._slider = Player(page), ui.sliders()
        self._changing = ui.column(ui.heading("Change it"), self._slider, self._outcome)
        self._after = ui.column(ui.heading("See it"), self._player.box, self._changing, self._rule)
        self.box = ui.column(self._situation, ui.row(self._answer, self._check_button), self._feedback, self._after)

    @property
    def answered(self) -> bool:
        return self._marked is not None and self._marked.right is not None

    def ask(self, question: Question, focus: bool = True) -> None:
        self._question, self._varied, self._marked, self._player.place = question, None, None, 0
        with self._page.ui.quietly():
            self._answer.value = ""
        if focus:
            self._page.redraw()
            self._page.bridge.focus_on(".rs-answer input")
            self._page.bridge.bring_into_view(".rs-situation")

    def _check(self, text: str) -> None:
        if self._question and not self.answered:
            self._marked = mark(self._question, text)
            if self._marked.right is not None:
                self._answered(self._marked.right)
            self._page.redraw()
            self._page.bridge.focus_on(".rs-play" if self.answered else ".rs-answer input")

    def _vary(self, value: Fraction, _gesture: object) -> None:
        if self._question:
            self._varied, self._just_varied = (value, self._question.varied(value)), True
            self._page.redraw()

    def draw(self) -> None:
        if (question := self._question) is None:
            return
        story = markup.para(question.story) if question.story else Markup("")
        situation = playback.situation(question.timeline, whole=not question.story)
        fill(self._situation, story + situation + markup.para(question.prompt, "rs-headline"))
        marked = self._marked
        feedback = marked and markup.part(
            "notice", marked.words, (), {True: "rs-good", False: "rs-bad", None: ""}[marked.right]
        )
        if marked and feedback and marked.right is False:
            feedback += markup.part("notes", question.working())
        fill(self._feedback, feedback)
        self._answer.disabled = self._check_button.disabled = self.answered
        reveal(self._after, self.answered)
        if self.answered:
            self._draw_playback(question)

    def _draw_playback(self, question: Question) -> None:
        reveal(self._changing, question.slider)
        value, shown = self._varied or (question.slider.value if question.slider else Fraction(0), question)
        if question.slider:
            self._slider.show([number_slider(replace(question.slider, value=value), self._vary)])
        try:
            self._player.show(shown.timeline, shown.who, self._just_varied)
            fill(self._outcome, markup.para(shown.aftermath()))
        except ScenarioError:
            fill(self._outcome, markup.para("The scenario cannot be played with that figure.", "rs-error"))
        self._just_varied = False
        fill(self._rule, markup.heading("The rule") + markup.part("rule_line", figures.rulebook()[question.rule]))
