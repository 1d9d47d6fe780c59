"""Writing down what has been played, and holding every later run of the fight to it (T5)."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import zip_longest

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


def played_to(timeline: Timeline, now: Fraction) -> Scenario:
    """The fight with its clock at `now`. The supposed result of a shot that is reached becomes a fact."""
    scenario = timeline.scenario
    waiting = (shot for shot in scenario.play.shots if shot.at > now and shot.result)
    play = replace(
        scenario.play,
        under=_under(scenario),
        steps=tuple(_steps(timeline, now)),
        shots=(*map(as_fact, _fired_by(timeline, now)), *waiting),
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
    chance = shot.odds.probability if shot.odds else None
    return PlayedShot(
        at=shot.at, shooter=shot.shooter, target=shot.target, chance=chance, result=shot.result, metres=shot.range
    )


def _fired_by(timeline: Timeline, now: Fraction) -> list[Fired]:
    return [shot for shot in timeline.shots if shot.at <= now]


def _events(timeline: Timeline, now: Fraction) -> tuple[tuple[Fraction, Event], ...]:
    """Those at the clock itself can still be cancelled."""
    return tuple((each.at, each.event) for each in timeline.happenings if each.at < now)


def _end(step: StepResult, now: Fraction) -> Fraction | None:
    """Orders and results given at the clock can end a step then, and can still be taken back."""
    paid_off = step.status is Status.DONE and bool(step.spans) and not step.standing_order
    return step.closed if step.closed is not None and (step.closed < now or (paid_off and step.closed == now)) else None


def is_played(timeline: Timeline, step: StepResult, now: Fraction) -> bool:
    return _end(step, now) is not None or timeline.paid_by(step, now) > 0


def _steps(timeline: Timeline, now: Fraction) -> Iterator[PlayedStep]:
    for lane in timeline.lanes:
        for step in timeline.steps_around(lane, 0, float(now)):
            end = _end(step, now)
            paid = timeline.paid_by(step, now) if end is None else step.spent
            if paid or end is not None:
                metres = step.covered(paid) if step.source.move else Fraction(0)
                yield PlayedStep(
                    step.combatant, step.source, step.start, end, paid, metres, _terms(timeline.scenario, step)
                )


def _terms(scenario: Scenario, step: StepResult) -> str:
    terms: list[object] = []
    if step.quarry:
        terms.append(scenario.tie_name(step.quarry))
    if isinstance(step.source.act, Act):
        row = acts.cost_of(scenario, step.source.act)
        terms += [row.price, *sorted(row.uses or ()), row.effect]
    return ", ".join(map(str, filter(None, terms)))


def arriving(scenario: Scenario, events: Iterable[Event]) -> set[str]:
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
        raise Played(f"part of the fight, in {scenario.play.under},")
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
        since, what = min(upsets, key=lambda upset: upset[0])
        raise Played(what, since)


def _upset_steps(timeline: Timeline) -> Iterator[tuple[Fraction, str]]:
    now = timeline.scenario.now
    runs: dict[str, tuple[list[PlayedStep], list[PlayedStep]]] = {}
    for which, steps in enumerate((timeline.scenario.play.steps, _steps(timeline, now))):
        for step in steps:
            runs.setdefault(step.who, ([], []))[which].append(step)
    for facts, replayed in runs.values():
        for fact, again in zip_longest(facts, replayed):
            if fact is None:
                yield _begun(again), f"{again.who}’s time from {seconds(_begun(again))}"
            elif again is None or not _same_step(fact, again, now):
                yield _begun(fact), f"{fact.who}’s “{fact.step.text}”"


def _begun(step: PlayedStep) -> Fraction:
    return (step.end if step.start is None else step.start) or Fraction(0)


def _same_step(fact: PlayedStep, again: PlayedStep, now: Fraction) -> bool:
    if (fact.step.act, fact.step.move, fact.terms) != (again.step.act, again.step.move, again.terms):
        return False
    ended_at_the_clock = fact.end is None and again.end == now
    same_work = (fact.start, fact.paid, fact.metres) == (again.start, again.paid, again.metres)
    return same_work and (fact.end == again.end or ended_at_the_clock)


def _upset_shots(timeline: Timeline) -> Iterator[tuple[Fraction, str]]:
    """The engine takes each one's chance and result from its fact. Fire now can add a shot at the clock."""
    now = timeline.scenario.now
    facts = sorted(shot[:3] for shot in timeline.scenario.play.shots if shot.at <= now)
    replayed = sorted((shot.at, shot.shooter, shot.target) for shot in _fired_by(timeline, now))
    if facts == replayed:
        return
    lost = [shot for shot in facts if facts.count(shot) > replayed.count(shot)]
    gained = [shot for shot in replayed if shot[0] < now and replayed.count(shot) > facts.count(shot)]
    for at, shooter, _ in lost + gained:
        yield Fraction(timeline.clock.start(timeline.clock.turn_ending(at))), f"{shooter}’s fire at {seconds(at)}"


def _upset_events(timeline: Timeline) -> Iterator[tuple[Fraction, str]]:
    """An order's steps are held one by one, as each is begun."""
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
    return at, replace(event, text="", steps=(), given=None)
