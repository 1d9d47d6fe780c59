"""The kinds of slot: how a number, a name or a label is found in a line, written, and offered."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import Heading, Way
from rulescore.core.model.words import act_key, name_key, nearest
from rulescore.core.notation.fields import read_conditions
from rulescore.core.notation.forms import FieldSlot, Form, Found, Naming, Reader, Said, synonyms
from rulescore.core.notation.punctuation import MAX_TEXT, QUOTED, Slip, is_quoted, literal, matching, quote
from rulescore.core.notation.quantities import DISTANCE, NUMBER, PRICE
from rulescore.core.notation.vocabulary import Vocabulary, among

ITEM = r"[^()]+(?=\))"  # in brackets
GOING = "|".join(condition.name for condition in figures.hard_going().values())
NO_MOMENT = 'Write "3 s", "phase 2", "Crowe step 2" or the label of a mark.'
STRANGER = 40  # the most characters in a name that is neither known nor in quotes
LABELS = ("Signal", "Alarm", "Door opens", "Grenade explodes")  # to offer for a mark
NO_NAME = re.compile(r'(?i)^["“]|[()]| while ')
ANYONE = r"him|her|them|me|us|enemy|enemies|foes?|hostiles?|target"
PLACE = (
    "to|towards?|away|from|into|in|inside|out|outside|across|along|around|round|behind|past|through|over|under|up|down"
    "|left|right|sideways|north|south|east|west|upstairs|downstairs|for|after|onto|at|off"
)


def pattern(
    field: str, regex: str, read: Callable[[str], Any], offers: Iterable[str], write: Callable[[Any], str] = str
) -> FieldSlot:
    """Text that `regex` matches, which `read` may still refuse."""

    def find(reader: Reader, at: int) -> Found:
        match = re.compile(regex, re.IGNORECASE).match(reader.text, at)
        return reader.tried(partial(read, match[0].strip()), match.end()) if match else ()

    return FieldSlot(field, find, lambda value, name: write(value), lambda words, said: offers, read=read)


def choice(field: str, meanings: Mapping[str, Any]) -> FieldSlot:
    """One of a few set words, or a synonym."""
    keyed = {said: meant for words, meant in meanings.items() for said in [words, *synonyms().get(words, ())]}
    regex = rf"(?:{'|'.join(sorted(keyed, key=len, reverse=True))})\b"
    written = {meant: words for words, meant in meanings.items()}
    return pattern(field, regex, lambda text: keyed[text.casefold()], meanings, lambda value: written.get(value, ""))


def conditions(field: str, listed: dict[str, figures.Condition], regex: str = ITEM) -> FieldSlot:
    """At most one from each group."""
    names = [condition.name for condition in listed.values()]
    slot = pattern(field, regex, lambda text: read_conditions([text], listed), names, ", ".join)
    return replace(slot, add=lambda old, new: read_conditions(old + new, listed))


def _named(value: str, naming: Naming) -> str:
    return value and naming(value)


def name(
    field: str,
    known: Callable[[Vocabulary, str], str | None],
    offers: Callable[[Vocabulary], Iterable[str]],
    stranger: Callable[[Vocabulary, str], str] | None = lambda words, text: literal(text),
) -> FieldSlot:
    """The longest that is known. Failing that, any words: `check` says that they name nothing, and they are kept."""

    def find(reader: Reader, at: int) -> Iterator[tuple[str, int]]:
        spans = reversed(reader.spans(at, reader.words.longest))
        found = [(spelled, end) for text, end in spans if (spelled := known(reader.words, text))]
        yield from found
        # "Guard 3" may be a stranger where there is a Guard, but "Guard quickly" is not.
        if stranger and reader.strangers and not any(re.match(",? [a-z]", reader.text[end:]) for _, end in found):
            for text, end in reader.spans(at, MAX_TEXT if reader.text.startswith(('"', "“"), at) else STRANGER):
                if is_quoted(text) or not NO_NAME.search(text):
                    yield from reader.tried(partial(stranger, reader.words, text), end)

    return FieldSlot(field, find, _named, lambda words, said: offers(words))


def person(
    field: str, stranger: Callable[[Vocabulary, str], str] | None = lambda words, text: literal(text)
) -> FieldSlot:
    return name(field, Vocabulary.known, lambda words: words.names.values(), stranger)


def one_target(words: Vocabulary, text: str) -> str:
    if matching(r"(?:the |any |an )?(?:enemy|enemies)", text) or words.side(re.sub("(?i)^any ", "", text)):
        fix = f'Name one combatant, or write "keep firing at {text} with aim 3".'
        raise Mistake(f'"{text}" is not one target, and only a standing order picks its own', fix)
    return literal(text)


def known_mark(words: Vocabulary, text: str) -> str | None:
    """As it is typed, so that a line reads the same before its mark is written and after."""
    return literal(text) if name_key(literal(text)) in words.marks else among(words.marks, text)


def unknown_mark(words: Vocabulary, text: str) -> str:
    if words.known(text) or re.search(rf'(?i)^[^"“]*(?: at |\+)|^{NUMBER}', text):
        raise Mistake(f'"{text}" is not a moment', NO_MOMENT)
    return literal(text)


def _finer_heading(old: Heading, new: Heading) -> Heading:
    """`advance 60 ft toward Guard` says one thing twice, and the name is the more exact."""
    if old.who or (old.way == Way.AWAY) != (new.way == Way.AWAY):
        raise Mistake("this move has two headings", "Keep one of them.")
    return new


def heading(way: Way) -> FieldSlot:
    named = person("heading")

    def find(reader: Reader, at: int) -> Found:
        return [(Heading(way, who), end) for who, end in named.find(reader, at)]

    def write(value: Heading, naming: Naming) -> str:
        return naming(value.who) if value.who and value.way == way else ""

    return FieldSlot("heading", find, write, named.offers, _finer_heading)


def names_in(text: str, words: Vocabulary) -> Iterator[str]:
    """The combatants and sides that are named anywhere in it."""
    reader = Reader(text, words)
    for word in re.finditer(r"(?<!\S)\S", reader.text):
        spans = reversed(reader.spans(word.start(), words.longest))
        yield from filter(None, (words.subject(span) for span, _ in spans))


def _place(reader: Reader, at: int, end: int) -> str:
    """S3: words that name a combatant, or stand for one, are never a mere label."""
    text = reader.span(at, end)
    in_quotes = f"For a place, put {quote(text)} in double quotes."
    if next(names_in(text, reader.words), None) or re.search(rf"(?i)\b(?:{ANYONE})$", text):
        fix = f'Write "toward NAME" or "away from NAME", or "forward" or "back" for the nearest enemy. {in_quotes}'
        raise Mistake(f'"{text}" does not say whom the move is toward or away from', fix)
    if re.search(rf"(?i)[,;]|\b(?:and|then|before)\b|\b{PRICE}", text):
        fix = "Make each deed a step, and put a time in brackets."
        raise Mistake(f'"{text}" is more than where the move goes', fix)
    last = text.rpartition(" ")[2]
    if close := nearest(last, reader.words.names.values(), cutoff=0.8):
        raise Slip(f'no combatant called "{last}"', f'Did you mean "{close}"? {in_quotes}', last, [close])
    if matching(r"(?:.* )?(?:to|towards?|from|within|until)", text):
        fix = 'Give the distance covered, as in "move 25 m toward NAME", or write "move to NAME".'
        raise Mistake("this says where the move ends, and not how far it goes", fix)
    return text


def place() -> FieldSlot:
    """Where a move goes, which no rule reads. It ends where another clause begins."""
    ground = rf"(?:uphill|downhill|(?:through|in|on|over|across|up|down) (?:the )?(?:{GOING}))\b"
    clause = rf"while |at {NUMBER}|{DISTANCE}|{ground}"
    regex = rf"(?i)(?!{clause})(?:(?:back|closer) )?(?:{PLACE})\b.*?(?=,? (?:{clause})| ?\(|\.?$)"

    def find(reader: Reader, at: int) -> Found:
        if quoted := re.match(QUOTED, reader.span(at)):
            return [(literal(text), end) for text, end in reader.spans(at) if text == quoted[0]]
        match = re.compile(regex).match(reader.text, at)
        if not match or '"' in match[0]:  # what is in quotes after "toward" is a name
            return ()
        return reader.tried(partial(_place, reader, at, match.end()), match.end())

    return FieldSlot("label", find, _named)


def label(field: str) -> FieldSlot:
    """A new mark's. One that runs to the end of the line holds nothing like a time, which would be a slip."""

    def find(reader: Reader, at: int) -> Iterator[tuple[str, int]]:
        timed = rf"(?i)\(|\bat\b|\b(?:in|after) {NUMBER}|{PRICE}"
        for text, end in reader.spans(at):
            if is_quoted(text) or re.match(r"(?i) (?:at|in|when)\b", reader.text[end : end + 6]):
                yield literal(text), end
            elif reader.text[end:] in ("", ".") and not re.search(timed, text):
                yield text, end

    return FieldSlot(field, find, _named, lambda words, said: [*words.marks.values(), *LABELS])


@cache
def _acts_said_otherwise() -> dict[str, str]:
    listed = [row.name for row in figures.actions().values()]
    return {act_key(other): act for act in listed for other in synonyms().get(act, ())}


def _acts(reader: Reader, at: int) -> Iterator[tuple[str, int]]:
    """An act's name runs to its brackets, to a move, or to the end of the line."""
    ends = [end.start() for end in re.finditer(r"(?i) ?\(| while |\.$|$", reader.text) if end.start() > at]
    names = [(reader.span(at, end), end) for end in ends]
    for text, end in reversed(names):
        if is_quoted(text) or reader.words.own_cost(text) or act_key(text) in figures.actions():
            yield literal(text), end
        elif act := _acts_said_otherwise().get(act_key(text)):
            yield act, end
    yield from ((text, end) for text, end in names if reader.strangers and not re.search("[()]", text))


def _listed_acts(words: Vocabulary, said: Said) -> list[str]:
    return [row.name for row in (words.costs | figures.actions()).values()]


ACT = FieldSlot("name", _acts, _named, _listed_acts)


def nested(field: str, form: Form, says: Callable[[Any], bool] = lambda value: True) -> FieldSlot:
    """A form within a phrase, as a moment is. It writes only the values that it `says`."""

    def find(reader: Reader, at: int) -> Iterator[tuple[Any, int]]:
        for said, end in reader.readings(form, at):
            yield from reader.tried(partial(form.build, said), end)

    return FieldSlot(field, find, lambda value, naming: form.spell(vars(value), naming) if says(value) else "")
