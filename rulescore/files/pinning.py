"""A scenario carries the rows of the action table that it uses, so a changed table never alters it."""

from collections.abc import Mapping
from dataclasses import replace

from ..rules import figures
from ..rules.acts import FILL_A_MAGAZINE
from ..rules.scenario import Scenario
from ..rules.steps import Act, Cost, Load
from ..rules.words import act_key

Table = Mapping[str, Cost]


def _used(scenario: Scenario, table: Table) -> list[str]:
    keys = []
    for step in scenario.all_steps():
        if isinstance(step.act, Act):
            keys.append(step.act.key)
        elif isinstance(step.act, Load) and step.act.into_magazine:
            keys.append(FILL_A_MAGAZINE.key)
        # A GM's act may read like something else: "move the crate".
        if act_key(step.text) in scenario.table_costs or act_key(step.text) in table:
            keys.append(act_key(step.text))
    return sorted(set(keys))


def pinned(scenario: Scenario, table: Table | None = None) -> Scenario:
    """Rows already carried stay as they are; newly used ones come from `table`; unused ones go."""
    table = figures.actions() if table is None else table
    rows = tuple(filter(None, (scenario.table_costs.get(key) or table.get(key) for key in _used(scenario, table))))
    return scenario if rows == scenario.table else replace(scenario, table=rows)


def outdated(scenario: Scenario, table: Table) -> list[tuple[Cost, Cost]]:
    """Each carried row that the table now gives differently, and the table's row."""
    pairs = ((row, table.get(key)) for key, row in scenario.table_costs.items())
    return [(old, new) for old, new in pairs if new and (old.price, old.uses) != (new.price, new.uses)]


def updated(scenario: Scenario, table: Table) -> Scenario:
    return replace(scenario, table=tuple(table.get(key, row) for key, row in scenario.table_costs.items()))
