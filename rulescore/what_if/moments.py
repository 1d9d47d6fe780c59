"""The moments that can be raced or measured, and when a Timeline reaches them."""

import re
from fractions import Fraction
from math import inf
from typing import NamedTuple

from rulescore.core.edits.pairing import sources
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment, Shot, Step
from rulescore.core.model.words import count, name_key, seconds, suggest, tidy
from rulescore.core.notation.step_reader import read_moment
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.results.timeline import Fired, Lane, Status, StepResult, Timeline
from rulescore.core.rules.simulate import simulate

WHICH_PART = re.compile(r"(?i)(?P<step>.+? step \d+) (?:shot (?P<shot>\d{1,6})|(?P<done>done))")
OF_SOMEONE = re.compile(r"(?P<who>.+?) step (?P<step>\d{1,6})(?P<rest>.*)")


class Point(NamedTuple):
    """A shot, a step's end, a mark or a time, held so that it survives a change of number."""

    label: str
    who: str | None = None
    step: int = 0
    shot: int | None = None  # which of the step's shots, from 1; None is the step's end
    mark: str | None = None
    delay: Fraction = Fraction(0)


class Reached(NamedTuple):
    point: Point
    status: Status
    at: Fraction | None  # None for never
    why: str = ""
    step: StepResult | None = None
    fired: Fired | None = None


def find_point(scenario: Scenario, text: str) -> Point:
    """A step that shoots means its next shot. `Ash step 1 shot 2` and `Ash step 1 done` name its other moments."""
    text, words = tidy(text), Vocabulary.of(scenario)
    for label in scenario.marks.values():
        if name_key(text) in (name_key(f"mark {label}"), name_key(label)) and not words.known(text):
            return Point(f"“{label}”", mark=label)
    part = WHICH_PART.fullmatch(text)
    moment = read_moment(part["step"] if part else text, words)
    if moment.mark is not None:
        label = scenario.mark(moment.mark)
        later = f" + {seconds(moment.seconds)}" if moment.seconds else ""
        return Point(f"“{label}”{later}", mark=label, delay=moment.seconds)
    if moment.who is None:
        return Point(f"the {seconds(moment.seconds)} mark", delay=moment.seconds)
    if not words.known(moment.who):
        known = [*scenario.names, *scenario.marks.values()]
        raise Mistake(f'no combatant or mark called "{moment.who}"', suggest(moment.who, known))
    number = scenario.awaited_step(moment, len(scenario.events))
    step = scenario.steps_of(moment.who)[number - 1]
    end = Point(f"{moment.who}’s “{step.text}”", who=moment.who, step=number)
    if moment.seconds:
        return end._replace(label=f"{end.label} + {seconds(moment.seconds)}", delay=moment.seconds)
    shots = _shots_in(step)
    if part and part["shot"]:
        return _shot_of(end, int(part["shot"]), shots)
    if part and shots:
        return end._replace(label=f"the end of {end.label}")
    fired = simulate(scenario).step(moment.who, number).shots if scenario.now and shots > 1 else ()
    coming = next((each.name.shot for each in fired if each.at > scenario.now), 1)
    return _shot_of(end, coming, shots) if shots else end


def _shot_of(end: Point, shot: int, shots: float) -> Point:
    if not 1 <= shot <= shots:
        raise Mistake(f"{end.label} has no shot {shot}", "Name one that it has, counting from 1.")
    if shots == 1:
        return end._replace(shot=shot)
    which = "the first shot" if shot == 1 else f"shot {shot}"
    return end._replace(label=f"{which} of {end.label}", shot=shot)


def find_moment(scenario: Scenario, text: str) -> Moment:
    """A mark, a time or a step's end, as the rules hold it."""
    point = find_point(scenario, text)
    if (part := WHICH_PART.fullmatch(tidy(text))) and part["shot"]:
        raise Mistake("a fight cannot be cut short within a step", f'Give the shot’s time, or "{part["step"]}".')
    return Moment(point.delay, who=point.who, step=point.step or None, mark=point.mark)


def _shots_in(step: Step) -> float:
    if not isinstance(step.act, Shot):
        return 0
    return inf if step.act.keep_firing else step.act.times


def choices(scenario: Scenario) -> dict[str, str]:
    """Each moment as `find_point` reads it, and as a menu shows it. A step of several shots is there twice."""
    found = {}
    for name in scenario.names:
        for number, step in enumerate(scenario.steps_of(name), 1):
            moment = f"{name} step {number}"
            if _shots_in(step) > 1:
                found[moment] = f"{moment}, {'next' if scenario.now else 'first'} shot: {step.text}"
                found[f"{moment} done"] = f"{moment}, all done: {step.text}"
            else:
                found[moment] = f"{moment}: {step.text}"
    return found | {f"mark {label}": label for label in scenario.marks.values()}


def _opening(lane: Lane, now: Fraction) -> tuple[tuple[int, Fraction], str]:
    """Their next shot, or else one that they never get to take, or else their last step. With how to rank it."""
    for step in lane.steps:
        for shot in step.shots:
            if shot.at > now:
                return (0, shot.at), f"{lane.name} step {step.step}"
    for step in lane.steps:
        if isinstance(step.source.act, Shot):
            return (2 if step.over_by(now) else 1, now), f"{lane.name} step {step.step}"
    return (3, now), f"{lane.name} step {len(lane.steps)}"


def usual_moments(timeline: Timeline) -> list[str]:
    """One for each combatant. The first two are the next shot of all, and the next by an enemy of whoever takes it."""
    scenario = timeline.scenario
    openings = {lane.name: _opening(lane, scenario.now) for lane in timeline.lanes if lane.steps}
    names = sorted(openings, key=lambda name: openings[name][0])
    if names:
        foes = scenario.foes_of(names[0])
        names[1:] = sorted(names[1:], key=lambda name: name not in foes)
        names[:2] = sorted(names[:2], key=scenario.index_of)
    return [openings[name][1] for name in names]


def _same_person(name: str, before: Scenario, after: Scenario) -> str | None:
    if name in after.names:
        return name
    gone, new = set(before.names) - set(after.names), set(after.names) - set(before.names)
    return new.pop() if len(gone) == len(new) == 1 else None


def same_step(name: str, number: int, before: Scenario, after: Scenario) -> int | None:
    """The number that one of their steps has after an edit, unless it is gone."""
    if (renamed := _same_person(name, before, after)) is None:
        return None
    old_places = sources(before.steps_of(name), after.steps_of(renamed))
    return old_places.index(number - 1) + 1 if number - 1 in old_places else None


def followed(text: str, before: Scenario, after: Scenario) -> str | None:
    """Words that start `Ivo step 2`, as they must be after an edit to mean the same. None if that step is gone."""
    named = OF_SOMEONE.fullmatch(text)
    if named is None or named["who"] not in before.names:
        return text
    number = same_step(named["who"], int(named["step"]), before, after)
    return f"{_same_person(named['who'], before, after)} step {number}{named['rest']}" if number else None


def _going_on(timeline: Timeline, step: StepResult) -> StepResult:
    """A standing order that is given anew at the clock, as it is to vary one of its numbers, is still that order."""
    now, later = timeline.scenario.now, timeline.lane(step.combatant).steps[step.step :]
    if not (now and step.standing_order and step.closed == now):
        return step
    return next((each for each in reversed(later) if each.standing_order and each.given == now), step)


def reach(timeline: Timeline, point: Point) -> Reached:
    if point.who:
        begun = timeline.step(point.who, point.step)
        step = _going_on(timeline, begun)
        shots = step.shots if step is begun else (*begun.shots, *step.shots)
        if point.shot and point.shot <= len(shots):
            return Reached(point, Status.DONE, shots[point.shot - 1].at, step=step, fired=shots[point.shot - 1])
        if point.shot or step.status is not Status.DONE or step.end is None:
            return Reached(point, step.status, None, why_not(step), step)
        return Reached(point, Status.DONE, step.end + point.delay, step=step)
    if point.mark is None:
        return Reached(point, Status.DONE, point.delay)
    for mark in timeline.marks:
        if name_key(mark.label) == name_key(point.mark):
            return Reached(point, Status.DONE, mark.at + point.delay)
    if name_key(point.mark) not in timeline.scenario.marks:
        raise Mistake(f"{point.label} is left out of this fight", "Measure a moment that stays in it.")
    return Reached(point, Status.BLOCKED, None, "Nothing that happens brings it on.")


def why_not(step: StepResult) -> str:
    return step.why.words if step.why else f"It is over after {count(len(step.shots), 'shot')}."
