"""The effects that format 2 took from the words in an act's name. The upgrade writes them in."""

import re
from collections.abc import Iterable

from rulescore.core.model.steps import Effect
from rulescore.core.notation.phrases import matching

GUNS = {"weapon", "gun", "pistol", "handgun", "sidearm", "firearm", "revolver", "rifle", "carbine", "shotgun", "smg"}
GUNS |= {"machinegun", "musket", "blaster", "crossbow", "bow", "launcher", "holster"}
BLADES = {"knife", "blade", "dagger", "sword", "sabre", "saber", "machete", "bayonet", "axe", "baton"}
PARTS = {"magazine", "mag", "clip", "ammo", "ammunition", "case", "bag", "scope", "cartridge"}
FILLER = {"a", "an", "the", "my", "his", "her", "their", "of", "old", "big"}
DRAWING = (
    r"(?:(?:quick|fast)[ -]?)?draws?|unholsters?|unslings?|(?:pulls?|whips?|takes?|gets?) out|pulls?"
    r"|grabs?|picks? up|ready|readies|(?:go|reach) for|produce|equip|switch to|unsheathe"
)
DRAWING_ALONE = r"(?:(?:quick|fast)[ -]?)?draws?(?: from .*| quickly| fast)?|unholster|unsling|(?:slap|clear) leather"
STOWING = r"(?:re-?)?holsters?|slings?|stows?|puts? (?:away|down)|sets? down|drops?"
BEHIND = r"(?: (?:behind|beside|by|next to) [^,]+)?"
ROUND = "(?:over|a?round|out from(?: behind)?)"
SAYINGS = {
    Effect.STANDS: r"stand|stand up|get up|get to (?:my|his|her|their) feet|rise"
    r"|(?:go|get up|stand|rise) from prone(?: to standing)?",
    Effect.GOES_PRONE: rf"(?:(?:(?:go|drop|fall|lie|get|dive)(?: to)? )?prone|(?:lie|lay) (?:down|flat)){BEHIND}"
    rf"|get down{BEHIND}"
    r"|hit the (?:dirt|deck|ground)|(?:drop|dive) to the (?:ground|floor)|go to ground|go from \w+ing to prone",
    Effect.KNEELS: rf"(?:kneel(?: down)?|take a knee|drop to (?:one|a) knee){BEHIND}|go from \w+ to kneeling",
    Effect.BRACES: r"brace(?: (?:the |a )?(?:gun|rifle|pistol))?",
    Effect.TAKES_COVER: rf"(?:take|find|seek|(?:get|dive|roll) (?:in|into|behind|for)) cover{BEHIND}"
    r"|(?:dive|hide|shelter|crouch) behind [^,]+",
    Effect.DUCKS: rf"duck(?: down| back)?{BEHIND}",
    Effect.LOOKS: rf"(?:peek|peer) {ROUND} [^,]+|peek(?: out)?"
    rf"|look {ROUND} (?:the |a )?(?:cover|wall|corner|barricade|sandbags|top)",
    Effect.TAKES_STANCE: r"pop up|firing stance",
}
# The row that gave the cost of such words, where they had no time of their own.
ROWS = {
    Effect.DRAWS: "draw a pistol",
    Effect.DRAWS_BLADE: "draw a knife",
    Effect.STANDS: "stand up from prone",
    Effect.GOES_PRONE: "go prone",
    Effect.KNEELS: "kneel",
    Effect.BRACES: "brace a weapon",
    Effect.DUCKS: "duck",
    Effect.LOOKS: "look around cover",
    Effect.TAKES_STANCE: "take a firing stance",
}
ROWS_BY_VERB = {
    (Effect.DRAWS, "unsling"): "unsling a weapon",
    (Effect.DRAWS, "pick"): "pick up a weapon",
    (Effect.DRAWS, "grab"): "grab a slung weapon",
    (Effect.STOWS, "sling"): "sling a weapon",
    (Effect.STOWS, "set"): "set down a weapon",
}


def words_in(names: Iterable[str]) -> set[str]:
    """Each word, and each whole name run together, so that "AK 47" meets "AK-47"."""
    found: set[str] = set()
    for name in names:
        words = [word for word in re.findall(r"\w+", name.casefold()) if word not in FILLER]
        found.update(word.removesuffix("s") for word in [*words, "".join(words)] if not word.isdecimal())
    return found - {""}


def names_a_gun(text: str, carried: Iterable[str]) -> bool:
    words = words_in([text])
    return not words & (BLADES | PARTS) and bool(words & (GUNS | words_in(carried)))


def _effect(said: str, carried: Iterable[str]) -> Effect | None:
    said = re.sub(r"^(get|whip|take|put|pick|set) (.+) (out|away|up|down)$", r"\1 \3 \2", said)
    drawn, stowed = matching(rf"(?:{DRAWING}) (.+)", said), matching(rf"(?:{STOWING}) (.+)", said)
    if drawn and words_in([drawn[1]]) & BLADES:
        return Effect.DRAWS_BLADE
    if matching(DRAWING_ALONE, said) or (drawn and names_a_gun(drawn[1], carried)):
        return Effect.DRAWS
    if said == "holster" or (stowed and names_a_gun(stowed[1], carried)):
        return Effect.STOWS
    return next((effect for effect, words in SAYINGS.items() if matching(rf"(?:{words})(?: \w+ly)?", said)), None)


def implied_effect(name: str, carried: Iterable[str] = ()) -> Effect | None:
    """`carried` is the names of the fight's weapons. Of several deeds, the last with an effect counts."""
    deeds = reversed(re.split(r",| and | then ", name.casefold()))
    return next(filter(None, (_effect(re.sub(r"^\w+ly ", "", deed.strip()), carried) for deed in deeds)), None)


def implied_row(name: str, carried: Iterable[str]) -> str | None:
    effect = implied_effect(name, carried)
    if effect is None or re.search(r"(?i),| and | then ", name):
        return None
    return ROWS_BY_VERB.get((effect, name.split()[0].casefold())) or ROWS.get(effect)
