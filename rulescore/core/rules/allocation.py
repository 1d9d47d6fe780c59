"""What each step may be allocated in a Phase, why not more, and where the Actions come from (P5, P6)."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from rulescore.core.model.notes import Note, ruling, text
from rulescore.core.model.problems import MAX_SECONDS, ScenarioError
from rulescore.core.model.scenario import Combatant, Scenario
from rulescore.core.rules.engine.openings import Openings, openings
from rulescore.core.rules.results.timeline import Lane, StepResult, Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.core.rules.systems import SYSTEMS

RUNS_OUT = ruling("P5", "The Phase runs out first.")


class Offer(NamedTuple):
    """To one step in one Phase."""

    step: StepResult
    turn: int
    value: int  # as allocated or, in a Phase left to the default, as paid
    limit: int  # the most that it can be raised to, at other steps' expense
    why: Note | None  # the rule that holds it there, or keeps it from using what it has
    pool: int  # the Phase's Actions that some step could take


def offers(timeline: Timeline, name: str, turns: range) -> dict[int, list[Offer]]:
    """By Phase, one for each step of the plan."""
    lane = timeline.lane(name)
    found, offered = openings(timeline.scenario, lane.name, turns), {}
    for turn in turns:
        allowances = zip(lane.steps, _allowances(lane, turn), strict=False)
        offered[turn] = [_offer(timeline, step, turn, value, found) for step, value in allowances]
    return offered


def _follows(lane: Lane, step: StepResult, turn: int) -> list[StepResult]:
    """P6: the earlier steps that must be finished before it can be paid in that Phase."""
    uses, earlier = step.uses, []
    for other in reversed(lane.steps[: step.step - 1]):
        if other.uses & uses and (other.phase is None or other.phase >= turn):
            uses |= other.uses
            earlier.append(other)
    return earlier


def _offer(timeline: Timeline, step: StepResult, turn: int, value: int, found: Openings) -> Offer:
    lane, opening = timeline.lane(step.combatant), found.steps[turn, step.step]
    granted, usable = lane.granted(turn), opening.usable
    if opening.queued:
        earlier = _follows(lane, step, turn)
        if all(other.phase == turn for other in earlier):
            # Those would be finished sooner, if the steps that it does not follow gave way.
            usable += max(0, opening.queued - sum(other.paid_in(turn) for other in earlier))
    room = min(usable, opening.wanted)
    why: Note | None
    if step.paid_in(turn) < value <= room:
        why = dict(step.refused).get(turn) or RUNS_OUT
    elif usable and room == opening.wanted:
        why = opening.cap or (text("P2", "It needs no more.") if value > room else None)
    elif opening.bar:
        why = opening.bar
    elif step.over_by(timeline.clock.start(turn + 1)):
        why = step.why or text("P2", "It is already paid for.")
    elif not granted or not usable:
        why = step.why if granted else ruling("B6", f"{step.combatant} has no Actions in this Phase.")
    else:
        why = RUNS_OUT if value > step.paid_in(turn) else None
    return Offer(step, turn, value, max(value, room), why, pool=granted - found.shut[turn])


def shifted(values: Sequence[int], place: int, wanted: int, pool: int, kept: Collection[int] = ()) -> tuple[int, ...]:
    """With `wanted` at that place. A rise takes what is unspent of `pool`, then from the last other step not `kept`."""
    row = list(values)
    row[place] = wanted
    short = min(wanted - values[place], sum(row) - pool)
    for other in reversed(range(len(row))):
        if other != place and other not in kept and short > 0:
            taken = min(short, row[other])
            row[other] -= taken
            short -= taken
    return tuple(row)


def slid(scenario: Scenario, lane: Lane, offer: Offer, wanted: int) -> tuple[int, ...] | None:
    """The Phase's allocation once the step is slid toward `wanted`, or None if that is what it would do by default."""
    who, turn, place = scenario.combatant(lane.name), offer.turn, offer.step.step - 1
    default = _played(_released(scenario, who.name, range(turn, turn + 1)))
    unfixed = _allowances(default.lane(who.name), turn) if default else ()
    values = _padded(dict(who.allocate).get(turn, unfixed), who)
    kept = [other.step - 1 for other in _follows(lane, offer.step, turn)]
    row = shifted(values, place, wanted, offer.pool, kept)
    # Taking from other steps can cost this one too: a move that is left unfinished caps an aim (P8).
    unspent = max(0, offer.pool - sum(values))
    while row[place] > values[place] + unspent and not _can_use(scenario, offer, row):
        row = shifted(values, place, row[place] - 1, offer.pool, kept)
    return None if row == unfixed else row


def _can_use(scenario: Scenario, offer: Offer, row: tuple[int, ...]) -> bool:
    """Whether the step could use all that it is given, if its Phase were fixed as `row`."""
    who, turn, number = scenario.combatant(offer.step.combatant), offer.turn, offer.step.step
    fixed = dict(who.allocate) | {turn: row}
    people = list(scenario.combatants)
    people[scenario.index_of(who.name)] = replace(who, allocate=tuple(fixed.items()))
    tried = replace(scenario, combatants=tuple(people))
    opening = openings(tried, who.name, range(turn, turn + 1)).steps[turn, number]
    return row[number - 1] <= min(opening.usable, opening.wanted)


def open_turns(scenario: Scenario) -> range:
    """Those that have not begun, and so can still be allocated."""
    return range(ceil(scenario.now / SYSTEMS[scenario.system].clock(scenario).turn_seconds) + 1, MAX_SECONDS)


def by_default(timeline: Timeline, name: str | None = None) -> Timeline | None:
    """The fight with their open Phases, or everyone's, left to the default. None if none is fixed."""
    turns = open_turns(timeline.scenario)
    if any(turn in turns for lane in timeline.lanes if name in (None, lane.name) for turn in lane.fixed):
        return _played(_released(timeline.scenario, name, turns))
    return None


def _released(scenario: Scenario, name: str | None, turns: range) -> Scenario:
    def release(who: Combatant) -> Combatant:
        return replace(who, allocate=tuple(row for row in who.allocate if row[0] not in turns))

    people = (release(who) if name in (None, who.name) else who for who in scenario.combatants)
    return replace(scenario, combatants=tuple(people))


@lru_cache(maxsize=3)  # each notch of a drag asks about the same defaults
def _played(scenario: Scenario) -> Timeline | None:
    try:
        return simulate(scenario)
    except ScenarioError:
        return None


def _padded(row: tuple[int, ...], who: Combatant) -> tuple[int, ...]:
    return row + (0,) * (len(who.plan) - len(row))


def _allowances(lane: Lane, turn: int) -> tuple[int, ...]:
    if turn in lane.fixed:
        return _padded(lane.fixed[turn], lane.who)
    return tuple(step.paid_in(turn) for step in lane.steps[: len(lane.who.plan)])
