"""Data to YAML that reads back as the same text."""

import re
from functools import lru_cache
from textwrap import indent
from typing import Any

import yaml

NO_WRAPPING = 10**8
EASILY_LOST = "[\xa0\x85\u2028\u2029\ufeff]"  # odd spaces and line ends, which survive only in double quotes


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    """Writes every value out in full, since YAML's aliases would puzzle someone who edits the file."""

    def ignore_aliases(self, data: object) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    """How a string is written in YAML: in double quotes if it has a character that would otherwise be lost."""
    # Replace any lone surrogate (half of an emoji, say) with "?", since it cannot be encoded as UTF-8.
    text = text.encode(errors="replace").decode()
    style = '"' if re.search(EASILY_LOST, text) else None
    node: yaml.Node = dumper.represent_scalar("tag:yaml.org,2002:str", text, style)
    return node


_Dumper.add_multi_representer(str, _text)
_Dumper.add_representer(str, _text)
# Allocations and conditions are the only tuples, and read best on one line.
_Dumper.add_representer(
    tuple, lambda dumper, row: dumper.represent_sequence("tag:yaml.org,2002:seq", row, flow_style=True)
)


def to_yaml(data: dict[str, Any]) -> str:
    """The text of a file. The record of play is long and is saved at every change, so its rows are remembered."""
    text = ""
    for key, value in data.items():
        if key == "play":
            text += "play:\n" + indent(to_yaml(value), "  ")
        elif value and isinstance(value, list) and isinstance(value[0], tuple):
            text += f"{key}:\n" + "".join(map(_row, value))
        else:
            text += _dump({key: value})
    return text


@lru_cache(maxsize=20_000)
def _row(row: tuple[object, ...]) -> str:
    return _dump([row])


def _dump(data: object) -> str:
    text = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=NO_WRAPPING)
    # Our reader turns a literal no-break space into a space, so write YAML's escape for it. That is valid because
    # `_text` has put every such string in double quotes.
    return text.replace("\xa0", "\\_")
