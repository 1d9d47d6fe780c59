"""Which of two moments comes first, and by how much."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from math import inf
from typing import NamedTuple

from rulescore.core.model.event import EventKind
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment, StepKind
from rulescore.core.model.words import capitalised, seconds, uncapitalised
from rulescore.core.rules.results.timeline import Status, Timeline
from rulescore.core.rules.simulate import timeline_of
from rulescore.what_if.moments import Reached, reach

Points = tuple[Moment, Moment]


class Winner(StrEnum):
    """Which of a race's two moments comes sooner, in the order in which they were named."""

    FIRST = "first"
    SECOND = "second"
    TIE = "tie"
    NEITHER = "neither"


WINS = (Winner.FIRST, Winner.SECOND)


class Race(NamedTuple):
    """Two moments, and when one run of the fight reaches each."""

    timeline: Timeline
    first: Reached
    second: Reached
    duel: bool  # whether nobody but these two has a shot to take

    @property
    def winner(self) -> Winner:
        if self.first.time < self.second.time:
            return Winner.FIRST
        if self.second.time < self.first.time:
            return Winner.SECOND
        if self.first.at is None:
            return Winner.NEITHER
        return Winner.TIE

    @property
    def margin(self) -> Fraction | None:
        """Seconds by which `first` beats `second` (negative if it loses), or None unless both come."""
        if self.first.at is None or self.second.at is None:
            return None
        return self.second.at - self.first.at

    @property
    def placed(self) -> tuple[Reached, Reached]:
        """The winner, then the loser."""
        if self.winner is Winner.SECOND:
            return self.second, self.first
        return self.first, self.second

    @property
    def verdict(self) -> str:
        """Who wins, in a few words. It says "Guard fires first" only in a duel, where nobody else could fire sooner."""
        won, lost = self.placed
        if self._won_by_the_opening_shot():
            if self.duel:
                return f"{won.point.who} {_verb(won)} {'next' if self.timeline.scenario.play.shots else 'first'}"
            if lost.point.shot:
                words = f"{won.point.who} {_verb(won)} before {lost.point.who}"
                if _verb(lost) != _verb(won):
                    words += f" {_verb(lost)}"
                return words
        return plain_verdict((self.first.point, self.second.point), self.winner)

    def _won_by_the_opening_shot(self) -> bool:
        """Whether the winning moment is its shooter's first shot still to come, fired before any of the loser's."""
        won, lost = self.placed
        if self.winner not in WINS or not won.point.shot:
            return False
        opening = _first_shot(self.timeline, won.point.who)
        return opening == won.at and opening < _first_shot(self.timeline, lost.point.who)


def _verb(shot: Reached) -> str:
    return "fires" if shot.step and shot.step.source.fires else "attacks"


def _first_shot(timeline: Timeline, who: str | None) -> Fraction | float:
    """When they next fire, which is infinitely late if they never do."""
    return next((shot.at for shot in timeline.to_come(timeline.shots) if shot.shooter == who), inf)


def plain_verdict(points: Points, winner: Winner) -> str:
    """Words that are true of every race between these points that has this winner."""
    if winner is Winner.TIE:
        return "It is a tie"
    if winner is Winner.NEITHER:
        return "Neither happens"
    first, second = points
    won = first if winner is Winner.FIRST else second
    if won.who and not (won.shot or won.otherwise) and first.who != second.who:
        return f"{won.who} finishes first"
    return f"{capitalised(won.label)} comes first"


def common_verdicts(points: Points, results: Iterable[tuple[Winner | None, str]]) -> dict[Winner, str]:
    """Given the winners and verdicts of many races, the words for each winner that are true of them all."""
    distinct = set(results)
    common = {}
    for winner in Winner:
        verdicts = [verdict for its_winner, verdict in distinct if its_winner is winner]
        if len(verdicts) == 1:
            common[winner] = verdicts[0]
        else:
            common[winner] = plain_verdict(points, winner)
    return common


def run_race(timeline: Timeline, first: Moment, second: Moment) -> Race:
    shooters = {step.combatant for step in timeline.steps if step.source.kind is StepKind.SHOT}
    return Race(timeline, reach(timeline, first), reach(timeline, second), duel=shooters <= {first.who, second.who})


def units_behind(race: Race) -> int | None:
    """How many of the loser's Actions or rounds end between the two moments.

    If the losing moment is a mark or a time, and so nobody's, the winner's are counted.
    """
    won, lost = race.placed
    who = lost.point.who or won.point.who
    if who is None or won.at is None or lost.at is None or race.winner is Winner.TIE:
        return None
    return _units_between(race.timeline, who, won.at, lost.at)


def _units_between(timeline: Timeline, who: str, early: Fraction, late: Fraction) -> int:
    """How many of someone's Actions or rounds end after `early`, up to and including `late`."""
    clock = timeline.clock
    units = 0
    for turn in range(clock.turn_at(early), clock.turn_ending(late) + 1):
        granted = timeline.lane(who).granted(turn)
        units += clock.ended(turn, granted, late) - clock.ended(turn, granted, early)
    return units


def _never_down(timeline: Timeline, who: str | None) -> Timeline:
    """The fight run again, without the events and the recorded shots that put them down."""
    scenario = timeline.scenario
    events = []
    for event in scenario.events:
        fells_them = event.kind is EventKind.DOWN and event.subject == who
        if not fells_them or event in scenario.play.happened:  # what has been played cannot be taken out
            events.append(event)
    at_them = {shot.name for shot in timeline.shots if shot.target == who}
    results = tuple((name, roll) for name, roll in scenario.results if name not in at_them)
    return timeline_of(replace(scenario, events=tuple(events), results=results))


def margin_if_left_standing(race: Race) -> Fraction | None:
    """The margin or, if the loser went down first, what it would have been."""
    _, lost = race.placed
    if race.winner not in WINS or lost.status != Status.STOPPED:
        return race.margin
    unhurt = reach(_never_down(race.timeline, lost.point.who), lost.point)
    if race.winner is Winner.FIRST:
        return race._replace(second=unhurt).margin
    return race._replace(first=unhurt).margin


def answer(race: Race) -> str:
    """The verdict, when the winner comes, and how far behind the loser is."""
    timeline = race.timeline
    won, lost = race.placed
    if won.at is None:
        return f"{race.verdict}. {_never(timeline, won)} {_never(timeline, lost)}"
    if race.winner is Winner.TIE:
        return f"{race.verdict}: both come {timeline.when(won.at)}."
    when = timeline.when(won.at, won.step)
    if lost.at is None:
        return f"{race.verdict}, {when}. {_never(timeline, lost)}"
    words = f"{race.verdict}, by {seconds(lost.at - won.at)}, {when}"
    units = units_behind(race)
    if not units:
        return f"{words}."
    if lost.point.who in (None, won.point.who):
        return f"{words}, with {timeline.system.amount(units)} to spare."
    return f"{words}, and {lost.point.who} is {timeline.system.amount(units)} behind."


def mid_sentence(words: str, scenario: Scenario) -> str:
    """The words without their capital, unless they start with a name."""
    if words.startswith(scenario.names):
        return words
    return uncapitalised(words)


def _never(timeline: Timeline, missed: Reached) -> str:
    """A sentence on why a moment never comes and, for someone who goes down first, how near they got."""
    point = missed.point
    step = missed.step
    why = mid_sentence(missed.why.rstrip("."), timeline.scenario)
    if step and step.status == Status.STOPPED and step.closed is not None:
        unhurt = _never_down(timeline, point.who)
        end = reach(unhurt, point).at
        if end is not None:
            owed = _units_between(unhurt, step.combatant, step.closed, end - point.seconds)
            why += f", {timeline.system.amount(owed)} short"
    return f"{capitalised(point.label)} never comes: {why}."
