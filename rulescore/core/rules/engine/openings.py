"""What each step of one plan could take in each Phase, found by watching the fight being played."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from rulescore.core.model.notes import Note
from rulescore.core.model.scenario import Scenario
from rulescore.core.rules.engine import phases
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.loop import SPENDING, Loop
from rulescore.core.rules.engine.script import Script, Trigger
from rulescore.core.rules.engine.state import Fighter
from rulescore.core.rules.engine.ticks import Slot
from rulescore.core.rules.systems import Billing


@dataclass
class Opening:
    """What one step could take in one Phase."""

    usable: int = 0  # the Actions that no rule keeps from it
    queued: int = 0  # those that pass while an earlier step has the hands or legs that it needs (P6)
    follows: set[int] = field(default_factory=set)  # the numbers of the steps that must be finished before it
    bar: Note | None = None  # the rule that last kept an Action from it, if any did
    wanted: int = 0  # the Actions that would finish it
    cap: Note | None = None  # the rule that makes `wanted` less than its cost: moving limits aim


@dataclass
class Openings:
    """What the steps of one plan could take in some Phases."""

    steps: dict[tuple[int, int], Opening] = field(default_factory=lambda: defaultdict(Opening))  # by Phase and step
    shut: Counter[int] = field(default_factory=Counter)  # by Phase, the Actions that no step could take


def openings(scenario: Scenario, name: str, turns: range) -> Openings:
    """Play the fight to the end of `turns`, and note what each of their Actions in those could have gone to."""
    seen = Openings()

    def watch_and_spend(fight: Fight, fighter: Fighter, slot: Slot) -> None:
        if fighter.name == name and slot.turn in turns:
            _watch(fight, fighter, slot, seen)
        phases.spend(fight, fighter, slot)

    fight = Fight(Script(Billing(scenario)))
    # The loop skips the Actions that pass during a wait, except in an allocated Phase. Here they must all be seen.
    watched = fight.fighters[name]
    watched.last_allocated = max(watched.last_allocated, turns[-1])
    spending = SPENDING[scenario.system]._replace(spend=watch_and_spend)
    Loop(fight, spending=spending, stop=(Trigger(turns[-1] * fight.ticks.turn),)).run()
    return seen


def _watch(fight: Fight, fighter: Fighter, slot: Slot, seen: Openings) -> None:
    """Add to `seen` what one Action could go to, just before it is spent."""
    shut = True  # until some step is found that could take this Action
    for task, obstacle, queues in phases.obstacles(fight, fighter, slot, len(fighter.who.plan)):
        opening = seen.steps[slot.turn, task.number]
        if not opening.follows:
            for queue in queues:
                last = queue[-1]
                opening.follows |= {last.number, *seen.steps[slot.turn, last.number].follows}
        owed, opening.cap = phases.owed(task)
        opening.wanted = task.paid_in(slot.turn) + owed
        if obstacle:
            opening.bar = obstacle
            if obstacle.rule == "P6":  # an earlier step is using the same hands or legs
                opening.queued += 1
        else:
            opening.usable += 1
            shut = False
    if shut:
        seen.shut[slot.turn] += 1
