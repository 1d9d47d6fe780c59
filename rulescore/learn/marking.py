"""Marking an answer, and naming the usual mistake that leads to a wrong one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from rulescore.core.edits.references import with_combatant
from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import Shot
from rulescore.core.rules.simulate import simulate
from rulescore.learn.question import Find, Question

SPELLED = "zero one two three four five six seven eight nine ten eleven"
NUMBER_WORDS = {word: str(value) for value, word in enumerate(SPELLED.split())} | {"none": "0"}
# An answer such as “3”, “in phase 3”, “two actions” or “45%”. The group is the number, in digits or as a word.
ANSWER = re.compile(
    r"(?:in )?(?:phase|round|aim|action)? ?(\d{1,4}|[a-z]+)(?: ?(?:actions?|phases?|rounds?|%|percent))?\.?"
)


class UsualError(StrEnum):
    """A mistake that new players often make, in the words that name it to them."""

    SAVING = "saving Actions for later. Whatever a Phase does not use is lost."
    TRIGGER = "paying to pull the trigger. The shot is part of the last Action of aim."
    MOVING = "counting all the aim on the move, where only a little of it counts."
    DRAW = "firing in the round of the draw. Only Quickdraw allows that."
    ZERO = "forgetting that 00 is a roll too."
    PACKING = "packing too much into a round. Short steps go in whole, or wait for the next."


class Graded(NamedTuple):
    """Whether an answer is right, and what the player is told."""

    right: bool
    words: str


def _answer_with(question: Question, **changes: Any) -> int | str | None:
    """What the answer would be, with these changes to the one whom it is about."""
    who = replace(question.lane.who, **changes)
    scenario = with_combatant(question.scenario, question.scenario.index_of(who.name), who)
    return replace(question, timeline=simulate(scenario)).answer


def _slips(question: Question, answer: int) -> Iterator[tuple[int | str | None, UsualError]]:
    """The answer that each usual mistake would give."""
    step = question.result
    lane = question.lane
    steps_so_far = lane.steps[: step.step]  # `step.step` is its number, from 1, so it is included
    aimed_shots = sum(shot.aim is not None for each in steps_so_far for shot in each.shots)
    match question.find:
        case Find.POOL if question.turn > 1:
            yield answer + lane.row(question.turn - 1).lost, UsualError.SAVING
        case Find.COST if aimed_shots:
            yield answer + aimed_shots, UsualError.TRIGGER
            yield answer + 1, UsualError.TRIGGER
        case Find.LEFT if step.aim:
            yield answer - 1, UsualError.TRIGGER
        case Find.AIM if step.shots[-1].moving and isinstance(step.source.act, Shot):
            yield step.source.act.aim, UsualError.MOVING
        case Find.AIM:
            yield answer - 1, UsualError.TRIGGER
        case Find.CHANCE:
            yield answer - 1, UsualError.ZERO
        case Find.TURN:
            yield _answer_with(question, allocate=()), UsualError.SAVING
            yield _answer_with(question, quickdraw=True), UsualError.DRAW
            if step.aim and not lane.left_after(step.spans[-1]):
                yield answer + 1, UsualError.TRIGGER
            if step.bill.seconds:
                # R8 is the rule that short steps share a round only if they fit in it whole.
                yield from ((turn, UsualError.PACKING) for turn, why in step.refused if why.rule == "R8")


def _read_number(text: str, least: int) -> int:
    """The number in an answer such as `in Phase 3`, `two actions` or `45%`."""
    match = ANSWER.fullmatch(" ".join(text.casefold().split()))
    if match:
        digits = NUMBER_WORDS.get(match[1], match[1])
        if digits.isdecimal() and int(digits) >= least:
            return int(digits)
    raise Mistake("that cannot be marked", f"Type a whole number from {least} up, then check it.")


def mark(question: Question, text: str) -> Graded:
    """Marks an answer. Raises a Mistake for text that is no answer at all, which should not count as a miss."""
    given: int | str
    if question.choices:
        given = text
    elif question.find is Find.TURN:
        given = _read_number(text, least=1)
    else:
        given = _read_number(text, least=0)
    if given == question.answer:
        return Graded(True, f"Right. {question.solution}")
    words = f"Not quite. {question.solution}"
    if isinstance(question.answer, int):
        slips = dict(_slips(question, question.answer))
        if given in slips:
            words += f" Your {given} may come from a usual mistake: {slips[given]}"
    return Graded(False, words)
