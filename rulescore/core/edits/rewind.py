"""Taking back what was done at the Table: cancelling an event, and cutting the log (T5).

The log is the events that were given at the Table, and the cancellings. Each carries the time on the clock.
"""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction

from rulescore.core.edits import plans, roster
from rulescore.core.edits.pinning import pinned
from rulescore.core.model import figures
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.rolls import Roll
from rulescore.core.model.scenario import Play, Scenario
from rulescore.core.model.words import count, name_key, seconds
from rulescore.core.rules.check import check
from rulescore.core.rules.facts import arriving
from rulescore.core.rules.simulate import timeline_of, with_its_record

BEFORE_PLAY = Fraction(-1)


def cancel(scenario: Scenario, positions: Collection[int]) -> Scenario:
    """Cancel these events, so that they never come. One that was only just given is forgotten."""
    events = list(scenario.events)
    just_given = []
    for position in positions:
        events[position] = replace(events[position], cancelled=scenario.now)
        given = events[position].given
        if given is not None and given >= scenario.now:
            just_given.append(position)
    signals = {name_key(events[position].subject) for position in just_given if events[position].kind == EventKind.MARK}
    for position, event in enumerate(events):
        replaced = event.kind == EventKind.MARK and name_key(event.subject) in signals
        if replaced and event.cancelled == scenario.now and position not in positions:
            events[position] = replace(event, cancelled=None)  # the early signal no longer stands in for it (N6)
    return _without(replace(scenario, events=tuple(events)), just_given)


def brought_in(scenario: Scenario, name: str) -> Scenario:
    """The scenario, with a latecomer arriving at the clock and not at the planned time."""
    planned = [
        position
        for position, event in enumerate(scenario.events)
        if (event.kind, event.subject, event.cancelled) == (EventKind.ARRIVE, name, None)
    ]
    return cancel(plans.at_the_clock(scenario, [Event("", EventKind.ARRIVE, name)]), planned)


def without_next_coming(scenario: Scenario, label: str) -> Scenario:
    """The scenario without the event that would next bring on a mark, which the GM is giving early (N6)."""
    for happening in timeline_of(scenario).happenings:
        is_the_mark = happening.event.kind == EventKind.MARK and name_key(happening.event.subject) == name_key(label)
        if is_the_mark and happening.at > scenario.now:
            return cancel(scenario, [happening.index])
    return scenario


def _without(scenario: Scenario, positions: Collection[int]) -> Scenario:
    """The scenario without these entries of the log, and without the newcomers that they brought."""
    if not positions:
        return scenario
    added_later = [scenario.events[position] for position in positions if scenario.events[position].given]
    newcomers = arriving(scenario, added_later)
    scenario = plans.delete_events(scenario, positions)
    for name in sorted(newcomers - arriving(scenario, scenario.events)):
        scenario = roster.remove(scenario, scenario.index_of(name))
    # The shipped rows that are still used come back by themselves.
    own_rows = tuple(row for row in scenario.pinned if row not in figures.actions().values())
    return pinned(replace(scenario, pinned=own_rows))


def _cut(scenario: Scenario, to: Fraction) -> Scenario:
    """The scenario without the entries of the log that were made after that time."""
    events = list(scenario.events)
    later = []
    for position, event in enumerate(events):
        if event.cancelled is not None and event.cancelled > to:
            events[position] = replace(event, cancelled=None)
        if event.given is not None and event.given > to:
            later.append(position)
    return _without(replace(scenario, events=tuple(events)), later)


def as_prepared(scenario: Scenario) -> Scenario:
    """A fight without what was done at the Table."""
    return _cut(replace(scenario, now=Fraction(0), play=Play()), BEFORE_PLAY)


def rewind(scenario: Scenario, to: Fraction | None) -> Scenario:
    """The fight as it stood when the clock left that moment or, with None, as it was prepared."""
    if to is None:
        return as_prepared(scenario)
    shots = tuple(shot for shot in scenario.play.shots if shot.at <= to)
    play = Play(shots=shots, first_names=scenario.play.first_names)
    return with_its_record(_cut(replace(scenario, now=to, play=play), to))


def taken_back(scenario: Scenario, rewound: Scenario) -> list[str]:
    """What a rewind undoes, in words, and any mistake that it leaves, such as a shot at someone who has gone."""
    lines = [f"{seconds(scenario.now - rewound.now)} of play"]
    rolled = [shot for shot in scenario.play.shots[len(rewound.play.shots) :] if shot.result]
    if rolled:
        falls = "".join(f"; {shot.target} down at {seconds(shot.at)}" for shot in rolled if shot.result is Roll.DOWN)
        lines.append(f"The {'result' if len(rolled) == 1 else 'results'} of {count(len(rolled), 'shot')}{falls}")
    kept = set(rewound.events)
    for event in scenario.events:
        if event in kept:
            continue
        if replace(event, cancelled=None) in kept:
            lines.append(f"The cancelling of “{event.words}”")
        else:
            lines.append(event.words)
    lines += [f"{name}, who was added" for name in scenario.names if name not in rewound.names]
    return lines + [f"That leaves a mistake to mend, at {problem.place}: {problem.why}" for problem in check(rewound)]
