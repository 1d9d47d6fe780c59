"""Which of two moments comes first, and by how much."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from ..files.notation import read_moment
from ..files.vocabulary import Vocabulary
from ..rules.problems import Mistake
from ..rules.scenario import Scenario
from ..rules.simulate import simulate
from ..rules.steps import Shot
from ..rules.timeline import StepResult, Timeline
from ..rules.words import capitalised, count, name_key, seconds, suggest, tidy


class Point(NamedTuple):
    """A step's end, a mark or a time, held by position so that it survives a change of number."""

    label: str
    who: str | None = None
    step: int = 0
    event: int | None = None
    delay: Fraction = Fraction(0)
    verb: str = "comes"


class Reached(NamedTuple):
    status: str
    at: Fraction | None  # None for never
    why: str = ""
    step: StepResult | None = None


class Race(NamedTuple):
    points: tuple[Point, Point]
    reached: tuple[Reached, Reached]

    @property
    def winner(self) -> int | None:
        """0 or 1. None for a tie, or when neither ever comes."""
        one, other = (each.at for each in self.reached)
        if one == other:
            return None
        return 0 if other is None or (one is not None and one < other) else 1

    @property
    def outcome(self) -> str:
        if self.winner is None:
            return "neither" if self.reached[0].at is None else "tie"
        return ("first", "second")[self.winner]

    @property
    def margin(self) -> Fraction | None:
        """How far ahead the first is, if both come."""
        one, other = (each.at for each in self.reached)
        return None if one is None or other is None else other - one


def find_point(scenario: Scenario, text: str) -> Point:
    text, words = tidy(text), Vocabulary.of(scenario)
    marks = {index: event.subject for index, event in enumerate(scenario.events) if event.kind == "mark"}
    for index, label in marks.items():
        if name_key(text) in (name_key(f"mark {label}"), name_key(label)) and not words.known(text):
            return Point(f"“{label}”", event=index)
    moment = read_moment(text, words)
    if moment.who is None:
        return Point(f"the {seconds(moment.seconds)} mark", delay=moment.seconds)
    if not words.known(moment.who):
        raise Mistake(
            f'no combatant or mark called "{moment.who}"', suggest(moment.who, [*scenario.names, *marks.values()])
        )
    number = scenario.awaited_step(moment, len(scenario.events))
    step = scenario.steps_of(moment.who)[number - 1]
    label = f"{moment.who}’s “{step.text}”" + (f" + {seconds(moment.seconds)}" if moment.seconds else "")
    verb = "fires" if isinstance(step.act, Shot) and not moment.seconds else "finishes"
    return Point(label, moment.who, number, None, moment.seconds, verb)


def reach(timeline: Timeline, point: Point) -> Reached:
    if point.who:
        step = timeline.lane(point.who).steps[point.step - 1]
        if step.status == "done" and step.end is not None:
            return Reached("done", step.end + point.delay, step=step)
        return Reached(step.status, None, step.notes[-1].words, step)
    if point.event is None:
        return Reached("done", point.delay)
    event = timeline.scenario.events[point.event]
    for happening in timeline.happenings:
        if happening.event is event:
            return Reached("done", happening.at)
    return Reached("blocked", None, f"It is tied to a step of {event.at.who}’s that never gets done.")


def run_race(timeline: Timeline, first: Point, second: Point) -> Race:
    return Race((first, second), (reach(timeline, first), reach(timeline, second)))


def verdict(points: tuple[Point, Point], outcome: str) -> str:
    """`Guard fires first`."""
    if outcome not in ("first", "second"):
        return {"tie": "It is a tie", "neither": "Neither happens"}[outcome]
    point = points[outcome == "second"]
    if points[0].who == points[1].who or not point.who:
        return f"{capitalised(point.label)} comes first"
    return f"{point.who} {point.verb} first"


def units_behind(timeline: Timeline, race: Race) -> tuple[int, str] | None:
    """The Actions or rounds between the two, and whose they are: the loser's, or else the winner's."""
    if race.winner is None or race.margin is None:
        return None
    who = race.points[1 - race.winner].who or race.points[race.winner].who
    if who is None:
        return None
    early, late = sorted(each.at for each in race.reached if each.at is not None)
    return _units_between(timeline, who, early, late), who


def _units_between(timeline: Timeline, who: str, early: Fraction, late: Fraction) -> int:
    lane, clock = timeline.lane(who), timeline.clock
    turns = range(clock.turn_at(early), clock.turn_ending(late) + 1)
    ended = (clock.ended(t, lane.granted(t), late) - clock.ended(t, lane.granted(t), early) for t in turns)
    return sum(ended)


def left_standing(timeline: Timeline, point: Point) -> Timeline:
    """The same fight, except that whoever the point belongs to never goes down."""
    events = tuple(e for e in timeline.scenario.events if (e.kind, e.subject) != ("down", point.who))
    return simulate(replace(timeline.scenario, events=events))


def margin_if_standing(timeline: Timeline, race: Race) -> Fraction | None:
    """The margin or, if the loser went down first, what it would have been."""
    if race.winner is None or race.reached[loser := 1 - race.winner].status != "stopped":
        return race.margin
    won, point = race.reached[race.winner], race.points[loser]
    lost = reach(left_standing(timeline, point), point)
    return Race(race.points, (won, lost) if loser else (lost, won)).margin


def answer(timeline: Timeline, race: Race) -> str:
    lead, (one, other) = verdict(race.points, race.outcome), race.reached
    if race.outcome == "tie":
        return f"{lead}: both come at {seconds(one.at or 0)}."
    if race.winner is None:
        return (
            f"{lead}: "
            + "; ".join(_never(timeline, *pair) for pair in zip(race.points, race.reached, strict=True))
            + "."
        )
    won, lost = (one, other) if race.winner == 0 else (other, one)
    if race.margin is None:
        return f"{lead}, at {seconds(won.at or 0)}; {_never(timeline, race.points[1 - race.winner], lost)}."
    margin = seconds(abs(race.margin))
    if behind := units_behind(timeline, race):
        amount, who = behind
        whole = f"{amount} of {who}’s Actions" if timeline.system.has_actions else count(amount, "round")
        margin += f" ({whole if amount else f'less than one {timeline.system.unit}'})"
    return f"{lead}, by {margin}: {seconds(won.at or 0)} against {seconds(lost.at or 0)}."


def _never(timeline: Timeline, point: Point, reached: Reached) -> str:
    step, short = reached.step, ""
    if step and step.status == "stopped":
        standing = left_standing(timeline, point)
        if (end := reach(standing, point).at) is not None:
            owed = _units_between(standing, step.combatant, step.closed or Fraction(0), end - point.delay)
            short = f", {count(owed, timeline.system.unit)} short; left standing, it would come at {seconds(end)}"
    why = reached.why.rstrip(".")
    why = why[0].lower() + why[1:] if why.split()[0] in ("It", "The", "These", "Given", "Dropped") else why
    return f"{point.label} never comes ({why}{short})"
