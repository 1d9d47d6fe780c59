"""How the grammar works: a form is a head and any of its clauses, and each is a phrase of words and slots.

One description serves to read a line, to spell a value and to say what may come next.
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

Said = Mapping[str, Any]  # values, by field
Naming = Callable[[str], str]  # `str` or `quote`
Found = Iterable[tuple[Any, int]]  # values, each with where its text ends
TOKEN = re.compile(r"[^\W\d]+|\d+|\S")
WORD = re.compile(rf"(?i)(?:(?:an?|the) )?({TOKEN.pattern})")
GAP = re.compile(r"[\s,]*")
NEXT_ITEM = ")\n("  # stands for a comma in brackets, so that each item is a clause like any other


@cache
def synonyms() -> dict[str, list[str]]:
    return {row["words"]: row["synonyms"].split("|") for row in figures.rows("synonyms", ".")}


@dataclass(frozen=True, eq=False)
class FieldSlot:
    """A field's value as text. `write` gives "" for a value that it cannot say."""

    field: str
    find: Callable[[Reader, int], Found]
    write: Callable[[Any, Naming], str]
    offers: Callable[[Vocabulary, Said], Iterable[str]] = lambda words, said: ()
    add: Callable[[Any, Any], Any] | None = None  # for a field that may be given more than once
    read: Callable[[str], Any] = str  # for a number, whose text needs no finding


class Phrase:
    """`pattern` is words and {slots}, and `sets` the fields that its words alone give."""

    def __init__(self, pattern: str, *, offered: bool = True, **sets: Any) -> None:
        self.pattern, self.offered, self.sets = pattern, offered, sets

    def wordings(self) -> list[str]:
        """Its own words first, and then with each synonym."""
        found = [f" {self.pattern} "]
        for words, others in synonyms().items():
            if f" {words} " in found[0]:
                holding = [each for each in found if f" {words} " in each]
                found += [each.replace(f" {words} ", f" {other} ") for each in holding for other in others]
        return [each.strip() for each in found]


@dataclass(eq=False)
class Node:
    """A place in the phrases that begin alike."""

    words: dict[str, Node] = field(default_factory=dict)
    slots: dict[FieldSlot, Node] = field(default_factory=dict)
    sets: Said | None = None  # where a phrase ends
    ahead: list[tuple[list[str | FieldSlot], Said]] = field(default_factory=list)  # the rest of each phrase to offer

    def grow(self, pieces: list[str | FieldSlot], sets: Said, offered: bool) -> None:
        """A phrase that is not `offered` is still finished, once it is the only one that fits."""
        node = self
        for place, piece in enumerate(pieces):
            if offered or (place and not node.ahead):
                node.ahead.append((pieces[place:], sets))
            if isinstance(piece, FieldSlot):
                node = node.slots.setdefault(piece, Node())
            else:
                for word in (word for word in TOKEN.findall(piece) if word not in ARTICLES):
                    node = node.words.setdefault(name_key(word), Node())
        node.sets = sets if node.sets is None else node.sets


def joined(text: str, more: str) -> str:
    if text.endswith(")") and more.startswith("("):
        return f"{text[:-1]}, {more[1:]}"
    close = not text or text.endswith("(") or more.startswith((")", ":", "'s "))
    return text + more if close else f"{text} {more}"


@dataclass(frozen=True, eq=False)
class Form:
    """Its phrases' fields are those of `blank`. `finish` raises a Mistake where something is still to be said."""

    name: str
    blank: Any
    slots: Mapping[str, FieldSlot]
    heads: Sequence[Phrase]
    clauses: Sequence[Phrase] = ()
    finish: Callable[[Any, Said], Any] = lambda value, said: value

    def _pieces(self, pattern: str) -> list[str | FieldSlot]:
        parts = filter(str.strip, re.split(r"(\{\w+\})", pattern))
        return [self.slots[part[1:-1]] if part.startswith("{") else part.strip() for part in parts]

    def _tree(self, phrases: Sequence[Phrase]) -> Node:
        root = Node()
        for phrase in phrases:
            root.grow(self._pieces(phrase.pattern), phrase.sets, phrase.offered)
        for phrase in phrases:
            for wording in phrase.wordings()[1:]:
                root.grow(self._pieces(wording), phrase.sets, offered=False)
        return root

    @cached_property
    def trees(self) -> tuple[Node, Node]:
        return self._tree(self.heads), self._tree(self.clauses)

    def build(self, said: Said) -> Any:
        own = {key: value for key, value in said.items() if key in vars(self.blank)}
        return self.finish(replace(self.blank, **own), said)

    def _written(self, phrase: Phrase, values: Said, name: Naming) -> tuple[str, Said] | None:
        """Its text and what that says, if it can say these values."""
        if any(values.get(key) != value for key, value in phrase.sets.items()):
            return None
        text, said = "", dict(phrase.sets)
        for piece in self._pieces(phrase.pattern):
            if isinstance(piece, FieldSlot):
                value = said[piece.field] = values.get(piece.field)
                piece = "" if value is None else piece.write(value, name)
            if not piece:
                return None
            text = joined(text, piece)
        return text, said

    def spell(self, values: Said, name: Naming) -> str:
        """The first head that fits, and each clause that adds something. With no such head, nothing."""
        head = next(filter(None, (self._written(phrase, values, name) for phrase in self.heads)), None)
        if head is None:
            return ""
        text, said = head[0], {**vars(self.blank), **head[1]}
        for more, says in filter(None, (self._written(phrase, values, name) for phrase in self.clauses)):
            if any(said.get(key) != value for key, value in says.items()):
                text, said = joined(text, more), {**said, **says}
        return text


class Visit(NamedTuple):
    form: Form
    node: Node
    at: int
    said: Said


class Reader:
    """One attempt to read some text. With `strangers`, it may name people, marks and acts that the fight lacks."""

    def __init__(self, text: str, words: Vocabulary, strangers: bool = False) -> None:
        self.text = re.sub(r"\([^()]*", lambda inside: re.sub(COMMA, NEXT_ITEM, inside[0]), text)
        self.words, self.strangers = words, strangers
        self.visits: list[Visit] = []
        self.mistakes: list[tuple[int, Mistake]] = []
        self._found: dict[tuple[FieldSlot, int], list[tuple[Any, int]]] = {}

    def span(self, start: int, end: int | None = None) -> str:
        return self.text[start:end].replace(NEXT_ITEM, ",")

    def spans(self, start: int, longest: int = MAX_TEXT) -> list[tuple[str, int]]:
        """Each run of whole words from here, shortest first, and where it ends."""
        ends = (token.end() for token in TOKEN.finditer(self.text, start))
        return [(self.span(start, end), end) for end in takewhile(lambda end: end <= start + longest, ends)]

    def tried(self, read: Callable[[], Any], end: int) -> Found:
        """What `read` gives. A mistake is put by, since another phrase may yet fit."""
        try:
            return [(read(), end)]
        except Mistake as mistake:
            self.mistakes.append((end, mistake))
            return []

    def _with(self, form: Form, said: Said, more: Said) -> Said:
        both = {**said, **more}
        for key in said.keys() & more.keys():
            add = next((slot.add for slot in form.slots.values() if slot.field == key and slot.add), None)
            if add:
                both[key] = add(said[key], more[key])
            elif said[key] != more[key]:
                raise Mistake("the last part of this clashes with an earlier one", "Keep one of them.")
        return both

    def _walk(self, form: Form, node: Node, end: int, said: Said, more: Said) -> Iterator[tuple[Said, int]]:
        """`said` is what the earlier phrases gave, and `more` what this one has so far."""
        gap = GAP.match(self.text, end)
        at = gap.end() if gap else end
        self.visits.append(Visit(form, node, at, {**said, **more}))
        word = WORD.match(self.text, at) if node.words else None
        if word and (after := node.words.get(name_key(word[1]))):
            yield from self._walk(form, after, word.end(), said, more)
        for slot, after in node.slots.items():
            if (slot, at) not in self._found:
                self._found[slot, at] = list(slot.find(self, at))
            for value, stop in self._found[slot, at]:
                yield from self._walk(form, after, stop, said, {**more, slot.field: value})
        if node.sets is not None:
            for both, _ in self.tried(partial(self._with, form, said, {**more, **node.sets}), end):
                yield from self._walk(form, form.trees[1], end, both, {})
                yield both, end

    def readings(self, form: Form, start: int) -> Iterator[tuple[Said, int]]:
        """Each way in which the form fits the text from here, and where it ends."""
        return self._walk(form, form.trees[0], start, {}, {})

    def whole(self, forms: Iterable[Form]) -> Iterator[tuple[Any, Said]]:
        for form in forms:
            for said, end in self.readings(form, 0):
                if self.text[end:].strip() in ("", "."):
                    for value, _ in self.tried(partial(form.build, said), len(self.text)):
                        yield value, said

    @property
    def reached(self) -> int:
        return max(visit.at for visit in self.visits)

    def mistake(self) -> Mistake | None:
        """What stopped the reading that got furthest."""
        end, mistake = max(self.mistakes, key=lambda each: each[0], default=(0, None))
        return mistake if not self.text[end : self.reached].strip(" ,") else None


def read(text: str, words: Vocabulary, forms: Sequence[Form]) -> tuple[Any, Said] | None:
    """A stranger is read only where nothing else fits. None where no phrase does, and none is to blame."""
    for strangers in (False, True):
        reader = Reader(text, words, strangers)
        if found := next(reader.whole(forms), None):
            return found
        if mistake := reader.mistake():
            raise mistake
    return None
