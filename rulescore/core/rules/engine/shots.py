"""Judging a shot: its range, its odds and its recorded result (B8, S1 to S4, S6)."""

from fractions import Fraction

from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import HEX, METRES_IN, Measure, Way
from rulescore.core.model.words import number
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.script import ShotOdds
from rulescore.core.rules.engine.state import Attack, Fighter, Shooting
from rulescore.core.rules.odds import STATE_IT, Odds, Scene, lacking, table_odds
from rulescore.core.rules.results.lane import Out
from rulescore.core.rules.systems import covered


def judge(fight: Fight, attack: Attack, target_moving: bool) -> None:
    """Fill in an attack's odds and result. Odds are cached, keyed by everything that they depend on."""
    task = attack.task
    target = attack.target
    shooter = task.owner
    circumstances = (
        fight.billing,
        shooter.name,
        task.planned.step.text,
        task.revisions,
        attack.gun is shooter.who.weapon,
        shooter.to_hit,
        attack.aim,
        attack.moving,
        target_moving,
        shooter.pose,
        target.pose,
        shooter.spot,
        target.spot,
    )
    shot_odds = fight.script.known_odds.get(circumstances)
    if shot_odds is None:
        shot_odds = _work_out_odds(fight, attack, target_moving)
        fight.script.known_odds[circumstances] = shot_odds
    attack.shot_odds = shot_odds
    attack.target_down = target.out is Out.DOWN
    if rolled := fight.scenario.rolled:
        attack.result = rolled.get(attack.name)
    if fight.scenario.play.shots:
        _apply_played_result(fight, attack)


def _apply_played_result(fight: Fight, attack: Attack) -> None:
    """Give a shot that was played at the Table the range, the chance and the result that it had there (T5).

    The record must have the same time, shooter and target. Correcting an earlier result can leave records that are
    later than the Table's clock. Such a record is used only if the shot's chance is also unchanged.
    """
    at = fight.ticks.seconds(attack.at)
    now = fight.scenario.now  # the Table's clock
    key = at, attack.task.owner.name
    played = fight.script.played_shots.get(key, [])
    index = fight.shots_judged[key]  # one shooter may fire several shots at one instant
    fight.shots_judged[key] += 1
    if at < now:
        attack.result = None
    if index >= len(played) or played[index].target != attack.target.name:
        return
    played_shot = played[index]
    odds = attack.shot_odds.odds
    chance = odds.probability if odds else None
    same_chance = played_shot.chance == chance
    # A shot may have been rolled just before a change was made at its instant.
    may_have_changed = at == now or any(event.given == at for event in fight.scenario.changes)
    is_past = at < now or (may_have_changed and played_shot.result)
    if at <= now or is_past or (same_chance and played_shot.result):
        attack.result = played_shot.result
    if is_past and not same_chance:
        attack.shot_odds = _as_played(played_shot.metres, played_shot.chance)
    elif is_past:
        attack.shot_odds = attack.shot_odds._replace(metres=played_shot.metres)


def _as_played(metres: Fraction | None, chance: Fraction | None) -> ShotOdds:
    if chance is None:
        return ShotOdds(metres, lacking=Mistake("it was played without one", "Rewind to play it again."))
    return ShotOdds(metres, Odds(chance, played=True), float(chance))


def _range(fight: Fight, task: Shooting, target: Fighter) -> Measure | None:
    """The range that the step gives, or else the distance between the two, if both have positions."""
    shooter = task.owner
    if task.shot.range or shooter.position is None or target.position is None:
        return task.shot.range
    unit = fight.script.system.distance_unit
    if shooter.who.position:
        unit = shooter.who.position.unit
    return Measure(abs(shooter.position - target.position) / METRES_IN[unit], unit)


def out_of_reach(fight: Fight, task: Shooting, target: Fighter) -> Note | None:
    """Why the attack cannot begin, if it is a physical one and its target is too far off (N4)."""
    if not task.shot.physical or task.aim or task.owner.striking == (task, target):
        return None
    distance = _range(fight, task, target)
    if distance is None:
        return None
    metres = distance.metric
    # Ground that they cover toward the target in the same round or impulse counts.
    for move in {task, *fight.moves_now}:
        course = move.course
        closes = move.owner is task.owner and course and course.quarry is target and course.way != Way.AWAY
        if course and closes and not task.shot.range:
            metres -= covered(move.bill, move.paid + (move is task)) - course.carried
    if metres <= HEX:
        return None
    gap = f"{number(distance.amount)} {distance.unit}"
    return ruling("N4", f"{target.name} is {gap} away, and a physical attack reaches 6 ft.")


def _work_out_odds(fight: Fight, attack: Attack, target_moving: bool) -> ShotOdds:
    """A stated chance wins over the table's."""
    shooter = attack.task.owner
    target = attack.target
    shot = attack.task.shot
    distance = _range(fight, attack.task, target)
    metres = distance.metric if distance else None
    if shot.chance is not None:
        return ShotOdds(metres, Odds(shot.chance), float(shot.chance))
    if why := _off_the_table(fight, attack):
        return ShotOdds(metres, lacking=Mistake(why, f"Nothing is guessed: {STATE_IT}."))
    if distance is None:
        return ShotOdds(lacking=lacking(shooter.who, attack.gun, has_range=False))
    scene = Scene(
        shooter=shooter.who,
        weapon=attack.gun,
        aim=attack.aim or 1,
        range=distance,
        conditions=(*shooter.pose.stance, target.pose.exposure, *fight.world.conditions, *shot.conditions),
        moving=attack.moving,
        target_moving=target_moving,
        to_hit=shooter.to_hit,
    )
    try:
        odds = table_odds(scene)
    except Mistake as mistake:
        return ShotOdds(metres, lacking=mistake.with_traceback(None))
    return ShotOdds(metres, odds, float(odds.probability))


def _off_the_table(fight: Fight, attack: Attack) -> str | None:
    """Why the table of odds does not cover this attack, if it does not."""
    system = fight.script.system
    shot = attack.task.shot
    if not system.has_odds:
        return f"the text of {system.title} gives no odds"
    if shot.physical:
        return "the table gives no odds for a physical attack"
    if shot.burst:
        return "the table gives odds for single shots, and none for a burst"
    return None
