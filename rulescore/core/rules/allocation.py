"""Sharing out a Phase's Actions by hand: what each step may be given, why not more, and where they come from (P5).

By default each Action goes to the first unfinished step. A Phase that is "fixed" has an allocation: a row with the
most Actions for each step of the plan. What a step could take is found by the engine, in `engine/openings.py`.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from math import ceil
from typing import NamedTuple

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.notes import Note, ruling, text
from rulescore.core.model.problems import MAX_SECONDS, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.rules.engine.openings import Opening, Openings, openings
from rulescore.core.rules.results.timeline import Lane, StepResult, Timeline
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.rules.systems import SYSTEMS

RUNS_OUT = ruling("P5", "The Phase runs out first.")


class Offer(NamedTuple):
    """What one step has in one Phase, and how much more it could be given: a cell of the board."""

    step: StepResult
    turn: int
    value: int  # as allocated or, in a Phase left to the default, as paid
    limit: int  # the most that `value` can be raised to, by taking Actions from other steps
    why: Note | None  # the rule that sets that limit, or that stops the step from using all of `value`
    pool: int  # the Phase's Actions that some step could take
    follows: set[int]  # the numbers of the steps that must be finished first, so no Actions are taken from them


def offers(timeline: Timeline, name: str, turns: range) -> dict[int, list[Offer]]:
    """For each Phase in `turns`, an Offer for each step of that combatant's plan."""
    lane = timeline.lane(name)
    available = openings(timeline.scenario, lane.name, turns)
    offered = {}
    for turn in turns:
        allowances = zip(lane.steps, _allowances(lane, turn), strict=False)
        offered[turn] = [_offer(timeline, step, turn, value, available) for step, value in allowances]
    return offered


def _offer(timeline: Timeline, step: StepResult, turn: int, value: int, available: Openings) -> Offer:
    lane = timeline.lane(step.combatant)
    opening = available.steps[turn, step.step]
    usable = opening.usable
    earlier = [lane.steps[number - 1] for number in opening.follows]
    if all(other.phase == turn for other in earlier):
        # The steps that it waits for all end in this Phase. While it waited, some Actions did not go to them.
        # If they had, those steps would have ended sooner, and this step could have used that many more.
        usable += max(0, opening.queued - sum(other.paid_in(turn) for other in earlier))
    limit = max(value, min(usable, opening.wanted))
    why = _why_no_more(timeline, step, turn, value, usable, opening)
    pool = lane.granted(turn) - available.shut[turn]
    return Offer(step, turn, value, limit, why, pool, opening.follows)


def _why_no_more(
    timeline: Timeline, step: StepResult, turn: int, value: int, usable: int, opening: Opening
) -> Note | None:
    """The rule that keeps the step from using the `value` that it is given, or from being given more."""
    has_unused = value > step.paid_in(turn)
    if has_unused and value <= min(usable, opening.wanted):
        return dict(step.refused).get(turn, RUNS_OUT)
    if usable and usable >= opening.wanted:  # it could be finished in this Phase
        if opening.cap is None and value > opening.wanted:
            return text("P2", "It needs no more.")
        return opening.cap
    if opening.bar:
        return opening.bar
    if step.over_by(timeline.clock.start(turn + 1)):
        return step.why or text("P2", "It is already paid for.")
    if not timeline.lane(step.combatant).granted(turn):
        return ruling("B6", f"{step.combatant} has no Actions in this Phase.")
    if not usable:
        return step.why
    return RUNS_OUT if has_unused else None


def shifted(values: Sequence[int], place: int, wanted: int, pool: int, kept: Collection[int] = ()) -> tuple[int, ...]:
    """A copy of the allocation `values`, with the step at index `place` set to `wanted` Actions.

    Extra Actions come first from the unallocated part of `pool`, and then from the other steps, starting with the
    last. The indexes in `kept` are left alone. With a pool of 5, raising the first of (1, 2, 1) to 3 gives (3, 2, 0).
    """
    row = list(values)
    row[place] = wanted
    to_take = min(wanted - values[place], sum(row) - pool)
    for other in reversed(range(len(row))):
        if other != place and other not in kept and to_take > 0:
            taken = min(to_take, row[other])
            row[other] -= taken
            to_take -= taken
    return tuple(row)


def slid(scenario: Scenario, lane: Lane, offer: Offer, wanted: int) -> tuple[int, ...] | None:
    """The Phase's allocation once the step is slid toward `wanted`, or None if that is what it would do by default."""
    who = scenario.combatant(lane.name)
    turn = offer.turn
    default: tuple[int, ...] = ()
    if unfixed := _played(_released(scenario, who.name, range(turn, turn + 1))):
        default = _allowances(unfixed.lane(who.name), turn)
    values = _padded(dict(who.allocate).get(turn, default), who)
    place = offer.step.step - 1
    kept = {number - 1 for number in offer.follows}
    row = shifted(values, place, wanted, offer.pool, kept)
    # Taking from other steps can cost this one too: a move that is left unfinished caps an aim (P8).
    unspent = max(0, offer.pool - sum(values))
    while row[place] > values[place] + unspent and not _can_use(scenario, offer, row):
        row = shifted(values, place, row[place] - 1, offer.pool, kept)
    return None if row == default else row


def _can_use(scenario: Scenario, offer: Offer, row: tuple[int, ...]) -> bool:
    """Whether the step could use all that it is given, if its Phase were fixed as `row`."""
    index = scenario.index_of(offer.step.combatant)
    people = list(scenario.combatants)
    fixed = dict(people[index].allocate) | {offer.turn: row}
    people[index] = replace(people[index], allocate=tuple(fixed.items()))
    tried = replace(scenario, combatants=tuple(people))
    available = openings(tried, offer.step.combatant, range(offer.turn, offer.turn + 1))
    opening = available.steps[offer.turn, offer.step.step]
    return row[offer.step.step - 1] <= min(opening.usable, opening.wanted)


def open_turns(scenario: Scenario) -> range:
    """The turns that have not begun at the Table, and so can still be allocated."""
    turn_seconds = SYSTEMS[scenario.system].clock(scenario).turn_seconds
    return range(ceil(scenario.now / turn_seconds) + 1, MAX_SECONDS)


def by_default(timeline: Timeline, name: str | None = None) -> Timeline | None:
    """The fight with their open Phases, or everyone's, left to the default. None if none is fixed."""
    turns = open_turns(timeline.scenario)
    for lane in timeline.lanes:
        if name in (None, lane.name) and any(turn in turns for turn in lane.fixed):
            return _played(_released(timeline.scenario, name, turns))
    return None


def _released(scenario: Scenario, name: str | None, turns: range) -> Scenario:
    """The scenario with those Phases no longer fixed, for that combatant or, with None, for everyone."""
    people = []
    for who in scenario.combatants:
        if name in (None, who.name):
            who = replace(who, allocate=tuple((turn, row) for turn, row in who.allocate if turn not in turns))
        people.append(who)
    return replace(scenario, combatants=tuple(people))


def _played(scenario: Scenario) -> Timeline | None:
    """The scenario's Timeline, or None if it cannot be played."""
    try:
        return timeline_of(scenario)
    except ScenarioError:
        return None


def _padded(row: tuple[int, ...], who: Combatant) -> tuple[int, ...]:
    """The row, with a 0 for each step of the plan that it leaves out."""
    return row + (0,) * (len(who.plan) - len(row))


def _allowances(lane: Lane, turn: int) -> tuple[int, ...]:
    """Each planned step's Actions in that Phase: as it is fixed, or else as they were paid."""
    if turn in lane.fixed:
        return _padded(lane.fixed[turn], lane.who)
    return tuple(step.paid_in(turn) for step in lane.steps[: len(lane.who.plan)])
