"""A prediction about a scenario, and the marking of an answer to it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from ..edits.numbers import Number
from ..rules.notes import Note
from ..rules.scenario import Scenario
from ..rules.simulate import simulate
from ..rules.timeline import StepResult, Timeline
from ..rules.working import working
from ..views.redaction import for_players
from ..views.sentences import outcome

Measure = Callable[[Timeline], int | None]
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
ANSWER = re.compile(
    r"(?:in )?(?:phase|round|aim|action)? ?(\d{1,4}|[a-z]+)(?: ?(?:actions?|phases?|rounds?|m|cartridges?))?\.?"
)

SLIPS = {
    "saving": "saving Actions for later. Whatever a Phase does not use is lost.",
    "trigger": "paying to pull the trigger. The shot is part of the last Action of aim.",
    "moving": "aiming past 2 on the move. No more than 2 Actions of aim count while moving.",
    "draw": "firing in the round of the draw. Only Quickdraw allows that.",
    "packing": "packing more than 3 seconds into a round. Short steps go in whole, or wait for the next.",
}


@dataclass(frozen=True)
class Question:
    rule: str
    scenario: Scenario
    story: str
    prompt: str
    measure: Measure
    says: str  # the answer as a sentence, with "#" for the number
    who: str
    step: int  # the step whose working explains it
    slider: Number | None = None
    least: int = 0  # an answer below this makes no sense
    slips: tuple[tuple[str, int | None], ...] = ()  # the answer that each usual mistake leads to

    @cached_property
    def timeline(self) -> Timeline:
        return for_players(simulate(self.scenario))

    @property
    def answer(self) -> int | None:
        return self.measure(self.timeline)

    @property
    def result(self) -> StepResult:
        return self.timeline.lane(self.who).steps[self.step - 1]

    def solution(self) -> str:
        if self.answer is None:
            return outcome(self.timeline, self.result)
        before, _, after = self.says.rpartition("#")
        return f"{before}{self.answer}{after.replace(' Actions', ' Action', 1) if self.answer == 1 else after}"

    def aftermath(self) -> str:
        """The solution and, if its step is cut short, the reason: a slider may have brought that about."""
        if self.answer is None or self.result.status not in ("stopped", "wasted"):
            return self.solution()
        return f"{self.solution()} {outcome(self.timeline, self.result)} {self.result.notes[-1].words}"

    def working(self) -> list[Note]:
        """Of its step and, when it is one of a few, of those that lead up to it."""
        steps = self.timeline.lane(self.who).steps[: self.step]
        steps = steps if len(steps) <= 3 else steps[-1:]
        return [
            note._replace(words=f"Step {step.step}: " * (len(steps) > 1) + note.words)
            for step in steps
            for note in working(self.timeline, step if step is steps[-1] else step._replace(refused=()))
            if note.rule not in ("P4", "B8")  # no question turns on the exact second, or on the odds
            and (note.rule == self.rule or note not in step.pricing.flags or note in step.pricing.working)
        ]

    def varied(self, value: Fraction) -> "Question":
        return replace(self, scenario=self.slider.put(self.scenario, value)) if self.slider else self


class Marked(NamedTuple):
    right: bool | None  # None: there was no answer to mark
    words: str


def read_answer(text: str) -> int | None:
    match = ANSWER.fullmatch(" ".join(text.casefold().split()))
    word = "zero" if match and match[1] == "none" else match[1] if match else ""
    return int(word) if word.isdecimal() else NUMBER_WORDS.index(word) if word in NUMBER_WORDS else None


def mark(question: Question, text: str) -> Marked:
    given = read_answer(text)
    if given is None or given < question.least:
        return Marked(None, f"Type a whole number{' from 1 up' * question.least}, then check it.")
    if given == question.answer:
        return Marked(True, f"Right. {question.solution()}")
    slip = next((name for name, leads_to in question.slips if leads_to == given), None)
    usual = f" Your {given} comes from a usual mistake: {SLIPS[slip]}" if slip else ""
    return Marked(False, f"Not quite. {question.solution()}{usual}")


def finishing_turn(who: str, step: int) -> Measure:
    def measure(timeline: Timeline) -> int | None:
        result = timeline.lane(who).steps[step - 1]
        return timeline.clock.turn_ending(result.end) if result.status == "done" and result.end is not None else None

    return measure


def of_step(who: str, step: int, figure: str) -> Measure:
    """`figure` is aim, cost or spent."""
    return lambda timeline: getattr(timeline.lane(who).steps[step - 1], figure)
