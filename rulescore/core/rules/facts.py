"""Writing down what has been played, and holding every later run of the fight to it (T5)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import zip_longest
from operator import itemgetter

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import Played
from rulescore.core.model.scenario import PlayedShot, PlayedStep, Scenario
from rulescore.core.model.steps import Act
from rulescore.core.model.words import seconds
from rulescore.core.rules import acts
from rulescore.core.rules.character import known_actions
from rulescore.core.rules.results.timeline import Fired, Status, StepResult, Timeline
from rulescore.core.rules.systems import SYSTEMS

Upset = tuple[Fraction, str]  # a fact that a run goes against: the time to rewind to, and the fact in words


def played_to(timeline: Timeline, now: Fraction) -> Scenario:
    """The fight with its clock at `now`. The supposed result of a shot that is reached becomes a fact."""
    scenario = timeline.scenario
    fired = (as_fact(shot) for shot in timeline.shots if shot.at <= now)
    # A correction can put the clock back. The results from beyond it wait for their shots to come again.
    waiting = (shot for shot in scenario.play.shots if shot.at > now and shot.result)
    play = replace(
        scenario.play,
        under=_under(scenario),
        steps=tuple(_steps(timeline, now)),
        shots=(*fired, *waiting),
        events=_events(timeline, now),
    )
    return with_starts(replace(scenario, now=now, play=play))


def _under(scenario: Scenario) -> str:
    return f"{scenario.system}, {scenario.clock}"


def with_starts(scenario: Scenario) -> Scenario:
    """The fight, with how each one started written down under the names that it has now."""
    here = present(scenario)
    starts = tuple(_start(scenario, who) for who in scenario.combatants if who.name in here)
    return replace(scenario, play=replace(scenario.play, starts=starts))


def _start(scenario: Scenario, who: Combatant) -> tuple[str, str, str]:
    """Their name, their Combat Actions if those are known and read, and all else that is shown of how they start."""
    actions = known_actions(who) if "actions" in SYSTEMS[scenario.system].reads else None
    shown = [who.side, who.posture, who.cover and "in cover", who.position, who.to_hit and f"{who.to_hit} to hit"]
    shown += [f"{acts.starts_with(gun)} loaded" for gun in who.guns if gun.capacity]
    return who.name, "" if actions is None else str(actions), ", ".join(map(str, filter(None, shown)))


def as_fact(shot: Fired) -> PlayedShot:
    """A shot as the record of play holds it."""
    chance = shot.odds.probability if shot.odds else None
    return PlayedShot(
        at=shot.at, shooter=shot.shooter, target=shot.target, chance=chance, result=shot.result, metres=shot.range
    )


def _events(timeline: Timeline, now: Fraction) -> tuple[tuple[Fraction, Event], ...]:
    """The events that have been played, with their times. Those at the clock itself can still be cancelled."""
    return tuple((each.at, each.event) for each in timeline.happenings if each.at < now)


def _end(step: StepResult, now: Fraction) -> Fraction | None:
    """When the step ended, if that has been played."""
    if step.closed is None or step.closed > now:
        return None
    paid_off = step.status is Status.DONE and step.spans and not step.standing_order
    if step.closed == now and not paid_off:
        return None  # an order or a result given at the clock ended it, and can still be taken back
    return step.closed


def is_played(timeline: Timeline, step: StepResult, now: Fraction) -> bool:
    """Whether the step is over, or has been paid into."""
    return _end(step, now) is not None or timeline.paid_by(step, now) > 0


def _steps(timeline: Timeline, now: Fraction) -> Iterator[PlayedStep]:
    """The steps that have been played, lane by lane."""
    for lane in timeline.lanes:
        for step in timeline.steps_around(lane, 0, float(now)):
            end = _end(step, now)
            paid = timeline.paid_by(step, now) if end is None else step.spent
            if paid or end is not None:
                metres = step.covered(paid) if step.source.move else Fraction(0)
                terms = _terms(timeline.scenario, step)
                yield PlayedStep(step.combatant, step.source, step.start, end, paid, metres, terms)


def _terms(scenario: Scenario, step: StepResult) -> str:
    """What a step's words leave open: whom its move headed for, and its act's row of the table."""
    terms: list[object] = []
    if step.quarry:
        terms.append(scenario.tie_name(step.quarry))
    if isinstance(step.source.act, Act):
        row = acts.cost_of(scenario, step.source.act)
        terms += [row.price, *sorted(row.uses or ()), row.effect]
    return ", ".join(map(str, filter(None, terms)))


def arriving(scenario: Scenario, events: Iterable[Event]) -> set[str]:
    """Those whom any of these events brings into the fight."""
    return {name for event in events if event.kind == EventKind.ARRIVE for name in scenario.subjects(event)}


def present(scenario: Scenario) -> set[str]:
    """Those who have been in the fight before the clock."""
    if not (scenario.in_play and scenario.now):
        return set()
    late = arriving(scenario, scenario.events) - arriving(scenario, scenario.play.happened)
    return set(scenario.names) - late


def hold_the_setup(scenario: Scenario) -> None:
    """Raises Played if the system, who was there or how they started is not as it was played."""
    if not (scenario.in_play and scenario.now):
        return
    if scenario.play.under != _under(scenario):
        raise Played("part of the fight, with the system and clock that it began with,")
    here = present(scenario)
    were_here = {name for name, _, _ in scenario.play.starts}
    for name in sorted(here ^ were_here):
        raise Played(f"the fight {'with' if name in were_here else 'without'} {name}")
    for name, actions, start in scenario.play.starts:
        _, actions_now, start_now = _start(scenario, scenario.combatant(name))
        if start != start_now:
            raise Played(f"how {name} starts ({start})")
        if actions not in ("", actions_now):  # a figure that was missing may be given
            raise Played(f"the number of Combat Actions that {name} starts with")


def hold_the_run(timeline: Timeline) -> None:
    """Raises Played, for the earliest fact that this run goes against."""
    scenario = timeline.scenario
    upsets = []
    if scenario.in_play and scenario.now:
        upsets = [*_upset_steps(timeline), *_upset_events(timeline)]
    if not upsets and (scenario.in_play or scenario.play.shots):
        upsets = list(_upset_shots(timeline))
    if upsets:
        since, what = min(upsets, key=itemgetter(0))
        raise Played(what, since)


def _upset_steps(timeline: Timeline) -> Iterator[Upset]:
    """Each played step that now goes otherwise, and each step that would be new in the past."""
    now = timeline.scenario.now
    facts = _by_combatant(timeline.scenario.play.steps)
    replayed = _by_combatant(_steps(timeline, now))
    for name in facts | replayed:
        for fact, again in zip_longest(facts[name], replayed[name]):
            if fact is None:
                yield _begun(again), f"{name}’s time from {seconds(_begun(again))}"
            elif again is None or not _same_step(fact, again, now):
                yield _begun(fact), f"{name}’s “{fact.step.text}”"


def _by_combatant(steps: Iterable[PlayedStep]) -> dict[str, list[PlayedStep]]:
    grouped = defaultdict(list)
    for step in steps:
        grouped[step.who].append(step)
    return grouped


def _begun(step: PlayedStep) -> Fraction:
    """Its start or, if it took no time, its end."""
    if step.start is None:
        return step.end or Fraction(0)
    return step.start


def _same_step(fact: PlayedStep, again: PlayedStep, now: Fraction) -> bool:
    """Whether a step goes as it was played. It may be reworded and, if it was under way, may end at the clock."""
    if (fact.step.act, fact.step.move) != (again.step.act, again.step.move):
        return False
    if fact.end is None and again.end == now:
        again = again._replace(end=None)
    return again._replace(step=fact.step) == fact


def _upset_shots(timeline: Timeline) -> Iterator[Upset]:
    """Each shot that is lost or gained, by when, who and at whom. The engine takes the rest from the record."""
    now = timeline.scenario.now
    facts = Counter(shot[:3] for shot in timeline.scenario.play.shots if shot.at <= now)
    replayed = Counter((shot.at, shot.shooter, shot.target) for shot in timeline.shots if shot.at <= now)
    gained = [shot for shot in replayed - facts if shot[0] < now]  # Fire now can add one at the clock
    for at, shooter, _ in sorted(facts - replayed) + gained:
        yield Fraction(timeline.clock.start(timeline.clock.turn_ending(at))), f"{shooter}’s fire at {seconds(at)}"


def _upset_events(timeline: Timeline) -> Iterator[Upset]:
    """The first event that is lost or gained."""
    scenario = timeline.scenario
    for fact, again in zip_longest(scenario.play.events, _events(timeline, scenario.now)):
        if fact and again and (fact == again or _gist(*fact) == _gist(*again)):
            continue
        if fact is None or (again and again[0] < fact[0]):
            yield again[0], f"the fight at {seconds(again[0])}, without “{again[1].text}”,"
        else:
            yield fact[0], f"“{fact[1].text}”"
        return


def _gist(at: Fraction, event: Event) -> tuple[Fraction, Event]:
    """What must stay the same of a played event. Its orders are held one by one, as each is begun."""
    return at, replace(event, text="", steps=(), given=None)
