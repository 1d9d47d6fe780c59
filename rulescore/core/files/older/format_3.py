"""A fight saved in format 3, rewritten so that it goes on giving the same times, chances and results."""

from collections.abc import Callable
from dataclasses import replace

from rulescore.core.files.older.waits_for_fire import until_firing_is_finished
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import listing
from rulescore.core.notation.vocabulary import Vocabulary

REWRITTEN = "This fight was saved by an earlier Rulescore. These lines are new, so that it goes as it did:"

# For words that are now read another way. Each takes a step's or an event's text, before it is read.
REWORDINGS: tuple[Callable[[str, Vocabulary], str], ...] = ()
# For rules that have changed. Each takes the fight once it is read, when it may still have mistakes.
REWRITINGS: tuple[Callable[[Scenario], Scenario], ...] = (until_firing_is_finished,)


def reworded(line: str, words: Vocabulary) -> str:
    """A step or an event, in words that still read as they did."""
    for reword in REWORDINGS:
        line = reword(line, words)
    return line


def upgraded(scenario: Scenario) -> Scenario:
    """The fight with its old meanings written into the lines that need them, which its notes point out."""
    old_lines = _lines(scenario)
    for rewrite in REWRITINGS:
        scenario = rewrite(scenario)
    new_lines = [line for line in _lines(scenario) if line not in old_lines]
    if not new_lines:
        return scenario
    return replace(scenario, notes=f"{scenario.notes}\n\n{REWRITTEN} {listing(new_lines)}.".strip())


def _lines(scenario: Scenario) -> dict[str, None]:
    """Its steps and events, each once and in order, as a note names them."""
    steps = [f"{who.name}’s “{step.text}”" for who in scenario.combatants for step in who.plan]
    return dict.fromkeys(steps + [f"“{event.text}”" for event in scenario.events])
