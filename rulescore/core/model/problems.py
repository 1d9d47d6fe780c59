"""Bad input: where it is, why it is bad, and what to do about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from rulescore.core.model.words import capitalised, seconds

# Keys and indexes down to one field, such as ("combatants", 0, "plan", 2).
Field = tuple[str | int, ...]

MAX_COMBATANTS = 500
MAX_STEPS = 200
MAX_ACTIONS = 100
MAX_SECONDS = 3600
MAX_PROBLEMS = 100  # limited because each may need a slow search for a "Did you mean" suggestion


@dataclass(frozen=True)
class Problem:
    """One thing wrong with some input. `place` says where in words, and `field` says it to an editor."""

    place: str
    why: str
    fix: str
    field: Field = ()
    need: Field = ()  # names a missing value that would mend it, such as ("time",)
    order: int | None = None  # which of an event's orders is at fault, from 0
    hints: tuple[str, ...] = ()  # whole lines, any of which could stand in place of what was typed

    @property
    def advice(self) -> str:
        """Why it is wrong and what to do, without the place."""
        return f"{capitalised(self.why)}. {self.fix}"

    def __str__(self) -> str:
        if self.place:
            return f"{self.place}: {self.why}. {self.fix}"
        return self.advice


class ScenarioError(ValueError):
    """Every problem found in some input."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback.
        return [str(self)]


class Mistake(ScenarioError):
    """One problem, raised by code that may not know its place. `about` names the field at fault."""

    def __init__(self, why: str, fix: str, *, place: str = "", about: Field = ()) -> None:
        self.why = why
        self.fix = fix
        self.about = about
        super().__init__([Problem(place, why, fix, about)])

    def at(self, place: str, field: Field = ()) -> Problem:
        """It as a Problem, now that its place is known."""
        return Problem(place, self.why, self.fix, field, self.about)


class Played(Mistake):
    """The mistake of changing what has already happened at the Table.

    `since` is the time to rewind to in order to change it. None means all the way back to preparation.
    """

    def __init__(self, what: str, since: Fraction | None = None) -> None:
        self.since = since
        self.goal = "preparation" if since is None else seconds(since)  # what to rewind to, in words
        fix = f"To change it, Rewind to {self.goal}. To ask about it, choose As prepared in What-if."
        super().__init__(f"{what} has been played", fix, about=("play",))


def past_the_hour(place: str = "") -> Mistake:
    """The mistake of a fight that would last longer than MAX_SECONDS."""
    return Mistake(
        "this runs past the limit of one hour of game time", "Shorten it, or split the fight in two.", place=place
    )
