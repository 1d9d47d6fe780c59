"""A race that the player must win by choosing the orders.

It is a "who is first?" question with more settings. `orders` are the first try, and fill the blank `$orders`. `stages`
maps each thing that must be done, in order, to the orders that would do it. A stage's name is a blank too: for a stage
called `fire`, `$fire` is the number of the first step that does it.
"""

import json
from collections.abc import Sequence
from itertools import chain
from math import inf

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


def first_try(puzzle: Definition) -> list[str]:
    if "orders" not in puzzle.settings:
        raise Mistake("a puzzle needs its first try", 'List it, as "orders: [open a door, move 12 ft]".')
    return list(puzzle.settings["orders"])


def priced_orders(puzzle: Definition) -> list[tuple[str, str]]:
    """Each order on offer, as a label that gives its cost and the order itself."""
    question = attempt(puzzle, first_try(puzzle))
    billing = Billing(question.scenario)
    vocabulary = Vocabulary.of(question.scenario)
    labels = {}
    for order in chain(*puzzle.settings.get("stages", {}).values(), first_try(puzzle)):
        cost = billing.of(question.lane.who, read_step(order, vocabulary)).cost
        labels[order] = f"{order} — {question.timeline.system.amount(cost)}"
    return [(label, order) for order, label in labels.items()]


def attempt(puzzle: Definition, orders: Sequence[str]) -> Question:
    """The race with those orders. Raises a Mistake if they leave out a stage, or take the stages out of turn."""
    stages: dict[str, list[str]] = puzzle.settings.get("stages", {})
    blanks = {"orders": json.dumps(list(orders))}
    stage_step = 1
    for stage, ways in stages.items():
        steps = [number for number, order in enumerate(orders, 1) if order in ways]
        if not steps or steps[0] < stage_step:
            raise Mistake(
                f"the orders must {listing(stages)}, in that order",
                f"An order to {stage} is missing, or comes too soon.",
            )
        stage_step = steps[0]
        blanks[stage] = str(stage_step)
    return puzzle.question(blanks)


def why_lost(race: Question) -> str:
    """Why a try does not win, in words. It is empty for one that does.

    To win, the player must be first. If the puzzle sets `aim`, the shot must have exactly that aim. If it sets `by`,
    the plan's last step must end in that turn or earlier.
    """
    step = race.result
    last = race.lane.steps[-1]
    if step.status is Status.BLOCKED and step.why:
        return f"{step.combatant} is blocked at “{step.text}”. {step.why.words}"
    if race.answer != step.combatant:
        return race.solution
    if race.aim and str(step.aim) != race.aim:
        return f"{step.combatant} is first, but with aim {step.aim}. It must be {race.aim}."
    if race.deadline and (last.phase or inf) > quantities.whole(race.deadline, 1, MOST_VALUES, "a turn"):
        late = f"{outcome(race.timeline, last)} It must be done in {race.timeline.system.turn} {race.deadline}."
        return f"{step.combatant} is first, but too slow afterwards. {late}"
    return ""


def verdict(race: Question) -> Markup:
    """What the player is told of a try."""
    if why := why_lost(race):
        return notice(why, tone=Tone.PLAIN)
    return notice(f"You win. {race.solution}", tone=Tone.GOOD)
