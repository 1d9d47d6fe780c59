"""The orders that a GM is likeliest to give someone next, each for a button of its own."""

from dataclasses import replace
from fractions import Fraction

from rulescore.core.model.steps import Act, Among, Load, Posture, Shot, Step, Verb
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.acts import POSTURE_ROWS
from rulescore.core.rules.pose import Cover
from rulescore.core.rules.results.snapshot import Snapshot, enemies_by_nearness
from rulescore.core.rules.results.timeline import Timeline


def _shots(timeline: Timeline, state: Snapshot, now: Fraction, last: Shot | None) -> dict[str, Shot]:
    """The likely shots, by their labels. They copy the aim and manner of `last`, the latest shot begun, if any."""
    lane = state.lane
    foes = enemies_by_nearness(timeline, lane.name, now)
    unarmed = lane.gun_at(now) is None and last is None
    if unarmed or not foes or state.cartridges == 0:
        return {}
    model = last or timeline.system.first_shot
    single = replace(model, keep_firing=False, among=Among.ONE, until=None)
    others = [foe for foe in foes if foe != single.target]
    # A stated range or chance applied to the last target, so it is dropped for a new one.
    retargetable = replace(single, range=None, chance=None)
    shots = {}
    if state.cartridges is not None and not model.physical:
        order = single
        if single.target not in foes:
            order = replace(retargetable, target="", among=Among.ENEMY)
        shots["Keep firing"] = replace(order, keep_firing=True, verb=Verb.AIM, times=1, hold=False)
    if others:
        shots["Next enemy"] = replace(retargetable, target=others[0])
    return shots


def _repeatable(timeline: Timeline, state: Snapshot, now: Fraction, step: Step) -> bool:
    """Whether a step could be done again: a plain move, or a single shot at someone who is still in the fight."""
    if isinstance(step.act, Shot):
        has_target = step.target is None or timeline.lane(step.target).out_at(now) is None
        return has_target and state.cartridges != 0 and not step.act.keep_firing
    return step.act is None


def likely_orders(timeline: Timeline, state: Snapshot, now: Fraction) -> dict[str, Step]:
    """The orders to offer as buttons, by their labels. Those that would make no sense just now are left out."""
    begun = [step.source for step in state.lane.steps if step.start is not None and step.start < now]
    last_shot = next((step.act for step in reversed(begun) if isinstance(step.act, Shot)), None)
    orders = {}
    if begun and _repeatable(timeline, state, now, begun[-1]):
        orders["Again"] = begun[-1]
    orders |= {label: Step("", shot) for label, shot in _shots(timeline, state, now, last_shot).items()}
    in_hand = state.lane.gun_at(now)
    if in_hand and state.cartridges != in_hand.capacity:
        orders["Reload"] = Step("", Load())
    guns = timeline.world_at(now).combatant(state.lane.name).guns
    if len(guns) == 2:
        other = 1 - state.lane.ammunition_at(now).slot
        text = f"draw the {guns[other].name}"
        if other == 0 and guns[0].name == guns[1].name:
            text = "draw"  # of two of one model, the name means the sidearm (M6)
        orders[f"Draw the {guns[other].name}"] = read_step(text, Vocabulary.of(timeline.scenario))
    if state.posture == Posture.PRONE:
        orders["Stand up"] = Step("", POSTURE_ROWS[Posture.PRONE, Posture.STANDING])
    else:
        orders["Go prone"] = Step("", POSTURE_ROWS[state.posture, Posture.PRONE])
    if state.cover == Cover.DUCKED:
        orders["Come up to fire"] = Step("", Act("take a firing stance"))
    elif state.in_cover:
        orders["Duck"] = Step("", Act("duck"))
    return orders
