"""Lines of format 3 whose places, labels or acts' names would now be refused, or read as something more."""

from rulescore.core.model.steps import Unread
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.spelling import meaning, means_the_same, respell, respell_event
from rulescore.core.notation.step_reader import read_step, unlisted
from rulescore.core.notation.vocabulary import Vocabulary


class Format3Words(Vocabulary):
    """A vocabulary that reads lines as format 3 did."""

    synonyms = "format-3-synonyms"
    guards_free_text = False


def quoted(line: str, then: Vocabulary, now: Vocabulary) -> str:
    """A step or an event, with quotes wherever it needs them to mean what it did. A mistake is left as it is."""
    event = read_event(line, then)
    if not event.unread:
        if meaning(event) == meaning(read_event(line, now)):
            return line
        return respell_event(event, now).text
    step = read_step(line, then)
    act = unlisted(step, then)
    was_a_mistake = isinstance(step.act, Unread) or (act and not act.price)
    if was_a_mistake or means_the_same(step, read_step(line, now)):
        return line
    return respell(step, now).text
