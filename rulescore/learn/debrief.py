"""Looking back on a fight that the player has fought as its first combatant, against its second."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache

from markupsafe import Markup

from rulescore.core.edits.references import with_combatant
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Shot, Step
from rulescore.core.model.words import count, listing, seconds
from rulescore.core.notation.spelling import respell
from rulescore.core.rules.outcomes import outcomes
from rulescore.core.rules.results.timeline import Fired, Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.core.views import markup

AIMS = range(1, 11)


def ending(timeline: Timeline) -> str:
    """Empty while everyone is up."""
    fallen = [lane for lane in timeline.lanes if lane.is_down(timeline.scenario.now)]
    return " ".join(f"{lane.name} goes down at {seconds(lane.down or 0)}." for lane in fallen)


def spending(timeline: Timeline) -> Iterator[str]:
    """Phase by Phase, up to the clock."""
    lane, clock = timeline.lanes[0], timeline.clock
    for turn in range(1, clock.turn_ending(timeline.scenario.now) + 1):
        start, end = Fraction(clock.start(turn)), min(Fraction(clock.start(turn + 1)), timeline.scenario.now)
        paid = [(timeline.paid_by(step, end) - timeline.paid_by(step, start), step.text) for step in lane.steps]
        lost = clock.ended(turn, lane.granted(turn), end) - sum(amount for amount, _ in paid)
        uses = [f"{count(amount, 'Action')} on “{text}”" for amount, text in paid if amount]
        uses += [f"{count(lost, 'Action')} lost"] if lost else []
        yield f"Phase {turn}: {listing(uses) or 'no time to act'}."


@cache
def _keeping_on(start: Scenario, aim: int) -> tuple[Fired, float]:
    """The first shot, and the chance of being left standing."""
    who, foe = start.names[:2]
    order = respell(Step("", Shot(foe, aim=aim, keep_firing=True)))
    fight = with_combatant(start, 0, replace(start.combatants[0], plan=(order,)))
    return simulate(fight).step(who, 1).shots[0], outcomes(fight).up[who]


def other_aims(start: Scenario, played: Timeline) -> Markup:
    """Each aim with no dice rolled yet, so that luck does not pass for judgement."""
    chosen = {shot.aim for shot in played.shots if shot.shooter == start.names[0] and shot.at <= played.scenario.now}
    rows = []
    for aim in AIMS:
        first, up = _keeping_on(start, aim)
        label = f"{aim} (yours)" if aim in chosen else aim
        rows.append((label, seconds(first.at), first.odds and f"{first.odds.chance}%", f"{up:.0%}"))
    safest = max(AIMS, key=lambda aim: _keeping_on(start, aim)[1])
    words = f"Say that you had kept firing from the start. Over every fall of the dice, aim {safest} is the safest."
    return markup.para(words) + markup.table(["Aim", "First shot", "To hit", "Left standing"], rows)
