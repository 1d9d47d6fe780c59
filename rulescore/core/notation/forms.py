"""How the grammar works: a form is a head and any of its clauses, and each is a phrase of words and slots.

In "aim 3 at Guard from 20 m", the head is the phrase "aim {aim} at {target}" and the one clause is "from {range}".
One description serves to read a line, to spell a value and to say what may come next. That is why no parser library
is used: a name may be any text, and spelling needs the same description.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import takewhile
from typing import Any, NamedTuple

from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake
from rulescore.core.model.words import ARTICLES, name_key
from rulescore.core.notation.punctuation import COMMA, MAX_TEXT
from rulescore.core.notation.vocabulary import Vocabulary

# The fields that a line has given, by name: "aim 3 at Guard" gives {"aim": 3, "target": "Guard", ...}.
# Throughout the notation, a variable called `said` is one of these, and `at` is an index into the line's text.
Said = Mapping[str, Any]
Naming = Callable[[str], str]  # how names are written: `str` for plainly, or `quote`
Found = Iterable[tuple[Any, int]]  # the values that a slot could take, each with the index where its text ends
TOKEN = re.compile(r"[^\W\d]+|\d+|\S")  # a run of letters, a run of digits, or one other character
WORD = re.compile(rf"(?i)(?:(?:an?|the) )?({TOKEN.pattern})")  # a token, skipping any "a", "an" or "the" before it
GAP = re.compile(r"[\s,]+")
# Replaces each comma in brackets: "(uphill, sand)" is read as "(uphill)(sand)", which is two ordinary clauses.
# The newline marks the brackets as ours, so that `Reader.span` can put the comma back.
NEXT_ITEM = ")\n("


@cache
def synonyms(table: str = Vocabulary.synonyms) -> dict[str, list[str]]:
    """Other ways of saying the grammar's words, by those words."""
    return {row["words"]: row["synonyms"].split("|") for row in figures.rows(table, ".")}


@dataclass(frozen=True, eq=False)
class FieldSlot:
    """A gap in a phrase: how one field's value is found in a line, written, and offered to someone typing.

    `write` gives "" for a value that it cannot say.
    """

    field: str
    find: Callable[[Reader, int], Found]
    write: Callable[[Any, Naming], str]
    offers: Callable[[Vocabulary, Said], Iterable[str]] = lambda words, said: ()
    add: Callable[[Any, Any], Any] | None = None  # combines the values of a field that is given twice
    read: Callable[[str], Any] = str  # parses the value's text on its own, as a slider needs to


class Phrase:
    """Words and {slots}, such as "snap shot at {target}".

    `sets` is the fields that the words alone give: there, an aim of 1.
    A phrase that is not `offered` is read, but is left out of the entry box's choices.
    """

    def __init__(self, pattern: str, *, offered: bool = True, **sets: Any) -> None:
        self.pattern = pattern
        self.offered = offered
        self.sets = sets

    def wordings(self, table: str = Vocabulary.synonyms) -> list[str]:
        """Every way of writing the phrase: its own pattern first, and then with each synonym."""
        own = f" {self.pattern} "
        variants = [own]
        for words, others in synonyms(table).items():
            if f" {words} " in own:
                holding = [variant for variant in variants if f" {words} " in variant]
                variants += [variant.replace(f" {words} ", f" {other} ") for variant in holding for other in others]
        return [variant.strip() for variant in variants]


Pieces = list[str | FieldSlot]  # a phrase, as its runs of words and its slots


@dataclass(eq=False)
class Node:
    """A place in a tree of phrases, in which those that begin alike share a branch."""

    words: dict[str, Node] = field(default_factory=dict)
    slots: dict[FieldSlot, Node] = field(default_factory=dict)
    sets: Said | None = None  # where a phrase ends here, the fields that its words give
    ahead: list[tuple[Pieces, Said]] = field(default_factory=list)  # the rest of each phrase to offer

    def add_phrase(self, pieces: Pieces, sets: Said, offered: bool) -> None:
        """Adds a branch for the phrase.

        One that is not `offered` is suggested only after its first piece, where no other phrase has a suggestion.
        """
        node = self
        for place, piece in enumerate(pieces):
            alone_here = place > 0 and not node.ahead
            if offered or alone_here:
                node.ahead.append((pieces[place:], sets))
            if isinstance(piece, FieldSlot):
                node = node.slots.setdefault(piece, Node())
                continue
            for word in TOKEN.findall(piece):
                if word not in ARTICLES:
                    node = node.words.setdefault(name_key(word), Node())
        if node.sets is None:
            node.sets = sets


def agrees(values: Said, expected: Said) -> bool:
    """Whether each expected field has its expected value."""
    return all(values.get(key) == value for key, value in expected.items())


def joined(text: str, more: str) -> str:
    """The text with more after it, spaced as English is. Two pairs of brackets become one."""
    if text.endswith(")") and more.startswith("("):
        return f"{text[:-1]}, {more[1:]}"
    if not text or text.endswith("(") or more.startswith((")", ":", "'s ")):
        return text + more
    return f"{text} {more}"


@dataclass(frozen=True, eq=False)
class Form:
    """One kind of line, such as a move: any one of its heads, and then its clauses in any order.

    A line's value is `blank` with the fields that its phrases gave.
    `finish` then checks or adjusts that value, and raises a Mistake if a required field is missing.
    """

    name: str
    blank: Any
    slots: Mapping[str, FieldSlot]
    heads: Sequence[Phrase]
    clauses: Sequence[Phrase] = ()
    finish: Callable[[Any], Any] = lambda value: value
    synonyms: str = Vocabulary.synonyms

    def _pieces(self, pattern: str) -> Pieces:
        pieces: Pieces = []
        for part in re.split(r"(\{.+?\})", pattern):
            if part.startswith("{"):
                pieces.append(self.slots[part.strip("{}")])
            elif part.strip():
                pieces.append(part.strip())
        return pieces

    def _tree(self, phrases: Sequence[Phrase]) -> Node:
        root = Node()
        for phrase in phrases:
            root.add_phrase(self._pieces(phrase.pattern), phrase.sets, phrase.offered)
        for phrase in phrases:
            for wording in phrase.wordings(self.synonyms)[1:]:
                root.add_phrase(self._pieces(wording), phrase.sets, offered=False)
        return root

    @cached_property
    def head_tree(self) -> Node:
        return self._tree(self.heads)

    @cached_property
    def clause_tree(self) -> Node:
        return self._tree(self.clauses)

    def build(self, said: Said) -> Any:
        """The value that a line means, from what it said."""
        own = {key: value for key, value in said.items() if key in vars(self.blank)}
        return self.finish(replace(self.blank, **own))

    def _written(self, phrase: Phrase, values: Said, name: Naming) -> tuple[str, dict[str, Any]]:
        """The phrase filled in with these values, and the fields that it expresses. Both are empty if it cannot be."""
        if not agrees(values, phrase.sets):
            return "", {}
        text = ""
        said = dict(phrase.sets)
        for piece in self._pieces(phrase.pattern):
            if isinstance(piece, FieldSlot):
                value = values.get(piece.field)
                said[piece.field] = value
                if value is None:
                    return "", {}
                piece = piece.write(value, name)
            if not piece:
                return "", {}
            text = joined(text, piece)
        return text, said

    def spell(self, values: Said, name: Naming) -> str:
        """The values as a line: the first head that fits, and each clause that adds something. Empty if none fits."""
        for head in self.heads:
            text, said = self._written(head, values, name)
            if text:
                break
        else:
            return ""
        said = {**vars(self.blank), **said}
        for clause in self.clauses:
            clause_text, clause_fields = self._written(clause, values, name)
            if not agrees(said, clause_fields):
                text = joined(text, clause_text)
                said.update(clause_fields)
        return text


@cache
def _with_synonyms(form: Form, table: str) -> Form:
    return form if form.synonyms == table else replace(form, synonyms=table)


class Visit(NamedTuple):
    """A state that the reader reached: a `node` of a form's tree, an index in the text, and the fields so far."""

    form: Form
    node: Node
    at: int
    said: Said


class Reader:
    """One attempt to read some text, which tries every phrase that fits.

    With `strangers`, the text may name people, marks and acts that the fight lacks.
    """

    def __init__(self, text: str, words: Vocabulary, strangers: bool = False) -> None:
        # Inside each pair of brackets, replace the commas.
        self.text = re.sub(r"\([^()]*", lambda inside: re.sub(COMMA, NEXT_ITEM, inside[0]), text)
        self.words = words
        self.strangers = strangers
        self.visits: list[Visit] = []
        self.mistakes: dict[int, Mistake] = {}  # the first that was met, by where its text ends
        self._found: dict[tuple[FieldSlot, int], Found] = {}  # a cache of `slot.find`, by slot and index

    def span(self, start: int, end: int | None = None) -> str:
        """Part of the text, as it was typed."""
        return self.text[start:end].replace(NEXT_ITEM, ",")

    def spans(self, start: int, longest: int = MAX_TEXT) -> list[tuple[str, int]]:
        """Each run of whole words from here, shortest first, and where it ends."""
        ends = (token.end() for token in TOKEN.finditer(self.text, start))
        return [(self.span(start, end), end) for end in takewhile(lambda end: end <= start + longest, ends)]

    def tried(self, read: Callable[[], Any], end: int) -> Found:
        """`[(read(), end)]`, or `[]` if `read` raises a Mistake.

        The mistake is stored and not raised, since another phrase may still fit the text.
        """
        try:
            return [(read(), end)]
        except Mistake as mistake:
            self.mistakes.setdefault(end, mistake)
            return []

    def _merged(self, form: Form, said: Said, more: Said) -> Said:
        """What two phrases say together. A field that both give must agree, or be one that adds up."""
        both = {**said, **more}
        for key in said.keys() & more.keys():
            add = next((slot.add for slot in form.slots.values() if slot.field == key and slot.add), None)
            if add:
                both[key] = add(said[key], more[key])
            elif said[key] != more[key]:
                raise Mistake("the last part of this clashes with an earlier one", "Keep one of them.")
        return both

    def _walk(self, form: Form, node: Node, end: int, said: Said, more: Said) -> Iterator[tuple[Said, int]]:
        """Each reading that goes on from `node`, with the text used up to `end`.

        `said` is what the earlier phrases gave, and `more` what this phrase has given so far.
        """
        at = end
        if gap := GAP.match(self.text, end):
            at = gap.end()
        self.visits.append(Visit(form, node, at, {**said, **more}))
        # The phrase may go on with a word,
        if node.words and (word := WORD.match(self.text, at)):
            after = node.words.get(name_key(word[1]))
            if after:
                yield from self._walk(form, after, word.end(), said, more)
        # or with a slot's value,
        for slot, after in node.slots.items():
            if (slot, at) not in self._found:
                self._found[slot, at] = list(slot.find(self, at))
            for value, stop in self._found[slot, at]:
                yield from self._walk(form, after, stop, said, {**more, slot.field: value})
        # or end here, with clauses after it or none.
        if node.sets is not None:
            for both, _ in self.tried(partial(self._merged, form, said, {**more, **node.sets}), end):
                yield from self._walk(form, form.clause_tree, end, both, {})
                yield both, end

    def readings(self, form: Form, start: int) -> Iterator[tuple[Said, int]]:
        """Each way in which the form fits the text from here, and where it ends."""
        form = _with_synonyms(form, self.words.synonyms)
        return self._walk(form, form.head_tree, start, {}, {})

    def whole(self, forms: Iterable[Form]) -> Iterator[tuple[Any, Said]]:
        """Each reading that uses all of the text: its value, and what it said."""
        for form in forms:
            for said, end in self.readings(form, 0):
                if self.text[end:].strip() in ("", "."):
                    for value, _ in self.tried(partial(form.build, said), len(self.text)):
                        yield value, said

    def mistake(self) -> Mistake | None:
        """The mistake that stopped the reading that got furthest, if one did."""
        end = max(self.mistakes, default=0)
        reached = max(visit.at for visit in self.visits)
        if self.text[end:reached].strip(" ,"):
            return None  # another reading got past the mistake, so that is not what is wrong
        return self.mistakes.get(end)


def read(text: str, words: Vocabulary, forms: Sequence[Form]) -> tuple[Any, Said] | None:
    """The value of the text, and what it said. None if no phrase fits and no mistake is to blame.

    It is read first with only the names, marks and acts that the fight has. If that fails, any words may stand
    in their place, and `rules/check.py` reports them later.
    """
    for strangers in (False, True):
        reader = Reader(text, words, strangers)
        if reading := next(reader.whole(forms), None):
            return reading
        if mistake := reader.mistake():
            raise mistake
    return None
