"""Keeping targets, waits, events and results pointing at the same people and steps."""

from collections.abc import Callable, Container
from dataclasses import replace
from functools import cache
from typing import TypeVar

from rulescore.core.edits import enemies, supposed_results
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import Mistake
from rulescore.core.model.rolls import DELETED_STEP
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Among, Mark, Moment, Step
from rulescore.core.model.words import name_key
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.spelling import respell, respell_event
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary

T = TypeVar("T")
Moved = Callable[[int], int | None]  # gives each old step number's new one, or None if that step is gone


def _same(value: T) -> T:
    return value


def with_combatant(scenario: Scenario, index: int, who: Combatant) -> Scenario:
    """The scenario with `who` in that place in the roster."""
    return replace(scenario, combatants=(*scenario.combatants[:index], who, *scenario.combatants[index + 1 :]))


def reread(scenario: Scenario, but: Container[Event] = ()) -> Scenario:
    """Read every line again, `but` for some events: what it means depends on the names and acts there are."""
    words = Vocabulary.of(scenario)

    def event(old: Event) -> Event:
        return old if old in but else read_event(old.text, words).dated_as(old)

    return _each_line(scenario, lambda step: read_step(step.text, words), event)


def _each_line(scenario: Scenario, step: Callable[[Step], Step], event: Callable[[Event], Event]) -> Scenario:
    """Change every step and event, also in the record of play, which must go on matching them."""
    step, event = cache(step), cache(event)  # the record repeats most lines
    combatants = tuple(replace(who, plan=tuple(map(step, who.plan))) for who in scenario.combatants)
    play = replace(
        scenario.play,
        steps=tuple(played._replace(step=step(played.step)) for played in scenario.play.steps),
        events=tuple((at, event(happened)) for at, happened in scenario.play.events),
    )
    return replace(scenario, combatants=combatants, events=tuple(map(event, scenario.events)), play=play)


def rewrite(
    scenario: Scenario,
    *,
    step: Callable[[Step], Step] = _same,
    event: Callable[[Event], Event] = _same,
    moment: Callable[[Moment], Moment] = _same,
    name: Callable[[str], str] = _same,
) -> Scenario:
    """Pass every step, event, moment or name through the function given for it. A changed line is spelled anew."""
    words = Vocabulary.of(scenario)

    def rewrite_step(old: Step) -> Step:
        new = step(old).referring(name, rewrite_moment)
        if new == old:
            return old
        return respell(new, words)

    def rewrite_moment(old: Moment) -> Moment:
        if old.who:
            old = replace(old, who=name(old.who))
        if old.watched and old.watched.among is Among.ONE:
            old = replace(old, watched=replace(old.watched, name=name(old.watched.name)))
        if old.like:
            old = replace(old, like=rewrite_step(old.like))
        return moment(old)

    def rewrite_event(old: Event) -> Event:
        if old.kind != EventKind.MARK:
            old = replace(old, subject=name(old.subject))
        if old.change and old.other_party:
            old = replace(old, change=old.change._replace(value=name(old.other_party)))
        return event(replace(old, at=old.at.changed(rewrite_moment)))

    return rewrite_steps(scenario, rewrite_step, rewrite_event)


def rewrite_steps(scenario: Scenario, step: Callable[[Step], Step], rest: Callable[[Event], Event] = _same) -> Scenario:
    """Change every step, in plans and in orders, and optionally the `rest` of each event."""
    words = Vocabulary.of(scenario)

    def event(old: Event) -> Event:
        new = replace(rest(old), steps=tuple(map(step, old.steps)))
        if new == old:
            return old
        return respell_event(new, words)

    return _each_line(scenario, step, event)


def follow_name(scenario: Scenario, old: str, new: str) -> Scenario:
    """Point all the steps, events and results that named one combatant at another."""
    swap = _swapping(old, new)
    results = tuple((shot._replace(who=swap(shot.who)), roll) for shot, roll in scenario.results)
    return rewrite(replace(scenario, results=results), name=swap)


def _swapping(old: str, new: str) -> Callable[[str], str]:
    """A function that gives `new` for `old`, and leaves any other name alone."""
    return lambda name: new if name == old else name


def renamed(scenario: Scenario, old: str, new: str) -> Scenario:
    """The same fight, with all that has been played, under another name for one of them."""
    if old not in scenario.names:
        return scenario
    swap = _swapping(old, new)
    play = scenario.play
    first_names = dict(play.first_names)
    variants = dict(scenario.variants)
    if scenario.in_play:
        first_names[new] = first_names.pop(old, old)
        # A variant goes on from the same record of play.
        variants |= {key: renamed(variant, old, new) for key, variant in scenario.variants if new not in variant.names}
    play = replace(
        play,
        starts=tuple((swap(name), actions, start) for name, actions, start in play.starts),
        steps=tuple(step._replace(who=swap(step.who)) for step in play.steps),
        shots=tuple(shot._replace(shooter=swap(shot.shooter), target=swap(shot.target)) for shot in play.shots),
        first_names=tuple(first_names.items()),
    )
    if old not in scenario.sides:  # if a side has this name too, `enemies` means the side
        scenario = replace(scenario, enemies=enemies.renamed(scenario.enemies, old, new))
    combatants = tuple(replace(who, name=swap(who.name)) for who in scenario.combatants)
    scenario = replace(scenario, combatants=combatants, play=play, variants=tuple(variants.items()))
    followed = follow_name(scenario, old, new)
    return reread(followed, but=set(followed.events) - set(scenario.events))  # those have just been read


def relabelled(scenario: Scenario, old: str, new: str) -> Scenario:
    """The scenario with another label for a mark, wherever it is written or waited for."""

    def is_old(label: str | None) -> bool:
        return name_key(label or "") == name_key(old)

    def step(original: Step) -> Step:
        if isinstance(original.act, Mark) and is_old(original.act.label):
            return replace(original, act=Mark(new, original.act.delay))
        return original

    def event(original: Event) -> Event:
        if original.kind == EventKind.MARK and is_old(original.subject):
            return replace(original, subject=new)
        return original

    def moment(original: Moment) -> Moment:
        if is_old(original.mark):
            return replace(original, mark=new)
        return original

    # Two passes: a wait for the new label can be written out only once a mark has that label.
    return rewrite(rewrite(scenario, step=step, event=event), moment=moment)


def follow_label(before: Scenario, after: Scenario) -> Scenario:
    """`after`, with the waits for a mark updated if the edit changed that mark's label.

    It counts as a change of label when exactly one label has gone and one has appeared.
    """
    gone = [label for key, label in before.marks.items() if key not in after.marks]
    new = [label for key, label in after.marks.items() if key not in before.marks]
    if len(gone) == len(new) == 1:
        return relabelled(after, gone[0], new[0])
    return after


def follow_steps(before: Scenario, after: Scenario, name: str, moved: Moved) -> Scenario:
    """`after`, with the waits, events and results that refer to `name`'s steps renumbered as `moved` says."""

    def awaited_number(scenario: Scenario, moment: Moment) -> int | None:
        try:
            return scenario.awaited_step(moment)
        except Mistake:
            return None

    def follow(moment: Moment) -> Moment:
        # "Wait for Crowe" means his last step, whichever that now is.
        if moment.who != name or (moment.step is None and moment.like is None):
            return moment
        old = awaited_number(before, moment)
        if old is None:
            return moment
        new = moved(old) or DELETED_STEP
        if awaited_number(after, moment) == new:
            return moment
        return replace(moment, step=new, like=None)

    if any(moment.who for moment in after.moments):
        after = rewrite(after, moment=follow)
    return supposed_results.following_steps(after, name, moved)
