"""Walking a YAML document with every scalar as text, collecting problems with their lines."""

from collections.abc import Callable, Collection
from typing import TypeVar

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from ..rules.problems import Field, Mistake, Problem
from ..rules.words import name_key, suggest

T = TypeVar("T")
MAX_DEPTH = 20
MAX_ALIASES = 1000
TWICE = {"name": 'Start each combatant with a dash: "- name: Crowe".'}
OUTERMOST = ("events", "costs", "combatants")


def _instead(written: str, keys: Collection[str]) -> str:
    return "Start it at the left edge, with no indent." if name_key(written) in OUTERMOST else suggest(written, keys)


class Document:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.problems: list[tuple[int, Problem]] = []
        self.lines: dict[Field, int] = {}
        # Text copied from a web page has no-break spaces, which YAML does not count as spaces.
        text = text.replace("\xa0", " ")
        try:
            self._refuse_extremes(text)
            self.root: Node | None = yaml.compose(text, yaml.CBaseLoader)
        except yaml.YAMLError as error:
            why = getattr(error, "problem", None) or getattr(error, "reason", "")
            # A line with no proper colon is noticed only once the next has begun.
            mark = getattr(error, "context_mark" if "expected ':'" in str(why) else "problem_mark", None)
            fix = (
                "On this line and the one before: put a space after each : and -; indent with spaces, not tabs; "
                "line up each list; put quotes round text with : or # in it."
            )
            place = f"{name} line {mark.line + 1}" if mark else name
            raise Mistake(f"the layout cannot be read ({why})", fix, place=place) from None

    def _refuse_extremes(self, text: str) -> None:
        # The composer recurses, and aliases multiply a small file.
        depth = aliases = 0
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            aliases += isinstance(event, yaml.AliasEvent)
            if depth > MAX_DEPTH or aliases > MAX_ALIASES:
                why = f"this is past the limit of {MAX_DEPTH} levels of nesting or {MAX_ALIASES} aliases"
                raise Mistake(why, "Write the scenario out plainly.", place=self.name)

    def report(self, node: Node, place: str, mistake: Mistake, field: Field = ()) -> None:
        self.problems.append((node.start_mark.line + 1, mistake.at(place, field)))

    def locate(self, field: Field, node: Node) -> None:
        self.lines[field] = node.start_mark.line + 1

    def add(self, problem: Problem) -> None:
        """A problem found later, placed at the nearest field that has a line."""
        prefixes = (problem.field[:size] for size in range(len(problem.field), 0, -1))
        self.problems.append((next((self.lines[p] for p in prefixes if p in self.lines), 1), problem))

    def placed(self) -> list[Problem]:
        return [
            Problem(", ".join(filter(None, [f"{self.name} line {line}", p.place])), p.why, p.fix, p.field)
            for line, p in sorted(self.problems, key=lambda pair: pair[0])
        ]

    def mapping(self, node: Node | None, place: str, keys: Collection[str] | None = None) -> dict[str, Node]:
        """Entries by key. With `keys`, only those are allowed, in any case."""
        if node is None or is_blank(node):
            return {}
        if not isinstance(node, MappingNode):
            example = f"{next(iter(keys))}: …" if keys else "name: value"
            self.report(node, place, Mistake("keys and values belong here", f'Write lines such as "{example}".'))
            return {}
        entries: dict[str, Node] = {}
        seen: dict[str, int] = {}
        for key_node, value in node.value:
            written = key_node.value if isinstance(key_node, ScalarNode) else "…"
            key = name_key(written)
            if keys is not None and key not in keys:
                self.report(key_node, place, Mistake(f'unknown key "{written[:40]}"', _instead(written, keys)))
            elif key in seen:
                why = f'"{written}" is given twice (also on line {seen[key]})'
                self.report(key_node, place, Mistake(why, TWICE.get(key, "Keep one of them.")))
            else:
                seen[key] = key_node.start_mark.line + 1
                entries[written if keys is None else key] = value
        return entries

    def sequence(self, node: Node | None, place: str) -> list[Node]:
        if node is None or is_blank(node):
            return []
        if not isinstance(node, SequenceNode):
            fix = 'Start each item on its own line, with "- "; or put numbers in square brackets: [4, 3].'
            self.report(node, place, Mistake("a list belongs here", fix))
            return []
        # A bare dash is nothing, but a quoted empty step keeps its number.
        return [item for item in node.value if item.value != "" or item.style]

    def scalar(self, node: Node, place: str, read: Callable[[str], T], field: Field = ()) -> T | None:
        try:
            if not isinstance(node, ScalarNode):
                raise Mistake("a single value belongs here", "Write one value, in quotes if it has brackets.")
            return read(node.value)
        except Mistake as mistake:
            self.report(node, place, mistake, field)
            return None


def is_blank(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style and node.value in ("", "~", "null")


def line_of_text(node: Node) -> str | None:
    """A step or event. YAML takes one with a colon in it for a mapping, so that is put back together."""
    if isinstance(node, ScalarNode):
        return str(node.value)
    if isinstance(node, MappingNode) and len(node.value) == 1:
        key, value = node.value[0]
        items = value.value if isinstance(value, SequenceNode) else [value]
        if all(isinstance(each, ScalarNode) for each in (key, *items)):
            return f"{key.value}: {'; '.join(item.value for item in items)}"
    return None
