"""Data to YAML that reads back as the same text."""

import re

import yaml

NO_WRAPPING = 10**8
EASILY_LOST = "[\xa0\x85\u2028\u2029\ufeff]"  # odd spaces and line ends, which survive only in double quotes


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    """Writes every value out in full, since YAML's aliases would puzzle someone who edits the file."""

    def ignore_aliases(self, data: object) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    # Half of a surrogate pair is no character, and has no UTF-8.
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


def to_yaml(data: object) -> str:
    text = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=NO_WRAPPING)
    # The reader takes a bare no-break space for a space. Each is in double quotes, where it has an escape.
    return text.replace("\xa0", "\\_")
