"""A lesson page."""

from pathlib import Path

from markupsafe import Markup

from ...learn import puzzle
from ...learn.course import LESSONS, lesson_questions
from ...rules.problems import Mistake
from ...views import markup
from ...views.timeline_chart import timeline_chart
from .. import navigation
from ..controls import fill, reveal
from .card import Card
from .page import LearnPage

PLACES = ("First", "Second", "Third", "Fourth")


class Puzzle:
    def __init__(self, page: "Lesson") -> None:
        self._page = page
        ui = page.ui
        orders = puzzle.priced_orders()
        self._orders = [ui.dropdown(place, orders, lambda _: self._changed()) for place in PLACES]
        self._orders[0].add_class("rs-first-order")
        with ui.quietly():
            for chooser, order in zip(self._orders, puzzle.OBVIOUS, strict=True):
                chooser.value = order
        self._verdict, self._chart = ui.html(css="rs-live"), ui.chart()
        self._frame = ui.column(self._chart)
        goal = ui.html(markup.para(puzzle.GOAL) + markup.para("Find orders that win it.", "rs-headline"))
        hint = ui.html(markup.part("folded", "A hint", puzzle.HINT))
        self.box = ui.column(goal, ui.row(*self._orders, css="rs-pairs"), self._verdict, hint, self._frame)

    def _attempt(self) -> puzzle.Attempt | Mistake:
        try:
            return puzzle.attempt([chooser.value for chooser in self._orders])
        except Mistake as mistake:
            return mistake

    def _changed(self) -> None:
        if isinstance(attempt := self._attempt(), puzzle.Attempt) and attempt.won:
            self._page.finish()
        self._page.redraw()

    def draw(self) -> None:
        attempt = self._attempt()
        reveal(self._frame, isinstance(attempt, puzzle.Attempt))
        if isinstance(attempt, Mistake):
            fill(self._verdict, markup.part("notice", attempt.problems[0].advice, (), ""))
        else:
            fill(self._verdict, markup.part("notice", attempt.words, (), "rs-good" if attempt.won else ""))
            self._chart.show(timeline_chart(attempt.timeline, self._chart.width), attempt.words)


class Lesson(LearnPage):
    def __init__(self, number: int, folder: str | Path | None = None) -> None:
        if number not in range(1, len(LESSONS) + 1):
            raise Mistake(f"there is no lesson {number}", f"Choose from 1 to {len(LESSONS)}.")
        self._number, self._lesson = number, LESSONS[number - 1]
        super().__init__(self._lesson.notebook, folder)
        ui = self.ui
        self._questions, self._place, self._finished = lesson_questions(self._lesson), 0, False
        self._puzzle: Puzzle | None = None
        self.card = Card(self, self._answered)
        self.card.ask(self._questions[0], focus=False)
        self._part, self._ending = ui.html(), ui.html()
        self._next = ui.button(
            "Next question" if self._lesson.topics else "On to the puzzle", self._advance, primary=True
        )
        self._holder = ui.column(self.card.box)
        head = Markup("<h1>{}. {}</h1>").format(number, self._lesson.title) + markup.para(self._lesson.primer)
        self.lay_out(ui.html(head), self._part, self._holder, ui.row(self._next), self._ending)

    def _answered(self, right: bool) -> None:
        if topics := self._lesson.topics:
            self.remember(lambda progress: progress.record(topics[self._place], right))
            if self._place == len(topics) - 1:
                self.finish()

    def finish(self) -> None:
        self._finished, name = True, self._lesson.notebook
        self.remember(lambda progress: progress.lessons.update({name: progress.lessons.get(name, 0) + 1}))

    def _advance(self) -> None:
        if self._place + 1 < len(self._questions):
            self._place += 1
            self.card.ask(self._questions[self._place])
        elif not self._lesson.topics:
            self._puzzle = self._puzzle or Puzzle(self)
            self._holder.children = (self._puzzle.box,)
            self.redraw()
            self.bridge.focus_on(".rs-first-order select")

    def draw(self) -> None:
        (self._puzzle or self.card).draw()
        topics = self._lesson.topics
        fill(self._part, markup.heading(f"Question {self._place + 1} of {len(topics)}") if topics else None)
        reveal(self._next, self.card.answered and not self._finished and not self._puzzle)
        following = LESSONS[self._number : self._number + 1]
        onward = (
            navigation.link(following[0].title, f"lessons/{following[0].notebook}")
            if following
            else navigation.link("the drills", "lessons/drills")
        )
        words = Markup("Lesson {} is done. Next: {}.").format(self._number, onward)
        fill(self._ending, markup.part("notice", words, (), "rs-good") if self._finished else None)
