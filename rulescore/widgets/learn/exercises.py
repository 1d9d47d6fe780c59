"""Any scenario as predict-then-see exercises, and as a worksheet."""

from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from ...campaign.library import example, example_names, example_title, file_stem
from ...campaign.open_scenario import campaign
from ...learn.exercises import exercises, worksheet
from ...learn.question import Question
from ...model.problems import ScenarioError
from ...model.scenario import Scenario
from ...views import markup
from ...views.markup import Tone, tag
from ...views.sharing import Share, given_out
from ...views.situation import situation
from ..controls import Controls, row, same
from ..prep.share_picker import SharePicker
from ..view import View
from .card import Card

OPEN, EXAMPLE = "The open scenario", "Example: "


def _sources() -> dict[str, Callable[[], Scenario]]:
    fight = campaign()
    saved = {f"Library: {path.stem}": partial(fight.library.read, path) for path in fight.library.saved()}
    shipped = {EXAMPLE + example_title(name): partial(example, name) for name in example_names()}
    return {OPEN: lambda: fight.scenario, **saved, **shipped}


class Exercises(View):
    """Given a `scenario`, which must hold nothing secret, it asks about that alone."""

    def __init__(self, scenario: Scenario | None = None) -> None:
        self._fixed, self._picker = scenario, SharePicker()
        self._source, self._chosen = OPEN, Scenario()
        self._given = Scenario()
        self._begin([])
        super().__init__(None if scenario else campaign())

    def _choose(self, source: str) -> None:
        self._chosen, self._source = _sources()[source](), source

    def _whole(self) -> Scenario:
        return campaign().scenario if self._source == OPEN else self._chosen

    def _give_out(self) -> Scenario:
        whole = self._whole()
        # The examples have no secrets.
        is_example = self._source.startswith(EXAMPLE)
        return given_out(whole, Share.everything(whole) if is_example else self._picker.share(whole))

    def _begin(self, questions: list[Question]) -> None:
        self._questions, self._place, self._score = questions, 0, 0
        if questions:
            self._ask()

    def _ask(self) -> None:
        question = self._questions[self._place]
        self._card = Card(self, question, question.prompt, self._answered)

    def _answered(self, _typed: str, right: bool) -> None:
        if right:
            self._score += 1

    def _next(self) -> None:
        self._place += 1
        self._ask()
        self._card.focus()
        self.bring_into_view("h2")

    def _download(self) -> None:
        self.download(f"{file_stem(f'{self._given.title} worksheet')}.html", worksheet(self._given))

    def draw(self, ui: Controls) -> Markup:
        choosing = Markup() if self._fixed else self._choosing(ui)
        try:
            given = self._fixed or self._give_out()
            if given != self._given:
                self._begin(exercises(given))
                self._given = given
        except ScenarioError as error:
            return choosing + markup.notice("Mend this scenario in the Workbench first.", error.problems)
        if not self._questions:
            return choosing + markup.para("There is nothing to ask: nobody who is given out finishes a step.")
        total = len(self._questions)
        asking = markup.heading(f"Question {self._place + 1} of {total}") + self._card.draw(ui)
        if self._card.marked and self._place + 1 < total:
            asking += row(ui.button("Next question", self._next, primary=True))
        elif self._card.marked:
            asking += markup.notice(f"You got {self._score} of {total}.", tone=Tone.GOOD)
            asking += row(ui.button("Start again", partial(self._begin, self._questions)))
        return choosing + self._printing(ui) + asking

    def _choosing(self, ui: Controls) -> Markup:
        chooser = row(ui.select("Scenario", same(_sources()), self._source, self._choose))
        if self._source.startswith(EXAMPLE):
            return chooser
        # Folded, since it lists what is kept back, and a player may be looking.
        picker = self._picker.draw(ui, self._whole())
        return chooser + tag("details", tag("summary", "For the GM: choose what is given out"), picker)

    def _printing(self, ui: Controls) -> Markup:
        prompts = tag("ol", *(tag("li", question.prompt) for question in self._questions))
        sheet = tag("div", tag("h3", self._given.title), situation(self._questions[0].timeline), prompts, css="rs-card")
        preview = tag("details", tag("summary", "Preview the worksheet"), sheet)
        return preview + row(ui.button("Download the worksheet and key", self._download))
