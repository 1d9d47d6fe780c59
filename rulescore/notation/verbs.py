"""A step as an order: "Crowe quickly reloads" is "reload"."""

import re
from functools import lru_cache

from .vocabulary import Vocabulary

COMMON = ("aim", "attack", "shoot", "fire", "reload", "draw", "move", "walk", "sprint", "crawl", "kneel", "wait")
OTHERS = (
    "snap snipe open keep take kill hit stab punch kick load change swap switch insert put pull grab "
    "holster unholster sling unsling stand get drop duck lie "
    "jog dodge drive run dash go advance retreat sneak creep rush charge flee head"
)
VERBS = frozenset({*COMMON, *OTHERS.split()})
IRREGULAR = {"ran": "run", "drew": "draw", "knelt": "kneel", "went": "go", "took": "take", "stood": "stand"}
LEAD_IN = r"(?i)^(?:(?:\w+ly|quick|fast|speed|tactical|now|just|first|next|try to|start to)[ -]|[-*•]\s*|\d+[.)] )+"
PRONOUNS = r"(?i)^(?:I|he|she|they|we|you) (?:will )?"
LONGEST_NAME = 4  # in words


@lru_cache(maxsize=4096)
def plain_verb(word: str) -> str:
    """Without its ending, or its swapped or doubled letters. A word that is no verb of ours stays as it is."""
    typed = IRREGULAR.get(word.casefold(), word.casefold())
    if typed == word.casefold() and typed in VERBS:
        return word
    stem = re.sub(r"(?:ing|ed|es|s)$", "", typed)
    undoubled = re.sub(r"(.)\1$", r"\1", stem)
    for verb in (stem, undoubled, f"{stem}e" if stem != typed else ""):
        if verb in VERBS:
            return verb
    return next((verb for verb in COMMON if verb[0] == typed[:1] and set(verb) == set(typed)), word)


def after_a_name(text: str, words: Vocabulary) -> tuple[str, str]:
    """The combatant that the text starts with, as typed, and the rest. With none, all of it is the rest."""
    pieces = text.split(" ", LONGEST_NAME)
    for size in range(len(pieces) - 1, 0, -1):
        if words.known(name := " ".join(pieces[:size])):
            return name, " ".join(pieces[size:])
    return "", text


def as_an_order(text: str) -> str:
    verb, space, rest = re.sub(LEAD_IN, "", re.sub(PRONOUNS, "", text)).partition(" ")
    return plain_verb(verb) + space + rest
