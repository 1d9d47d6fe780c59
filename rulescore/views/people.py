"""A combatant's figures in words."""

from collections.abc import Sequence

from markupsafe import Markup

from ..files import fields
from ..files.headings import LABELS
from ..rules.character import generated
from ..rules.scenario import Combatant
from . import markup

DETAILS = ("athletics", "running", "strength", "intelligence", "agility", "skill", "load")


def actions_in_words(who: Combatant) -> str:
    """Also points out where the sheet and the attributes disagree."""
    derived = generated(who)
    if who.actions is None:
        return "" if derived is None else f"{derived} (from attributes)"
    return str(who.actions) if derived in (None, who.actions) else f"{who.actions} (attributes give {derived})"


def details(who: Combatant) -> str:
    parts = [f"{LABELS[key]} {fields.as_text(value)}" for key in DETAILS if (value := getattr(who, key)) is not None]
    parts += ["Quickdraw"] * who.quickdraw + ["hidden"] * who.hidden
    return ", ".join(parts + [f"{heading}: {value}" for heading, value in who.extra])


def roster_table(people: Sequence[Combatant]) -> Markup:
    columns = {
        "Name": [who.name for who in people],
        "Side": [who.side for who in people],
        "Combat Actions": [actions_in_words(who) for who in people],
        "Weapon": [fields.as_text(who.weapon) for who in people],
        "Also": [details(who) for who in people],
        "Plan": ["; ".join(step.text for step in who.plan) for who in people],
        "GM notes": [who.notes for who in people],
    }
    used = {heading: cells for heading, cells in columns.items() if any(cells)}
    return markup.table([*used], zip(*used.values(), strict=True))
