"""The control for one of a combatant's fields, the same in Details and in the Roster."""

from functools import partial
from typing import Any

from markupsafe import Markup

from rulescore.core.edits import roster
from rulescore.core.live.live import Live, Notice
from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant, Feed
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Posture
from rulescore.core.notation import fields
from rulescore.widgets.kit.controls import Controls, Options, same

NEWCOMER = Combatant("New combatant")
TICKED = ("quickdraw", "cover", "hidden")
# The options of the fields that are picked from a list. A gun's go by the last part of their keys.
LISTED: dict[str, Options[str]] = {
    "posture": same(Posture),
    "feed": same(Feed),
    "drawn": [("as the plan implies", ""), ("drawn", "yes"), ("not drawn", "no")],
}


def _put(fight: Live, index: int, key: str, text: str) -> None:
    """Set a field from typed text.

    An unlisted name typed over a listed weapon may be its nickname, or another weapon, so the user is asked which.
    """
    keep = partial(fight.edit, roster.set_field, index, key, text)
    old = roster.field_text(fight.scenario.combatants[index], key)
    was_listed = key in fields.GUNS and figures.weapon_called(old)
    if not was_listed or not text.strip() or figures.weapon_called(text):
        keep()
        return

    def anew(scenario: Scenario) -> Scenario:
        unarmed = roster.set_field(scenario, index, key, "")
        return roster.set_field(unarmed, index, key, text)

    words = f"“{fields.read_name(text)}” is not in the table. Is it a new weapon, with figures for you to give?"
    fight.notice = Notice(
        words,
        answers={"A new weapon": partial(fight.edit, anew), f"Keep the {old}’s figures": keep, "Cancel": lambda: None},
    )


def field_control(
    ui: Controls, fight: Live, index: int, who: Combatant, key: str, label: str, name: str = "", **settings: Any
) -> Markup:
    """A tick box, a list or a text box, as suits the field. `settings` are for a text box."""
    text = roster.field_text(who, key)
    change = partial(_put, fight, index, key)
    if key in TICKED:
        return ui.checkbox(label, getattr(who, key), lambda ticked: change(fields.as_text(ticked)), name=name)
    if options := LISTED.get(key.removeprefix("weapon.").removeprefix("sidearm.")):
        return ui.select(label, options, text, change, name=name)
    if key == "name":
        settings["placeholder"] = text
        if text.startswith(NEWCOMER.name):
            text = ""  # so that typing replaces it
    if key in fields.GUNS:
        settings["suggestions"] = figures.weapon_names()
    if key == "notes" or "\n" in text:
        settings["lines"] = 2
    problem = fight.problem("combatants", index, *key.split("."))
    return ui.field(label, text, change, name=name, problem=problem, **settings)
