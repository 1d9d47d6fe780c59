"""Playing at the Table: moving the clock on, recording results, and going back (T5)."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from rulescore.core.edits import supposed_results
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.model.scenario import PlayedShot, Scenario
from rulescore.core.model.steps import METRES_IN, Measure
from rulescore.core.rules.character import known_actions
from rulescore.core.rules.facts import as_fact, played_to, present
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
    again = replay(replace(scenario, now=since))
    clock = min([scenario.now, *_fresh(again)])
    standing = set(map(as_fact, again.shots))
    scenario = _with_shots(scenario, tuple(shot for shot in scenario.play.shots if shot in standing))
    return played_to(replace(again, scenario=scenario), clock)


def _fresh(timeline: Timeline) -> list[Fraction]:
    known = set(timeline.scenario.play.shots)
    return [shot.at for shot in timeline.shots if as_fact(shot) not in known and not shot.target_down]


def cleared(before: Timeline, after: Timeline) -> list[Fired]:
    """The shots whose results went with a correction, since they are no longer the same shots."""
    still = {as_fact(shot)._replace(result=None) for shot in after.shots}
    facts = set(before.scenario.play.shots)
    rolled = (shot for shot in before.shots if shot.result and as_fact(shot) in facts)
    return [shot for shot in rolled if as_fact(shot)._replace(result=None) not in still]


def in_its_place(scenario: Scenario, variant: Scenario) -> Scenario:
    """A variant as it would go on from the scenario's clock. It must agree with all that has been played."""
    return replace(variant, now=scenario.now, play=scenario.play)


def sheets(timeline: Timeline) -> tuple[Combatant, ...]:
    """Everyone, with the figures that they have at the clock."""
    if not timeline.scenario.now:
        return timeline.scenario.combatants
    return tuple(sheet(timeline, name) for name in timeline.scenario.names)


def sheet(timeline: Timeline, name: str) -> Combatant:
    """Someone as the Table shows them at the clock, with their wounds and cartridges."""
    now = timeline.scenario.now
    who = timeline.world_at(now).combatant(name)
    if name not in present(timeline.scenario):
        return who
    lane = timeline.lane(name)
    left = {change.slot: change.left for change in lane.ammunition if change.at <= now}
    guns = [replace(gun, loaded=left.get(slot, gun.loaded)) for slot, gun in enumerate(who.guns)]
    who = replace(who, weapon=who.weapon and guns[0], sidearm=who.sidearm and guns[-1])
    who = replace(who, hits=timeline.hits_taken(name, now))
    if (metres := lane.position_at(now)) is not None:
        unit = who.position.unit if who.position else timeline.system.distance_unit
        who = replace(who, position=Measure(round(metres / METRES_IN[unit], 2), unit))
    was_set = any(at <= now for at, _ in lane.actions[1:]) or known_actions(who) != known_actions(lane.who)
    if was_set and "actions" in timeline.system.reads and known_actions(who) != lane.actions_at(now):
        who = replace(who, actions=lane.actions_at(now))
    return replace(who, to_hit=lane.to_hit_at(now), posture=lane.posture_at(now), cover=lane.cover_at(now) is not None)
