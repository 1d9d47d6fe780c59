"""Telling from an act's own words what it does: most often, that it handles a weapon."""

import re
from collections.abc import Iterable
from functools import lru_cache

from .sayings import said_otherwise
from .steps import Effect

GUNS = frozenset(
    {"weapon", "gun", "pistol", "handgun", "sidearm", "firearm", "revolver", "rifle", "carbine", "shotgun", "smg"}
    | {"machinegun", "musket", "blaster", "crossbow", "bow", "launcher", "holster"}
)
BLADES = frozenset({"knife", "blade", "dagger", "sword", "sabre", "saber", "machete", "bayonet", "axe", "baton"})
PARTS = frozenset({"magazine", "mag", "clip", "ammo", "ammunition", "case", "bag", "scope", "cartridge"})
FILLER = frozenset({"a", "an", "the", "my", "his", "her", "their", "of", "old", "big"})
DRAWING = r"(?:(?:quick|fast)[ -]?)?draws?|unholsters?|unslings?|(?:pulls?|whips?|takes?|gets?) out|pulls?"
TAKING = r"grabs?|picks? up|ready|readies|(?:go|reach) for|produce|equip|switch to|unsheathe"
STOWING = r"(?:re-?)?holsters?|slings?|stows?|puts? (?:away|down)|sets? down|drops?"
BARE = dict.fromkeys(("unholster", "unsling", "slap leather", "clear leather"), Effect.DRAWS) | {
    "holster": Effect.STOWS
}


def words_in(names: Iterable[str]) -> frozenset[str]:
    """Each word, and each whole name run together, so that "AK 47" meets "AK-47"."""
    found: set[str] = set()
    for name in names:
        words = [word for word in re.findall(r"\w+", name.casefold()) if word not in FILLER]
        found.update(word.removesuffix("s") for word in [*words, "".join(words)] if not word.isdecimal())
    return frozenset(found - {""})


def names_a_gun(text: str, carried: frozenset[str]) -> bool:
    """`carried` holds the words of the weapons' names."""
    words = words_in([text])
    return not words & (BLADES | PARTS) and bool(words & GUNS or words & carried)


def names_a_blade(text: str) -> bool:
    return bool(words_in([text]) & BLADES)


@lru_cache(maxsize=4096)
def implied_effect(name: str, carried: frozenset[str]) -> Effect:
    """What an act that no table describes must do, to mean what it says."""
    deeds = re.split(r",| and | then ", name.casefold())
    effects = (_effect(re.sub(r"^\w+ly ", "", deed.strip()), carried) for deed in reversed(deeds))
    return next((effect for effect in effects if effect != Effect.NONE), Effect.NONE)


def _effect(said: str, carried: frozenset[str]) -> Effect:
    said = re.sub(r"^(get|whip|take|put|pick|set) (.+) (out|away|up|down)$", r"\1 \3 \2", said)
    if said in BARE:
        return BARE[said]
    if match := re.fullmatch(rf"(?:{DRAWING}|{TAKING})(?: (.+))?", said):
        thing = match[1] or ""
        if names_a_blade(thing):
            return Effect.DRAWS_BLADE
        bare_draw = re.fullmatch(r"\S*(?: ?draws?)?(?: from .*| quickly| fast)?", said) and "draw" in said
        if bare_draw or names_a_gun(thing, carried):
            return Effect.DRAWS
    if (match := re.fullmatch(rf"(?:{STOWING}) (.+)", said)) and names_a_gun(match[1], carried):
        return Effect.STOWS
    saying = said_otherwise(said)
    return saying.effect if saying else Effect.NONE
