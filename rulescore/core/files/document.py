"""Walking a YAML document with every scalar as text, collecting problems with their lines.

A `place` is where something is, in words for the user: "Crowe, plan". A `field` is the same for the program:
("combatants", 0, "plan"). A node's `style` is its quote or block character, and is empty for plain, unquoted text.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from operator import itemgetter
from typing import TypeVar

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
    """A YAML file that is being read. Its methods note a problem and go on, so that all are reported together."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.problems: list[tuple[int, Problem]] = []  # each with its line
        self.lines: dict[Field, int] = {}
        # Text copied from a web page has no-break spaces, which YAML does not count as spaces.
        text = text.replace("\xa0", " ")
        # Text copied from a chat or a manual may come with its code fence.
        text = re.sub(r"(?m)^```\w*(?=\r?$)", "", text)
        # Split at every line ending that YAML recognises, so that our line numbers match its own.
        self._source = re.split("\r\n|[\n\r\x85\u2028\u2029]", text.removeprefix("\ufeff"))
        try:
            self._refuse_extremes(text)
            self.root: Node | None = yaml.compose(text, LOADER)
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
            if re.match(r" *\t", self._source_line(mark.line)):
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

    def report(self, node: Node, place: str, mistake: Mistake, field: Field = ()) -> None:
        """Notes a mistake at a node. Past the limit, reading stops."""
        self.problems.append((_line_number(node), mistake.at(place, field)))
        if len(self.problems) > MAX_PROBLEMS:
            raise self.refusal()

    def locate(self, field: Field, node: Node) -> None:
        """Notes the line of a field, for any problem found in it later."""
        self.lines[field] = _line_number(node)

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

    def refuse_past(self, limit: int, amount: int, what: str, node: Node, place: str) -> None:
        """Stops reading if there are more of `what` than the limit."""
        if amount > limit:
            self.report(node, place, too_many(amount, limit, what))
            raise self.refusal()

    def mapping(self, node: Node | None, place: str, keys: Collection[str] | None = None) -> dict[str, Node]:
        """A mapping's entries. With `keys`, only those are allowed, in any case; without, any text is a key."""
        if node is None or is_empty(node):
            return {}
        if not isinstance(node, MappingNode):
            example = f"{next(iter(keys))}: …" if keys else "name: value"
            self.report(node, place, Mistake("keys and values belong here", f'Write lines such as "{example}".'))
            return {}
        self.refuse_past(MAX_ENTRIES, len(node.value), "entries", node, place)
        entries: dict[str, Node] = {}
        line_of_key: dict[str, int] = {}
        for key_node, value in node.value:
            written = key_node.value if isinstance(key_node, ScalarNode) else "…"
            key = name_key(written) if keys else written
            if keys and key not in keys:
                fix = FIX_IF_MISPLACED.get(key) or suggest(written, keys)
                self.report(key_node, place, Mistake(f'unknown key "{written[:40]}"', fix))
            elif key in line_of_key:
                why = f'"{written}" is given twice (also on line {line_of_key[key]})'
                self.report(key_node, place, Mistake(why, FIX_IF_REPEATED.get(key, "Keep one of them.")))
            else:
                line_of_key[key] = _line_number(key_node)
                entries[key] = value
        return entries

    def sequence(self, node: Node | None, place: str) -> list[Node]:
        """A list's items."""
        if node is None or is_empty(node):
            return []
        if not isinstance(node, SequenceNode):
            fix = "Start each item on its own line, with a dash and a space. Numbers go in square brackets: [4, 3]."
            self.report(node, place, Mistake("a list belongs here", fix))
            return []
        # Skip a dash with nothing after it. Keep a quoted empty step, so that later steps keep their numbers.
        return [item for item in node.value if item.value != "" or item.style]

    def text(self, node: Node, place: str, read: Callable[[str], T], field: Field = ()) -> T | None:
        """As `scalar`, for a name or a title, which may hold a #."""
        if isinstance(node, ScalarNode):
            words = self.words(node)
            # "Guard #2" is a name, but "Guard #veteran" could be meant either way.
            # Look in the text that `words` restored for a # followed by two letters.
            remark = re.match(r"\s*(#[^\W\d]{2}.*)", words[len(node.value) :])
            if remark and field and "notes" not in field:  # in prose, it does no harm either way
                why = f'"{remark[1][:40]}" may be a comment, or part of "{words[:80]}"'
                self.report(node, place, Mistake(why, "Put a space after the #, or quotes round the whole."), field)
            node = ScalarNode(node.tag, words, node.start_mark, node.end_mark)
        return self.scalar(node, place, read, field)

    def words(self, node: ScalarNode) -> str:
        """A scalar's text. YAML takes the end of `Guard #2` for a comment, but here a comment needs a space after #."""
        text: str = node.value
        if node.style in ("|", ">"):
            return text.removesuffix("\n")
        if node.style:  # in quotes
            return text
        # Match " #2", " #veteran", or " # 2" ending the line, up to any real comment (" # ...").
        cut_off = re.match(r"\s+#(?:[^\s#]| \d+\s*$).*?(?=\s#\s|$)", self._after(node))
        if cut_off:
            return (text + cut_off[0]).strip()
        return text

    def _source_line(self, index: int) -> str:
        """A line of the file, counting from 0. YAML may point just past the last."""
        return self._source[index] if index < len(self._source) else ""

    def _after(self, node: Node) -> str:
        """The rest of the line on which a node ends."""
        end = node.end_mark
        return self._source_line(end.line)[end.column :]

    def is_blank(self, node: Node) -> bool:
        """As `is_empty`, for a name or a title: `#2` is not blank."""
        return isinstance(node, ScalarNode) and not node.style and self.words(node) in NOTHING

    def line(self, node: Node) -> str:
        """The text of a step or an event. YAML takes one with a colon for a mapping, which is put together again."""
        if isinstance(node, ScalarNode):
            if node.style:
                return self.words(node)
            continuation_lines = self._source[node.start_mark.line + 1 : node.end_mark.line + 1]
            if any(line.lstrip().startswith("-") for line in continuation_lines):
                why = "the next line is indented further, so it reads as part of this one"
                raise Mistake(why, "Line up the dashes of the list.")
            # An unclosed bracket and then a comma: YAML has split a step such as [shoot Guard (burst, 40%)].
            if re.search(r"\([^)]*$", node.value) and self._after(node).startswith(","):
                raise Mistake("in square brackets, a comma ends the step", "Put single quotes round the whole step.")
            return self.words(node)
        if isinstance(node, MappingNode) and len(node.value) == 1:
            key, value = node.value[0]
            items = [value]
            if isinstance(value, SequenceNode):
                items = value.value
            if all(isinstance(part, ScalarNode) for part in (key, *items)):
                return f"{key.value}: {'; '.join(map(self.line, items))}"
        raise Mistake("one line of text belongs here", "Check its indentation.")

    def lines_of(self, nodes: list[Node], place: str, field: Field) -> list[str]:
        """The text of each step or event, which is empty for one that cannot be read."""
        lines = []
        for index, node in enumerate(nodes):
            self.locate((*field, index), node)
            try:
                lines.append(self.line(node))
            except Mistake as mistake:
                self.report(node, place, mistake, (*field, index))
                lines.append("")
        return lines

    def limited(self, node: Node | None, place: str, limit: int, what: str) -> list[Node]:
        """A list's items. If there are more than the limit, reading stops."""
        items = self.sequence(node, place)
        if node:
            self.refuse_past(limit, len(items), what, node, place)
        return items

    def version(self, newest: int) -> int | None:
        """The file's format, if it gives one. A newer one is refused before anything else is read."""
        node = value_of(self.root, "format")
        if node is None:
            return None
        version = self.scalar(node, "format", lambda text: quantities.whole(text, 1, 10**9, "format"))
        if version and version > newest:
            why = f"this file has format {version}, which is newer than this Rulescore reads ({newest})"
            place = f"{self.name} line {_line_number(node)}"
            raise Mistake(why, "Upgrade Rulescore. The file has not been changed.", place=place)
        return version

    def scalar(self, node: Node, place: str, read: Callable[[str], T], field: Field = ()) -> T | None:
        """What `read` makes of a single value, or None if there is a mistake in it."""
        try:
            if not isinstance(node, ScalarNode):
                raise Mistake("a single value belongs here", "Write one value, in quotes if it has brackets.")
            return read(node.value)
        except Mistake as mistake:
            self.report(node, place, mistake, field)
            return None


def _line_number(node: Node) -> int:
    return node.start_mark.line + 1


def is_empty(node: Node) -> bool:
    """Whether the node holds nothing. Empty quotes are something."""
    return isinstance(node, ScalarNode) and not node.style and node.value in NOTHING


def value_of(node: Node | None, wanted: str) -> Node | None:
    """One entry of a mapping, read ahead of the others."""
    if isinstance(node, MappingNode):
        for key, value in node.value:
            if isinstance(key, ScalarNode) and name_key(key.value) == wanted:
                return value  # type: ignore[no-any-return]
    return None
