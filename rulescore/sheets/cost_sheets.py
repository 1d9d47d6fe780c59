"""A GM's own action table, from a spreadsheet."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rulescore.core.model.problems import Mistake, Problem, ScenarioError
from rulescore.core.model.steps import ListedAct
from rulescore.core.model.words import act_key
from rulescore.core.notation.quantities import with_unit
from rulescore.core.notation.terms import read_cost
from rulescore.sheets.cells import NOTHING, Line, Sheet, is_caption, is_total, readable

# What each column may be headed, in bare lower-case letters. "either" does not say whether it is seconds or Actions.
HEADINGS = {
    "act": r"acts?|action|name|task|description",
    "s": r"(time|cost|duration)?(seconds|secs?|s)",
    "actions": r"(action)?cost(actions|ca)?|(combat)?actions|ca|ac",
    "either": r"time|duration",
    "uses": r"uses?",
    "effect": r"effects?",
}


class CostTable(NamedTuple):
    """The acts that were read, by their keys, and remarks on what was left out."""

    rows: dict[str, ListedAct]
    remarks: list[str]


def _header(line: Line) -> dict[str, int]:
    """The column of each of the `HEADINGS`, if this line is a header. Of two alike, the first counts."""
    found: dict[str, int] = {}
    for column, cell in line.items():
        letters = re.sub(r"[\W_]", "", cell.casefold())
        for key, pattern in HEADINGS.items():
            if re.fullmatch(pattern, letters) and not cell.startswith("#"):  # #NAME? is an error
                found.setdefault(key, column)
    if "act" in found and found.keys() & {"s", "actions", "either"}:
        return found
    return {}


def _cost(line: Line, header: dict[str, int]) -> ListedAct:
    """The act on one row."""
    cells = dict.fromkeys(HEADINGS, "")
    for key, column in reversed(header.items()):
        text = readable(line.get(column, ""))
        if text.casefold() not in NOTHING:
            cells[key] = text
    figure = cells["either"]
    if cells["actions"]:
        figure = with_unit(cells["actions"], "actions")
    elif cells["s"]:
        figure = with_unit(cells["s"], "s")
    elif figure != with_unit(figure, "s"):  # a bare number
        raise Mistake(f"the time {figure} could be seconds or Actions", "Head the column Seconds or Cost.")
    return read_cost(cells["act"], f"{figure}, {cells['uses']}, {cells['effect']}")


def read_cost_table(sheets: Sequence[Sheet], name: str) -> CostTable:
    """The acts in all the sheets. Raises ScenarioError, naming every bad row."""
    rows: dict[str, ListedAct] = {}
    remarks = [remark for sheet in sheets for remark in sheet.remarks()]
    problems: list[Problem] = []
    for sheet in sheets:
        header: dict[str, int] = {}
        for number, line in sheet.filled_down().items():
            place = f"{sheet.place}, row {number}"
            first, *others = line.values()
            if heading := _header(line):
                header = heading
            elif not header:
                continue
            elif is_total(line, sheet):
                remarks.append(f"{place} is left out as a total.")
            elif number in sheet.hidden_rows:
                remarks.append(f"{place} is hidden and is left out.")
            elif not others and is_caption(first):
                remarks.append(f"{place} has no cost and is left out: “{first[:60]}”.")
            else:
                try:
                    cost = _cost(line, header)
                    if rows.setdefault(act_key(cost.name), cost) != cost:
                        raise Mistake(f'"{cost.name}" is given twice', "Keep one of them.")
                except Mistake as mistake:
                    problems.append(mistake.at(place))
    if problems:
        raise ScenarioError(problems)
    if not rows:
        fix = "Sought: a column headed Act or Action, with one headed Cost, Actions or Seconds."
        raise Mistake("no action table was found", fix, place=name)
    return CostTable(rows, remarks)
