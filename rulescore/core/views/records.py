"""A Timeline as plain records, JSON and CSV."""

import json
from typing import Any

from rulescore.core.files.safe_csv import to_csv
from rulescore.core.model.words import plain
from rulescore.core.rules.results.timeline import LedgerRow, StepResult, Timeline

STEP_COLUMNS = (
    "combatant",
    "step",
    "text",
    "status",
    "cost",
    "spent",
    "start",
    "end",
    "aim",
    "hit_chance",
    "notes",
    "side",
    "target",
    "phase",
)
LEDGER_COLUMNS = (*LedgerRow._fields, "side")


def _step_record(step: StepResult, side: str) -> dict[str, Any]:
    record = {column: plain(getattr(step, column, None)) for column in STEP_COLUMNS}
    return record | {"status": step.status.value, "notes": [str(note) for note in step.notes], "side": side}


def step_records(timeline: Timeline) -> list[dict[str, Any]]:
    return [_step_record(step, lane.who.side) for lane in timeline.lanes for step in lane.steps]


def step_rows(timeline: Timeline) -> list[list[Any]]:
    """The step records as rows under `STEP_COLUMNS`, with each step's notes in one cell."""
    flat = (record | {"notes": " ".join(record["notes"])} for record in step_records(timeline))
    return [list(record.values()) for record in flat]


def ledger_records(timeline: Timeline) -> list[dict[str, Any]]:
    return [row._asdict() | {"side": timeline.lane(row.combatant).who.side} for row in timeline.ledger]


def to_json(timeline: Timeline) -> str:
    data = {
        "system": timeline.system.name,
        "steps": step_records(timeline),
        "ledger": ledger_records(timeline),
        "marks": [{"label": mark.label, "at": plain(mark.at)} for mark in timeline.marks],
    }
    return json.dumps(data, indent=1, ensure_ascii=False)


def steps_csv(timeline: Timeline) -> str:
    return to_csv(STEP_COLUMNS, step_rows(timeline))
