"""A GM's own action table, from a spreadsheet."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rulescore.core.model.problems import Mistake, Problem, ScenarioError
from rulescore.core.model.steps import ListedAct
from rulescore.core.model.words import act_key
from rulescore.core.notation.quantities import with_unit
from rulescore.core.notation.terms import read_cost
from rulescore.sheets.cells import NOTHING, Sheet, is_caption, is_total, readable

HEADINGS = {
    "act": r"acts?|action|name|task|description",
    "s": r"(time|cost|duration)?(seconds|secs?|s)",
    "actions": r"(action)?cost(actions|ca)?|(combat)?actions|ca|ac",
    "either": r"time|duration",
    "uses": r"uses?",
    "effect": r"effects?",
}


class CostTable(NamedTuple):
    rows: dict[str, ListedAct]
    remarks: list[str]


def _header(line: dict[int, str]) -> dict[str, int]:
    names = {at: re.sub(r"[\W_]", "", cell.casefold()) for at, cell in reversed(line.items()) if cell[0] != "#"}
    found = {key: at for at, name in names.items() for key, pattern in HEADINGS.items() if re.fullmatch(pattern, name)}
    return found if "act" in found and found.keys() & {"s", "actions", "either"} else {}


def _cost(line: dict[int, str], header: dict[str, int]) -> ListedAct:
    cell = {key: readable(line.get(at, "")) for key, at in header.items()}
    cell = {key: "" if text.casefold() in NOTHING else text for key, text in cell.items()}
    if cell.get("actions"):
        figure = with_unit(cell["actions"], "actions")
    elif cell.get("s"):
        figure = with_unit(cell["s"], "s")
    elif (figure := cell.get("either", "")) != with_unit(figure, "s"):
        raise Mistake(f"the time {figure} could be seconds or Actions", "Head the column Seconds or Cost.")
    return read_cost(cell["act"], f"{figure}, {cell.get('uses', '')}, {cell.get('effect', '')}")


def read_cost_table(sheets: Sequence[Sheet], name: str) -> CostTable:
    rows: dict[str, ListedAct] = {}
    remarks = [remark for sheet in sheets for remark in sheet.remarks()]
    problems: list[Problem] = []
    for sheet in sheets:
        header: dict[str, int] = {}
        for number, line in sheet.filled_down().items():
            if heading := _header(line):
                header = heading
            elif not header:
                continue
            elif is_total(line, sheet):
                remarks.append(f"{sheet.place}, row {number} is left out as a total.")
            elif number in sheet.hidden_rows:
                remarks.append(f"{sheet.place}, row {number} is hidden and is left out.")
            elif len(line) == 1 and is_caption(words := min(line.values())):
                remarks.append(f"{sheet.place}, row {number} has no cost and is left out: “{words[:60]}”.")
            else:
                try:
                    cost = _cost(line, header)
                    if rows.setdefault(act_key(cost.name), cost) != cost:
                        raise Mistake(f'"{cost.name}" is given twice', "Keep one of them.")
                except Mistake as mistake:
                    problems.append(mistake.at(f"{sheet.place}, row {number}"))
    if problems:
        raise ScenarioError(problems)
    if not rows:
        fix = "Sought: a column headed Act or Action, with one headed Cost, Actions or Seconds."
        raise Mistake("no action table was found", fix, place=name)
    return CostTable(rows, remarks)
