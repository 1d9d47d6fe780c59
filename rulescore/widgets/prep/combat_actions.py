"""Combat Actions from attributes, with the working and a load slider."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.core.edits import roster
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import Mistake
from rulescore.core.model.words import count, exact, number
from rulescore.core.notation import fields
from rulescore.core.rules.character import ATTRIBUTES, generate, generated
from rulescore.core.views import markup
from rulescore.widgets.kit.controls import Controls, row, same, stack
from rulescore.widgets.kit.view import FightView

HEAVIEST = 200  # lb, the end of the slider


def _working(who: Combatant) -> Markup:
    """How their attributes give their Combat Actions, or why they cannot."""
    try:
        actions, working = generate(who)
    except Mistake as mistake:
        if mistake.about == ("actions",):
            return markup.para("Fill in all five attributes to see the working.")
        return markup.para(mistake.problems[0].advice)
    words = f"{who.name}’s attributes give {count(actions, 'Combat Action')}."
    if who.actions not in (None, actions):
        words += f" Their sheet says {who.actions}, so {who.actions} is used."
    return markup.para(words, "rs-headline") + markup.notes(working)


def _gain(who: Combatant, load: Fraction) -> str:
    """A sentence on the Combat Actions that they would have with another load."""
    current = generated(who)
    with_load = generated(replace(who, load=load))
    if with_load is None:
        return f"{who.name} cannot carry {number(load)} lb."
    words = f"With {number(load)} lb the attributes give {count(with_load, 'Combat Action')}"
    if current is None:
        return f"{words}."
    if with_load == current:
        return f"{words}, the same as now."
    if with_load > current:
        return f"{words}: {with_load - current} more than now."
    return f"{words}: {current - with_load} fewer than now."


class CombatActions(FightView):
    """One character's attributes, what they give, and what a lighter load would gain."""

    _tried: tuple[Combatant | None, Fraction] = (None, Fraction(0))  # whom the slider was moved for, and to what load

    def draw(self, ui: Controls) -> Markup:
        who = self.fight.chosen
        if who is None:
            return markup.quiet("Import a roster or add a combatant first.")
        chooser = ui.select("Character", same(self.fight.scenario.names), who.name, self.fight.choose)
        # Tied to the name, so that what was typed for one character never lands on another.
        sheet = ui.about(who.name, partial(self._sheet, ui, who))
        return stack(row(chooser), sheet, css="rs-library")

    def _sheet(self, ui: Controls, who: Combatant) -> Markup:
        """Their attributes, the working and, once all are filled in, the slider."""
        set_field = partial(self.fight.edit, roster.set_field, self.fight.index)
        labels = {key: fields.LABELS[key] for key in (*ATTRIBUTES, "actions")}
        boxes = [ui.field(label, roster.field_text(who, key), partial(set_field, key)) for key, label in labels.items()]
        sheet = row(*boxes, css="rs-fields") + _working(who)
        if who.load is None or any(getattr(who, key) is None for key in ATTRIBUTES):
            return sheet

        def try_load(load: Fraction, _gesture: object) -> None:
            self._tried = who, load

        tried_for, load = self._tried
        if tried_for != who:
            load = who.load
        carry = None
        if load != who.load:
            carry = partial(set_field, "load", exact(load))
        return stack(
            sheet,
            markup.heading("What would dropping the pack gain?"),
            ui.slider("Load to try", try_load, value=load, shown=f"{number(load)} lb", low=0, high=HEAVIEST),
            markup.para(_gain(who, load), "rs-headline"),
            row(ui.button("Carry this load", carry)),
        )
