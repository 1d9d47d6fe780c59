"""The player's own character, in the place of a question's first combatant."""

import re
from collections.abc import Mapping
from dataclasses import replace

from rulescore.core.edits import roster
from rulescore.core.edits.references import with_combatant
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import name_key
from rulescore.core.notation import fields, quantities
from rulescore.core.rules.character import known_actions
from rulescore.handouts.players_copy import is_stand_in

MOST_ACTIONS = 24  # the most that the character tables give
# The figures that a player may type, each with its default. Crowe is the lessons' stock character.
CROWE = {"name": "Crowe", "actions": "5", "athletics": "6", "running": "3", "quickdraw": "no"}


def character(sheet: Mapping[str, str]) -> Combatant:
    """The combatant that the player's typed figures describe, with Crowe's for any left blank."""
    values = {key: fields.COMBATANT[key].value(sheet.get(key) or usual) for key, usual in CROWE.items()}
    quantities.whole(str(values["actions"]), 1, MOST_ACTIONS, "Combat Actions for a drill")
    return Combatant(**values)


def sheet_of(scenario: Scenario) -> dict[str, str]:
    """The figures, as text, of the first real combatant in a scenario. A skill that they lack is untrained."""
    who = next((combatant for combatant in scenario.combatants if not is_stand_in(combatant)), None)
    if who is None:
        raise Mistake("there is no character here to drill with", "Ask your GM for a link with your character in it.")
    who = replace(who, actions=known_actions(who), athletics=who.athletics or 0, running=who.running or 0)
    return {key: roster.field_text(who, key) for key in CROWE}


def starring(scenario: Scenario, player: Combatant) -> Scenario:
    """The scenario with the player's name and figures given to its first combatant."""
    for index, name in enumerate(scenario.names[1:], 1):
        if name_key(name) == name_key(player.name):
            scenario = roster.rename(scenario, index, f"Other {name}")
    scenario = roster.rename(scenario, 0, player.name)
    hero = replace(scenario.combatants[0], **{key: getattr(player, key) for key in CROWE})
    return with_combatant(scenario, 0, hero)


def renamed(words: str, names: Mapping[str, str]) -> str:
    """The words with each of the old `names` replaced by its new one."""
    # Whole words only, and the longest name first, so that “Guard 2” is not matched as “Guard”.
    pattern = "|".join(rf"\b{re.escape(name)}\b" for name in sorted(names, key=len, reverse=True))
    return re.sub(pattern, lambda match: names[match[0]], words)
