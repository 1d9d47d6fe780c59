"""Words that read as a shot, a load or a move are never taken for an act that only passes time."""

from collections.abc import Iterable

from ..model.steps import StepKind
from .phrases import Slip

LACKS = {
    StepKind.SHOT: "fires nothing",
    StepKind.LOAD: "loads nothing",
    StepKind.MOVE: "moves nobody",
    StepKind.ACT: "has no effect",
}


class Lookalike(Slip):
    """`text` is meant as a step of this kind, but is not a whole one."""

    def __init__(self, kind: StepKind, why: str, fix: str, text: str, rights: Iterable[str]) -> None:
        super().__init__(why, fix, text, rights)
        self.kind = kind


def or_only_time(kind: StepKind, why: str, fix: str, text: str, rights: Iterable[str] = ()) -> Lookalike:
    """For words that might, after all, be the name of a plain act."""
    fix += f" If it only takes time and {LACKS[kind]}, put its name in double quotes."
    return Lookalike(kind, why, fix, text, rights)
