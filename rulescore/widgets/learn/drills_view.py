"""Endless questions, returning to what the player got wrong."""

import secrets
from functools import partial

from markupsafe import Markup

from rulescore.core.live.live import Notice
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.notation import fields
from rulescore.core.rules.systems import SYSTEMS
from rulescore.core.views import markup
from rulescore.learn import course, drills, player
from rulescore.learn.progress import Learner
from rulescore.widgets.kit.controls import Controls, row, same
from rulescore.widgets.kit.view import View
from rulescore.widgets.learn.card import Card
from rulescore.widgets.learn.learner import Record

OWN = "Use my own character"  # the checkbox's label, and the key under which it is saved


class Drills(View):
    """The questions of every lesson. `character` is a scenario whose first combatant is the player's own."""

    def __init__(self, character: Scenario | None = None) -> None:
        self._record = Record()
        self._sets = drills.sets(course.definitions(self._record.folder))
        if not self._sets:
            raise Mistake("no lesson has a question to drill", "Put a lesson back in notebooks/lessons.")
        self._set_name = drills.EVERYTHING
        self._seed = str(secrets.randbelow(10_000))
        self._uses_own = character is not None or bool(self._record.learner.kept.get(OWN))
        self._sheet = dict(self._record.learner.character)  # the player's own figures, as typed
        if character:
            self._sheet = player.sheet_of(character)
            title = SYSTEMS[character.system].title
            if title in self._sets:
                self._set_name = title
        self._restart()
        super().__init__()

    def _restart(self) -> None:
        self._number = 0  # of the question on show, counting from 1
        self._ask()

    def _ask(self) -> None:
        self._number += 1
        definition = drills.choose(self._seed, self._number, self._sets[self._set_name], self._record.learner.owed)
        own = None
        if self._uses_own:
            own = player.character(self._sheet)
        question = drills.drill(definition, self._seed, self._number, own)

        def answered(_typed: str, right: bool) -> None:
            self._record.remember(lambda learner: learner.record(definition.topic, right))

        self._card = Card(self, question, f"{self._seed} {self._number}", answered)

    def _next(self) -> None:
        self._ask()
        self._card.focus()
        self.bring_into_view("h2")

    def _change(self, setting: str, value: str) -> None:
        """Sets the attribute named by `setting`, and starts the questions again."""
        setattr(self, setting, value.strip())
        self._restart()

    def _use_own(self, own: bool) -> None:
        self._uses_own = own
        self._record.keep(OWN, "yes" if own else "")
        self._restart()

    def _set_figure(self, key: str, text: str) -> None:
        change = {key: text.strip()}
        player.character(change)  # raises Mistake if the text is no valid figure
        self._sheet |= change
        self._record.remember(lambda learner: learner.character.update(change))
        self._restart()

    def _ask_to_reset(self) -> None:
        words = "Forget your finished lessons and your drill record? Your character, and any GM’s work, will stay."
        self.say(Notice(words, answers={"Cancel": lambda: None, "Reset": self._reset}))

    def _reset(self) -> None:
        self._record.remember(Learner.reset)
        self._restart()

    def draw(self, ui: Controls) -> Markup:
        settings = row(
            ui.select("Drill", same(self._sets), self._set_name, partial(self._change, "_set_name")),
            ui.field("Seed: the same one gives the same questions", self._seed, partial(self._change, "_seed")),
            ui.checkbox(OWN, self._uses_own, self._use_own),
        )
        page = self._record.trouble + settings
        if self._uses_own:
            page += self._character(ui)
        page += markup.heading(f"Question {self._number}") + self._card.draw(ui)
        if self._card.marked:
            page += row(ui.button("Next question", self._next, primary=True))
        return page + self._tally(ui)

    def _character(self, ui: Controls) -> Markup:
        boxes = [
            ui.field(fields.COMBATANT[key].label, self._sheet.get(key) or usual, partial(self._set_figure, key))
            for key, usual in player.CROWE.items()
        ]
        return row(*boxes, css="rs-fields")

    def _tally(self, ui: Controls) -> Markup:
        learner = self._record.learner
        reset = row(ui.button("Reset my progress", self._ask_to_reset))
        rows = []
        for topic, owed in learner.owed.items():
            coming_back = "yes" if owed > 0 else ""
            rows.append((topic, learner.right.get(topic, 0), learner.wrong.get(topic, 0), coming_back))
        if not rows:
            return reset
        return markup.heading("Your record") + markup.table(["Topic", "Right", "Wrong", "Coming back"], rows) + reset
