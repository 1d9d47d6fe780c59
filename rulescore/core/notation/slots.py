"""The kinds of slot: how a number, a name or a label is found in a line, written, and offered.

A "stranger" is a name or an act that the fight does not have. See `read` in forms.py.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import Any

from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import Heading, Way
from rulescore.core.model.words import act_key, name_key, nearest
from rulescore.core.notation.fields import read_conditions
from rulescore.core.notation.forms import FieldSlot, Form, Found, Naming, Reader, Said, synonyms
from rulescore.core.notation.punctuation import MAX_TEXT, QUOTED, is_quoted, literal, matching, quote
from rulescore.core.notation.quantities import DISTANCE, NUMBER, PRICE
from rulescore.core.notation.vocabulary import Vocabulary, among

ITEM = r"[^()]+(?=\))"  # the text of one item in brackets, up to the closing bracket
# Matches any kind of hard going, such as "uphill".
GOING = "|".join(condition.name for condition in figures.hard_going().values())
NO_MOMENT = 'Write "3 s", "phase 2", "Crowe step 2", "anyone fires", "Guard is down" or the label of a mark.'
WHEN_A_SIGN = r" when(?:$| any|.* (?:fires?|shoots?|down|sight)\b)"  # as in "mark Alarm when Guard is down"
LONGEST_STRANGER = 40  # the most characters in a name that is neither known nor in quotes
LABELS = ("Signal", "Alarm", "Door opens", "Grenade explodes")  # to offer for a mark
NO_NAME = re.compile(r'(?i)^["“]|[()]| (?:while|when|or) ')  # what an unknown name cannot hold, unless it is in quotes
Stranger = Callable[[Vocabulary, str], str]  # takes words that name nothing in the fight, or refuses them
# Words that refer to a person without naming them.
ANYONE = r"him|her|them|me|us|enemy|enemies|foes?|hostiles?|target"
# The words with which a place begins, as in "behind the wall".
PLACE = (
    "to|towards?|away|from|into|in|inside|out|outside|across|along|around|round|behind|past|through|over|under|up|down"
    "|left|right|sideways|north|south|east|west|upstairs|downstairs|for|after|onto|at|off"
)
# What would make an act's words more than the act and where it is done: a figure, or another deed or a moment.
MORE_THAN_WHERE = rf"(?i)[,;(]|\b(?:{PRICE}|(?:and|then|before|after|when|once|until|if|while|to)\b|(?<!the )\w+ing$)"


def pattern(
    field: str, regex: str, read: Callable[[str], Any], offers: Iterable[str], write: Callable[[Any], str] = str
) -> FieldSlot:
    """A slot for text that `regex` matches, which `read` may still refuse."""

    def find(reader: Reader, at: int) -> Found:
        match = re.compile(regex, re.IGNORECASE).match(reader.text, at)
        if not match:
            return ()
        return reader.tried(partial(read, match[0].strip()), match.end())

    return FieldSlot(field, find, lambda value, name: write(value), lambda words, said: offers, read=read)


def choice(field: str, meanings: Mapping[str, Any]) -> FieldSlot:
    """A slot for one of a few set words."""
    regex = rf"(?:{'|'.join(sorted(meanings, key=len, reverse=True))})\b"
    written = {meant: words for words, meant in meanings.items()}
    return pattern(field, regex, lambda text: meanings[text.casefold()], meanings, lambda value: written.get(value, ""))


def conditions(field: str, listed: dict[str, figures.Condition], regex: str = ITEM) -> FieldSlot:
    """A slot for the `listed` conditions, such as "uphill": at most one from each group."""
    names = [condition.name for condition in listed.values()]
    slot = pattern(field, regex, lambda text: read_conditions([text], listed), names, ", ".join)
    return replace(slot, add=lambda old, new: read_conditions(old + new, listed))


def _write_name(name: str, naming: Naming) -> str:
    return naming(name) if name else ""


def _any_name(words: Vocabulary, text: str) -> str:
    return literal(text)


def name(
    field: str,
    known: Callable[[Vocabulary, str], str | None],
    offers: Callable[[Vocabulary], Iterable[str]],
    stranger: Stranger | None = _any_name,
) -> FieldSlot:
    """A slot for a name that is `known`, longest first.

    Failing that it takes any words as a `stranger`, so that a line is kept while it names someone who is not there.
    """

    def find(reader: Reader, at: int) -> Found:
        may_be_a_stranger = reader.strangers
        for text, end in reversed(reader.spans(at, reader.words.longest)):
            if spelled := known(reader.words, text):
                yield spelled, end
                # "Guard 3" may be a stranger where there is a Guard, but "Guard quickly" is not.
                if re.match(",? [a-z]", reader.text[end:]):
                    may_be_a_stranger = False
        if not stranger or not may_be_a_stranger:
            return
        in_quotes = reader.text.startswith(('"', "“"), at)
        longest = MAX_TEXT if in_quotes else LONGEST_STRANGER
        for text, end in reader.spans(at, longest):
            if is_quoted(text) or not NO_NAME.search(text):
                yield from reader.tried(partial(stranger, reader.words, text), end)

    return FieldSlot(field, find, _write_name, lambda words, said: offers(words))


def person(field: str, stranger: Stranger | None = _any_name) -> FieldSlot:
    """A slot for a combatant's name."""
    return name(field, Vocabulary.known, lambda words: words.names.values(), stranger)


def one_target(words: Vocabulary, text: str) -> str:
    """An unknown target's name. A side, or "the enemy", is refused."""
    if matching(r"(?:the |any |an )?(?:enemy|enemies)", text) or words.side(re.sub("(?i)^any ", "", text)):
        fix = f'Name one combatant, or write "keep firing at {text} with aim 3".'
        raise Mistake(f'"{text}" is not one target, and only a standing order picks its own', fix)
    return literal(text)


def known_mark(words: Vocabulary, text: str) -> str | None:
    """The label of a mark that the fight has, or None.

    It keeps the spelling that was typed, so that a line reads the same before its mark is written and after.
    """
    if name_key(literal(text)) in words.marks:
        return literal(text)
    return among(words.marks, text)


def unknown_mark(words: Vocabulary, text: str) -> str:
    """The label of a mark that the fight lacks. A combatant, or anything like a time, is refused."""
    # "Like a time" is: " at " or "+" before any quote, or a number at the start.
    if words.known(text) or re.search(rf'(?i)^[^"“]*(?: at |\+)|^{NUMBER}', text):
        raise Mistake(f'"{text}" is not a moment', NO_MOMENT)
    return literal(text)


def _finer_heading(old: Heading, new: Heading) -> Heading:
    """Combine two headings of one move, by keeping the later.

    In `advance 60 ft toward Guard`, "advance" means toward the nearest enemy, and "toward Guard" says which.
    It is a mistake if the first already names someone, or if they point opposite ways.
    """
    opposed = (old.way == Way.AWAY) != (new.way == Way.AWAY)
    if old.who or opposed:
        raise Mistake("this move has two headings", "Keep one of them.")
    return new


def heading(way: Way) -> FieldSlot:
    """A slot for the combatant whom a move goes toward, away from or to."""
    named = person("heading")

    def find(reader: Reader, at: int) -> Found:
        return [(Heading(way, who), end) for who, end in named.find(reader, at)]

    def write(value: Heading, naming: Naming) -> str:
        if value.who and value.way == way:
            return naming(value.who)
        return ""

    return FieldSlot("heading", find, write, named.offers, _finer_heading)


def names_in(text: str, words: Vocabulary) -> Iterator[str]:
    """The combatants and sides that are named anywhere in it."""
    reader = Reader(text, words)
    for word in re.finditer(r"(?<!\S)\S", reader.text):  # the first character of each word
        for span, _ in reversed(reader.spans(word.start(), words.longest)):
            if subject := words.subject(span):
                yield subject


def _place(reader: Reader, at: int, end: int) -> str:
    """The words for where a move goes, refused if they seem to say more than a place.

    A place is only a label, so taking "toward him" for one would silently leave the range unchanged.
    """
    text = reader.span(at, end)
    in_quotes = f"For a place, put {quote(text)} in double quotes."
    if any(names_in(text, reader.words)) or re.search(rf"(?i)\b(?:{ANYONE})$", text):
        fix = f'Write "toward NAME" or "away from NAME", or "forward" or "back" for the nearest enemy. {in_quotes}'
        raise Mistake(f'"{text}" does not say whom the move is toward or away from', fix)
    if re.search(rf"(?i)[,;]|\b(?:and|then|before)\b|\b{PRICE}", text):
        fix = "Make each deed a step, and put a time in brackets."
        raise Mistake(f'"{text}" is more than where the move goes', fix)
    last = text.rpartition(" ")[2]
    if close := nearest(last, reader.words.names.values(), cutoff=0.8):
        raise Mistake(f'no combatant called "{last}"', f'Did you mean "{close}"? {in_quotes}')
    if matching(r"(?:.* )?(?:to|towards?|from|within|until)", text):
        fix = 'Give the distance covered, as in "move 25 m toward NAME", or write "move to NAME".'
        raise Mistake("this says where the move ends, and not how far it goes", fix)
    return text


def place() -> FieldSlot:
    """A slot for where a move goes, such as "behind the wall". No rule reads it. It ends where a clause begins."""
    ground = rf"(?:uphill|downhill|(?:through|in|on|over|across|up|down) (?:the )?(?:{GOING}))\b"
    clause = rf"while |at {NUMBER}|{DISTANCE}|{ground}"
    # From a PLACE word that does not begin a clause, up to the next clause, a bracket or the end of the line.
    regex = rf"(?i)(?!{clause})(?:(?:back|closer) )?(?:{PLACE})\b.*?(?=,? (?:{clause})| ?\(|\.?$)"

    def find(reader: Reader, at: int) -> Found:
        if quoted := re.match(QUOTED, reader.span(at)):
            return [(literal(text), end) for text, end in reader.spans(at) if text == quoted[0]]
        match = re.compile(regex).match(reader.text, at)
        if not match or '"' in match[0]:  # what is in quotes after "toward" is a name
            return ()
        return reader.tried(partial(_place, reader, at, match.end()), match.end())

    return FieldSlot("label", find, _write_name)


def label(field: str) -> FieldSlot:
    """A slot for a new mark's label. Unless it is in quotes or a time follows, it may hold nothing like a time."""

    def find(reader: Reader, at: int) -> Found:
        timed = rf"(?i)\(|\bat\b|\b(?:in|after) {NUMBER}|{PRICE}|{WHEN_A_SIGN}"
        for text, end in reader.spans(at):
            if is_quoted(text) or re.match(r"(?i) (?:at|in|when)\b", reader.text[end : end + 6]):
                yield literal(text), end
            elif reader.text[end:] in ("", ".") and not re.search(timed, text):
                yield text, end

    return FieldSlot(field, find, _write_name, lambda words, said: [*words.marks.values(), *LABELS])


@cache
def _acts_said_otherwise(table: str) -> dict[str, str]:
    """The name of each listed act, by each of its synonyms."""
    others = synonyms(table)
    return {act_key(other): row.name for row in figures.actions().values() for other in others.get(row.name, ())}


def _act_said_otherwise(text: str, words: Vocabulary) -> str | None:
    """The listed act that the text is a synonym of. In a synonym, * is any words that say only where or which."""
    acts = _acts_said_otherwise(words.synonyms)
    key = act_key(text)
    if key in acts or re.search(MORE_THAN_WHERE, text):
        return acts.get(key)
    return next((act for other, act in acts.items() if "*" in other and fnmatchcase(key, other)), None)


def _acts(reader: Reader, at: int) -> Found:
    """Each act's name that may begin here. One runs to its brackets, to a move, or to the end of the line."""
    ends = [end.start() for end in re.finditer(r"(?i) ?\(| while |\.$|$", reader.text) if end.start() > at]
    names = [(reader.span(at, end), end) for end in ends]
    # A listed act comes first, and the longest of them. Any other words are a stranger.
    for text, end in reversed(names):
        if is_quoted(text) or reader.words.own_cost(text) or act_key(text) in figures.actions():
            yield literal(text), end
        elif act := _act_said_otherwise(text, reader.words):
            yield act, end
    if reader.strangers:
        yield from ((text, end) for text, end in names if not re.search("[()]", text))


def _listed_acts(words: Vocabulary, said: Said) -> list[str]:
    return [row.name for row in (words.costs | figures.actions()).values()]


ACT = FieldSlot("name", _acts, _write_name, _listed_acts)


def nested(field: str, form: Form, says: Callable[[Any], bool] = lambda value: True) -> FieldSlot:
    """A slot for a whole form within a phrase, such as the moment in "wait until {moment}".

    A value for which `says` is false is not written, which leaves it to another phrase.
    """

    def find(reader: Reader, at: int) -> Found:
        best: dict[int, Any] = {}  # of the readings that end in one place, the first
        for said, end in reader.readings(form, at):
            for value, _ in reader.tried(partial(form.build, said), end):
                best.setdefault(end, value)
        return [(value, end) for end, value in best.items()]

    def write(value: Any, naming: Naming) -> str:
        return form.spell(vars(value), naming) if says(value) else ""

    return FieldSlot(field, find, write)
