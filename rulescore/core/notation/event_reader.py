"""Reading events. Text that makes no sense is kept, with the reason, as `Unread`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import MAX_STEPS, Mistake
from rulescore.core.model.steps import Mark, Moment, Unread
from rulescore.core.model.words import by_key, tidy
from rulescore.core.notation import step_reader
from rulescore.core.notation.forms import Naming, Reader, read
from rulescore.core.notation.grammar import EVENTS, MARK, MARK_EVENT
from rulescore.core.notation.punctuation import short_enough
from rulescore.core.notation.vocabulary import Vocabulary

USAGE = (
    'Write "NAME down at MOMENT", with "out of sight", "surrenders" or "has 2 actions" in place of "down" '
    'if you like; or "mark LABEL at MOMENT". A moment is "3 s", "phase 2", "Crowe step 2" or the label of a mark.'
)


def write_event(event: Event, name: Naming, orders: Iterable[str]) -> str:
    """The event as a line, in the first form that can say it."""
    values = vars(event) | {"orders": "; ".join(orders)}
    return next(filter(None, (form.spell(values, name) for form in EVENTS)))


def read_or_refuse(text: str, words: Vocabulary, otherwise: Moment | None = None) -> Event:
    """The text as an event. Raises a Mistake if it is none."""
    before_orders, _, _ = text.partition(":")
    short_enough(before_orders)
    reading = read(text, words, EVENTS)
    if not reading:
        step_reader.refuse_span(text)
        raise Mistake(f'"{text[:80]}" is not an event', USAGE)
    value, said = reading
    event: Event = value
    if event.kind == EventKind.MARK:
        step_reader.refuse_hidden_moment(event.subject, text, words)
    orders = words.split_steps(said.get("orders", ""))
    if len(orders) > MAX_STEPS:
        raise Mistake(f"{len(orders)} orders is past the limit of {MAX_STEPS}", "Give fewer at a time.")
    # A text that depends on its context ("appears", or no moment given) is rewritten to say exactly what it meant,
    # so that it means the same when it is read again.
    needs_rewriting = "appears" in said
    if "at" not in said:
        if otherwise:
            event = replace(event, at=otherwise)
            needs_rewriting = True
        elif event.kind != EventKind.MARK:
            raise Mistake("this event does not say when", 'Add "at 3 s", "at phase 2" or "at Crowe step 2".')
    if "appears" in said and event.subject in words.hiding:
        # Everyone starts in sight, so one who never hides can appear only by arriving.
        event = replace(event, kind=EventKind.SHOW)
    event = replace(event, steps=tuple(step_reader.read_step(order, words) for order in orders))
    if needs_rewriting:
        text = write_event(event, str, orders)
    return replace(event, text=text)


def names_only_the_known(text: str, words: Vocabulary) -> bool:
    """Whether the text is an event that, apart from its orders, names nothing that the fight lacks."""
    return any(Reader(text, words).whole(EVENTS))


def accepted(text: str, words: Vocabulary) -> bool:
    """Whether the text is an event, and neither it nor its orders name anything that the fight lacks."""
    try:
        orders = read_or_refuse(text, words).steps
    except Mistake:
        return False
    return names_only_the_known(text, words) and all(step_reader.accepted(order.text, words) for order in orders)


def read_event(text: str, words: Vocabulary, otherwise: Moment | None = None) -> Event:
    """The text as an event. One that gives no moment comes at `otherwise`, which is written into its text."""
    text = tidy(text)
    try:
        return read_or_refuse(text, words, otherwise)
    except Mistake as mistake:
        return Event(text, unread=Unread(mistake.why, mistake.fix))


def read_events(lines: list[str], words: Vocabulary) -> tuple[Event, ...]:
    events = [read_event(line, words) for line in lines]
    words.hiding |= {event.subject for event in events if event.kind == EventKind.HIDE}
    # What "appears" means depends on the other events.
    for place, line in enumerate(lines):
        if events[place].kind == EventKind.ARRIVE:
            events[place] = read_event(line, words)
    return tuple(events)


def learn_marks(words: Vocabulary, lines: Iterable[str]) -> None:
    """Adds the label of every mark in these lines to `words`.

    This comes before any line is read, since a label may stand for a moment in a line above its own.
    """
    labels = []
    names_only = Vocabulary(words.names.values())
    for line in dict.fromkeys(map(tidy, lines)):
        # The word "mark" at the start of the line, or after a colon or semicolon (in an event's orders).
        for start in re.finditer(r"(?i)(?:^|[:;] ?)(?=mark\b)", line):
            text = words.split_steps(line[start.end() :])[0]
            with suppress(Mistake):
                match read(text, names_only, [MARK, MARK_EVENT]):
                    case (Mark(label=label) | Event(subject=label), _):
                        labels.append(label)
    words.marks |= by_key(labels)
