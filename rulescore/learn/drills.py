"""Endless questions: the lessons' own, with other values in their blanks and perhaps the player's character."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import ScenarioError
from rulescore.learn.definition import Definition
from rulescore.learn.progress import MOST_OWED
from rulescore.learn.question import Question

REVIEW_EVERY = 2  # fresh questions between returns to something got wrong
EVERYTHING = "Everything"
TRIES = 30  # draws of random values, before giving up on a question


def _makes_sense(question: Question) -> bool:
    """Whether the question is fit to ask.

    It needs an answer, and its accuracy levels must be on the odds table. No fixed Phase may overspend its Actions, or
    give them all to one step.
    """
    if not set(question.levels) <= figures.pairs("odds").keys():
        return False
    for lane in question.timeline.lanes:
        for turn, shares in lane.who.allocate:
            actions = lane.granted(turn)
            if sum(shares) > actions or actions in shares:
                return False
    return question.answer is not None


def drill(definition: Definition, seed: str, number: int, player: Combatant | None = None) -> Question:
    """The question with random values, drawn again until they make sense.

    If no draw suits the player's character, the question's own character is used, and failing that its first values.
    """
    random = Random(f"{seed}/{number}/{definition.topic}")
    for _ in range(TRIES):
        with suppress(ScenarioError):
            values = {name: random.choice(options) for name, options in definition.values.items()}
            question = definition.question(values, player)
            if _makes_sense(question):
                return question
    if player:
        question = drill(definition, seed, number)
        excuse = f"This question does not work with {player.name}’s figures, so {question.lane.name} stands in."
        return replace(question, story=f"{excuse} {question.story}")
    return definition.question()


def sets(definitions: Sequence[Definition]) -> dict[str, list[Definition]]:
    """What there is to drill: everything, one system, or one topic."""
    by_name: dict[str, list[Definition]] = {}
    for definition in definitions:
        for name in (EVERYTHING, definition.question().timeline.system.title, definition.topic):
            by_name.setdefault(name, []).append(definition)
    return by_name


def choose(seed: str, number: int, among: Sequence[Definition], owed: Mapping[str, int]) -> Definition:
    """The question to ask next, picked at random by the seed and the question's `number`.

    After every `REVIEW_EVERY` questions comes one on a topic that was got wrong, if there is any. `owed` has the right
    answers that each topic still needs: the more it needs, the likelier it is.
    """
    random = Random(f"{seed}/{number}")
    weak = [definition for definition in among if owed.get(definition.topic, 0) > 0]
    if weak and number % (REVIEW_EVERY + 1) == 0:
        return random.choices(weak, [min(MOST_OWED, owed[definition.topic]) for definition in weak])[0]
    return random.choice(among)
