"""Endless questions, returning to what the player got wrong."""

import secrets
from functools import partial
from pathlib import Path

from markupsafe import Markup

from ...files import fields, quantities
from ...learn import course
from ...learn.phase_questions import PHASE_QUESTIONS
from ...learn.progress import Progress, save_progress
from ...learn.round_questions import ROUND_QUESTIONS
from ...learn.setting import CROWE
from ...rules.scenario import Combatant
from ...views import markup
from ..controls import TextField, fill, reveal
from ..page import Prompt
from .card import Card
from .page import LearnPage

SETS = {"Everything": [*course.TOPICS], "Phases": [*PHASE_QUESTIONS], "Rounds": [*ROUND_QUESTIONS]}
SETS |= {topic: [topic] for topic in course.TOPICS}
OWN_FIELDS = ("name", "actions", "athletics", "running", "quickdraw")
MOST_ACTIONS = 24  # the most that the character tables give


def _character(written: dict[str, str]) -> Combatant:
    values = {
        key: fields.COMBATANT[key].value(written.get(key) or fields.as_text(getattr(CROWE, key))) for key in OWN_FIELDS
    }
    quantities.whole(str(values["actions"]), 1, MOST_ACTIONS, "Combat Actions for a drill")
    return Combatant(**values)


class Drills(LearnPage):
    def __init__(self, folder: str | Path | None = None) -> None:
        super().__init__("drills", folder)
        ui = self.ui
        self._number, self._topic = 0, ""
        self._set = ui.dropdown("Drill", list(SETS), lambda _: self._restart())
        self._seed = ui.text(
            "Seed: the same one gives the same questions",
            lambda _: self._restart(),
            value=str(secrets.randbelow(10_000)),
        )
        self._own = ui.checkbox("Use my own character", lambda _: self._restart())
        self._fields = {
            key: TextField(ui, fields.COMBATANT[key].label, partial(self._describe, key)) for key in OWN_FIELDS
        }
        self._form = ui.row(*(field.box for field in self._fields.values()), css="rs-fields")
        self.card, self._confirm = Card(self, self._answered), Prompt(ui)
        self._next, self._count, self._record = (
            ui.button("Next question", self._advance, primary=True),
            ui.html(),
            ui.html(),
        )
        self._advance(focus=False)
        self.lay_out(
            ui.html(Markup("<h1>Drills</h1>")), ui.row(self._set, self._seed, self._own), self._form,
            self._count, self.card.box, ui.row(self._next),
            self._record, ui.row(ui.button("Reset my progress", self._ask_to_reset)), self._confirm.box,
        )  # fmt: skip

    def _describe(self, key: str, text: str) -> None:
        _character({key: text.strip()})
        self.remember(lambda progress: progress.character.update({key: text.strip()}))
        self._restart()

    def _restart(self) -> None:
        self._number = 0
        self._advance(focus=False)
        self.redraw()

    def _advance(self, focus: bool = True) -> None:
        self._number += 1
        seed = self._seed.value.strip()
        self._topic = course.topic_for(seed, self._number, SETS[self._set.value], self.progress.owed)
        who = _character(self.progress.character) if self._own.value else None
        self.card.ask(course.drill(self._topic, seed, self._number, who), focus)

    def _answered(self, right: bool) -> None:
        self.remember(lambda progress: progress.record(self._topic, right))

    def _ask_to_reset(self) -> None:
        words = "Forget your finished lessons and your drill record? Your character, and any GM’s work, will stay."
        self._confirm.ask(words, {"Reset": self._reset, "Cancel": lambda: None})

    def _reset(self) -> None:
        self.progress = Progress(character=self.progress.character)
        save_progress(self.folder, self.progress)
        self._restart()

    def draw(self) -> None:
        progress = self.progress
        self.card.draw()
        fill(self._count, markup.heading(f"Question {self._number}"))
        reveal(self._next, self.card.answered)
        reveal(self._form, self._own.value)
        for key, field in self._fields.items():
            field.show(progress.character.get(key) or fields.as_text(getattr(CROWE, key)))
        rows = [
            (
                topic,
                progress.right.get(topic, 0),
                progress.wrong.get(topic, 0),
                "yes" if progress.owed.get(topic) else "",
            )
            for topic in course.TOPICS
            if topic in progress.owed
        ]
        table = markup.heading("Your record") + markup.table(["Topic", "Right", "Wrong", "Coming back"], rows)
        fill(self._record, table if rows else None)
