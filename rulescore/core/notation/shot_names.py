"""Reading the name of a shot, and what the table found it to have done."""

from rulescore.core.model.problems import Mistake
from rulescore.core.model.rolls import DELETED_STEP, Roll, ShotName
from rulescore.core.model.words import tidy
from rulescore.core.notation import fields
from rulescore.core.notation.punctuation import literal, matching
from rulescore.core.notation.vocabulary import Vocabulary

ROLLS = {roll.value: roll for roll in Roll}
ROLLS |= {"missed": Roll.MISS, "misses": Roll.MISS, "hits": Roll.HIT, "goes down": Roll.DOWN}


def read_roll(text: str) -> Roll:
    return fields.read_choice(text, ROLLS, "result")


def read_shot_name(text: str, words: Vocabulary) -> ShotName:
    """The shot that "Crowe step 3" or "Crowe step 3 shot 2" names."""
    # NAME step N, and perhaps shot N. A step of "?" is one that has been deleted.
    match = matching(r"(.+?),? step ?(\?|\d{1,6})(?:,? shot ?(\d{1,6}))?", tidy(text))
    if not match or "0" in (match[2], match[3]):
        raise Mistake(f'"{text[:80]}" does not name a shot', 'Write "Crowe step 3", or "Crowe step 3 shot 2".')
    who, step, shot = match.groups(default="1")
    # A name is never written in quotes here, so any quotes may be part of it.
    if who not in words.names.values():
        who = words.known(who) or literal(who)
    if step == "?":
        return ShotName(who, DELETED_STEP, int(shot))
    return ShotName(who, int(step), int(shot))
