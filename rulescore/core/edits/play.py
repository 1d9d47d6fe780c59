"""Playing at the Table: recording and correcting results, and how everyone is at the clock (T5)."""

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
    scenario = timeline.scenario
    now = scenario.now
    fired = [shot for shot in timeline.shots if shot.at <= now]
    if fired:
        scenario = played_to(timeline, now)
    for name in rolled.keys() - {shot.name for shot in fired}:
        scenario = supposed_results.suppose(scenario, name, rolled[name])
    facts = [as_fact(shot)._replace(result=rolled.get(shot.name, shot.result)) for shot in fired]
    scenario = _with_shots(scenario, (*facts, *scenario.play.shots[len(fired) :]))
    for shot, fact in zip(fired, facts, strict=True):
        if shot.at < now and (shot.result is Roll.DOWN) != (fact.result is Roll.DOWN):
            return _corrected(scenario, shot.at)
    return scenario


def _with_shots(scenario: Scenario, shots: tuple[PlayedShot, ...]) -> Scenario:
    return replace(scenario, play=replace(scenario.play, shots=shots))


def _corrected(scenario: Scenario, since: Fraction) -> Scenario:
    """The fight played again from a fall that has changed. The clock goes back to the first shot that is new.

    A later result is kept if its shot still has the same shooter, instant, target, range and chance.
    """
    again = replay(replace(scenario, now=since))
    played = set(scenario.play.shots)
    new_shots = [shot.at for shot in again.shots if as_fact(shot) not in played and not shot.target_down]
    still_fired = set(map(as_fact, again.shots))
    scenario = _with_shots(scenario, tuple(shot for shot in scenario.play.shots if shot in still_fired))
    return played_to(replace(again, scenario=scenario), min([scenario.now, *new_shots]))


def cleared(before: Timeline, after: Timeline) -> list[Fired]:
    """The shots whose results went with a correction, since they are no longer the same shots."""
    still_fired = {as_fact(shot)._replace(result=None) for shot in after.shots}
    played = set(before.scenario.play.shots)
    rolled = (shot for shot in before.shots if shot.result and as_fact(shot) in played)
    return [shot for shot in rolled if as_fact(shot)._replace(result=None) not in still_fired]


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
    if (metres := lane.position_at(now)) is not None:
        unit = who.position.unit if who.position else timeline.system.distance_unit
        who = replace(who, position=Measure(round(metres / METRES_IN[unit], 2), unit))
    # Combat Actions that the attributes still give are left blank, so that they go on following them.
    if "actions" in timeline.system.reads and lane.actions_at(now) != (known_actions(who) or 0):
        who = replace(who, actions=lane.actions_at(now))
    return replace(
        who,
        weapon=who.weapon and guns[0],
        sidearm=who.sidearm and guns[-1],
        hits=timeline.hits_taken(name, now),
        to_hit=lane.to_hit_at(now),
        posture=lane.posture_at(now),
        cover=lane.cover_at(now) is not None,
    )
