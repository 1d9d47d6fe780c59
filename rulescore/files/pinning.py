"""A scenario carries the rows of the action table that it uses, so a changed table never alters it."""

from collections.abc import Mapping
from dataclasses import replace

from ..model import figures
from ..model.scenario import Scenario
from ..model.steps import Act, ListedAct, Load
from ..model.words import act_key
from ..rules.acts import FILL_A_MAGAZINE, override

ActionTable = Mapping[str, ListedAct]


def _used(scenario: Scenario, action_table: ActionTable) -> list[str]:
    keys = []
    for step in scenario.all_steps():
        if isinstance(step.act, Act):
            keys.append(step.act.key)
        elif isinstance(step.act, Load) and step.act.into_magazine:
            keys.append(FILL_A_MAGAZINE.key)
        # A GM's act may read like something else until its row is carried: "dig (deep)", "reload".
        if (key := act_key(step.text)) in scenario.pinned_costs or key in action_table:
            keys.append(key)
    return sorted(set(keys))


def pinned(scenario: Scenario, action_table: ActionTable | None = None) -> Scenario:
    """Rows already carried stay as they are; newly used ones come from `action_table`; unused ones go."""
    action_table = figures.actions() if action_table is None else action_table
    rows = tuple(
        filter(None, (scenario.pinned_costs.get(key) or action_table.get(key) for key in _used(scenario, action_table)))
    )
    return scenario if rows == scenario.pinned else replace(scenario, pinned=rows)


def outdated(scenario: Scenario, action_table: ActionTable) -> list[tuple[ListedAct, ListedAct]]:
    """Each carried row that the table now gives differently, and the table's row."""
    changed = []
    for key, row in scenario.pinned_costs.items():
        carried = override(figures.actions().get(key), row)
        if key in action_table and replace(action_table[key], name=carried.name) != carried:
            changed.append((row, action_table[key]))
    return changed


def updated(scenario: Scenario, action_table: ActionTable) -> Scenario:
    return replace(scenario, pinned=tuple(action_table.get(key, row) for key, row in scenario.pinned_costs.items()))
