"""A scenario carries the rows of the action table that it uses, so a changed table never alters it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rulescore.core.model import figures
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, ListedAct, Load, Step, Unread
from rulescore.core.model.words import act_key
from rulescore.core.rules.acts import FILL_A_MAGAZINE, POSTURE_ROWS, override

ActionTable = Mapping[str, ListedAct]
POSTURE_KEYS = frozenset(act.key for act in POSTURE_ROWS.values())


def _named_rows(steps: Sequence[Step]) -> set[str]:
    # A GM's act may read like something else until its row is carried: "dig (deep)", "reload".
    keys = {act_key(step.text) for step in steps} | {step.act.key for step in steps if isinstance(step.act, Act)}
    if any(isinstance(step.act, Load) and step.act.into_magazine for step in steps):
        keys.add(FILL_A_MAGAZINE.key)
    return keys


def _posture_rows(steps: Sequence[Step]) -> frozenset[str]:
    """S1: a move or a change of posture may cost the row for whichever posture it starts from."""
    return POSTURE_KEYS if any(step.move or step.gist[1] in POSTURE_KEYS for step in steps) else frozenset()


def _lacks_a_row(scenario: Scenario, step: Step) -> bool:
    if isinstance(act := step.act, Act):
        tables = (scenario.own_costs, scenario.pinned_costs, figures.actions())
        return act.price is None and not any(act.key in table for table in tables)
    return isinstance(act, Unread)


def pinned(scenario: Scenario, action_table: ActionTable | None = None, settled: Scenario | None = None) -> Scenario:
    """Rows already carried stay as they are; newly used ones come from `action_table`; unused ones go.

    No row of `action_table` reaches a line that could be played in `settled`.
    """
    shipped, carried, steps = figures.actions(), scenario.pinned_costs, list(scenario.all_steps())
    offered = shipped if action_table is None else action_table
    housed = (key for key in _posture_rows(steps) if key in carried or offered.get(key) != shipped[key])
    used = sorted(_named_rows(steps).union(housed))
    closed: set[str] = set()
    if settled and any(key in offered and key not in carried for key in used):
        playable = [step for step in settled.all_steps() if not _lacks_a_row(settled, step)]
        closed = _named_rows(playable) | _posture_rows(playable)
    found = (carried.get(key) or (shipped if key in closed else offered).get(key) for key in used)
    rows = tuple(filter(None, found))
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
