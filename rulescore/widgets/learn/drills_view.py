"""Endless questions, returning to what the player got wrong."""

from functools import partial

from markupsafe import Markup

from rulescore.core.live.live import Notice
from rulescore.core.model.scenario import Scenario
from rulescore.core.views import markup
from rulescore.handouts.players_copy import is_stand_in
from rulescore.learn import course, drills
from rulescore.learn.player import sheet_of
from rulescore.widgets.kit.controls import Controls, row, same
from rulescore.widgets.learn.card import Card
from rulescore.widgets.learn.learner import LearnerView

# The labels of the settings, which are also the keys under which they are saved.
SET = "Drill"
SEED = "Seed: the same one gives the same questions"
UNFINISHED = "Ask about lessons that I have not finished, too"
NUMBER = "drill number"  # of the first question that has not been answered, counting from 1


class Drills(LearnerView):
    """The questions of the finished lessons. `character` is a scenario whose first combatant is the player's own.

    That character is saved as the player's. If they already have one, a button offers the change.
    """

    def __init__(self, character: Scenario | None = None) -> None:
        self._sent = {}
        if character:
            self._sent = sheet_of(min(character.combatants, key=is_stand_in))
        super().__init__(NUMBER)
        if self._sent and not self.player:
            self._take_sent()
            self.redraw()

    def _take_sent(self) -> None:
        self.cast(self._sent)
        self.begin()

    def saved(self) -> object:
        return super().saved(), self.learner.answers  # an answer may finish a lesson

    def begin(self) -> None:
        kept = self.learner.kept
        finished = course.finished_lessons(self.folder)
        lessons = [path for path in course.notebooks(self.folder) if kept.get(UNFINISHED) or path.stem in finished]
        self._sets = drills.sets(course.definitions(lessons))
        self._set_name = kept.get(SET, "")
        if self._set_name not in self._sets:
            self._set_name = drills.EVERYTHING
        self._seed = kept.get(SEED, "1")
        if self._sets:
            self._ask()

    def _ask(self) -> None:
        learner = self.learner
        self._number = int(learner.kept.get(NUMBER, 1))
        definition = drills.choose(self._seed, self._number, self._sets[self._set_name], learner.owed)
        question = drills.drill(definition, self._seed, self._number, self.player)

        def answered(_typed: str, right: bool) -> None:
            with self.saving():
                self.learner.record(definition.topic, right)
                self.learner.kept[NUMBER] = str(self._number + 1)

        self._card = Card(self, question, f"{self._seed} {self._number}", answered)

    def _next(self) -> None:
        self._ask()
        self._card.focus()
        self.bring_into_view("h2")

    def _change(self, setting: str, value: str | bool) -> None:
        """Saves a setting, and starts the questions again. A box that is not ticked is saved as empty text."""
        self.keep(setting, str(value or "").strip())
        self.keep(NUMBER, "1")
        self.begin()

    def _ask_to_reset(self) -> None:
        words = "Forget your finished lessons and your drill record? Your character, and any GM’s work, will stay."
        self.say(Notice(words, answers={"Cancel": lambda: None, "Reset": self._reset}))

    def _reset(self) -> None:
        with self.saving():
            self.learner.reset()
        self.begin()

    def show(self, ui: Controls) -> Markup:
        learner = self.learner
        page = row(ui.checkbox(UNFINISHED, bool(learner.kept.get(UNFINISHED)), partial(self._change, UNFINISHED)))
        if self._sent and self._sent != learner.character:
            page += row(ui.button(f"Replace my character with {self._sent['name']}, from this link", self._take_sent))
        if self._sets:
            page += self._drill(ui)
        else:
            page += markup.para("There is nothing to ask yet. Finish a lesson, or tick the box.")
        return page + self._tally() + row(ui.button("Reset my progress", self._ask_to_reset))

    def _drill(self, ui: Controls) -> Markup:
        page = row(
            ui.select(SET, same(self._sets), self._set_name, partial(self._change, SET)),
            ui.field(SEED, self._seed, partial(self._change, SEED)),
        )
        system = self._card.question.timeline.system
        page += markup.heading(f"Question {self._number}, in {system.title}") + self._card.draw(ui)
        if self._card.marked:
            page += row(ui.button("Next question", self._next, primary=True))
        return page

    def _tally(self) -> Markup:
        learner = self.learner
        rows = []
        for topic, owed in learner.owed.items():
            coming_back = "yes" if owed > 0 else ""
            rows.append((topic, learner.right.get(topic, 0), learner.wrong.get(topic, 0), coming_back))
        if not rows:
            return Markup()
        return markup.heading("Your record") + markup.table(["Topic", "Right", "Wrong", "Coming back"], rows)
