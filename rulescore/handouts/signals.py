"""A signal is a mark with no time, which comes only when the GM says so. Paper shows what would follow it."""

from collections.abc import Iterable
from dataclasses import replace

from rulescore.core.model.steps import Moment
from rulescore.core.model.words import listing, name_key
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.simulate import replay


def after_signals(timeline: Timeline) -> dict[str, Timeline]:
    """The fight as it would go after each signal still to come, keyed by the signal's label.

    The signals add up: each fight has that signal and all those before it, given at the scenario's current time.
    """
    runs = {}
    for event in timeline.scenario.events:
        has_come = any(name_key(mark.label) == name_key(event.subject) for mark in timeline.marks)
        if event.at.untimed and not has_come:
            scenario = timeline.scenario
            given = replace(event, at=Moment(scenario.now))
            timeline = replay(replace(scenario, events=(*scenario.events, given)))
            runs[event.subject] = timeline
    return runs


def supposing(signals: Iterable[str], timeline: Timeline) -> str:
    """The sentence that says what the times after these signals take for granted."""
    quoted = listing(f"“{signal}”" for signal in signals)
    return f"Timed as if you give {quoted} {timeline.when(timeline.scenario.now)}."
