"""Writing down what has been played, and holding every later run of the fight to it (T5)."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import zip_longest

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import Played
from rulescore.core.model.scenario import Play, PlayedShot, PlayedStep, Scenario
from rulescore.core.model.steps import Act, StepKind
from rulescore.core.model.words import seconds
from rulescore.core.rules import acts
from rulescore.core.rules.character import known_actions
from rulescore.core.rules.results.timeline import Fired, Status, StepResult, Timeline
from rulescore.core.rules.systems import SYSTEMS


def played_to(timeline: Timeline, now: Fraction) -> Scenario:
    """The fight with its clock at `now`. The supposed result of a shot that is reached becomes a fact."""
    scenario, play = timeline.scenario, timeline.scenario.play
    fired = _fired_by(timeline, now)
    reached = {shot.name for shot in fired}
    waiting = (shot for shot in play.shots if shot.at > now and shot.result)
    play = replace(
        play,
        setups=_setups(scenario, min(scenario.now, now)),
        steps=tuple(_steps(timeline, now)),
        shots=(*map(as_fact, fired), *waiting),
        events=_events(timeline, now),
    )
    supposed = tuple((name, roll) for name, roll in scenario.results if name not in reached)
    return replace(scenario, now=now, play=play, results=supposed)


def taken_as_played(timeline: Timeline) -> Scenario:
    """For a fight that has a clock and results, but no record: one typed so, or saved in format 2."""
    played = played_to(timeline, timeline.scenario.now)
    return replace(played, play=replace(played.play, setups=((Fraction(0), setup_of(played)),)))


def as_prepared(scenario: Scenario) -> Scenario:
    """A fight as it was before play began, with its names and notes as they are now."""
    if not scenario.in_play:
        return replace(scenario, now=Fraction(0), play=Play())
    return worded_as(scenario, scenario.play.setups[0][1])


def worded_as(scenario: Scenario, setup: Scenario) -> Scenario:
    """An earlier setup, with what is no part of play as it is now. Going back never reveals anyone."""
    people = {who.name: who for who in scenario.combatants}

    def worded(was: Combatant) -> Combatant:
        who = people.get(was.name, was)
        return replace(was, notes=who.notes, extra=who.extra, hidden=was.hidden or who.hidden)

    combatants = tuple(map(worded, setup.combatants))
    return replace(setup, title=scenario.title, notes=scenario.notes, variants=scenario.variants, combatants=combatants)


def setup_of(scenario: Scenario) -> Scenario:
    return replace(scenario, title="", notes="", variants=(), now=Fraction(0), play=Play())


def _setups(scenario: Scenario, changed_at: Fraction) -> tuple[tuple[Fraction, Scenario], ...]:
    setup = setup_of(scenario)
    prepared, *changes = scenario.play.setups or ((Fraction(0), setup),)
    setups = (prepared, *(change for change in changes if change[0] < changed_at))
    return setups if setups[-1][1] == setup else (*setups, (changed_at, setup))


def as_fact(shot: Fired) -> PlayedShot:
    chance = shot.odds.probability if shot.odds else None
    return PlayedShot(at=shot.at, shooter=shot.shooter, target=shot.target, chance=chance, result=shot.result)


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
                yield PlayedStep(step.combatant, step.source, step.start, end, paid, metres)


def arriving(scenario: Scenario, events: Iterable[Event]) -> set[str]:
    return {name for event in events if event.kind == EventKind.ARRIVE for name in scenario.subjects(event)}


def present(scenario: Scenario) -> set[str]:
    """Those who have been in the fight before the clock."""
    if not (scenario.in_play and scenario.now):
        return set()
    late = arriving(scenario, scenario.events) - arriving(scenario, scenario.play.happened)
    return set(scenario.names) - late


def hold_the_setup(scenario: Scenario) -> None:
    """Raises Played if anything that the past rests on differs from when the clock last moved."""
    if not (scenario.in_play and scenario.now):
        return
    sealed = replace(scenario.play.setups[-1][1], now=scenario.now, play=scenario.play)
    if (scenario.system, scenario.clock) != (sealed.system, sealed.clock):
        raise Played(f"part of the fight, in {SYSTEMS[sealed.system].title},")
    here, were_here = present(scenario), present(sealed)
    for name in sorted(here ^ were_here):
        raise Played(f"the fight {'with' if name in were_here else 'without'} {name}")
    for name in sorted(here):
        _hold_the_sheet(scenario, sealed.combatant(name), scenario.combatant(name))
    if (scenario.costs, scenario.pinned) != (sealed.costs, sealed.pinned):
        _hold_the_costs(sealed, scenario)


def _hold_the_sheet(scenario: Scenario, was: Combatant, who: Combatant) -> None:
    """A figure that was missing may be given, since nothing can have read it."""
    if who == was:
        return
    system = SYSTEMS[scenario.system]
    if (who.posture, who.cover, who.position) != (was.posture, was.cover, was.position):
        raise Played(f"where and how {who.name} starts")
    if "actions" in system.reads and known_actions(was) not in (None, known_actions(who)):
        raise Played(f"the number of Combat Actions that {who.name} starts with")
    handled = (each.step.kind in (StepKind.SHOT, StepKind.LOAD) for each in scenario.play.steps if each.who == who.name)
    if _cartridges(who)[: len(was.guns) or None] != _cartridges(was) and any(handled):
        raise Played(f"what {who.name}’s weapon starts with")
    clock, before, after = system.clock(scenario), _fixed(scenario, was), _fixed(scenario, who)
    for turn in range(1, clock.turn_ending(scenario.now) + 1):
        if before.get(turn) != after.get(turn):
            raise Played(f"{who.name}’s {system.turn_name(turn)}", Fraction(clock.start(turn)))


def _cartridges(who: Combatant) -> list[tuple[int | None, int | None, int | None]]:
    return [(acts.starts_with(gun), gun.capacity, gun.burst) for gun in who.guns]


def _fixed(scenario: Scenario, who: Combatant) -> dict[int, dict[int, int]]:
    """By Phase and step, leaving out the steps that get nothing: a step added later is one of those."""
    rows = SYSTEMS[scenario.system].fixed_turns(who).items()
    return {turn: {place: share for place, share in enumerate(row) if share} for turn, row in rows}


def _hold_the_costs(sealed: Scenario, scenario: Scenario) -> None:
    for played in scenario.play.steps:
        act = played.step.act
        if isinstance(act, Act) and acts.cost_of(sealed, act) != acts.cost_of(scenario, act):
            raise Played(f"“{act.name}”, at its cost,", played.start)


def hold_the_run(timeline: Timeline) -> None:
    """Raises Played, for the earliest fact that this run goes against."""
    scenario = timeline.scenario
    if not (scenario.in_play and scenario.now):
        return
    upsets = [*_upset_steps(timeline), *_upset_events(timeline)] or list(_upset_shots(timeline))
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
    if (fact.step.act, fact.step.move) != (again.step.act, again.step.move):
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
    return at, replace(event, text="", steps=())
