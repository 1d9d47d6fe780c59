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
    """The keys of the rows that these steps may take their costs from."""
    # The whole text counts too: a GM's own "dig (deep)" or "reload" is misread until its row is carried.
    keys = {act_key(step.text) for step in steps} | {step.act.key for step in steps if isinstance(step.act, Act)}
    if any(isinstance(step.act, Load) and step.act.into_magazine for step in steps):
        keys.add(FILL_A_MAGAZINE.key)
    return keys


def _posture_rows(steps: Sequence[Step]) -> frozenset[str]:
    """All the rows for changing posture, if any step moves or changes it: which it needs is known only in play (S1)."""
    for step in steps:
        _, act = step.gist
        if step.move or act in POSTURE_KEYS:
            return POSTURE_KEYS
    return frozenset()


def _lacks_a_row(scenario: Scenario, step: Step) -> bool:
    """Whether the step cannot be played as it is, and a row of an action table might mend that."""
    act = step.act
    if isinstance(act, Act):
        tables = (scenario.own_costs, scenario.pinned_costs, figures.actions())
        return act.price is None and not any(act.key in table for table in tables)
    return isinstance(act, Unread)


def pinned(scenario: Scenario, action_table: ActionTable | None = None, settled: Scenario | None = None) -> Scenario:
    """The scenario, carrying just the rows that it uses.

    Rows already carried stay as they are, and newly used ones come from `action_table`. `settled` is the scenario
    before an edit: a step that it could play at a shipped cost keeps that cost, whatever `action_table` says.
    """
    shipped = figures.actions()
    offered = shipped if action_table is None else action_table
    carried = scenario.pinned_costs
    steps = list(scenario.all_steps())
    used = _named_rows(steps)
    # A row that no step names is carried only where the GM has changed it.
    used |= {key for key in _posture_rows(steps) if key in carried or offered.get(key) != shipped[key]}
    kept_as_shipped: set[str] = set()
    if settled and any(key in offered and key not in carried for key in used):
        playable = [step for step in settled.all_steps() if not _lacks_a_row(settled, step)]
        kept_as_shipped = _named_rows(playable) | _posture_rows(playable)
    rows = []
    for key in sorted(used):
        table = shipped if key in kept_as_shipped else offered
        if row := carried.get(key) or table.get(key):
            rows.append(row)
    if tuple(rows) == scenario.pinned:
        return scenario
    return replace(scenario, pinned=tuple(rows))


def outdated(scenario: Scenario, action_table: ActionTable) -> list[tuple[ListedAct, ListedAct]]:
    """Each carried row that the table now gives differently, and the table's row. A played act keeps its cost."""
    played = _named_rows([each.step for each in scenario.play.steps])
    changed = []
    for key, row in scenario.pinned_costs.items():
        carried = override(figures.actions().get(key), row)
        if key in action_table and key not in played and replace(action_table[key], name=carried.name) != carried:
            changed.append((row, action_table[key]))
    return changed


def updated(scenario: Scenario, action_table: ActionTable) -> Scenario:
    """The scenario, with each carried row as the table now gives it."""
    newer = dict(outdated(scenario, action_table))
    return replace(scenario, pinned=tuple(newer.get(row, row) for row in scenario.pinned))
