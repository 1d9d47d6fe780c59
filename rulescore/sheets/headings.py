"""What a roster's headings may be called."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rulescore.core.notation.fields import LABELS
from rulescore.sheets.cells import ERROR, UNIT

# For each field, the headings accepted besides its own label, best first.
# Where two columns could be the same field, the one whose heading is earlier here wins.
OTHER_NAMES = {
    "name": ("character name", "character", "combatant", "combatant name", "names", "pc", "npc"),
    "side": ("team", "faction"),
    "actions": ("actions", "combat action", "actions per phase", "ca", "ac"),
    "athletics": ("ath",),
    "strength": ("str",),
    "intelligence": ("int",),
    "agility": ("agi", "agl"),
    "skill": ("gun combat skill level", "gcsl", "gun level", "gun skill level", "skill level", "skill"),
    "load": ("encumbrance", "enc"),
    "posture": ("stance",),
    "cover": ("in cover",),
    "position": ("pos",),
    "falls": ("falls",),
    "hidden": ("hidden from players", "is hidden", "unseen"),
    "notes": ("notes",),
    "weapon": ("weapon name", "gun", "firearm"),
    "sidearm": ("secondary weapon", "backup weapon"),
    "weapon.rate": ("rate of fire",),
    "weapon.reload": ("reload",),
    "plan": ("steps",),
    "allocate": ("allocate",),
}
# A roster is names with at least one of these.
FIGURES = ("actions", "strength", "intelligence", "agility", "skill", "athletics", "running", "quickdraw")


def _normalised(heading: str) -> str:
    """A heading without case, punctuation, unit or anything in brackets: "Gun Level (max)" is "gunlevel"."""
    return re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", UNIT.sub("", heading[:100]).casefold())


# Each name for a field, with that field and the name's rank.
_MEANINGS = {
    _normalised(name): (key, rank)
    for key, label in LABELS.items()
    for rank, name in enumerate((label, *OTHER_NAMES.get(key, ())))
}


@lru_cache(maxsize=2048)
def ranked(heading: str) -> tuple[str, int]:
    """The field that a heading names, or "", and how good a name for it that is (0 is best)."""
    if ERROR.fullmatch(heading):
        return "", 0  # or the spreadsheet error #NAME? would be read as the heading Name
    return _MEANINGS.get(_normalised(heading), ("", 0))


def meaning(heading: str) -> str:
    """The field that a heading names, or "" for none."""
    key, _ = ranked(heading)
    return key


def make_a_roster(keys: Iterable[str]) -> bool:
    """Whether these fields are enough for a roster: a name and at least one figure."""
    meanings = set(keys)
    return "name" in meanings and not meanings.isdisjoint(FIGURES)
