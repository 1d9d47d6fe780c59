"""Walking a YAML document with every scalar as text, collecting problems with their lines.

A node's `style` is its quote or block character, and is empty for plain, unquoted text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import TypeVar, cast

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from rulescore.core.model.problems import MAX_PROBLEMS, Field, Mistake, Problem, ScenarioError
from rulescore.core.model.words import name_key, suggest
from rulescore.core.notation import quantities
from rulescore.core.rules.limits import too_many

T = TypeVar("T")
MAX_DEPTH = 20
MAX_SIZE = 6_000_000  # in characters, with every alias written out
NODE_SIZE = 25  # characters that each value adds towards MAX_SIZE, besides its own text
MAX_ENTRIES = 10_000  # in one mapping
NOTHING = ("", "~", "null")  # as YAML writes it
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # PyYAML's C extension is missing when run in a browser
BLANK = cast(Node, yaml.compose("~"))  # stands for a value that is not given
CHECK_THE_LAYOUT = (
    "On this line and the one before: put a space after each : and -; indent with spaces, not tabs; "
    "line up each list; put quotes round text with : or # in it."
)
# What to do about a key that is given twice, or in the wrong place.
FIX_IF_REPEATED = {"name": 'Start each combatant with a dash: "- name: Crowe".'}
FIX_IF_MISPLACED = {
    **dict.fromkeys(("events", "costs", "combatants"), "Start it at the left edge, with no indent."),
    **dict.fromkeys(("loaded", "capacity", "drawn"), 'It belongs to the weapon: "weapon: {name: M16, loaded: 3}".'),
}


class Document:
    """A YAML file that is being read. Its problems are noted as they are met, and all reported together."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.problems: list[tuple[int, Problem]] = []  # each with its line
        self.lines: dict[Field, int] = {}
        # Text copied from a web page has no-break spaces, which YAML does not count as spaces.
        text = text.replace("\xa0", " ")
        # Text copied from a chat or a manual may come with its code fence.
        text = re.sub(r"(?m)^```\w*(?=\r?$)", "", text)
        # Split at every line ending that YAML recognises, so that our line numbers match its own.
        self.source = re.split("\r\n|[\n\r\x85\u2028\u2029]", text.removeprefix("\ufeff"))
        try:
            self._refuse_extremes(text)
            self.top = Entry(self, yaml.compose(text, LOADER) or BLANK)
        except yaml.YAMLError as error:
            raise self._bad_layout(error) from None

    def _bad_layout(self, error: yaml.YAMLError) -> Mistake:
        """YAML's complaint, with its line and what to do."""
        why = getattr(error, "problem", None) or getattr(error, "reason", "")
        fix = CHECK_THE_LAYOUT
        place = self.name
        mark = getattr(error, "problem_mark", None)
        if "expected ':'" in why:
            # A line with no proper colon is noticed only once the next has begun.
            mark = getattr(error, "context_mark", None)
        if mark:
            place = f"{self.name} line {mark.line + 1}"
            if re.match(r" *\t", self.source_line(mark.line)):
                why = "this line is indented with a tab"
                fix = "Indent with spaces, here and wherever else there is one."
        return Mistake(f"the layout cannot be read ({why})", fix, place=place)

    def _refuse_extremes(self, text: str) -> None:
        """Refuses what would exhaust the reader: it recurses at each level, and aliases multiply a small file."""
        size = 0
        sizes: dict[str | None, int] = {}  # by anchor
        opened: list[tuple[str | None, int]] = []  # each list or mapping not yet ended: its anchor, and the size then
        for event in yaml.parse(text, LOADER):
            if isinstance(event, yaml.ScalarEvent):
                sizes[event.anchor] = NODE_SIZE + len(event.value)
                size += sizes[event.anchor]
            elif isinstance(event, yaml.AliasEvent):
                size += sizes.get(event.anchor, 0)
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, size))
                sizes[event.anchor] = MAX_SIZE  # an alias to it from inside it would recurse for ever
                size += NODE_SIZE
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, start = opened.pop()
                sizes[anchor] = size - start
            if len(opened) > MAX_DEPTH or size > MAX_SIZE:
                why = f"this has over {MAX_DEPTH} levels of nesting, or is too large with its aliases written out"
                raise Mistake(why, "Write the scenario out plainly.", place=self.name)

    def source_line(self, index: int) -> str:
        """A line of the file, counting from 0. YAML may point just past the last."""
        return self.source[index] if index < len(self.source) else ""

    def version(self, newest: int) -> int | None:
        """The file's format, if it gives one. A newer one is refused before anything else is read."""
        entry = self.top["format"]
        version = entry.optional(lambda text: quantities.whole(text, 1, 10**9, "format"))
        if version and version > newest:
            why = f"this file has format {version}, which is newer than this Rulescore reads ({newest})"
            place = f"{self.name} line {_line_number(entry.node)}"
            raise Mistake(why, "Upgrade Rulescore. The file has not been changed.", place=place)
        return version

    def add(self, problem: Problem) -> None:
        """Adds a problem that was found after reading, at the line of the nearest field that has one."""
        field = problem.field
        while field and field not in self.lines:
            field = field[:-1]
        self.problems.append((self.lines.get(field, 1), problem))

    def refusal(self) -> ScenarioError:
        """An error with the problems found, in the order of their lines."""
        problems = []
        for line, problem in sorted(self.problems, key=itemgetter(0))[:MAX_PROBLEMS]:
            place = f"{self.name} line {line}"
            if problem.place:
                place += f", {problem.place}"
            problems.append(replace(problem, place=place))
        if len(problems) == MAX_PROBLEMS:
            problems.append(Problem(self.name, f"reading stops at {MAX_PROBLEMS} mistakes", "Mend these first."))
        return ScenarioError(problems)


@dataclass(frozen=True)
class Entry:
    """A value in a document, and where it is. It is false if it holds nothing, though empty quotes are something.

    Its methods note a problem and go on, so that all are reported together.
    """

    document: Document
    node: Node
    place: str = ""  # in words for the user: "Crowe, plan"
    field: Field = ()  # the same for the program: ("combatants", 0, "plan")

    def __post_init__(self) -> None:
        if self.node is not BLANK:
            self.locate(self.field)

    def locate(self, field: Field) -> None:
        """Notes this as the line of a field, for any problem that is found in it after reading."""
        self.document.lines[field] = _line_number(self.node)

    def __bool__(self) -> bool:
        return not (self.is_unquoted and self.node.value in NOTHING)

    @property
    def is_single(self) -> bool:
        """Whether it is one value, and not a list or a mapping."""
        return isinstance(self.node, ScalarNode)

    @property
    def is_unquoted(self) -> bool:
        return isinstance(self.node, ScalarNode) and not self.node.style

    def report(self, mistake: Mistake, node: Node | None = None) -> None:
        """Notes a mistake here, or at a `node` within. Past the limit, reading stops."""
        self.document.problems.append((_line_number(node or self.node), mistake.at(self.place, self.field)))
        if len(self.document.problems) > MAX_PROBLEMS:
            raise self.document.refusal()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A block that ends at its first Mistake, which is noted here."""
        try:
            yield
        except Mistake as mistake:
            self.report(mistake)

    def refuse_past(self, limit: int, amount: int, what: str) -> None:
        """Stops reading if there are more of `what` than the limit."""
        if amount > limit:
            self.report(too_many(amount, limit, what))
            raise self.document.refusal()

    def _under(self, key: str, node: Node) -> Entry:
        place = f"{self.place}, {key}".removeprefix(", ")
        return Entry(self.document, node, place, (*self.field, key))

    def __getitem__(self, wanted: str) -> Entry:
        """What is under a key, in any case. If there is no such key, it is an entry that holds nothing."""
        if isinstance(self.node, MappingNode):
            for key, value in self.node.value:
                if name_key(str(key.value)) == wanted:
                    return self._under(wanted, value)
        return self._under(wanted, BLANK)

    def mapping(self, keys: Collection[str] = ()) -> dict[str, Entry]:
        """A mapping's entries. With `keys`, only those are allowed, in any case; without, any text is a key."""
        if not self:
            return {}
        if not isinstance(self.node, MappingNode):
            example = f"{next(iter(keys))}: …" if keys else "name: value"
            self.report(Mistake("keys and values belong here", f'Write lines such as "{example}".'))
            return {}
        self.refuse_past(MAX_ENTRIES, len(self.node.value), "entries")
        entries: dict[str, Entry] = {}
        line_of_key: dict[str, int] = {}
        for key_node, value in self.node.value:
            written = key_node.value if isinstance(key_node, ScalarNode) else "…"
            key = name_key(written) if keys else written
            if keys and key not in keys:
                fix = FIX_IF_MISPLACED.get(key) or suggest(written, keys)
                self.report(Mistake(f'unknown key "{written[:40]}"', fix), key_node)
            elif key in entries:
                why = f'"{written}" is given twice (also on line {line_of_key[key]})'
                self.report(Mistake(why, FIX_IF_REPEATED.get(key, "Keep one of them.")), key_node)
            else:
                line_of_key[key] = _line_number(key_node)
                entries[key] = self._under(key, value)
        return entries

    @property
    def items(self) -> list[Entry]:
        """A list's items. Anything else has none."""
        if not isinstance(self.node, SequenceNode):
            return []
        # Skip a dash with nothing after it. Keep a quoted empty step, so that later steps keep their numbers.
        nodes = [item for item in self.node.value if item.value != "" or item.style]
        return [replace(self, node=node, field=(*self.field, index)) for index, node in enumerate(nodes)]

    def sequence(self, limit: int = MAX_SIZE, what: str = "") -> list[Entry]:
        """As `items`, where only a list belongs. If there are more of `what` than the limit, reading stops."""
        if self and not isinstance(self.node, SequenceNode):
            fix = "Start each item on its own line, with a dash and a space. Numbers go in square brackets: [4, 3]."
            self.report(Mistake("a list belongs here", fix))
        items = self.items
        self.refuse_past(limit, len(items), what)
        return items

    def one_or_more(self) -> list[Entry]:
        """As `sequence`, where a single value will do for a list of one."""
        if self and self.is_single:
            return [self]
        return self.sequence()

    def value(self, read: Callable[[str], T]) -> T | None:
        """What `read` makes of a single value, or None if there is a mistake in it."""
        with self.reporting():
            if not self.is_single:
                raise Mistake("a single value belongs here", "Write one value, in quotes if it has brackets.")
            return read(self.node.value)
        return None

    def optional(self, read: Callable[[str], T]) -> T | None:
        """As `value`, but None where there is nothing."""
        return self.value(read) if self else None

    def name(self, read: Callable[[str], T]) -> T | None:
        """As `value`, for a name, which may hold a #."""
        # "Guard #2" is a name, but a # followed by two letters, as in "Guard #veteran", could be meant either way.
        if remark := re.match(r"\s*(#[^\W\d]{2}.*)", self._cut_off):
            why = f'"{remark[1][:40]}" may be a comment, or part of "{self._words[:80]}"'
            self.report(Mistake(why, "Put a space after the #, or quotes round the whole."))
        return self.value(lambda _: read(self._words))

    @property
    def is_blank(self) -> bool:
        """Whether it holds nothing, even as a name or as prose, where `#2` is something."""
        return not (self or self._cut_off)

    def prose(self) -> str:
        """The text of a title or a note, which may hold a #."""
        if self.is_blank:
            return ""
        return self.value(lambda _: self._words) or ""

    @property
    def _rest_of_line(self) -> str:
        end = self.node.end_mark
        return self.document.source_line(end.line)[end.column :]

    @property
    def _cut_off(self) -> str:
        """The end of `Guard #2`, which YAML takes for a comment. Here a comment needs a space after its #."""
        if self.node is BLANK or not self.is_unquoted:
            return ""
        # Match " #2", " #veteran", or " # 2" ending the line, up to any real comment (" # ...").
        found = re.match(r"\s+#(?:[^\s#]| \d+\s*$).*?(?=\s#\s|$)", self._rest_of_line)
        return found[0] if found else ""

    @property
    def _words(self) -> str:
        """A single value's whole text."""
        text: str = self.node.value
        if self._cut_off:
            return (text + self._cut_off).strip()
        if isinstance(self.node, ScalarNode) and self.node.style in ("|", ">"):
            return text.removesuffix("\n")
        return text

    def line(self) -> str:
        """The text of a step or an event. YAML takes one with a colon for a mapping, which is put together again.

        Raises a Mistake if it cannot be one.
        """
        node = self.node
        if self.is_unquoted:
            continuation_lines = self.document.source[node.start_mark.line + 1 : node.end_mark.line + 1]
            if any(line.lstrip().startswith("-") for line in continuation_lines):
                why = "the next line is indented further, so it reads as part of this one"
                raise Mistake(why, "Line up the dashes of the list.")
            # An unclosed bracket and then a comma: YAML has split a step such as [shoot Guard (burst, 40%)].
            if re.search(r"\([^)]*$", node.value) and self._rest_of_line.startswith(","):
                raise Mistake("in square brackets, a comma ends the step", "Put single quotes round the whole step.")
        if self.is_single:
            return self._words
        if isinstance(node, MappingNode) and len(node.value) == 1:
            key, value = node.value[0]
            orders = self._under("orders", value)
            items = orders.items or [orders]
            if isinstance(key, ScalarNode) and all(item.is_single for item in items):
                return f"{key.value}: {'; '.join(item.line() for item in items)}"
        raise Mistake("one line of text belongs here", "Check its indentation.")


def line_or_nothing(entry: Entry) -> str:
    """The text of a step or an event, which is empty for one that cannot be read."""
    with entry.reporting():
        return entry.line()
    return ""


def _line_number(node: Node) -> int:
    return node.start_mark.line + 1
