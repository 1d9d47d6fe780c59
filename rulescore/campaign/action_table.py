"""The campaign's action table: the shipped one, under the GM's own acts and overrides."""

from dataclasses import replace
from pathlib import Path

from ..files import disk
from ..files.document import Document
from ..files.scenario_reader import FORMAT, MAX_MEGABYTES, read_costs
from ..files.scenario_writer import costs_data, to_yaml
from ..rules import figures
from ..rules.acts import GM_TABLE, override
from ..rules.problems import ScenarioError
from ..rules.steps import Cost
from ..rules.words import act_key

FILE = "action-table.yaml"


def own_rows(folder: Path) -> dict[str, Cost]:
    path = folder / FILE
    if not path.exists():
        return {}
    document = Document(disk.decode(disk.read(path, MAX_MEGABYTES, "an action table"), FILE), FILE)
    rows = read_costs(document, document.mapping(document.root, "", ("format", "costs")).get("costs"), "costs")
    if document.problems:
        raise ScenarioError(document.placed())
    return {act_key(row.name): row for row in rows}


def save_own_rows(folder: Path, rows: dict[str, Cost]) -> None:
    disk.write(folder / FILE, to_yaml({"format": FORMAT, "costs": costs_data(tuple(rows.values()))}).encode())


def whole_table(own: dict[str, Cost]) -> dict[str, Cost]:
    shipped = figures.actions()
    return shipped | {key: override(shipped.get(key), replace(row, source=GM_TABLE)) for key, row in own.items()}
