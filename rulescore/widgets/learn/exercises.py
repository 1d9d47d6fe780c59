"""Any saved scenario as a predict-then-see exercise."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from markupsafe import Markup

from ...campaign.autosave import Autosave
from ...campaign.library import Library, example, example_names, file_stem
from ...files.scenario_reader import load
from ...learn.exercises import exercises, worksheet
from ...learn.question import Question
from ...rules.problems import ScenarioError
from ...rules.scenario import Scenario
from ...views import markup
from ..controls import fill, reveal
from .card import Card
from .page import LearnPage


class Exercises(LearnPage):
    def __init__(self, folder: str | Path | None = None) -> None:
        super().__init__("exercises", folder)
        ui = self.ui
        autosave = Autosave(self.folder).path
        self._sources: dict[str, Callable[[], Scenario]] = (
            {"The open scenario": partial(load, autosave)} if autosave.exists() else {}
        )
        self._sources |= {f"Library: {path.stem}": partial(load, path) for path in Library(self.folder).saved()}
        self._sources |= {
            f"Example: {example(name).title}": partial(example, name)
            for name in sorted(example_names(), key=lambda n: n != "breach")
        }
        self._questions: list[Question] = []
        self._place = self._score = 0
        self._source = ui.dropdown("Scenario", list(self._sources), lambda _: self._start())
        self._print = ui.button("Download the worksheet and key", self._download)
        self.card = Card(self, self._answered)
        self._next, self._count, self._ending = (
            ui.button("Next question", self._advance, primary=True),
            ui.html(),
            ui.html(),
        )
        head = Markup("<h1>Exercises</h1>") + markup.para(
            "Any scenario, as predictions. Hidden combatants and GM notes are left out."
        )
        self.lay_out(
            ui.html(head),
            ui.row(self._source, self._print),
            self._count,
            self.card.box,
            ui.row(self._next),
            self._ending,
        )
        ui.guard(self._start)

    def _start(self) -> None:
        self._questions, self._place, self._score = [], 0, 0
        try:
            self._questions = exercises(self._sources[self._source.value]())
        except ScenarioError as error:
            self.ui.report(markup.part("notice", "Mend this scenario in the Workbench first.", error.problems))
        if self._questions:
            self.card.ask(self._questions[0], focus=False)
        self.redraw()

    def _answered(self, right: bool) -> None:
        self._score += right

    def _advance(self) -> None:
        if self._place + 1 < len(self._questions):
            self._place += 1
            self.card.ask(self._questions[self._place])

    def _download(self) -> None:
        question = self._questions[0]
        self.bridge.download(
            f"{file_stem(question.timeline.scenario.title)} - worksheet.html", worksheet(question.scenario)
        )

    def draw(self) -> None:
        total = len(self._questions)
        self.card.draw()
        reveal(self.card.box, total)
        self._print.disabled = not total
        fill(
            self._count,
            markup.heading(
                f"Question {self._place + 1} of {total}" if total else "Nothing gets done here to ask about."
            ),
        )
        over = self._place + 1 >= total
        reveal(self._next, self.card.answered and not over)
        score = markup.part("notice", f"You got {self._score} of {total}.", (), "rs-good")
        fill(self._ending, score if total and over and self.card.answered else None)
