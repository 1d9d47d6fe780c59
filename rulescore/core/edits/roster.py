"""Adding, changing and removing combatants."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from rulescore.core.edits import enemies, parties, plans, play
from rulescore.core.edits.references import renamed, reread, rewrite_steps, with_combatant
from rulescore.core.model.combatant import Combatant, Weapon
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import MAX_COMBATANTS, Mistake, Played
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, Effect, Load, Moment, Step
from rulescore.core.model.words import listing, name_key
from rulescore.core.notation import fields
from rulescore.core.notation.fields import free_name
from rulescore.core.notation.spelling import spelled
from rulescore.core.notation.step_reader import unlisted
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.character import known_actions
from rulescore.core.rules.facts import arriving, present
from rulescore.core.rules.limits import too_many
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.rules.systems import SYSTEMS


def add(scenario: Scenario, people: Iterable[Combatant]) -> Scenario:
    """Add people to the fight. During play they arrive at the clock, unless an event already says when."""
    larger = enlist(scenario, people)
    if not scenario.now:
        return larger
    personal_events = (event for event in larger.events if event.subject not in scenario.sides)
    expected = {*scenario.names, *arriving(larger, personal_events)}
    arrivals = [Event("", EventKind.ARRIVE, name) for name in larger.names if name not in expected]
    return plans.at_the_clock(larger, arrivals)


def enlist(scenario: Scenario, people: Iterable[Combatant]) -> Scenario:
    """Put people at the end of the roster, with no arrival. A name that is taken gets a number."""
    people = list(people)
    scenario = parties.opened(scenario, (who.side for who in people))
    combatants = list(scenario.combatants)
    copied_from = {}
    for who in people:
        if len(combatants) == MAX_COMBATANTS:
            raise too_many(MAX_COMBATANTS + 1, MAX_COMBATANTS, "combatants")
        name = free_name(who.name, (other.name for other in combatants))
        combatants.append(replace(who, name=name))
        copied_from[name] = who.name
    larger = replace(scenario, combatants=tuple(combatants))
    return reread(enemies.carried(scenario, larger, copied_from))


def clone(scenario: Scenario, index: int, copies: int = 1) -> Scenario:
    return add(scenario, [scenario.combatants[index]] * copies)


def remove(scenario: Scenario, index: int) -> Scenario:
    """Remove someone, with their events and results. What others aimed at them or waited for becomes a mistake."""
    name = scenario.names[index]
    own_events = _own_events(scenario, index)
    events = tuple(event for event in scenario.events if event not in own_events)
    others = scenario.combatants[:index] + scenario.combatants[index + 1 :]
    results = tuple((shot, roll) for shot, roll in scenario.results if shot.who != name)
    after = replace(scenario, combatants=others, events=events, results=results)
    return _keeping_meanings(enemies.carried(scenario, after, {}))


def goes_with(scenario: Scenario, index: int) -> str:
    """A sentence on what `remove` takes besides the person, or "" if it takes nothing."""
    after = remove(scenario, index)
    gone = [f"“{event.text}”" for event in _own_events(scenario, index)]
    gone += [f"the mark “{label}”" for key, label in scenario.marks.items() if key not in after.marks]
    results = len(scenario.results) - len(after.results)
    if results:
        gone.append(f"the results of their shots ({results})")
    if not gone:
        return ""
    return f"Removed with {scenario.names[index]}: {listing(gone)}. Undo brings it all back."


def _own_events(scenario: Scenario, index: int) -> list[Event]:
    """The events that apply to them and to nobody else."""
    return [event for event in scenario.events if scenario.subjects(event) == (scenario.names[index],)]


def brought_in(scenario: Scenario, name: str) -> Scenario:
    """The scenario, with a latecomer arriving now (at the clock) and not at the planned time."""
    for position, event in enumerate(scenario.events):
        if (event.kind, event.subject) == (EventKind.ARRIVE, name):
            return plans.put_event(scenario, position, replace(event, at=Moment(scenario.now)))
    return plans.at_the_clock(scenario, [Event("", EventKind.ARRIVE, name)])


def without_events(scenario: Scenario, positions: Iterable[int]) -> Scenario:
    """Cancel these events. Someone whose arrival is cancelled never comes, and so goes from the roster."""
    before = scenario
    for position in sorted(positions, reverse=True):
        scenario = plans.delete_event(scenario, position)
    no_longer_arriving = arriving(before, before.events) - arriving(scenario, scenario.events)
    for name in no_longer_arriving - present(before):
        scenario = remove(scenario, scenario.index_of(name))
    return scenario


def _keeping_meanings(after: Scenario, new_gun: Weapon | None = None) -> Scenario:
    """Respell the steps once a gun or a person has gone, so that "reload the Colt" does not read as something else."""
    words = Vocabulary.of(after)

    def without_missing_gun(step: Step) -> Step:
        act = step.act
        if isinstance(act, Act | Load) and act.gun and not words.gun(act.gun):
            if isinstance(act, Load):
                act = replace(act, gun=None)
            elif new_gun:
                act = replace(act, gun=new_gun.name)
            else:
                act = replace(act, gun=None, effect=act.effect or Effect.DRAWS)
            step = replace(step, act=act)
        if unlisted(step, words):
            return step  # it is left to be read again, since it may now name a gun
        return spelled(step, words)

    return reread(rewrite_steps(after, without_missing_gun))


def arm(scenario: Scenario, index: int, weapon: Weapon | None, gun: str = "weapon") -> Scenario:
    """Give someone a gun or, with None, take it away. `gun` is "weapon" or "sidearm"."""
    who = scenario.combatants[index]
    changes: dict[str, Any] = {gun: weapon}
    return _keeping_meanings(with_combatant(scenario, index, replace(who, **changes)), weapon)


def rename(scenario: Scenario, index: int, text: str) -> Scenario:
    name = fields.read_name(text)
    who = scenario.combatants[index]
    others = scenario.names[:index] + scenario.names[index + 1 :]
    free = free_name(name, others)
    if free != name:
        raise Mistake(f'there is already a combatant called "{name}"', f'Try "{free}".')
    if name_key(name) != name_key(who.name):
        parties.refuse_if_in_use(scenario, name)
    return renamed(scenario, who.name, name)


def revise(scenario: Scenario, index: int, changes: Mapping[str, Any]) -> Scenario:
    """Change some of a combatant's fields.

    During play, changes to posture, cover, position and Combat Actions become events at the clock.
    """
    if "side" in changes and changes["side"] != scenario.combatants[index].side:
        scenario = parties.change_side(scenario, index, changes["side"])
    start = scenario.combatants[index]
    who = replace(start, **changes)
    if who.name not in present(scenario):
        return with_combatant(scenario, index, who)

    at_clock = play.sheets(timeline_of(scenario))[index]
    wanted = replace(at_clock, **changes)
    events = _ground_events(at_clock, wanted)
    # Their starting values have already been played, so they must not change.
    who = replace(who, posture=start.posture, cover=start.cover, position=start.position)
    if known_actions(start) is not None and "actions" in SYSTEMS[scenario.system].reads:
        if known_actions(who) != known_actions(start):
            who = replace(who, actions=known_actions(start))
        actions = known_actions(wanted)
        if actions is not None and actions != known_actions(at_clock):
            events.append(Event("", EventKind.ACTIONS, who.name, actions=actions))
    # Changing the same thing twice at one instant replaces the earlier event.
    overruled = {(event.kind, who.name, Moment(scenario.now)) for event in events}
    other_events = tuple(event for event in scenario.events if (event.kind, event.subject, event.at) not in overruled)
    scenario = with_combatant(replace(scenario, events=other_events), index, who)
    return plans.at_the_clock(scenario, events)


def _ground_events(who: Combatant, wanted: Combatant) -> list[Event]:
    """The events that give someone the posture, cover and position that are wanted."""
    events = []
    if wanted.posture != who.posture:
        events.append(Event("", EventKind.POSTURE, who.name, posture=wanted.posture))
    if wanted.cover != who.cover:
        kind = EventKind.COVER if wanted.cover else EventKind.UNCOVER
        events.append(Event("", kind, who.name))
    if wanted.position != who.position:
        if wanted.position is None:
            raise Played(f"where {who.name} stands")
        events.append(Event("", EventKind.POSITION, who.name, position=wanted.position))
    return events


def set_field(scenario: Scenario, index: int, key: str, text: str) -> Scenario:
    """Set a field from typed text. `key` is such as `skill`, `sidearm`, `weapon.capacity` or `extra.COLUMN`."""
    if key == "name":
        return rename(scenario, index, text)
    who = scenario.combatants[index]
    group, _, detail = key.partition(".")
    if group == "extra":
        extra = dict(who.extra) | {detail: text.strip()}
        changes: dict[str, Any] = {"extra": tuple((heading, cell) for heading, cell in extra.items() if cell)}
    elif key in fields.GUNS:
        if not text.strip():
            return arm(scenario, index, None, key)
        return arm(scenario, index, fields.renamed(getattr(who, key), text), key)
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
    if key in fields.GUNS:
        return fields.as_text(getattr(who, key))
    if group in fields.GUNS:
        gun = getattr(who, group)
        return fields.as_text(getattr(gun, detail, None))
    return fields.COMBATANT[key].text(getattr(who, key))
