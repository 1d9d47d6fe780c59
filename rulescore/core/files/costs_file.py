"""The file of a GM's own acts, and the lists of costs that scenarios share with it."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from rulescore.core.files import disk
from rulescore.core.files.document import Document, Entry
from rulescore.core.files.dumping import to_yaml
from rulescore.core.files.older import upgrading
from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import ListedAct
from rulescore.core.model.words import act_key
from rulescore.core.notation.terms import read_cost, write_cost

FORMAT = 2
MAX_MEGABYTES = 5


def read_costs(entry: Entry) -> tuple[ListedAct, ...]:
    """The rows in a mapping of acts to their costs."""
    costs: dict[str, ListedAct] = {}
    for name, row in entry.mapping().items():
        if act_key(name) in costs:
            row.report(Mistake(f'"{name}" is given twice', "Keep one of them."))
        elif cost := row.value(partial(read_cost, name)):
            costs[act_key(name)] = cost
    return tuple(costs.values())


def costs_data(costs: Iterable[ListedAct]) -> dict[str, object]:
    """The rows as a file holds them. A bare number of Actions is a number, so that it is not put in quotes."""
    data: dict[str, object] = {}
    for cost in costs:
        text = write_cost(cost)
        data[cost.name] = int(text) if text.isdecimal() else text
    return data


def read_action_table(path: Path, tell: disk.Tell = disk.to_stderr) -> dict[str, ListedAct]:
    """The rows of an action table, by `act_key`. Raises ScenarioError if it has a mistake, or a newer format."""
    if not path.exists():
        return {}
    data = disk.read(path, MAX_MEGABYTES, "an action table")
    document = Document(disk.yaml_text(data, path.name, tell), path.name)
    version = document.version(FORMAT)
    document.top.mapping(("format", "costs"))
    rows = read_costs(document.top["costs"])
    if document.problems:
        raise document.refusal()
    if version == 1:  # action tables of format 1 date from scenarios of format 2, and are upgraded as those are
        rows = tuple(upgrading.upgraded_row(2, row) for row in rows)
    return {act_key(row.name): row for row in rows}


def write_action_table(path: Path, rows: Mapping[str, ListedAct]) -> None:
    """Saves an action table. A file already there that cannot be read is refused, and left as it is."""
    read_action_table(path, disk.to_nobody)
    disk.write(path, to_yaml({"format": FORMAT, "costs": costs_data(rows.values())}).encode())
