"""A live scenario that belongs to no campaign."""

from rulescore.core.live.live import Live
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario


def live(scenario: Scenario | str) -> Live:
    """A scratch copy for widgets to follow, of a scenario or of the encounter of that name. It saves nothing."""
    if isinstance(scenario, str):
        from rulescore.campaign.open_scenario import encounter  # only a name needs the campaign

        return Live(encounter(scenario))
    if isinstance(scenario, Scenario):
        return Live(scenario)
    why = f"live takes a scenario or an encounter’s name, and was given a {type(scenario).__name__}"
    raise Mistake(why, 'Write live(rulescore.example("breach")), or live("Docks").')
