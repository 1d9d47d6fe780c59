"""The effect that an act's name sounds as if it has: "hit the dirt" goes prone.

The simulation never uses this guess. It is suggested to whoever types such an act. It is also used to upgrade
files of format 2, where an act's name implied its effect: tests/cases/format-2-lines.jsonl checks that their
lines keep their meanings.
"""

import re
from collections.abc import Iterable

from rulescore.core.model.steps import Effect
from rulescore.core.notation.punctuation import matching

GUNS = {"weapon", "gun", "pistol", "handgun", "sidearm", "firearm", "revolver", "rifle", "carbine", "shotgun", "smg"}
GUNS |= {"machinegun", "musket", "blaster", "crossbow", "bow", "launcher", "holster"}
BLADES = {"knife", "blade", "dagger", "sword", "sabre", "saber", "machete", "bayonet", "axe", "baton"}
PARTS = {"magazine", "mag", "clip", "ammo", "ammunition", "case", "bag", "scope", "cartridge"}
FILLER = {"a", "an", "the", "my", "his", "her", "their", "of", "old", "big"}
# Regular expressions. DRAWING and STOWING are verbs that a weapon must follow, and DRAWING_ALONE needs none.
DRAWING = (
    r"(?:(?:quick|fast)[ -]?)?draws?|unholsters?|unslings?|(?:pulls?|whips?|takes?|gets?) out|pulls?"
    r"|grabs?|picks? up|ready|readies|(?:go|reach) for|produce|equip|switch to|unsheathe"
)
DRAWING_ALONE = r"(?:(?:quick|fast)[ -]?)?draws?(?: from .*| quickly| fast)?|unholster|unsling|(?:slap|clear) leather"
STOWING = r"(?:re-?)?holsters?|slings?|stows?|puts? (?:away|down)|sets? down|drops?"
BEHIND = r"(?: (?:behind|beside|by|next to) [^,]+)?"
AROUND = "(?:over|a?round|out from(?: behind)?)"
BETWEEN_DEEDS = ",| and | then "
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
    Effect.LOOKS: rf"(?:peek|peer) {AROUND} [^,]+|peek(?: out)?"
    rf"|look {AROUND} (?:the |a )?(?:cover|wall|corner|barricade|sandbags|top)",
    Effect.TAKES_STANCE: r"pop up|firing stance",
}


def _words_in(names: Iterable[str]) -> set[str]:
    """Each word in the singular, and each whole name run together, so that "AK 47" meets "AK-47"."""
    singulars = set()
    for name in names:
        words = [word for word in re.findall(r"\w+", name.casefold()) if word not in FILLER]
        for word in [*words, "".join(words)]:
            if not word.isdecimal():
                singulars.add(word.removesuffix("s"))
    return singulars - {""}


def names_a_gun(text: str, carried: Iterable[str]) -> bool:
    """Whether the text names any gun, or one of those `carried`, and not a blade or a part of a gun."""
    words = _words_in([text])
    if words & (BLADES | PARTS):
        return False
    return bool(words & (GUNS | _words_in(carried)))


def _effect(deed: str, carried: Iterable[str]) -> Effect | None:
    """The effect of a single deed."""
    # "put the gun away" is read as "put away the gun".
    deed = re.sub(r"^(get|whip|take|put|pick|set) (.+) (out|away|up|down)$", r"\1 \3 \2", deed)
    drawn = matching(rf"(?:{DRAWING}) (.+)", deed)
    stowed = matching(rf"(?:{STOWING}) (.+)", deed)
    if drawn and _words_in([drawn[1]]) & BLADES:
        return Effect.DRAWS_BLADE
    if matching(DRAWING_ALONE, deed) or (drawn and names_a_gun(drawn[1], carried)):
        return Effect.DRAWS
    if deed == "holster" or (stowed and names_a_gun(stowed[1], carried)):
        return Effect.STOWS
    for effect, saying in SAYINGS.items():
        # An adverb may follow, as in "stand up slowly".
        if matching(rf"(?:{saying})(?: \w+ly)?", deed):
            return effect
    return None


def implied_effect(name: str, carried: Iterable[str] = ()) -> Effect | None:
    """The effect of the last deed in the name that has one. `carried` is the names of the fight's weapons."""
    for deed in reversed(re.split(BETWEEN_DEEDS, name.casefold())):
        without_adverb = re.sub(r"^\w+ly ", "", deed.strip())
        if effect := _effect(without_adverb, carried):
            return effect
    return None
