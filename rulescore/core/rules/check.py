"""Everything that makes a scenario unplayable, found in one pass."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import inf
from typing import assert_never

from rulescore.core.model.problems import (
    MAX_COMBATANTS,
    MAX_PROBLEMS,
    MAX_SECONDS,
    MAX_STEPS,
    Field,
    Mistake,
    Problem,
    ScenarioError,
    past_the_hour,
)
from rulescore.core.model.scenario import DELETED_STEP, Combatant, Event, EventKind, Scenario, ShotName
from rulescore.core.model.steps import Act, Among, Heading, Load, Mark, Moment, Shot, Step, Unread, Verb, Wait, Way
from rulescore.core.model.words import count, listing, name_key, suggest
from rulescore.core.rules import acts
from rulescore.core.rules.limits import MAX_ATTACKS, MAX_STEPS_IN_ALL, too_many
from rulescore.core.rules.marks import circular_marks
from rulescore.core.rules.systems import Billing
from rulescore.core.rules.targets import possible_targets


def checked(scenario: Scenario) -> Billing:
    """The bills that checking worked out, for a run to use. Raises ScenarioError if there are problems."""
    billing = Billing(scenario)
    if problems := list(islice(_problems(billing), MAX_PROBLEMS)):
        raise ScenarioError(problems)
    return billing


def check(scenario: Scenario) -> list[Problem]:
    return list(islice(_problems(Billing(scenario)), MAX_PROBLEMS))


def _problems(billing: Billing) -> Iterator[Problem]:
    scenario = billing.scenario
    if (size := len(scenario.combatants)) > MAX_COMBATANTS:
        yield too_many(size, MAX_COMBATANTS, "combatants").at("combatants", ("combatants",))
        return
    if scenario.step_count > MAX_STEPS_IN_ALL:
        yield too_many(scenario.step_count, MAX_STEPS_IN_ALL, "steps in one fight").at("combatants", ("combatants",))
        return
    most_actions: dict[str, int] = {}
    for event in scenario.events:
        for name in scenario.subjects(event):
            most_actions[name] = max(event.actions, most_actions.get(name, 0))
    yield from _enemies(scenario)
    seen: set[str] = set()
    for index, who in enumerate(scenario.combatants):
        field: Field = ("combatants", index)
        if name_key(who.name) in seen:
            why, fix = f'two combatants are called "{who.name}"', f'Rename one, say to "{who.name} 2".'
            yield Problem(who.name, why, fix, (*field, "name"))
        seen.add(name_key(who.name))
        yield from _combatant(billing, who, field, most_actions.get(who.name, 0))
    for index, event in enumerate(scenario.events):
        yield from _event(billing, event, index)
    yield from circular_marks(scenario)
    for index, (shot, _) in enumerate(scenario.results):
        try:
            _result(scenario, shot)
        except Mistake as mistake:
            yield mistake.at(f"the result of {shot}", ("results", index))


def _enemies(scenario: Scenario) -> Iterator[Problem]:
    for party, foes in scenario.enemies:
        try:
            members = scenario.party(party)
            for foe in foes:
                if scenario.party(foe) == members:
                    raise Mistake(f"{party} cannot be their own enemy", f'Take "{foe}" off their list.')
        except Mistake as mistake:
            yield mistake.at(f"the enemies of {party}", ("enemies", party))


def _combatant(billing: Billing, who: Combatant, field: Field, raised_to: int) -> Iterator[Problem]:
    scenario, system = billing.scenario, billing.system
    try:
        most = max(billing.grant(who), raised_to)
    except Mistake as mistake:
        most = None
        yield mistake.at(who.name, (*field, *mistake.about))
    for key, gun in (("weapon", who.weapon), ("sidearm", who.sidearm)):
        if gun and gun.loaded is not None and gun.loaded > (gun.capacity or -1):
            holds = f"holds {gun.capacity}" if gun.capacity else "has no capacity"
            why = f"{count(gun.loaded, 'cartridge')} loaded, but the {gun.name} {holds}"
            yield Problem(who.name, why, "Load fewer, or raise its capacity.", (*field, key, "loaded"))
    if sum(bool(gun.drawn) for gun in who.guns) > 1:
        why = "only one gun can be in hand at a time"
        yield Problem(who.name, why, "Start with only one of them drawn.", (*field, "sidearm", "drawn"))
    if len(who.plan) > MAX_STEPS:
        yield too_many(len(who.plan), MAX_STEPS, "steps in a plan").at(who.name, (*field, "plan"))
        return
    turns = MAX_SECONDS // system.clock(scenario).turn_seconds
    budget = turns * most if most else None
    for index, step in enumerate(who.plan):
        try:
            cost = _step(billing, who, step, None)
            if budget is not None and (budget := budget - cost) < 0:
                budget = None
                raise past_the_hour()
        except Mistake as mistake:
            yield mistake.at(f"{who.name}, step {index + 1}", (*field, "plan", index))
    for turn, allowances in system.fixed_turns(who).items():
        place, where = f"{who.name}, Phase {turn}", (*field, "allocate", turn)
        if turn > turns:
            yield past_the_hour().at(place, where)
        elif len(allowances) > len(who.plan):
            why = f"{count(len(allowances), 'number')} are allocated to {count(len(who.plan), 'step')}"
            yield Problem(place, why, "Give one number for each step, in plan order.", where)


def _step(billing: Billing, who: Combatant, step: Step, event: int | None) -> int:
    """The least that the step can cost. Raises Mistake if it cannot be played."""
    scenario, act = billing.scenario, step.act
    match act:
        case Unread():
            raise Mistake(act.why, act.fix)
        case Wait():
            _moment(scenario, act.until or Moment(act.seconds), event or 0)
        case Mark():
            _moment(scenario, Moment(act.delay), event or 0)
        case Shot():
            _shot(scenario, who, act, event or 0)
        case Load():
            _load(who, act)
        case Act():
            acts.gun_taken_up(scenario, who, step)
        case None:
            pass
        case _:
            assert_never(act)
    if step.move and step.move.heading:
        _heading(scenario, who, step.move.heading, event is not None)
    if step.move and "legs" in acts.act_uses(scenario, step):
        raise Mistake("this act uses the legs, so it cannot be done on the move", "Make it two steps.")
    bill = billing.of(who, step)
    if step.move and step.move.heading and step.move.heading.way != Way.AWAY:
        return 0  # it may reach them at once
    # Short acts share rounds, and there may be little room to load.
    elastic = bill.seconds is not None or isinstance(act, Load)
    return bill.cost - 1 if elastic else bill.cost


def _load(who: Combatant, load: Load) -> None:
    largest = max(who.guns, key=lambda gun: gun.capacity or inf, default=None)
    if largest and not load.into_magazine and (load.cartridges or 0) > (largest.capacity or inf):
        why = f"{load.cartridges} cartridges is more than the {largest.name} holds"
        raise Mistake(why, f"Load {largest.capacity} at most.")


def _shot(scenario: Scenario, who: Combatant, shot: Shot, earlier_events: int) -> None:
    if shot.among == Among.ONE and scenario.combatant(shot.target).name == who.name:
        raise Mistake(f"{who.name} is their own target", "Name someone else.")
    if shot.times > MAX_ATTACKS:
        raise too_many(shot.times, MAX_ATTACKS, "attacks")
    if who.guns and not any(acts.can_fire(gun, shot) for gun in who.guns):
        why = f"the {who.guns[0].name} has no figure for the cartridges in a burst"
        fix = 'Give the weapon a burst figure, write "burst of 3", or fire single shots.'
        raise Mistake(why, fix, about=("weapon", "burst"))
    if not shot.keep_firing:
        return
    if shot.among == Among.ENEMY:
        _the_enemy(scenario, who)
    if possible_targets(scenario, who.name, shot) in ((), (who.name,)):
        fix = "Say who their enemies are" if scenario.enemies else "Add someone on another side"
        about = ("enemies",) if shot.among == Among.ENEMY and scenario.enemies and len(scenario.parties) > 1 else ()
        raise Mistake(f"{who.name} has nobody to fire at", f"{fix}, or name a target.", about=about)
    if shot.until:
        _moment(scenario, shot.until, earlier_events)
    elif shot.physical or not any(gun.capacity for gun in who.guns):
        why = f"this order could never end, since nothing counts {who.name}'s cartridges"
        raise Mistake(why, f'Add an end, such as "until 20 s", or give {who.name} a weapon with a capacity.')


def _the_enemy(scenario: Scenario, who: Combatant) -> None:
    """M2: nobody is taken for an enemy by a guess."""
    own = scenario.side_of(who.name) or who.name
    others = [party for party in scenario.parties if party != own]
    if others and not scenario.enemies and not scenario.foes_of(who.name):
        why = f"it is not said which of {listing(others[:12])} {who.name} is fighting"
        fix = f'Say who is whose enemy under Setting ("enemies: {{{own}: [{others[-1]}]}}" in a file), or name someone.'
        raise Mistake(why, fix, about=("enemies",))


def _heading(scenario: Scenario, who: Combatant, heading: Heading, ordered: bool) -> None:
    people = [who] if heading.who is None else [who, scenario.combatant(heading.who)]
    if heading.who and people[1] is who:
        raise Mistake(f"{who.name} cannot move {heading.way} themselves", "Name someone else.")
    unplaced = [each.name for each in people if each.position is None]
    if unplaced and ordered:
        placing = (event for event in scenario.events if event.kind == EventKind.POSITION)
        placed = {name for event in placing for name in scenario.subjects(event)}
        unplaced = [name for name in unplaced if name not in placed]
    if unplaced and (heading.who or heading.way == Way.TO):
        why = f"a move {heading.way} {heading.who or 'the enemy'} needs a position for {listing(unplaced)}"
        about = ("position",) if who.name in unplaced else ()
        raise Mistake(why, 'Give one, such as "40 m", or make it a plain move with a distance.', about=about)
    if heading.who is None and not unplaced:
        _the_enemy(scenario, who)


def _result(scenario: Scenario, name: ShotName) -> None:
    if name.step == DELETED_STEP:
        return
    steps = scenario.steps_of(name.who)
    shots = [str(number) for number, step in enumerate(steps, 1) if isinstance(step.act, Shot)]
    fix = f"Name a shot of theirs (step {listing(shots, 'or')}), or delete it." if shots else "Delete the result."
    if name.step > len(steps):
        raise Mistake(f"{name.who} has no step {name.step}, only {count(len(steps), 'step')}", fix)
    step = steps[name.step - 1]
    if not isinstance(step.act, Shot | Unread):
        raise Mistake(f'"{step.text}" is not a shot', fix)
    # One of several attacks may come back when the step is next edited, so its result is kept.
    if isinstance(step.act, Shot) and name.shot > 1 and step.act.verb != Verb.ATTACK and not step.act.keep_firing:
        raise Mistake(f'"{step.text}" is only one shot', f'Write "{name._replace(shot=1)}", or delete the result.')


def _moment(scenario: Scenario, moment: Moment, earlier_events: int) -> None:
    if moment.seconds > MAX_SECONDS:
        raise past_the_hour()
    if moment.mark is not None:
        scenario.mark(moment.mark)
    elif moment.who is not None:
        scenario.awaited_step(moment, earlier_events)


def _event(billing: Billing, event: Event, index: int) -> Iterator[Problem]:
    scenario, place, field = billing.scenario, f"event {index + 1}", ("events", index)
    subjects = scenario.subjects(event)
    if event.unread:
        yield Problem(place, event.unread.why, event.unread.fix, field)
    elif event.kind != EventKind.MARK and not subjects:
        why = f'no combatant{" or side" if scenario.sides else ""} called "{event.subject}"'
        yield Problem(place, why, suggest(event.subject, [*scenario.names, *scenario.sides]), field)
    try:
        _moment(scenario, event.at, index)
        if len(event.steps) > MAX_STEPS:
            raise too_many(len(event.steps), MAX_STEPS, "steps in a plan")
    except Mistake as mistake:
        yield mistake.at(place, field)
    for position, step in enumerate(event.steps):
        for name in subjects:
            try:
                _step(billing, scenario.combatant(name), step, index)
            except Mistake as mistake:
                yield replace(mistake.at(f"{place}, {name}, order {position + 1}", field), order=position)
                break
