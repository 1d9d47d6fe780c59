"""The questions that the entry box asks where a line lacks a figure. No figure is ever supposed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from rulescore.core.model.steps import Shot, Step, Unread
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
AT_WHOM = MissingFigure("At whom?", "at {}", ())  # its answers are the shooter's enemies
QUESTIONS = {
    "step": (
        AIM,
        MissingFigure("How far?", "{}", DISTANCES),
        MissingFigure("How fast?", "at {}", ("30 km/h", "60 km/h")),
    ),
    "event": (MissingFigure("When?", "at {}", TIMES[:-1]),),
}


def _lacks_a_target(text: str, words: Vocabulary) -> bool:
    """Whether a step that names nobody would be one shot, given someone to shoot at and perhaps an aim."""
    if not words.names or any(names_in(text, words)) or step_reader.accepted(text, words):
        return False
    anyone = next(iter(words.names.values()))
    line = AT_WHOM.answered(text, anyone)
    acts = (step_reader.read_step(each, words).act for each in (line, AIM.answered(line, "1")))
    return any(isinstance(act, Shot) and act.target == anyone and not act.keep_firing for act in acts)


def question_for(text: str, start: Start, words: Vocabulary) -> MissingFigure | None:
    """The question whose answer is all that a refused shot, move or event lacks."""
    if start == "event":
        accepted = event_reader.accepted
        # A mark needs no moment, so that is never all that it lacks.
        is_refused = bool(event_reader.read_event(text, words).unread) and not text.lower().startswith("mark ")
    elif _lacks_a_target(text, words):
        return AT_WHOM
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


def _is_an_event(text: str, words: Vocabulary) -> bool:
    """Whether the text is what an event says of someone, such as "surrenders"."""
    return any(event_reader.accepted(f"{name} {text} at 1 s", words) for name in islice(words.names.values(), 1))


def questions_about(text: str, words: Vocabulary, enemies: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """What to ask about a step, each with the step that each answer gives.

    An act that names an enemy is first asked about as a shot, unless that would leave out a figure.
    """

    def answers(question: MissingFigure, line: str) -> dict[str, str]:
        steps = {answer: step_reader.read_step(question.answered(line, answer), words) for answer in question.answers}
        return {answer: with_its_effect(respell(step, words), words).text for answer, step in steps.items()}

    step = step_reader.read_step(text, words)
    question = question_for(text, "step", words)
    if question is AT_WHOM:
        targets = enemies or words.names.values()  # an event's box knows of no shooter
        yield question.words, {name: question.answered(text, name) for name in targets}
    elif question:
        yield question.words, answers(question, text)
    elif step_reader.unlisted(step, words):
        for name in dict.fromkeys(names_in(text, words)):
            if name in enemies and not re.search(r"\d", text.replace(name, "")):
                yield f"Is it a shot at {name}? {AIM.words}", answers(AIM, f"shoot {name}")
    if not question and not step_reader.accepted(text, words):
        if not implied_effect(text) and _is_an_event(text, words):
            yield f"As an act, this only takes time. For it to happen, add the event “NAME {text} at MOMENT”.", {}
        yield f"Make “{text}” an act? {HOW_LONG.words}", answers(HOW_LONG, text)
