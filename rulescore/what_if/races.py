"""Which of two moments comes first, and by how much."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from rulescore.core.model.scenario import EventKind
from rulescore.core.model.steps import StepKind
from rulescore.core.model.words import capitalised, count, seconds
from rulescore.core.rules.results.timeline import Status, Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.what_if.moments import Point, Reached, reach

Points = tuple[Point, Point]


class Winner(StrEnum):
    FIRST = "first"
    SECOND = "second"
    TIE = "tie"
    NEITHER = "neither"


WINS = (Winner.FIRST, Winner.SECOND)


class Race(NamedTuple):
    timeline: Timeline
    first: Reached
    second: Reached
    duel: bool  # whether nobody but these two has a shot to take

    @property
    def winner(self) -> Winner:
        one, other = self.first.at, self.second.at
        if one == other:
            return Winner.NEITHER if one is None else Winner.TIE
        if other is None or (one is not None and one < other):
            return Winner.FIRST
        return Winner.SECOND

    @property
    def margin(self) -> Fraction | None:
        """How far ahead the first is, if both come."""
        one, other = self.first.at, self.second.at
        return None if one is None or other is None else other - one

    @property
    def placed(self) -> tuple[Reached, Reached]:
        """The winner, then the loser."""
        return (self.second, self.first) if self.winner is Winner.SECOND else (self.first, self.second)

    @property
    def verdict(self) -> str:
        """`Guard fires before Crowe` only of their first shots, and `fires first` only if nobody else could."""
        won, lost = self.placed
        two_shooters = won.point.shot and won.point.who != lost.point.who and (self.duel or lost.point.shot)
        if self.winner in WINS and two_shooters:
            rival = _first_shot(self.timeline, lost.point.who)
            opening = _first_shot(self.timeline, won.point.who)
            if opening is not None and opening == won.at and (rival is None or opening < rival):
                order = "first" if self.duel else f"before {lost.point.who}"
                return f"{won.point.who} fires {order}"
        return plain_verdict((self.first.point, self.second.point), self.winner)


def _first_shot(timeline: Timeline, who: str | None) -> Fraction | None:
    return next((shot.at for shot in timeline.shots if shot.shooter == who), None)


def plain_verdict(points: Points, winner: Winner) -> str:
    """What is true of every race with this winner."""
    if winner not in WINS:
        return "It is a tie" if winner is Winner.TIE else "Neither happens"
    point = points[WINS.index(winner)]
    if point.who and not point.shot and points[0].who != points[1].who:
        return f"{point.who} finishes first"
    return f"{capitalised(point.label)} comes first"


def run_race(timeline: Timeline, first: Point, second: Point) -> Race:
    shooters = {step.combatant for step in timeline.steps if step.source.kind is StepKind.SHOT}
    return Race(timeline, reach(timeline, first), reach(timeline, second), duel=shooters <= {first.who, second.who})


def units_behind(race: Race) -> tuple[int, str] | None:
    """The Actions or rounds between the two, and whose they are: the loser's, or else the winner's."""
    won, lost = race.placed
    who = lost.point.who or won.point.who
    if race.winner not in WINS or who is None or won.at is None or lost.at is None:
        return None
    return _units_between(race.timeline, who, won.at, lost.at), who


def _units_between(timeline: Timeline, who: str, early: Fraction, late: Fraction) -> int:
    granted, clock = timeline.lane(who).granted, timeline.clock
    turns = range(clock.turn_at(early), clock.turn_ending(late) + 1)
    return sum(clock.ended(turn, granted(turn), late) - clock.ended(turn, granted(turn), early) for turn in turns)


def _never_down(timeline: Timeline, who: str | None) -> Timeline:
    scenario = timeline.scenario
    played = scenario.play.happened
    events = tuple(
        each for each in scenario.events if (each.kind, each.subject) != (EventKind.DOWN, who) or each in played
    )
    at_them = {fired.name for fired in timeline.shots if fired.target == who}
    results = tuple((name, roll) for name, roll in scenario.results if name not in at_them)
    return simulate(replace(scenario, events=events, results=results))


def margin_if_standing(race: Race) -> Fraction | None:
    """The margin or, if the loser went down first, what it would have been."""
    won, lost = race.placed
    if race.winner not in WINS or lost.status != Status.STOPPED:
        return race.margin
    late = reach(_never_down(race.timeline, lost.point.who), lost.point).at
    if late is None or won.at is None:
        return None
    lead = late - won.at
    return lead if race.winner is Winner.FIRST else -lead


def answer(race: Race) -> str:
    timeline, (won, lost) = race.timeline, race.placed
    if won.at is None:
        return f"{race.verdict}: {_never(timeline, won)}; {_never(timeline, lost)}."
    if lost.at is None:
        return f"{race.verdict}, at {seconds(won.at)}; {_never(timeline, lost)}."
    if race.winner is Winner.TIE:
        return f"{race.verdict}: both come at {seconds(won.at)}."
    margin = seconds(lost.at - won.at)
    if behind := units_behind(race):
        # A count of those that end in the gap, which is no measure of its length.
        amount, who = behind
        gap = timeline.system.amount(amount) if amount else f"less than one {timeline.system.unit}"
        margin += f" ({who} is {gap} {'behind' if who == lost.point.who else 'ahead'})"
    return f"{race.verdict}, by {margin}: {seconds(won.at)} against {seconds(lost.at)}."


def _never(timeline: Timeline, runner: Reached) -> str:
    point, step = runner.point, runner.step
    why = runner.why.rstrip(".")
    if not why.startswith(timeline.scenario.names):
        why = why[0].lower() + why[1:]
    if step and step.status == Status.STOPPED and step.closed is not None:
        standing = _never_down(timeline, point.who)
        if (end := reach(standing, point).at) is not None:
            owed = _units_between(standing, step.combatant, step.closed, end - point.delay)
            why += f", {count(owed, timeline.system.unit)} short; left standing, it would come at {seconds(end)}"
    return f"{point.label} never comes ({why})"


def common_verdicts(points: Points, said: Iterable[tuple[Winner | None, str]]) -> dict[Winner, str]:
    """For many races and their verdicts, the words for each winner that are true of them all."""
    distinct = set(said)
    common = {}
    for winner in Winner:
        verdicts = [verdict for whose, verdict in distinct if whose is winner]
        common[winner] = verdicts[0] if len(verdicts) == 1 else plain_verdict(points, winner)
    return common
