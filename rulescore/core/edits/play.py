"""Playing at the Table: moving the clock on, recording results, and going back (T5)."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from rulescore.core.edits import supposed_results
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.model.scenario import PlayedShot, Scenario
from rulescore.core.model.steps import METRES_IN, Measure
from rulescore.core.model.words import count, seconds
from rulescore.core.rules.facts import as_fact, as_prepared, played_to, present, worded_as
from rulescore.core.rules.results.snapshot import INSTANT
from rulescore.core.rules.results.timeline import Fired, Timeline
from rulescore.core.rules.simulate import replay


def record(timeline: Timeline, rolled: Mapping[ShotName, Roll | None]) -> Scenario:
    """Give shots their results, or with None clear them. One that the clock has yet to reach is only supposed."""
    now = timeline.scenario.now
    fired = [shot for shot in timeline.shots if shot.at <= now]
    scenario = played_to(timeline, now) if fired else timeline.scenario
    for name in rolled.keys() - {shot.name for shot in fired}:
        scenario = supposed_results.suppose(scenario, name, rolled[name])
    facts = [as_fact(shot)._replace(result=rolled.get(shot.name, shot.result)) for shot in fired]
    scenario = _with_shots(scenario, (*facts, *scenario.play.shots[len(fired) :]))
    falls = [
        shot.at
        for shot, fact in zip(fired, facts, strict=True)
        if shot.at < now and (shot.result is Roll.DOWN) != (fact.result is Roll.DOWN)
    ]
    return _corrected(scenario, min(falls)) if falls else scenario


def _with_shots(scenario: Scenario, shots: tuple[PlayedShot, ...]) -> Scenario:
    return replace(scenario, play=replace(scenario.play, shots=shots))


def _corrected(scenario: Scenario, since: Fraction) -> Scenario:
    """What followed is played again, and the clock goes back to the first shot that has not been played."""
    again = replay(replace(scenario, now=_same_until(scenario, since)))
    clock = min([scenario.now, *_fresh(again)])
    standing = set(map(as_fact, again.shots))
    scenario = _with_shots(scenario, tuple(shot for shot in scenario.play.shots if shot in standing))
    return played_to(replace(again, scenario=scenario), clock)


def _fresh(timeline: Timeline) -> list[Fraction]:
    known = set(timeline.scenario.play.shots)
    return [shot.at for shot in timeline.shots if as_fact(shot) not in known and not shot.target_down]


def _same_until(scenario: Scenario, since: Fraction) -> Fraction:
    """Each stretch is judged by the figures of its own time, so that a later change of skill or light upsets none."""
    for (start, setup), (end, _) in pairwise([*scenario.play.setups, (scenario.now, scenario)]):
        if (start := max(start, since)) < end:
            stretch = replay(replace(setup, now=start + INSTANT, play=scenario.play))
            if fresh := [at for at in _fresh(stretch) if start < at <= end]:
                return fresh[0] - INSTANT
    return scenario.now


def cleared(before: Timeline, after: Timeline) -> list[Fired]:
    """The shots whose results went with a correction, since they are no longer the same shots."""
    still = {as_fact(shot)._replace(result=None) for shot in after.shots}
    facts = set(before.scenario.play.shots)
    rolled = (shot for shot in before.shots if shot.result and as_fact(shot) in facts)
    return [shot for shot in rolled if as_fact(shot)._replace(result=None) not in still]


def rewind(scenario: Scenario, to: Fraction | None) -> Scenario:
    """The fight as it stood when the clock left that moment or, with None, as it was prepared."""
    if to is None:
        return as_prepared(scenario)
    play = scenario.play
    setup = [setup for at, setup in play.setups if at <= to][-1]
    shots = tuple(shot for shot in play.shots if shot.at <= to)
    play = replace(play, shots=shots, format_2_until=min(play.format_2_until, to))
    return played_to(replay(replace(worded_as(scenario, setup), now=to, play=play)), to)


def taken_back(scenario: Scenario, rewound: Scenario) -> list[str]:
    """What a rewind undoes, in words."""
    lines = [f"{seconds(scenario.now - rewound.now)} of play"]
    if rolled := [shot for shot in scenario.play.shots if shot.result and shot not in rewound.play.shots]:
        falls = "".join(f"; {shot.target} down at {seconds(shot.at)}" for shot in rolled if shot.result is Roll.DOWN)
        lines.append(f"The {'result' if len(rolled) == 1 else 'results'} of {count(len(rolled), 'shot')}{falls}")
    lines += [event.text for event in scenario.events if event not in rewound.events]
    lines += [f"The cancelling of “{event.text}”" for event in rewound.events if event not in scenario.events]
    for who in scenario.combatants:
        if who.name not in rewound.names:
            lines.append(f"{who.name}, who was added")
        elif who != rewound.combatant(who.name):
            lines.append(f"Changes to {who.name}’s figures, plan or allocations")
    if (scenario.costs, scenario.conditions, scenario.enemies) != (rewound.costs, rewound.conditions, rewound.enemies):
        lines.append("Changes to the costs, the conditions or who fights whom")
    return lines


def in_its_place(scenario: Scenario, variant: Scenario) -> Scenario:
    """A variant as it would go on from the scenario's clock. It must agree with all that has been played."""
    return replace(variant, now=scenario.now, play=scenario.play)


def sheets(timeline: Timeline) -> tuple[Combatant, ...]:
    """Everyone, with the figures that they have at the clock."""
    scenario, here = timeline.scenario, present(timeline.scenario)
    return tuple(_sheet(timeline, who) if who.name in here else who for who in scenario.combatants)


def _sheet(timeline: Timeline, who: Combatant) -> Combatant:
    lane, now = timeline.lane(who.name), timeline.scenario.now
    if (metres := lane.position_at(now)) is not None:
        unit = who.position.unit if who.position else timeline.system.distance_unit
        who = replace(who, position=Measure(round(metres / METRES_IN[unit], 2), unit))
    if any(at <= now for at, _ in lane.actions[1:]):
        who = replace(who, actions=lane.actions_at(now))
    return replace(who, posture=lane.posture_at(now), cover=lane.cover_at(now) is not None)
