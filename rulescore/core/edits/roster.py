"""Adding, changing and removing combatants."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from rulescore.core.edits import enemies, parties, plans, play
from rulescore.core.edits.references import renamed, reread, rewrite_steps, with_combatant
from rulescore.core.model.problems import MAX_COMBATANTS, Mistake, Played
from rulescore.core.model.scenario import Combatant, Event, EventKind, Scenario, Weapon
from rulescore.core.model.steps import Act, Effect, Load, Moment, Step
from rulescore.core.model.words import listing, name_key
from rulescore.core.notation import fields
from rulescore.core.notation.fields import free_name as free_name
from rulescore.core.notation.spelling import spelled
from rulescore.core.notation.step_reader import unlisted
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.character import known_actions
from rulescore.core.rules.facts import arriving, present
from rulescore.core.rules.limits import too_many
from rulescore.core.rules.simulate import simulate
from rulescore.core.rules.systems import SYSTEMS


def add(scenario: Scenario, people: Iterable[Combatant], at: int | None = None) -> Scenario:
    """During play they arrive at the clock, unless an event already says when."""
    larger = enlist(scenario, people, at)
    their_own = (event for event in larger.events if event.subject not in scenario.sides)
    expected = {*scenario.names, *arriving(larger, their_own)}
    newcomers = [name for name in larger.names if name not in expected] if scenario.now else []
    return plans.at_the_clock(larger, [Event("", EventKind.ARRIVE, name) for name in newcomers])


def enlist(scenario: Scenario, people: Iterable[Combatant], at: int | None = None) -> Scenario:
    people = list(people)
    scenario = parties.opened(scenario, (who.side for who in people))
    combatants, models = list(scenario.combatants), {}
    at = len(combatants) if at is None else at
    for offset, who in enumerate(people):
        if len(combatants) == MAX_COMBATANTS:
            raise too_many(MAX_COMBATANTS + 1, MAX_COMBATANTS, "combatants")
        name = free_name(who.name, (each.name for each in combatants))
        combatants.insert(at + offset, replace(who, name=name))
        models[name] = who.name
    return reread(enemies.carried(scenario, replace(scenario, combatants=tuple(combatants)), models))


def clone(scenario: Scenario, index: int, copies: int = 1) -> Scenario:
    return add(scenario, [scenario.combatants[index]] * copies)


def remove(scenario: Scenario, index: int) -> Scenario:
    """Their own events and results go with them. What others aimed at them or waited for becomes a mistake to mend."""
    name = scenario.names[index]
    events = tuple(event for event in scenario.events if scenario.subjects(event) != (name,))
    others = scenario.combatants[:index] + scenario.combatants[index + 1 :]
    results = tuple((shot, roll) for shot, roll in scenario.results if shot.who != name)
    after = replace(scenario, combatants=others, events=events, results=results)
    return _keeping_meanings(enemies.carried(scenario, after, {}))


def goes_with(scenario: Scenario, index: int) -> str:
    """A sentence on what `remove` takes besides the person, if it takes anything."""
    name = scenario.names[index]
    gone = [f"“{event.text}”" for event in scenario.events if scenario.subjects(event) == (name,)]
    left = remove(scenario, index).marks
    gone += [f"the mark “{label}”" for key, label in scenario.marks.items() if key not in left]
    if results := sum(shot.who == name for shot, _ in scenario.results):
        gone.append(f"the results of their shots ({results})")
    return f"Removed with {name}: {listing(gone)}. Undo brings it all back." if gone else ""


def brought_in(scenario: Scenario, name: str) -> Scenario:
    """A latecomer arrives now, in place of when they were to."""
    for position, event in enumerate(scenario.events):
        if (event.kind, event.subject) == (EventKind.ARRIVE, name):
            return plans.put_event(scenario, position, replace(event, at=Moment(scenario.now)))
    return plans.at_the_clock(scenario, [Event("", EventKind.ARRIVE, name)])


def without_events(scenario: Scenario, positions: Iterable[int]) -> Scenario:
    """Someone whose arrival is cancelled never comes, and so goes from the roster."""
    before = scenario
    for position in sorted(positions, reverse=True):
        scenario = plans.delete_event(scenario, position)
    for name in arriving(before, before.events) - arriving(scenario, scenario.events) - present(before):
        scenario = remove(scenario, scenario.index_of(name))
    return scenario


def _keeping_meanings(after: Scenario, new_gun: Weapon | None = None) -> Scenario:
    """Without the Colt or the Guard, "reload the Colt" and "move 6 ft toward Guard" must not read as something else."""
    words = Vocabulary.of(after)

    def kept(step: Step) -> Step:
        if isinstance(act := step.act, Act) and act.gun and not words.gun(act.gun):
            plain = replace(act, gun=None, effect=act.effect or Effect.DRAWS)
            step = replace(step, act=replace(act, gun=new_gun.name) if new_gun else plain)
        elif isinstance(act, Load) and act.gun and not words.gun(act.gun):
            step = replace(step, act=replace(act, gun=None))
        # An unlisted act is left to be read again: it may now name a gun.
        return step if unlisted(step, words) else spelled(step, words)

    return reread(rewrite_steps(after, kept))


def arm(scenario: Scenario, index: int, weapon: Weapon | None, gun: str = "weapon") -> Scenario:
    who = scenario.combatants[index]
    changes: dict[str, Any] = {gun: weapon}
    return _keeping_meanings(with_combatant(scenario, index, replace(who, **changes)), weapon)


def rename(scenario: Scenario, index: int, text: str) -> Scenario:
    name, who = fields.read_name(text), scenario.combatants[index]
    others = scenario.names[:index] + scenario.names[index + 1 :]
    if (free := free_name(name, others)) != name:
        raise Mistake(f'there is already a combatant called "{name}"', f'Try "{free}".')
    if name_key(name) != name_key(who.name):
        parties.refuse_if_in_use(scenario, name)
    return renamed(scenario, who.name, name)


def revise(scenario: Scenario, index: int, changes: Mapping[str, Any]) -> Scenario:
    """Change some of their fields. During play, their ground and Combat Actions change by events at the clock."""
    if changes.get("side", scenario.combatants[index].side) != scenario.combatants[index].side:
        scenario = parties.change_side(scenario, index, changes["side"])
    start = scenario.combatants[index]
    if start.name not in present(scenario):
        return with_combatant(scenario, index, replace(start, **changes))
    sheet = play.sheets(simulate(scenario))[index]
    wanted, who = replace(sheet, **changes), replace(start, **changes)
    who = replace(who, posture=start.posture, cover=start.cover, position=start.position)
    events = []
    if wanted.posture != sheet.posture:
        events.append(Event("", EventKind.POSTURE, who.name, posture=wanted.posture))
    if wanted.cover != sheet.cover:
        events.append(Event("", EventKind.COVER if wanted.cover else EventKind.UNCOVER, who.name))
    if wanted.position != sheet.position:
        if wanted.position is None:
            raise Played(f"where {who.name} stands")
        events.append(Event("", EventKind.POSITION, who.name, position=wanted.position))
    if known_actions(start) is not None and "actions" in SYSTEMS[scenario.system].reads:
        if known_actions(who) != known_actions(start):
            who = replace(who, actions=known_actions(start))
        if (actions := known_actions(wanted)) not in (None, known_actions(sheet)):
            events.append(Event("", EventKind.ACTIONS, who.name, actions=actions or 0))
    # A second thought at the same instant takes the place of the first.
    overruled = {(event.kind, who.name, Moment(scenario.now)) for event in events}
    kept = tuple(event for event in scenario.events if (event.kind, event.subject, event.at) not in overruled)
    return plans.at_the_clock(replace(with_combatant(scenario, index, who), events=kept), events)


def set_field(scenario: Scenario, index: int, key: str, text: str) -> Scenario:
    """`key` is a combatant's field, one of the `GUNS`, such a gun's figure (`weapon.FIELD`) or `extra.COLUMN`."""
    if key == "name":
        return rename(scenario, index, text)
    who = scenario.combatants[index]
    group, _, detail = key.partition(".")
    if group == "extra":
        extra = dict(who.extra) | {detail: text.strip()}
        changes: dict[str, Any] = {"extra": tuple(pair for pair in extra.items() if pair[1])}
    elif key in fields.GUNS:
        return arm(scenario, index, fields.renamed(getattr(who, key), text) if text.strip() else None, key)
    elif group in fields.GUNS:
        if getattr(who, group) is None:
            raise Mistake(f"{who.name} has no {group}", "Name one first.")
        changes = {group: fields.with_figure(getattr(who, group), detail, text)}
    else:
        changes = {key: fields.COMBATANT[key].value(text)}
    return revise(scenario, index, changes)


def field_text(who: Combatant, key: str) -> str:
    """What `set_field` would be given to leave the field as it is."""
    group, _, detail = key.partition(".")
    if group == "extra":
        return dict(who.extra).get(detail, "")
    if group in fields.GUNS:
        gun = getattr(who, group)
        return fields.as_text(getattr(gun, detail, None) if detail else gun)
    return fields.COMBATANT[key].text(getattr(who, key))
