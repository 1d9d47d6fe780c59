"""A race that the player must win by choosing the orders.

It is a "who is first?" question with more settings. `orders` are the first try, and fill the blank `$orders`. `stages`
maps each thing that must be done, in order, to the orders that would do it. A stage's name is a blank too: for a stage
called `fire`, `$fire` is the number of the first step that does it.
"""

import json
from collections.abc import Sequence
from itertools import chain
from math import inf
from typing import NamedTuple

from markupsafe import Markup

from rulescore.core.model.problems import Mistake
from rulescore.core.model.words import listing
from rulescore.core.notation import quantities
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.results.timeline import Status
from rulescore.core.rules.systems import Billing
from rulescore.core.views.markup import Tone, notice
from rulescore.core.views.sentences import outcome
from rulescore.learn.definition import MOST_VALUES, Definition
from rulescore.learn.question import Question


class Attempt(NamedTuple):
    """One try at a puzzle: the race that it comes to, whether it wins, and what the player is told."""

    question: Question
    won: bool
    words: str

    def verdict(self) -> Markup:
        if self.won:
            return notice(self.words, tone=Tone.GOOD)
        return notice(self.words, tone=Tone.PLAIN)


def first_try(puzzle: Definition) -> list[str]:
    if "orders" not in puzzle.settings:
        raise Mistake("a puzzle needs its first try", 'List it, as "orders: [open a door, move 12 ft]".')
    return list(puzzle.settings["orders"])


def priced_orders(puzzle: Definition) -> list[tuple[str, str]]:
    """Each order on offer, as a label that gives its cost and the order itself."""
    question = attempt(puzzle, first_try(puzzle)).question
    who = question.scenario.combatant(question.result.combatant)
    billing = Billing(question.scenario)
    vocabulary = Vocabulary.of(question.scenario)
    labels = {}
    for order in chain(*puzzle.settings.get("stages", {}).values(), first_try(puzzle)):
        cost = billing.of(who, read_step(order, vocabulary)).cost
        labels[order] = f"{order} — {question.timeline.system.amount(cost)}"
    return [(label, order) for order, label in labels.items()]


def attempt(puzzle: Definition, orders: Sequence[str]) -> Attempt:
    """How those orders fare. Raises a Mistake if they leave out a stage, or take the stages out of turn."""
    stages: dict[str, list[str]] = puzzle.settings.get("stages", {})
    blanks = {"orders": json.dumps(list(orders))}
    stage_step = 1
    for stage, ways in stages.items():
        steps = [number for number, order in enumerate(orders, 1) if order in ways]
        if not steps or steps[0] < stage_step:
            raise Mistake(f"the orders must {listing(stages)}, in that order", f"Give one to {stage} in its place.")
        stage_step = steps[0]
        blanks[stage] = str(stage_step)
    return judged(puzzle.question(blanks))


def judged(question: Question) -> Attempt:
    """The verdict on one try.

    To win, the player must be first. If the puzzle sets `aim`, the shot must have exactly that aim. If it sets `by`,
    the plan's last step must end in that turn or earlier.
    """
    step = question.result
    aim = question.aim
    deadline = question.deadline
    last = question.timeline.lane(step.combatant).steps[-1]
    if step.status is Status.BLOCKED and step.why:
        return Attempt(question, False, f"{step.combatant} is blocked at “{step.text}”. {step.why.words}")
    if question.answer != step.combatant:
        return Attempt(question, False, question.solution)
    if aim and str(step.aim) != aim:
        return Attempt(question, False, f"{step.combatant} is first, but with aim {step.aim}. It must be {aim}.")
    if deadline and (last.phase or inf) > quantities.whole(deadline, 1, MOST_VALUES, "a turn"):
        late = f"{outcome(question.timeline, last)} It must be done in {question.timeline.system.turn} {deadline}."
        return Attempt(question, False, f"{step.combatant} is first, but too slow afterwards. {late}")
    return Attempt(question, True, f"You win. {question.solution}")
