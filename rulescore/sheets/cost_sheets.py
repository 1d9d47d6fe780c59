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

# A pattern for the headings of each column, once reduced to lower-case letters: "Time (secs)" is "timesecs".
# "s" is a cost in seconds, "actions" a cost in Actions, and "either" a cost whose heading gives no unit.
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
    """The column number for each of the `HEADINGS`, or {} if this line is no header. The leftmost match wins."""
    columns: dict[str, int] = {}
    for column, cell in line.items():
        letters = re.sub(r"[\W_]", "", cell.casefold())
        for key, pattern in HEADINGS.items():
            if re.fullmatch(pattern, letters) and not cell.startswith("#"):  # the error #NAME? is no heading
                columns.setdefault(key, column)
    if "act" in columns and columns.keys() & {"s", "actions", "either"}:
        return columns
    return {}


def _cost(line: Line, header: dict[str, int]) -> ListedAct:
    """The act on one row."""
    cells = dict.fromkeys(HEADINGS, "")
    for key, column in reversed(header.items()):  # of several bad cells, the rightmost is reported
        text = readable(line.get(column, ""))
        if text.casefold() not in NOTHING:
            cells[key] = text
    cost_text = cells["either"]
    if cells["actions"]:
        cost_text = with_unit(cells["actions"], "actions")
    elif cells["s"]:
        cost_text = with_unit(cells["s"], "s")
    elif cost_text != with_unit(cost_text, "s"):  # a bare number
        raise Mistake(f"the time {cost_text} could be seconds or Actions", "Head the column Seconds or Cost.")
    return read_cost(cells["act"], f"{cost_text}, {cells['uses']}, {cells['effect']}")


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
            new_header = _header(line)
            if new_header:
                header = new_header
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
                    # An exact repeat is harmless. The same act with another cost is a mistake.
                    if rows.setdefault(act_key(cost.name), cost) != cost:
                        raise Mistake(f'"{cost.name}" is given twice', "Keep one of them.")
                except Mistake as mistake:
                    problems.append(mistake.at(place))
    if problems:
        raise ScenarioError(problems)
    if not rows:
        fix = "Head one column Act, and another Cost, Actions or Seconds."
        raise Mistake("no action table was found", fix, place=name)
    return CostTable(rows, remarks)
