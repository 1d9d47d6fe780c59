"""Reading events."""

import re

from ..rules.problems import MAX_ACTIONS, Mistake
from ..rules.scenario import Event
from ..rules.steps import Moment, Unread
from ..rules.words import act_key, tidy
from . import quantities
from .notation import MAX_TEXT, matching, read_moment, read_steps, short_enough, step_moment
from .quantities import NUMBER
from .vocabulary import Vocabulary

EVENT_WORDS = {
    "hide": "out of sight",
    "show": "in sight",
    "down": "down",
    "arrive": "arrives",
    "fire": "fires",
    "drop": "drops the task",
    "orders": "has new orders",
    "more orders": "has more orders",
}
ORDERS = ("orders", "more orders")


def _event(text: str, words: Vocabulary) -> Event:
    verbs = "|".join(EVENT_WORDS.values()).replace("the ", "(?:the )?")
    verb = re.compile(rf"(?i) (?:is |goes )?(?:({verbs})|has ({NUMBER}) ?(?:combat )?actions?) at ")
    found = [each for gap in re.finditer(" ", text[:MAX_TEXT]) if (each := verb.match(text, gap.start()))]
    # The longest name wins, since a name may itself end like a verb.
    match = next((each for each in reversed(found) if words.known(text[: each.start()])), None)
    if not match and (mark := matching(r"mark (.+ at .+)", text)):
        return _mark(text, mark[1], words)
    if not found:
        fix = (
            'Write "NAME down at MOMENT", with "out of sight", "in sight" or "has 2 actions" in place of "down" '
            'if you like; or "mark LABEL at MOMENT". A moment is "3 s", "phase 2" or "Crowe step 2".'
        )
        raise Mistake(f'"{text[:80]}" is not an event', fix)
    match = match or found[0]
    who, rest = words.name(text[: match.start()]), text[match.end() :]
    if match[2]:
        actions = quantities.whole(match[2], 0, MAX_ACTIONS, "Combat Actions")
        return Event(text, "actions", who, _event_moment(rest, words), actions)
    kind = next(kind for kind, said in EVENT_WORDS.items() if act_key(said) == act_key(match[1]))
    if kind not in ORDERS:
        return Event(text, kind, who, _event_moment(rest, words))
    moment, orders = words.split_orders(rest)
    return Event(text, kind, who, _event_moment(moment, words), steps=read_steps(orders, words))


def _event_moment(text: str, words: Vocabulary) -> Moment:
    short_enough(text)
    return read_moment(text, words)


def _mark(text: str, rest: str, words: Vocabulary) -> Event:
    short_enough(rest)
    # A label, a name and an awaited step may each contain "at".
    splits = [(rest[: gap.start()], rest[gap.end() :]) for gap in re.finditer(r"(?i) at ", rest)]
    for label, when in splits[:-1]:
        if step_moment(when, words).who in words.names.values():
            return Event(text, "mark", label, read_moment(when, words))
    label, when = splits[-1]
    return Event(text, "mark", label, read_moment(when, words))


def read_event(text: str, words: Vocabulary) -> Event:
    text = tidy(text)
    try:
        return _event(text, words)
    except Mistake as mistake:
        return Event(text, unread=Unread(mistake.why, mistake.fix))
