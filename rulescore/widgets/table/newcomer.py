"""Bringing someone new into a fight."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.edits import roster
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.scenario import Scenario
from rulescore.core.notation import fields
from rulescore.core.notation.fields import LABELS
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views import markup
from rulescore.widgets.kit.controls import Controls, same
from rulescore.widgets.table.table_view import TableView

NAME = "Newcomer’s name"


class Newcomer(TableView):
    """A form that brings someone in. They can take anyone's figures and weapon, but none of their secrets."""

    _like = ""  # the name of the one whose figures they take

    def _template(self) -> Combatant:
        """The newcomer before the form is filled in."""
        scenario = self.fight.scenario
        if self._like not in scenario.names:
            return Combatant("Newcomer")
        like = scenario.combatant(self._like)
        name = "Newcomer" if like.hidden else like.name
        return replace(like, name=name, hidden=False, notes="", hits=0, to_hit=0, extra=(), plan=(), allocate=())

    def _asked(self) -> list[str]:
        """The fields that the form asks for, after the name."""
        figures = [key for key in ("actions", "skill", "position") if key in self.fight.system.reads]
        return ["side", *figures, "weapon"]

    def _arrive(self, answers: dict[str, str]) -> None:
        template = self._template()
        name = fields.read_name(answers[NAME] or template.name)
        # They are filled in apart from the fight, so that a bad answer changes nothing.
        alone = Scenario(combatants=(replace(template, name=name),))
        for key in self._asked():
            alone = roster.set_field(alone, 0, key, answers[LABELS[key]])
        self.fight.rule(roster.add, alone.combatants)
        self.say(f"{self.fight.scenario.names[-1]} is in the fight.")

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        template = self._template()
        questions = {NAME: ""} | {LABELS[key]: roster.field_text(template, key) for key in self._asked()}
        options = [("nobody here", ""), *same(timeline.scenario.names)]
        like = self._like if self._like in timeline.scenario.names else ""
        chooser = ui.select("Like", options, like, partial(setattr, self, "_like"))
        # Each newcomer gets a fresh form.
        form = ui.form(f"newcomer {len(timeline.lanes)}", questions, "Bring them in", self._arrive)
        return markup.heading("Someone new") + chooser + form
