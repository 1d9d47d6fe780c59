"""The questions that the entry box asks where a line lacks a figure. No figure is ever supposed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from rulescore.core.model.steps import Step, Unread
from rulescore.core.notation import event_reader, step_reader
from rulescore.core.notation.completing import Start
from rulescore.core.notation.forms import joined
from rulescore.core.notation.grammar import DISTANCES, TIMES
from rulescore.core.notation.implied_effects import implied_effect
from rulescore.core.notation.slots import names_in
from rulescore.core.notation.spelling import respell
from rulescore.core.notation.vocabulary import Vocabulary


class MissingFigure(NamedTuple):
    """A figure that a line may lack: the words that ask for it, and the usual answers."""

    words: str
    clause: str  # what an answer adds to the line
    answers: tuple[str, ...]

    def answered(self, text: str, answer: str) -> str:
        return joined(text, self.clause.format(answer))


AIM = MissingFigure("Aim for how many Actions?", "(aim {})", ("1", "2", "3", "4", "5", "6", "8"))
HOW_LONG = MissingFigure("How long does it take?", "({})", ("1 s", "2 s", "3 s", "5 s", "10 s", "30 s"))
QUESTIONS = {
    "step": (
        AIM,
        MissingFigure("How far?", "{}", DISTANCES),
        MissingFigure("How fast?", "at {}", ("30 km/h", "60 km/h")),
    ),
    "event": (MissingFigure("When?", "at {}", TIMES[:-1]),),
}


def question_for(text: str, start: Start, words: Vocabulary) -> MissingFigure | None:
    """The question whose answer is all that a refused shot, move or event lacks."""
    if start == "event":
        accepted = event_reader.accepted
        # A mark needs no moment, so that is never all that it lacks.
        is_refused = bool(event_reader.read_event(text, words).unread) and not text.lower().startswith("mark ")
    else:
        accepted = step_reader.accepted
        is_refused = isinstance(step_reader.read_step(text, words).act, Unread)
    for question in QUESTIONS[start]:
        if is_refused and accepted(question.answered(text, question.answers[0]), words):
            return question
    return None


def with_its_effect(step: Step, words: Vocabulary) -> Step:
    """The step with an effect added, if it only takes time but its words say that it does more."""
    act = step_reader.unlisted(step, words)
    if not act or act.effect:
        return step
    if effect := implied_effect(act.name, words.guns.values()):
        return respell(replace(step, act=replace(act, effect=effect)), words)
    return step


def questions_about(text: str, words: Vocabulary, enemies: Iterable[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """What to ask about a step, each with the step that each answer gives.

    An act that names an enemy is first asked about as a shot, unless that would leave out a figure.
    """

    def answers(question: MissingFigure, line: str) -> dict[str, str]:
        steps = {answer: step_reader.read_step(question.answered(line, answer), words) for answer in question.answers}
        return {answer: with_its_effect(respell(step, words), words).text for answer, step in steps.items()}

    step = step_reader.read_step(text, words)
    if question := question_for(text, "step", words):
        yield question.words, answers(question, text)
    elif step_reader.unlisted(step, words):
        for name in dict.fromkeys(names_in(text, words)):
            if name in enemies and not re.search(r"\d", text.replace(name, "")):
                yield f"Is it a shot at {name}? {AIM.words}", answers(AIM, f"shoot {name}")
    if not question and not step_reader.accepted(text, words):
        yield f"Make “{text}” an act? {HOW_LONG.words}", answers(HOW_LONG, text)
