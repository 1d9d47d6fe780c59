"""A whole plan in one cell: steps on their own lines or between semicolons, or else a numbered list."""

import re
from collections.abc import Sequence

from rulescore.core.model.steps import Step
from rulescore.core.notation.vocabulary import Vocabulary

NUMBERED = re.compile(r"\s*\d+[.)]\s+")  # "1. " or "1) "


def read_plan(cell: str, words: Vocabulary) -> list[str]:
    """The text of each step in a cell."""
    lines = [line for line in cell.splitlines() if line.strip()]
    if all(NUMBERED.match(line) for line in lines):
        return [NUMBERED.sub("", line, count=1).strip() for line in lines]
    return words.split_steps(cell)


def write_plan(plan: Sequence[Step], between: str = "\n") -> str:
    """A plan as one cell. It is numbered only where a step would otherwise be read as two."""
    texts = [step.text for step in plan]
    cell = between.join(texts)
    if read_plan(cell, Vocabulary()) == texts:
        return cell
    return "\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1))
