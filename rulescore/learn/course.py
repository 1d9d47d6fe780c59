"""The lessons in order, and the endless drills."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from ..rules.scenario import Combatant
from .phase_questions import PHASE_QUESTIONS
from .puzzle import first_try
from .question import Question
from .round_questions import ROUND_QUESTIONS
from .setting import CROWE, Setting

TOPICS = PHASE_QUESTIONS | ROUND_QUESTIONS
REVIEW_EVERY = 2  # fresh questions between returns to something got wrong


class Lesson(NamedTuple):
    notebook: str
    short: str
    title: str
    primer: str  # just enough to make a first guess from
    topics: tuple[str, ...]


LESSONS = (
    Lesson(
        "1-phases", "Phases", "Phases and Combat Actions",
        "A fight in Phases runs 2 seconds at a time. In each Phase you get your Combat Actions: think of them as "
        "counters, which you spend on what you do. Guess first: a wrong guess is explained.",
        ("Use them or lose them", "Holding Actions back"),
    ),
    Lesson(
        "2-long-tasks", "Long tasks", "Long tasks",
        "Everything has a cost in Actions, and you may pay it over several Phases. Moving costs 1 for each 6 feet. "
        "An act that is not in the table costs 2 for each second it would take.",
        ("Long tasks", "What things cost"),
    ),
    Lesson(
        "3-aim-and-fire", "Aim", "Aim and fire",
        "The more Actions you spend aiming, the better the shot. The quickest is a snap shot, with 1 Action of aim.",
        ("Snap shots and aim", "Changing your mind", "The target vanishes"),
    ),
    Lesson(
        "4-mixing", "Mixing", "Mixing",
        "You may split a Phase’s Actions between tasks, so long as a person could really do both at once.",
        ("Aim on the move", "What can be mixed"),
    ),
    Lesson(
        "5-moving-in-rounds", "Gaits", "Rounds: gaits, dodging, driving",
        "In the other system, a round is 3 seconds and holds one action: a single counter. In one round you can "
        "walk 10 m, dodge 20 m, jog 10 m plus your Athletics and Running, or sprint 30 m plus both.",
        ("One action a round", "Gaits", "Dodging", "Driving", "Acts on the move"),
    ),
    Lesson(
        "6-acting-in-rounds", "Weapons", "Rounds: draw, load, attack; short steps and long feats",
        "Drawing, loading and attacking are each an action. Loose cartridges go in 3 at a time, and a weapon’s Rate "
        "is how many attacks make one action. Other acts go by the seconds that they take.",
        ("Drawing", "Loading", "A weapon’s Rate", "Short steps", "Long feats"),
    ),
    Lesson(
        "7-a-whole-fight", "A fight", "A whole fight",
        "Back to Phases, with someone shooting back. Whoever is shot goes down at once.",
        (),
    ),
)  # fmt: skip


def lesson_questions(lesson: Lesson) -> list[Question]:
    return [TOPICS[topic](Setting()) for topic in lesson.topics] or [first_try()]


def drill(topic: str, seed: str, number: int, who: Combatant | None = None) -> Question:
    chance = Random(f"{seed}/{number}/{topic}")
    stranger = replace(
        CROWE,
        actions=chance.randint(3, 8),
        athletics=chance.randint(0, 8),
        running=chance.randint(0, 5),
        quickdraw=chance.random() < 0.3,
    )
    return TOPICS[topic](Setting(who or stranger, chance))


def topic_for(seed: str, number: int, topics: list[str], owed: dict[str, int]) -> str:
    """The seed alone decides the fresh questions. In the gaps between them, topics got wrong come back."""
    chance = Random(f"{seed}/{number}")
    weak = [topic for topic in topics if owed.get(topic)]
    if weak and number % (REVIEW_EVERY + 1) == 0:
        return chance.choices(weak, [owed[topic] for topic in weak])[0]
    return chance.choice(topics)
