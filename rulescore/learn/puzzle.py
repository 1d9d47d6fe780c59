"""The last lesson's fight: find orders that win it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..edits import plans
from ..edits.numbers import find_number
from ..files.notation import read_step
from ..files.vocabulary import Vocabulary
from ..rules.problems import Mistake
from ..rules.scenario import Combatant, Scenario, Weapon
from ..rules.simulate import simulate
from ..rules.systems import Prices
from ..rules.timeline import Timeline
from ..rules.words import count, exact_seconds, seconds
from ..views.sentences import outcome
from .question import Question

WAYS_IN = ("kick open a door", "open a door", "climb through a window")
CROSSING, DRAW = "move 12 ft", "draw a pistol"
AIM_NEEDED = 4
SHOTS = (f"aim {AIM_NEEDED} at Guard", f"aim {AIM_NEEDED} at Guard while moving 12 ft", "snap shot at Guard")
ORDERS = (*WAYS_IN, CROSSING, DRAW, *SHOTS)
OBVIOUS = (WAYS_IN[0], CROSSING, DRAW, SHOTS[0])
GOAL = (
    f"Crowe must get in, cross the 12 ft hall, and fire with {AIM_NEEDED} Actions of aim before the guard fires. "
    "His pistol is in its holster. The guard hears nothing until Crowe is in."
)

HINT = "The guard’s time runs only from when Crowe is in. What could Crowe get done before that?"


class Attempt(NamedTuple):
    timeline: Timeline
    won: bool
    words: str


def fight(orders: Sequence[str]) -> Scenario:
    def first(found: list[bool], why: str) -> int:
        if True not in found:
            raise Mistake(why, "Change an order.")
        return found.index(True) + 1

    entry = first([order in WAYS_IN for order in orders], "Crowe never gets in")
    crossing = first(
        [order in (CROSSING, SHOTS[1]) and n >= entry for n, order in enumerate(orders)],
        "Crowe must cross the hall once he is in",
    )
    shot = first([order in SHOTS for order in orders], "Crowe never fires")
    if shot < crossing:
        raise Mistake("Crowe has no shot until he is crossing the hall", "Put the shot later.")
    people = (Combatant("Crowe", actions=5, weapon=Weapon("pistol", drawn=False)), Combatant("Guard", actions=4))
    guard = [f"wait for Crowe step {entry}", DRAW, "aim 2 at Crowe"]
    scenario = plans.set_plans(Scenario(combatants=people), {0: orders, 1: guard})
    return plans.add_event(plans.add_event(scenario, f"Guard down at Crowe step {shot}"), "Crowe down at Guard step 3")


def priced_orders() -> list[tuple[str, str]]:
    """Each order with its cost, and the order itself."""
    scenario = fight(OBVIOUS)
    prices, words = Prices(scenario), Vocabulary.of(scenario)
    costs = (prices.of(scenario.combatants[0], read_step(order, words)).cost for order in ORDERS)
    return [(f"{order} — {count(cost, 'Action')}", order) for order, cost in zip(ORDERS, costs, strict=True)]


def attempt(orders: Sequence[str]) -> Attempt:
    timeline = simulate(fight(orders))
    shot = next(step for step in timeline.lanes[0].steps if step.source.kind == "shot")
    reply = timeline.lanes[1].steps[-1]
    if shot.status == "blocked":
        return Attempt(timeline, False, "Crowe cannot fire: his pistol is still in its holster.")
    if reply.status == "done":
        both = "A tie: both shots go off" if shot.status == "done" else "The guard fires first"
        return Attempt(timeline, False, f"{both}, at {seconds(reply.end or 0)}.")
    if shot.aim != AIM_NEEDED:
        return Attempt(timeline, False, f"Crowe is first, but with aim {shot.aim}. He needs {AIM_NEEDED}.")
    return Attempt(timeline, True, f"You win. {outcome(timeline, shot)}")


def first_try() -> Question:
    scenario = fight(OBVIOUS)
    timeline = simulate(scenario)
    door, (_, each) = timeline.steps[0].end or 0, timeline.clock.slots(timeline.lanes[1].granted(1))[0]
    return Question(
        "B1", scenario,
        f"Crowe is breaking into a guarded room. The door goes in at {seconds(door)}, and only then can the guard "
        f"react. Each of the guard’s Actions takes {exact_seconds(each)}.",
        "How many Actions can the guard spend in Phase 1?",
        lambda played: played.lanes[1].row(1).spent, "In Phase 1 the guard spends # Actions.", "Guard", 2,
        replace(find_number(scenario, "Crowe actions"), label="Crowe’s Combat Actions"),
    )  # fmt: skip
