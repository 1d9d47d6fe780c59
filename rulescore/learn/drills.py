"""Endless questions: the lessons' own, with other values in their blanks and perhaps the player's character."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import Random

from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Combatant
from rulescore.learn.definition import Definition
from rulescore.learn.progress import MOST_OWED
from rulescore.learn.question import Question

REVIEW_EVERY = 2  # fresh questions between returns to something got wrong
EVERYTHING = "Everything"
TRIES = 30


def _makes_sense(question: Question) -> bool:
    """Whether it has an answer, and each fixed Phase is one that they could declare and is shared between steps."""
    for lane in question.timeline.lanes:
        for turn, shares in lane.who.allocate:
            actions = lane.granted(turn)
            if sum(shares) > actions or actions in shares:
                return False
    return question.answer is not None


def drill(definition: Definition, seed: str, number: int, player: Combatant | None = None) -> Question:
    """The question with random values, drawn until they make sense. If none suit the player, Crowe takes it."""
    chance = Random(f"{seed}/{number}/{definition.topic}")
    for _ in range(TRIES):
        with suppress(ScenarioError):
            values = {name: chance.choice(each) for name, each in definition.values.items()}
            question = definition.question(values, player)
            if _makes_sense(question):
                return question
    if player:
        return drill(definition, seed, number)
    return definition.question()


def sets(definitions: Sequence[Definition]) -> dict[str, list[Definition]]:
    """What there is to drill: everything, one system, or one topic."""
    named = [(EVERYTHING, each) for each in definitions]
    named += [(each.question().timeline.system.title, each) for each in definitions]
    named += [(each.topic, each) for each in definitions]
    found: dict[str, list[Definition]] = {}
    for name, definition in named:
        found.setdefault(name, []).append(definition)
    return found


def choose(seed: str, number: int, among: Sequence[Definition], owed: Mapping[str, int]) -> Definition:
    """The question to ask next. The seed decides the fresh ones, and between them topics got wrong come back."""
    chance = Random(f"{seed}/{number}")
    weak = [each for each in among if owed.get(each.topic, 0) > 0]
    if weak and number % (REVIEW_EVERY + 1) == 0:
        return chance.choices(weak, [min(MOST_OWED, owed[each.topic]) for each in weak])[0]
    return chance.choice(among)
