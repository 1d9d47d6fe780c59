"""Reading a moment: a time, the start of a turn, or the end of someone's step."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from ..model.clock import TURN_SECONDS
from ..model.problems import Mistake
from ..model.scenario import DELETED_STEP
from ..model.steps import Moment, Step, Turn
from . import quantities
from .phrases import is_quoted, matching
from .quantities import AMOUNT, NUMBER, TIME
from .verbs import after_a_name, as_an_order
from .vocabulary import Vocabulary

ReadDeed = Callable[[str, Vocabulary], Step]
TURN = rf"(?:the )?(?:start of |(?P<end>end) of )?(?P<turn>phase|round) ?(?P<number>{AMOUNT})"


def _without_delay(text: str, words: Vocabulary) -> tuple[str, Fraction]:
    delay = Fraction(0)
    while not words.known(text):
        if match := matching(rf"(.+?) ?\+ ?({NUMBER} ?[a-z]*\.?)", text):
            text, length = match[1], match[2]
        elif match := matching(rf"({TIME}) after (.+)", text):
            length, text = match[1], match[2]
        else:
            break
        delay += quantities.duration(length)
    return text, delay


def _owner(text: str, words: Vocabulary) -> str:
    return words.known(text) or words.name(re.sub("['’]s$", "", text))


def _of_someone(text: str, words: Vocabulary, read_deed: ReadDeed) -> Moment:
    if words.known(text) or is_quoted(text):
        return Moment(who=words.name(text))
    splits = [(text[: gap.start()], text[gap.end() :]) for gap in re.finditer(r"(?i) to ", text)]
    known = [split for split in splits if words.known(split[0])]
    if match := matching(r"(.+?),? (?:last step|is done|finishes|to finish)", text):
        numbered = Moment(who=_owner(match[1], words))
    elif match := matching(r"(.+?),? step ?(\d{1,6}|\?)", text):
        numbered = Moment(who=_owner(match[1], words), step=DELETED_STEP if match[2] == "?" else int(match[2]))
    if match and (words.known(match[1]) or not known):
        return numbered
    if splits:
        name, deed = known[-1] if known else splits[0]
        return Moment(who=words.name(name), like=read_deed(deed, words))
    name, deed = after_a_name(re.sub(r"(?i)['’]s shot$", " fires", text), words)
    if name and matching(r"is .+", deed):
        raise Mistake(f'"{text}" is neither a time nor the end of a step', f'Write "3 s", or "{name} step 2".')
    deed = deed.removeprefix("has ")
    if name and as_an_order(deed) != deed:
        return Moment(who=words.name(name), like=read_deed(as_an_order(deed), words))
    return Moment(who=words.name(text))


def _of_the_clock(text: str, words: Vocabulary) -> Moment | None:
    """A time stays a time, even if someone is named like one."""
    if match := matching(TURN, text):
        turn = Turn(match["turn"].casefold())
        number = quantities.counted(match["number"], f"a {turn} number")
        if match["end"]:
            number += 1
        return Moment(Fraction((number - 1) * TURN_SECONDS[turn]), turn=turn)
    if matching(r"(?:the )?start", text) and not words.known(text):
        return Moment()
    if matching(rf"{TIME}\.?", text) or (matching(rf"{NUMBER} ?\S*", text) and not words.known(text)):
        return Moment(quantities.duration(text))
    return None


def moment_in(text: str, words: Vocabulary, read_deed: ReadDeed, name_first: bool = False) -> Moment:
    """`read_deed` reads the step in "Crowe to kick open a door"."""
    base, delay = _without_delay(text, words)
    moment = None if name_first and words.known(base) else _of_the_clock(base, words)
    moment = moment or _of_someone(base, words, read_deed)
    return replace(moment, seconds=quantities.bounded(moment.seconds + delay), turn=None) if delay else moment
