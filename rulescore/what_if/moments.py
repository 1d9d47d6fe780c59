"""The moments that can be raced or measured, and when a Timeline reaches them."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import inf
from typing import NamedTuple

from rulescore.core.edits.pairing import sources
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Among, Moment, Shot, Sign, Step
from rulescore.core.model.words import count, name_key, seconds
from rulescore.core.notation.forms import Reader
from rulescore.core.notation.grammar import MOMENT
from rulescore.core.notation.spelling import write_moment
from rulescore.core.notation.step_reader import read_moment
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.check import check_moment
from rulescore.core.rules.results.timeline import Fired, Lane, Status, StepResult, Timeline
from rulescore.core.rules.simulate import timeline_of


class Reached(NamedTuple):
    """When one run of the fight comes to a moment, or why it does not."""

    point: Moment
    status: Status
    at: Fraction | None  # None for never
    why: str = ""
    step: StepResult | None = None
    fired: Fired | None = None

    @property
    def time(self) -> Fraction | float:
        """When it comes, where never is infinitely late."""
        return inf if self.at is None else self.at


def find_moment(scenario: Scenario, text: str) -> Moment:
    """The moment that the text means. Raises Mistake if it names anything that the fight lacks."""
    moment = read_moment(text, Vocabulary.of(scenario))
    check_moment(scenario, moment, len(scenario.events))
    return moment


def find_raced_moment(scenario: Scenario, text: str) -> Moment:
    """The moment as it is raced or measured, with its label. A step that shoots stands for its next shot.

    Raises Mistake for one that has been played.
    """
    moment = find_moment(scenario, text).changed(partial(_as_raced, scenario))
    point = replace(moment, label=" or ".join(each.label for each in moment.alternatives))
    if scenario.now and _has_come(timeline_of(scenario), point):
        fix = "Choose a moment that is still to come, or ask about the fight as prepared."
        raise Mistake(f"{point.label} has been played", fix)
    return point


def _has_come(timeline: Timeline, point: Moment) -> bool:
    """Whether the Table's clock has reached it."""
    reached = reach(timeline, point)
    if reached.fired and timeline.to_come([reached.fired]):
        return False
    return reached.at is not None and reached.at <= timeline.scenario.now


def _as_raced(scenario: Scenario, moment: Moment) -> Moment:
    """One alternative, with its label. A step is held by its number, so that it survives a change of its words."""
    if moment.by_the_clock:
        return Moment(moment.seconds, label=f"the {seconds(moment.seconds)} mark")
    if moment.mark:
        mark = scenario.mark(moment.mark)
        raced = Moment(mark=mark, label=f"“{mark}”")
    elif moment.who:
        raced = _step_or_shot(scenario, moment.who, moment)
    else:
        raced = replace(moment, seconds=Fraction(0))
        raced = replace(raced, label=f"“{write_moment(raced)}”")
    if moment.seconds:
        return replace(raced, seconds=moment.seconds, label=f"{raced.label} + {seconds(moment.seconds)}")
    return raced


def _step_or_shot(scenario: Scenario, who: str, moment: Moment) -> Moment:
    """The shot that a moment in one of their steps stands for, or else that step's end."""
    number = scenario.awaited_step(moment, len(scenario.events))
    step = scenario.steps_of(who)[number - 1]
    shot = moment.shot
    if step.most_shots and not (moment.done or shot or moment.seconds):
        shot = 1
        if scenario.now and step.most_shots > 1:
            timeline = timeline_of(scenario)
            fired = timeline.step(who, number).shots
            played = len(fired) - len(timeline.to_come(fired))
            shot = int(min(played + 1, step.most_shots))
    label = step_label(scenario, who, number, shot)
    if step.most_shots and moment.done:
        label = f"the end of {label}"
    return Moment(who=who, step=number, shot=shot, label=label)


def shot_noun(step: Step) -> str:
    return "shot" if step.fires else "attack"


def step_label(scenario: Scenario, who: str, number: int, shot: int | None = None) -> str:
    """A step, or one of its shots, in a sentence. It says only enough to tell it from the rest of their plan."""
    steps = scenario.steps_of(who)
    step = steps[number - 1]
    words = f"“{step.text}”"
    if sum(other.text == step.text for other in steps) > 1:
        words += f" at step {number}"
    if not shot or step.most_shots == 1:
        return f"{who}’s {words}"
    which = f"first {shot_noun(step)}" if shot == 1 else f"{shot_noun(step)} {shot}"
    if sum(other.most_shots > 0 for other in steps) == 1:
        return f"{who}’s {which}"
    return f"{who}’s {which} of {words}"


def choices(timeline: Timeline) -> dict[str, str]:
    """Each moment still to come, as it is typed and as a menu shows it. A step of several shots has two."""
    scenario = timeline.scenario
    found = {}
    which = "next" if scenario.now else "first"
    have_fired = {shot.shooter for shot in scenario.play.shots}
    for lane in timeline.lanes:
        for step in filter(partial(is_to_come, timeline), lane.steps):
            moment = f"{lane.name} step {step.step}"
            if step.source.most_shots > 1:
                found[moment] = f"{moment}, {which} {shot_noun(step.source)}: {step.text}"
                found[f"{moment} done"] = f"{moment}, all done: {step.text}"
            else:
                found[moment] = f"{moment}: {step.text}"
        if lane.name not in have_fired and sum(step.source.fires for step in lane.steps) > 1:
            found[f"{lane.name} fires"] = f"{lane.name} first fires"
    for label in scenario.marks.values():
        if not (scenario.now and _has_come(timeline, Moment(mark=label))):
            found[f"mark {label}"] = label
    return found


def is_to_come(timeline: Timeline, step: StepResult) -> bool:
    """Whether any of the step is still to be played."""
    now = timeline.scenario.now
    return not (now and step.over_by(now)) or bool(timeline.to_come(step.shots))


def _opening(timeline: Timeline, steps: list[StepResult]) -> tuple[tuple[int, Fraction], StepResult]:
    """The step with their next shot, or else with one that they never take, or else their last. With its rank."""
    for step in steps:
        if shots := timeline.to_come(step.shots):
            return (0, shots[0].at), step
    for step in steps:
        if isinstance(step.source.act, Shot):
            return (1, Fraction(0)), step
    return (2, Fraction(0)), steps[-1]


def usual_moments(timeline: Timeline) -> list[str]:
    """One for each who has a step to come. The first two are the next shot of all, and the next by an enemy."""
    scenario = timeline.scenario
    openings = {}
    for lane in timeline.lanes:
        if steps := [step for step in lane.steps if is_to_come(timeline, step)]:
            openings[lane.name] = _opening(timeline, steps)
    names = sorted(openings, key=lambda name: openings[name][0])
    if names:
        foes = scenario.foes_of(names[0])
        names[1:] = sorted(names[1:], key=lambda name: name not in foes)
        names[:2] = sorted(names[:2], key=scenario.index_of)
    return [f"{name} step {openings[name][1].step}" for name in names]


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
    if before is after:
        return text
    for said, end in Reader(text, Vocabulary.of(before)).readings(MOMENT, 0):
        if said.keys() == {"who", "step"}:
            number = same_step(said["who"], said["step"], before, after)
            if number is None:
                return None
            return f"{_same_person(said['who'], before, after)} step {number}{text[end:]}"
    return text


def reach(timeline: Timeline, point: Moment) -> Reached:
    """When a moment from `find_raced_moment` comes: with the earliest of its alternatives."""
    reached = (_reach_one(timeline, each) for each in point.alternatives)
    return min(reached, key=lambda each: each.time)


def _reach_one(timeline: Timeline, point: Moment) -> Reached:
    if point.who and point.step:
        step = timeline.step(point.who, point.step)
        if point.shot and point.shot <= len(step.shots):
            fired = step.shots[point.shot - 1]
            return Reached(point, Status.DONE, fired.at + point.seconds, step=step, fired=fired)
        if point.shot or step.status is not Status.DONE or step.end is None:
            return Reached(point, step.status, None, why_not(step), step)
        return Reached(point, Status.DONE, step.end + point.seconds, step=step)
    times = [point.seconds]
    if point.sign:
        lanes = map(timeline.lane, timeline.scenario.watched_in(point))
        signs = [(lane.name, time) for lane in lanes for time in _times_of(point.sign, lane)]
        times = [time + point.seconds for name, time in signs if name in _watched_at(timeline, point, time)]
    elif point.mark:
        if name_key(point.mark) not in timeline.scenario.marks:
            raise Mistake(f"{point.label} is left out of this fight", "Measure a moment that stays in it.")
        times = [mark.at + point.seconds for mark in timeline.marks if name_key(mark.label) == name_key(point.mark)]
    if not times:
        return Reached(point, Status.BLOCKED, None, "Nothing that happens brings it on.")
    return Reached(point, Status.DONE, min(times))


def _watched_at(timeline: Timeline, point: Moment, time: Fraction) -> Sequence[str]:
    """Those whom the moment could mean then, since people can change sides."""
    world = timeline.world_at(time)
    if point.watched and point.watched.among is Among.SIDE:
        return world.sides.get(point.watched.name, ())
    return world.names


def _times_of(sign: Sign, lane: Lane) -> list[Fraction]:
    """Each time at which they fire, go down or come into sight."""
    if sign is Sign.FIRES:
        return [shot.at for step in lane.steps if step.source.fires for shot in step.shots]
    if sign is Sign.DOWN:
        return [time for time, _ in lane.outs if lane.is_down(time)]
    showings = [Fraction(0), *(end for _, end in lane.unseen if end)]
    return [time for time in showings if lane.in_sight(time)]


def step_of(timeline: Timeline, point: Moment) -> StepResult:
    """The step in which a moment comes. Raises Mistake for one that is in nobody's step, such as a mark."""
    reached = reach(timeline, point)
    if reached.step:
        return reached.step
    if reached.point.sign is Sign.FIRES and reached.at is not None:
        for shot in timeline.shots_at(reached.at - reached.point.seconds):
            step = timeline.step(shot.shooter, shot.step)
            if step.source.fires and shot.shooter in timeline.scenario.watched_in(reached.point):
                return step
    raise Mistake(f"{point.label} is not a step or a shot", 'Write it as "Crowe step 2", or "Crowe fires".')


def why_not(step: StepResult) -> str:
    return step.why.words if step.why else f"It is over after {count(len(step.shots), shot_noun(step.source))}."
