"""Reading events."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from rulescore.core.model.problems import MAX_STEPS, Mistake
from rulescore.core.model.scenario import Event, EventKind
from rulescore.core.model.steps import UNTIMED, Mark, Moment, Unread
from rulescore.core.model.words import tidy
from rulescore.core.notation import guesses, step_reader
from rulescore.core.notation.forms import Naming, Reader, read
from rulescore.core.notation.grammar import EVENTS, MARK
from rulescore.core.notation.punctuation import short_enough
from rulescore.core.notation.vocabulary import Vocabulary, by_key

USAGE = (
    'Write "NAME down at MOMENT", with "out of sight", "surrenders" or "has 2 actions" in place of "down" '
    'if you like; or "mark LABEL at MOMENT". A moment is "3 s", "phase 2", "Crowe step 2" or the label of a mark.'
)


def write_event(event: Event, name: Naming, orders: Iterable[str]) -> str:
    values = vars(event) | {"orders": "; ".join(orders)}
    return next(filter(None, (form.spell(values, name) for form in EVENTS)))


def _event(text: str, words: Vocabulary, otherwise: Moment | None) -> Event:
    short_enough(text.partition(":")[0])
    if not (found := read(text, words, EVENTS)):
        raise Mistake(f'"{text[:80]}" is not an event', USAGE)
    event: Event = replace(found[0], text=text)
    said = found[1]
    orders = words.split_steps(said["orders"]) if "orders" in said else []
    if len(orders) > MAX_STEPS:
        raise Mistake(f"{len(orders)} orders is past the limit of {MAX_STEPS}", "Give fewer at a time.")
    event = replace(event, steps=tuple(step_reader.read_step(order, words) for order in orders))
    if "at" not in said:
        if otherwise is None and event.kind != EventKind.MARK:
            raise Mistake("this event does not say when", 'Add "at 3 s", "at phase 2" or "at Crowe step 2".')
        event = replace(event, at=otherwise or UNTIMED)
    if "appears" in said and event.subject in words.hiding:
        # Everyone starts in sight, so one who never hides can appear only by arriving.
        event = replace(event, kind=EventKind.SHOW)
    left_unsaid = "appears" in said or ("at" not in said and otherwise)
    return replace(event, text=write_event(event, str, orders)) if left_unsaid else event


def accepted(text: str, words: Vocabulary) -> bool:
    """Whether it is an event, and neither it nor its orders name anything that the fight lacks."""
    try:
        orders = _event(text, words, None).steps
    except Mistake:
        return False
    return any(Reader(text, words).whole(EVENTS)) and all(step_reader.accepted(order.text, words) for order in orders)


def suggestions(text: str, words: Vocabulary, mistake: Mistake | None = None) -> tuple[str, ...]:
    meant = guesses.best(text, guesses.for_event(text, mistake, words), accepted, words)
    is_no_event = mistake is not None and mistake.fix == USAGE
    return tuple(meant or guesses.best(text, [f"mark {text}"] if is_no_event else [], accepted, words))


def read_event(text: str, words: Vocabulary, otherwise: Moment | None = None) -> Event:
    """An event that gives no moment comes at `otherwise`, which is written into its text."""
    text = tidy(text)
    try:
        return _event(text, words, otherwise)
    except Mistake as mistake:
        return Event(text, unread=Unread(mistake.why, mistake.fix, suggestions(text, words, mistake)))


def read_events(lines: list[str], words: Vocabulary) -> tuple[Event, ...]:
    events = [read_event(line, words) for line in lines]
    words.hiding |= {event.subject for event in events if event.kind == EventKind.HIDE}
    # What "appears" means depends on the other events.
    pairs = zip(lines, events, strict=True)
    return tuple(read_event(line, words) if event.kind == EventKind.ARRIVE else event for line, event in pairs)


def learn_marks(words: Vocabulary, lines: Iterable[str]) -> None:
    """Before any line is read, since a label may stand for a moment in a line above its own."""
    labels, unmarked = [], Vocabulary(words.names.values())
    for line in dict.fromkeys(map(tidy, lines)):
        for start in re.finditer(r"(?i)(?:^|[:;] ?)(?=mark\b)", line):
            with suppress(Mistake):
                if found := read(words.split_steps(line[start.end() :])[0], unmarked, [MARK, EVENTS[-1]]):
                    labels.append(found[0].label if isinstance(found[0], Mark) else found[0].subject)
    words.marks |= by_key(labels)
