"""A Timeline as plain records, JSON and CSV."""

import json
from typing import Any

from ..files.sheets import to_csv
from ..rules.timeline import Timeline
from ..rules.words import plain

STEP_COLUMNS = (
    "combatant", "step", "text", "status", "cost", "spent", "start", "end", "aim", "hit_chance", "notes",
)  # fmt: skip


def step_records(timeline: Timeline) -> list[dict[str, Any]]:
    return [
        {column: plain(getattr(step, column)) for column in STEP_COLUMNS} | {"notes": [*map(str, step.notes)]}
        for step in timeline.steps
    ]


def step_rows(timeline: Timeline) -> list[list[Any]]:
    return [[*(record | {"notes": " ".join(record["notes"])}).values()] for record in step_records(timeline)]


def to_json(timeline: Timeline) -> str:
    data = {
        "system": timeline.system.name,
        "steps": step_records(timeline),
        "ledger": [row._asdict() for row in timeline.ledger],
        "marks": [{"label": mark.label, "at": plain(mark.at)} for mark in timeline.marks],
    }
    return json.dumps(data, indent=1, ensure_ascii=False)


def steps_csv(timeline: Timeline) -> str:
    return to_csv(STEP_COLUMNS, step_rows(timeline))
