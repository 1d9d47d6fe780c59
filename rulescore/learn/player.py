"""The player's own character, in the place of a question's first combatant."""

import re
from collections.abc import Mapping
from dataclasses import replace

from rulescore.core.edits import roster
from rulescore.core.edits.references import with_combatant
from rulescore.core.model.combatant import Combatant, Weapon
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import count, name_key
from rulescore.core.notation import fields, quantities
from rulescore.core.rules.character import combat_actions

MOST_ACTIONS = 24  # the most that the character tables give
# These are blank for the weapon table's own. A gun that the GM has made up brings them along.
GUN_FIGURES = {"weapon.aim": "", "weapon.capacity": "", "weapon.reload": ""}
# The figures that a player may give, each with its default. Crowe is the lessons' stock character.
CROWE = {
    "name": "Crowe",
    "actions": "",  # worked out from the attributes
    "skill": "4",
    "weapon": "M16",
    **GUN_FIGURES,
    "strength": "14",
    "agility": "12",
    "intelligence": "12",
    "load": "35",
    "athletics": "6",
    "running": "3",
    "quickdraw": "no",
}
# The figures that a player's character brings to every question.
BROUGHT = ("actions", "athletics", "running", "quickdraw")


def character(sheet: Mapping[str, str]) -> Combatant:
    """The combatant that the player's typed figures describe, with Crowe's for any left blank."""
    scenario = Scenario(combatants=(Combatant("Crowe"),))
    for key, usual in CROWE.items():
        scenario = roster.set_field(scenario, 0, key, sheet.get(key) or usual)
    who = scenario.combatants[0]
    return replace(who, actions=quantities.whole(str(combat_actions(who)), 1, MOST_ACTIONS, "Combat Actions"))


def sheet_of(who: Combatant) -> dict[str, str]:
    """Someone's figures as text. A skill that they lack is untrained."""
    untrained = {"skill": "0", "athletics": "0", "running": "0"}
    return {key: roster.field_text(who, key) or untrained.get(key, "") for key in CROWE}


def _gun(player: Combatant) -> Weapon:
    """Their own gun if it has a capacity and a figure for every aim from a snap shot up, and otherwise Crowe's."""
    if player.weapon and player.weapon.capacity and 1 in dict(player.weapon.aim):
        return player.weapon
    return fields.listed_weapon(CROWE["weapon"])


def introduction(player: Combatant) -> str:
    """Who the player is, and why they borrow a gun if they do."""
    gun = _gun(player)
    actions = count(combat_actions(player), "Combat Action")
    words = f"You are {player.name}, with {actions}, gun skill {player.skill} and the {gun.name}."
    if gun != player.weapon:
        words += " It is borrowed from Crowe, because the lessons lack some of the figures for your own gun."
    return words


def starring(scenario: Scenario, player: Combatant) -> Scenario:
    """The scenario with the player's name and figures given to its first combatant.

    If that combatant has a gun skill, the odds matter, so the player's gun and skill are used too. Any other gun is
    part of the story, as an empty revolver is.
    """
    for index, name in enumerate(scenario.names[1:], 1):
        if name_key(name) == name_key(player.name):
            scenario = roster.rename(scenario, index, f"Other {name}")
    scenario = roster.rename(scenario, 0, player.name)
    hero = replace(scenario.combatants[0], **{key: getattr(player, key) for key in BROUGHT})
    if hero.skill is not None:
        hero = replace(hero, skill=player.skill, weapon=_gun(player))
    return with_combatant(scenario, 0, hero)


def renamed(words: str, names: Mapping[str, str]) -> str:
    """The words with each of the old `names` replaced by its new one."""
    # Whole words only, and the longest name first, so that “Guard 2” is not matched as “Guard”.
    pattern = "|".join(rf"\b{re.escape(name)}\b" for name in sorted(names, key=len, reverse=True))
    return re.sub(pattern, lambda match: names[match[0]], words)
