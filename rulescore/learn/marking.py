"""Marking an answer, and naming the usual mistake that leads to a wrong one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from rulescore.core.edits.references import with_combatant
from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import Shot
from rulescore.core.rules.simulate import simulate
from rulescore.learn.question import Find, Question

NUMBER_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"]
ANSWER = re.compile(
    r"(?:in )?(?:phase|round|aim|action)? ?(\d{1,4}|[a-z]+)(?: ?(?:actions?|phases?|rounds?|%|percent))?\.?"
)


class UsualError(StrEnum):
    SAVING = "saving Actions for later. Whatever a Phase does not use is lost."
    TRIGGER = "paying to pull the trigger. The shot is part of the last Action of aim."
    MOVING = "counting all the aim on the move, where it is capped."
    DRAW = "firing in the round of the draw. Only Quickdraw allows that."
    ZERO = "forgetting that 00 is a roll too."
    PACKING = "packing too much into a round. Short steps go in whole, or wait for the next."


class Graded(NamedTuple):
    right: bool
    words: str


def _played_with(question: Question, **changes: object) -> int | str | None:
    index = question.scenario.index_of(question.about.who)
    who = replace(question.scenario.combatants[index], **changes)  # type: ignore[arg-type]
    return replace(question, timeline=simulate(with_combatant(question.scenario, index, who))).answer


def _slips(question: Question, answer: int) -> Iterator[tuple[int | str | None, UsualError]]:
    """The answer that each usual mistake would give."""
    step, lane = question.result, question.timeline.lane(question.about.who)
    aimed = sum(shot.aim is not None for each in lane.steps[: step.step] for shot in each.shots)
    match question.find:
        case Find.POOL if question.turn > 1:
            yield answer + lane.row(question.turn - 1).lost, UsualError.SAVING
        case Find.COST if aimed:
            yield answer + aimed, UsualError.TRIGGER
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
            yield _played_with(question, allocate=()), UsualError.SAVING
            yield _played_with(question, quickdraw=True), UsualError.DRAW
            if step.aim and not lane.left_after(step.spans[-1]):
                yield answer + 1, UsualError.TRIGGER
            if step.bill.seconds:
                yield from ((turn, UsualError.PACKING) for turn, why in step.refused if why.rule == "R8")


def _read_number(text: str, least: int) -> int:
    match = ANSWER.fullmatch(" ".join(text.casefold().split()))
    word = match[1].replace("none", "zero") if match else ""
    if word in NUMBER_WORDS:
        word = str(NUMBER_WORDS.index(word))
    if not word.isdecimal() or int(word) < least:
        raise Mistake("that cannot be marked", f"Type a whole number from {least} up, then check it.")
    return int(word)


def mark(question: Question, text: str) -> Graded:
    """Raises a Mistake for text that is no answer at all, which should not count as a miss."""
    given = text if question.choices else _read_number(text, least=1 if question.find is Find.TURN else 0)
    if given == question.answer:
        return Graded(True, f"Right. {question.solution}")
    words = f"Not quite. {question.solution}"
    slips = dict(_slips(question, question.answer)) if isinstance(question.answer, int) else {}
    if given in slips:
        words += f" Your {given} may come from a usual mistake: {slips[given]}"
    return Graded(False, words)
