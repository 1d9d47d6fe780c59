"""A lesson's question takes the same moments as a race."""

import pytest

from rulescore.learn.definition import Definition
from rulescore.learn.situation import situation
from tests.story import complaint

DUEL = """
find: first
about: {about}
against: Guard fires
---
combatants:
  - {{name: Crowe, actions: 4, plan: [attack Guard 3 times]}}
  - {{name: Guard, actions: 4, plan: [aim 2 at Crowe]}}
events: [mark Alarm when anyone fires + 1 s]
"""


def asked(about):
    return Definition(DUEL.format(about=about)).question()


@pytest.mark.parametrize(
    ("about", "first"), [("Crowe fires", "Crowe"), ("Crowe step 1", "Crowe"), ("Crowe step 1 shot 3", "Guard")]
)
def test_who_is_first(about, first):
    assert asked(about).answer == first


def test_the_question_says_which_shot_and_what_sets_off_an_event():
    question = asked("Crowe step 1 shot 3")
    assert question.prompt == "Who is first: Crowe’s shot 3, or “Guard fires”?"
    assert "1 s after anyone fires" in situation(question.timeline).striptags()


def test_a_moment_that_is_nobodys_is_refused():
    assert "is not a step or a shot" in complaint(lambda: asked("Alarm").answer)
