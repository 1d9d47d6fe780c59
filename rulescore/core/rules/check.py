"""Everything that makes a scenario unplayable, found in one pass.

Each problem carries the field that it is about, so that a half-typed plan can be kept, and shown with its mistake.
The `_check` functions raise a Mistake. The `_problems` functions catch it and add its place, making it a Problem.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from math import inf
from typing import assert_never

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event, EventKind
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
from rulescore.core.model.rolls import DELETED_STEP, ShotName
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, Among, Heading, Load, Mark, Moment, Shot, Step, Unread, Verb, Wait, Way
from rulescore.core.model.words import count, listing, name_key, suggest
from rulescore.core.rules import acts
from rulescore.core.rules.acts import Bill
from rulescore.core.rules.circles import circular_moments
from rulescore.core.rules.limits import MAX_ATTACKS, MAX_STEPS_IN_ALL, too_many
from rulescore.core.rules.systems import Billing
from rulescore.core.rules.targets import possible_targets


def checked(scenario: Scenario) -> Billing:
    """Check the scenario, and return the step costs found on the way. Raises ScenarioError if there are problems."""
    billing = Billing(scenario)
    if problems := list(islice(_problems(billing), MAX_PROBLEMS)):
        raise ScenarioError(problems)
    return billing


def check(scenario: Scenario) -> list[Problem]:
    """The scenario's problems, up to MAX_PROBLEMS of them."""
    return list(islice(_problems(Billing(scenario)), MAX_PROBLEMS))


def _problems(billing: Billing) -> Iterator[Problem]:
    scenario = billing.scenario
    try:
        _check_size(len(scenario.combatants), MAX_COMBATANTS, "combatants")
        _check_size(scenario.step_count, MAX_STEPS_IN_ALL, "steps in one fight")
    except Mistake as mistake:
        yield mistake.at("combatants", ("combatants",))
        return
    yield from _enemy_problems(scenario)
    raised_to: dict[str, int] = {}  # the most Combat Actions that any event gives them
    for event in scenario.events:
        for name in scenario.subjects(event):
            raised_to[name] = max(event.actions, raised_to.get(name, 0))
    seen: set[str] = set()
    for index, who in enumerate(scenario.combatants):
        field: Field = ("combatants", index)
        if name_key(who.name) in seen:
            why = f'two combatants are called "{who.name}"'
            yield Problem(who.name, why, f'Rename one, say to "{who.name} 2".', (*field, "name"))
        seen.add(name_key(who.name))
        yield from _combatant_problems(billing, who, field, raised_to.get(who.name, 0))
    for index, event in enumerate(scenario.events):
        yield from _event_problems(billing, event, index)
    yield from circular_moments(scenario)
    for index, (shot, _) in enumerate(scenario.results):
        try:
            _check_result(scenario, shot)
        except Mistake as mistake:
            yield mistake.at(f"the result of {shot}", ("results", index))


def _check_size(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise too_many(amount, limit, what)


def _enemy_problems(scenario: Scenario) -> Iterator[Problem]:
    for party, foes in scenario.enemies:
        try:
            members = scenario.party(party)
            for foe in foes:
                if scenario.party(foe) == members:
                    raise Mistake(f"{party} cannot be their own enemy", f'Take "{foe}" off their list.')
        except Mistake as mistake:
            yield mistake.at(f"the enemies of {party}", ("enemies", party))


def _combatant_problems(billing: Billing, who: Combatant, field: Field, raised_to: int) -> Iterator[Problem]:
    system = billing.system
    turns_in_an_hour = MAX_SECONDS // system.clock(billing.scenario).turn_seconds
    budget = inf  # the most Actions, or rounds, that they could spend in an hour, the longest that a fight may last
    try:
        if most := max(billing.grant(who), raised_to):
            budget = turns_in_an_hour * most
    except Mistake as mistake:
        yield mistake.at(who.name, (*field, *mistake.about))
    yield from _gun_problems(who, field)
    if len(who.plan) > MAX_STEPS:
        yield too_many(len(who.plan), MAX_STEPS, "steps in a plan").at(who.name, (*field, "plan"))
        return
    for index, step in enumerate(who.plan):
        try:
            budget -= _least_cost(step, billing.at_some_time(partial(_checked_bill, who.name, step, None)))
            if budget < 0:
                budget = inf  # so that later steps do not report the same problem
                raise past_the_hour()
        except Mistake as mistake:
            yield mistake.at(f"{who.name}, step {index + 1}", (*field, "plan", index))
    for turn, allowances in system.fixed_turns(who).items():
        place = f"{who.name}, Phase {turn}"
        turn_field = (*field, "allocate", turn)
        if turn > turns_in_an_hour:
            yield past_the_hour().at(place, turn_field)
        elif len(allowances) > len(who.plan):
            why = f"{count(len(allowances), 'number')} are allocated to {count(len(who.plan), 'step')}"
            yield Problem(place, why, "Give one number for each step, in plan order.", turn_field)


def _gun_problems(who: Combatant, field: Field) -> Iterator[Problem]:
    for key, gun in (("weapon", who.weapon), ("sidearm", who.sidearm)):
        if gun is None or gun.loaded is None:
            continue
        if not gun.capacity or gun.loaded > gun.capacity:
            holds = f"holds {gun.capacity}" if gun.capacity else "has no capacity"
            why = f"{count(gun.loaded, 'cartridge')} loaded, but the {gun.name} {holds}"
            yield Problem(who.name, why, "Load fewer, or raise its capacity.", (*field, key, "loaded"))
    if who.weapon and who.sidearm and who.weapon.drawn and who.sidearm.drawn:
        why = "only one gun can be in hand at a time"
        yield Problem(who.name, why, "Start with only one of them drawn.", (*field, "sidearm", "drawn"))


def _least_cost(step: Step, bill: Bill) -> int:
    """The least that the step could come to in play."""
    if step.move and step.move.heading and step.move.heading.way != Way.AWAY:
        return 0  # it may reach them at once
    if bill.seconds is not None or isinstance(step.act, Load):
        return bill.cost - 1  # short acts share rounds, and there may be little room to load
    return bill.cost


def _checked_bill(name: str, step: Step, event: int | None, billing: Billing) -> Bill:
    """The bill of a step that has no mistake, and lacks no figure."""
    who = billing.scenario.combatant(name)
    _check_step(billing.scenario, who, step, event)
    return billing.of(who, step)


def _check_step(scenario: Scenario, who: Combatant, step: Step, event: int | None) -> None:
    """`event` is the index of the event that gives the step as an order, or None for a step of their plan."""
    act = step.act
    earlier_events = event or 0
    match act:
        case Unread():
            raise Mistake(act.why, act.fix)
        case Wait():
            check_moment(scenario, act.until or Moment(act.seconds), earlier_events, who.name)
        case Mark():
            check_moment(scenario, Moment(act.delay), earlier_events)
        case Shot():
            _check_shot(scenario, who, act, earlier_events)
        case Load():
            _check_load(who, act)
        case Act() | None:
            pass
        case _:
            assert_never(act)
    if step.move and step.move.heading:
        _check_heading(scenario, who, step.move.heading, is_an_order=event is not None)
    if step.move and "legs" in acts.act_uses(scenario, step):
        raise Mistake("this act uses the legs, so it cannot be done on the move", "Make it two steps.")


def _check_load(who: Combatant, load: Load) -> None:
    if not who.guns or load.cartridges is None or load.into_magazine:
        return
    largest = max(who.guns, key=lambda gun: gun.capacity or inf)
    if largest.capacity and load.cartridges > largest.capacity:
        why = f"{load.cartridges} cartridges is more than the {largest.name} holds"
        raise Mistake(why, f"Load {largest.capacity} at most.")


def _check_shot(scenario: Scenario, who: Combatant, shot: Shot, earlier_events: int) -> None:
    if shot.among == Among.ONE and scenario.combatant(shot.target).name == who.name:
        raise Mistake(f"{who.name} is their own target", "Name someone else.")
    _check_size(shot.times, MAX_ATTACKS, "attacks")
    if who.guns and not any(acts.can_fire(gun, shot) for gun in who.guns):
        why = f"the {who.guns[0].name} has no figure for the cartridges in a burst"
        fix = 'Give the weapon a burst figure, write "burst of 3", or fire single shots.'
        raise Mistake(why, fix, about=("weapon", "burst"))
    if not shot.keep_firing:
        return
    if shot.among == Among.ENEMY:
        _check_enemy_is_known(scenario, who)
    if possible_targets(scenario, who.name, shot) in ((), (who.name,)):
        raise _nobody_to_fire_at(scenario, who, shot)
    if shot.until:
        check_moment(scenario, shot.until, earlier_events, who.name)
    elif shot.physical or not any(gun.capacity for gun in who.guns):
        why = f"this order could never end, since nothing counts {who.name}'s cartridges"
        raise Mistake(why, f'Add an end, such as "until 20 s", or give {who.name} a weapon with a capacity.')


def _nobody_to_fire_at(scenario: Scenario, who: Combatant, shot: Shot) -> Mistake:
    why = f"{who.name} has nobody to fire at"
    if not scenario.enemies:
        return Mistake(why, "Add someone on another side, or name a target.")
    about: Field = ()
    if shot.among == Among.ENEMY and len(scenario.parties) > 1:
        about = ("enemies",)
    return Mistake(why, "Say who their enemies are, or name a target.", about=about)


def _check_enemy_is_known(scenario: Scenario, who: Combatant) -> None:
    """Where it is unclear who "the enemy" is, the GM must say: nobody is taken for one by a guess (M2)."""
    own = scenario.side_of(who.name) or who.name
    others = [party for party in scenario.parties if party != own]
    if others and not scenario.enemies and not scenario.foes_of(who.name):
        # Only the first 12 are named, to keep the message short.
        why = f"it is not said which of {listing(others[:12])} {who.name} is fighting"
        fix = f'Say who is whose enemy under Setting ("enemies: {{{own}: [{others[-1]}]}}" in a file), or name someone.'
        raise Mistake(why, fix, about=("enemies",))


def _check_heading(scenario: Scenario, who: Combatant, heading: Heading, is_an_order: bool) -> None:
    """A move toward or away from someone needs someone else, and a position for both."""
    people = [who]
    if heading.who:
        other = scenario.combatant(heading.who)
        if other is who:
            raise Mistake(f"{who.name} cannot move {heading.way} themselves", "Name someone else.")
        people.append(other)
    unplaced = [person.name for person in people if person.position is None]
    if unplaced and is_an_order:
        # An event may have given them a position by then.
        placing = (event for event in scenario.events if event.kind == EventKind.POSITION)
        placed = {name for event in placing for name in scenario.subjects(event)}
        unplaced = [name for name in unplaced if name not in placed]
    if unplaced and (heading.who or heading.way == Way.TO):
        why = f"a move {heading.way} {heading.who or 'the enemy'} needs a position for {listing(unplaced)}"
        about = ("position",) if who.name in unplaced else ()
        raise Mistake(why, 'Give one, such as "40 m", or make it a plain move with a distance.', about=about)
    if heading.who is None and not unplaced:
        _check_enemy_is_known(scenario, who)


def _check_result(scenario: Scenario, name: ShotName) -> None:
    """A recorded hit or miss must belong to a shot that they have."""
    if name.step == DELETED_STEP:
        return
    steps = scenario.steps_of(name.who)
    shots = [str(number) for number, step in enumerate(steps, 1) if isinstance(step.act, Shot)]
    fix = "Delete the result."
    if shots:
        fix = f"Name a shot of theirs (step {listing(shots, 'or')}), or delete it."
    if name.step > len(steps):
        raise Mistake(f"{name.who} has no step {name.step}, only {count(len(steps), 'step')}", fix)
    step = steps[name.step - 1]
    if isinstance(step.act, Unread):
        return
    if not isinstance(step.act, Shot):
        raise Mistake(f'"{step.text}" is not a shot', fix)
    # A result for attack 3 of a step that now makes only 2 is allowed, since the next edit may bring that attack back.
    may_fire_again = step.act.verb == Verb.ATTACK or step.act.keep_firing
    if name.shot > 1 and not may_fire_again:
        raise Mistake(f'"{step.text}" is only one shot', f'Write "{name._replace(shot=1)}", or delete the result.')


def check_moment(scenario: Scenario, moment: Moment, earlier_events: int, owner: str = "") -> None:
    """It must be within the hour, and all that it names must exist. The look-ups raise if not."""
    for each in moment.alternatives:
        if each.seconds > MAX_SECONDS:
            raise past_the_hour()
        if each.mark is not None:
            scenario.mark(each.mark)
        elif each.who is not None:
            number = scenario.awaited_step(each, earlier_events)
            step = scenario.steps_of(each.who)[number - 1]
            if each.shot and each.shot > step.most_shots:
                raise Mistake(f"{each.who}’s “{step.text}” has no shot {each.shot}", "Name one that it has.")
        elif each.sign and not scenario.watched_in(each, owner):
            why = f"this moment names nobody: there is no one for {owner or 'it'} to wait for"
            raise Mistake(why, "Name someone else, or another side.")


def _event_problems(billing: Billing, event: Event, index: int) -> Iterator[Problem]:
    scenario = billing.scenario
    place = f"event {index + 1}"
    field = ("events", index)
    subjects = scenario.subjects(event)
    stranger = None
    if event.other_party and not scenario.subjects(replace(event, subject=event.other_party)):
        stranger = event.other_party
    if event.kind != EventKind.MARK and event.subject and not subjects:
        stranger = event.subject
    if event.unread:
        yield Problem(place, event.unread.why, event.unread.fix, field)
    elif stranger is not None:
        what = "combatant or side" if scenario.sides else "combatant"
        fix = suggest(stranger, [*scenario.names, *scenario.sides])
        yield Problem(place, f'no {what} called "{stranger}"', fix, field)
    try:
        check_moment(scenario, event.at, index)
        _check_size(len(event.steps), MAX_STEPS, "steps in a plan")
    except Mistake as mistake:
        yield mistake.at(place, field)
    for position, step in enumerate(event.steps):
        for who in map(scenario.combatant, subjects):
            try:
                billing.at_some_time(partial(_checked_bill, who.name, step, index))
            except Mistake as mistake:
                yield replace(mistake.at(f"{place}, {who.name}, order {position + 1}", field), order=position)
                break
