"""Writing the notation, for steps and events that an edit has built or changed.

Each is spelled plainly if that reads back as the same value, and otherwise with its names in quotes.
"""

from dataclasses import replace

from rulescore.core.model.event import Event
from rulescore.core.model.steps import Act, Among, Load, Moment, Step, Unread
from rulescore.core.model.words import by_key
from rulescore.core.notation import grammar
from rulescore.core.notation.event_reader import read_event, write_event
from rulescore.core.notation.forms import Naming
from rulescore.core.notation.punctuation import quote
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary


def write_moment(moment: Moment, name: Naming = str) -> str:
    return grammar.MOMENT.spell(vars(moment), name)


def write_step(step: Step, name: Naming = str) -> str:
    kind = step.act or step.move
    if kind is None or isinstance(kind, Unread):
        return step.text
    return grammar.form_of(kind).spell(vars(kind) | {"move": step.move}, name)


def _its_own_words(step: Step) -> Vocabulary:
    """A vocabulary of only the combatants and the gun that the step names."""
    words = Vocabulary(named.name for named in step.references if named.among is Among.ONE)
    if isinstance(step.act, Act | Load) and step.act.gun:
        words.guns = by_key([step.act.gun])
    return words


def means_the_same(one: Step, other: Step) -> bool:
    return (one.act, one.move) == (other.act, other.move)


def respell(step: Step, words: Vocabulary | None = None) -> Step:
    """The step, with text to match what it now means. A value that no text can mean comes back as `Unread`."""
    if isinstance(step.act, Unread):
        return step
    words = words or _its_own_words(step)
    plain = read_step(write_step(step), words)
    # A semicolon in an unquoted name could split the line into two steps.
    is_one_step = ";" not in plain.text or len(words.split_steps(plain.text)) == 1
    if is_one_step and means_the_same(plain, step):
        return plain
    quoted = read_step(write_step(step, quote), words)
    quotes_are_no_help = means_the_same(plain, quoted) or isinstance(quoted.act, Unread)
    if is_one_step and quotes_are_no_help:
        return plain
    return quoted


def spelled(step: Step, words: Vocabulary) -> Step:
    """The step in its own words if they still mean it, and otherwise respelled."""
    as_written = read_step(step.text, words)
    if isinstance(step.act, Unread) or means_the_same(as_written, step):
        return as_written
    return respell(step, words)


def meaning(event: Event) -> Event:
    """The event without any of its text, for comparing."""
    return replace(event, text="", steps=tuple(replace(step, text="") for step in event.steps))


def respell_event(event: Event, words: Vocabulary) -> Event:
    """The event, with text to match what it now means."""
    if event.unread:
        return event
    orders = [spelled(step, words).text for step in event.steps]
    plain = read_event(write_event(event, str, orders), words).dated_as(event)
    if meaning(plain) == meaning(event):
        return plain
    orders = [write_step(step, quote) for step in event.steps]
    quoted = read_event(write_event(event, quote, orders), words).dated_as(event)
    if meaning(plain) == meaning(quoted):
        return plain
    return quoted
