"""Up to format 3, `wait for Ada to fire` lasted until a whole step of hers that attacks was done."""

from dataclasses import replace

from rulescore.core.edits.references import rewrite
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment, Sign
from rulescore.core.notation.grammar import ANY_ATTACK


def until_firing_is_finished(scenario: Scenario) -> Scenario:
    """The fight with `Ada to finish firing` for each `Ada to fire`."""
    return rewrite(scenario, moment=_as_it_was)


def _as_it_was(moment: Moment) -> Moment:
    if moment.sign is Sign.FIRES and moment.watched and moment.watched.name:
        return replace(moment, sign=None, watched=None, who=moment.watched.name, like=ANY_ATTACK)
    return moment
