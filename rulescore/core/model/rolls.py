"""Naming a shot, and what was rolled for it."""

from enum import StrEnum
from typing import NamedTuple

DELETED_STEP = 0  # the step number left in a wait or a result when the step that it named is deleted


class Roll(StrEnum):
    """What the table found a shot to have done (S4)."""

    MISS = "miss"
    HIT = "hit"
    DOWN = "down"


class ShotName(NamedTuple):
    """Names one shot: whose it is, which step of theirs, and which shot of that step. Both count from 1."""

    who: str
    step: int
    shot: int = 1

    def __str__(self) -> str:
        step = "?" if self.step == DELETED_STEP else self.step
        if self.shot == 1:
            return f"{self.who} step {step}"
        return f"{self.who} step {step} shot {self.shot}"
