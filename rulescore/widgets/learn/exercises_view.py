"""Any scenario as predict-then-see exercises, and as a worksheet."""

from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from rulescore.campaign.library import file_stem
from rulescore.campaign.open_scenario import campaign
from rulescore.core.files.disk import Tell
from rulescore.core.files.examples import example, example_names, example_title
from rulescore.core.files.scenario_writer import dumps
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.views import markup
from rulescore.core.views.markup import Tone, tag
from rulescore.handouts.players_copy import Share, given_out
from rulescore.learn.definition import key_of
from rulescore.learn.exercises import exercises, worksheet
from rulescore.widgets.kit.controls import Controls, kept_place, row, same
from rulescore.widgets.learn.card import Card
from rulescore.widgets.learn.learner import LearnerView
from rulescore.widgets.prep.share_picker import chosen_share, share_picker

OPEN = "The open scenario"
EXAMPLE = "Example: "  # how the label of each example starts
RIGHT = "✓"
WRONG = "✗"


def _sources(tell: Tell) -> dict[str, Callable[[], Scenario]]:
    """The scenarios on offer: a function that loads each, by its label. `tell` shows any notice from loading."""
    gm_campaign = campaign()
    saved = {
        f"Library: {gm_campaign.library.title(path)}": partial(gm_campaign.library.read, path, tell)
        for path in gm_campaign.library.saved()
    }
    shipped = {EXAMPLE + example_title(name): partial(example, name) for name in example_names()}
    return {OPEN: lambda: gm_campaign.scenario, **saved, **shipped}


class Exercises(LearnerView):
    """Questions about a scenario that the user picks.

    If `scenario` is given there is no choice, and all of it is shown, so it must hold nothing secret.
    """

    def __init__(self, scenario: Scenario | None = None) -> None:
        self._fixed = scenario
        self._source = OPEN
        self._chosen = Scenario()
        self._given = Scenario()
        super().__init__(follows=None if scenario else campaign())

    def _choose(self, source: str) -> None:
        self._chosen = _sources(self.say)[source]()
        self._source = source

    def _whole(self) -> Scenario:
        """The chosen scenario, secrets included."""
        if self._source == OPEN:
            return campaign().scenario
        return self._chosen

    def _give_out(self) -> Scenario:
        """The part of the chosen scenario that players may see."""
        whole = self._whole()
        if self._source.startswith(EXAMPLE):
            return given_out(whole, Share.everything(whole))  # the examples have no secrets
        return given_out(whole, chosen_share(whole))

    def begin(self) -> None:
        """Asks about the scenario, from the first question that has not been answered on any visit."""
        self._questions = exercises(self._given)
        self._key = key_of(dumps(self._given))
        self._ask()

    @property
    def _marks(self) -> str:
        """A tick or a cross for each question answered."""
        return self.learner.kept.get(self._key, "")

    def _ask(self) -> None:
        self._index = len(self._marks)
        self._card: Card | None = None
        if self._index < len(self._questions):
            question = self._questions[self._index]
            self._card = Card(self, question, question.prompt, self._answered)

    def _answered(self, _typed: str, right: bool) -> None:
        mark = RIGHT if right else WRONG
        self.keep(self._key, self._marks + mark)

    def _next(self) -> None:
        self._ask()
        if self._card:
            self._card.focus()
        self.bring_into_view("h2")

    def _again(self) -> None:
        self.keep(self._key, "")
        self._next()

    def _download(self) -> None:
        self.download(f"{file_stem(f'{self._given.title} worksheet')}.html", worksheet(self._given))

    def show(self, ui: Controls) -> Markup:
        chooser = Markup() if self._fixed else self._chooser(ui)
        try:
            given = self._fixed or self._give_out()
            if given != self._given:
                self._given = given
                self.begin()
        except ScenarioError as error:
            return chooser + markup.notice("Mend this scenario in the Workbench first.", error.problems)
        if not self._questions:
            return chooser + markup.para("There is nothing to ask: nobody who is given out finishes a step.")
        total = len(self._questions)
        quiz = row(ui.button("Download the worksheet and key", self._download))
        if self._card:
            quiz += markup.heading(f"Question {self._index + 1} of {total}") + self._card.draw(ui)
        if len(self._marks) >= total:
            quiz += markup.notice(f"You got {self._marks.count(RIGHT)} of {total}.", tone=Tone.GOOD)
            quiz += row(ui.button("Start again", self._again))
        elif len(self._marks) > self._index:
            quiz += row(ui.button("Next question", self._next, primary=True))
        return chooser + quiz

    def _chooser(self, ui: Controls) -> Markup:
        chooser = row(
            kept_place("Exercise", ui.select("Scenario", same(_sources(self.say)), self._source, self._choose))
        )
        if self._source.startswith(EXAMPLE):
            return chooser
        # Folded, since it lists what is kept back, and a player may be looking.
        picker = share_picker(ui, self._whole())
        return chooser + tag("details", tag("summary", "For the GM: choose what is given out"), picker)
