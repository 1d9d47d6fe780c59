"""A combatant's figures in words."""

from collections.abc import Sequence
from dataclasses import replace

from markupsafe import Markup

from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Combatant, Scenario, Weapon
from rulescore.core.model.steps import Posture, Step
from rulescore.core.model.words import percent
from rulescore.core.notation import fields
from rulescore.core.notation.fields import LABELS
from rulescore.core.rules.acts import POSTURE_ROWS, starts_with
from rulescore.core.rules.character import generated
from rulescore.core.rules.results.timeline import StepResult
from rulescore.core.rules.simulate import simulate
from rulescore.core.views import markup

DETAILS = ("athletics", "running", "strength", "intelligence", "agility", "skill", "load")


def actions_in_words(who: Combatant) -> str:
    """Also points out where the sheet and the attributes disagree."""
    derived = generated(who)
    if who.actions is None:
        return "" if derived is None else f"{derived} (from attributes)"
    return str(who.actions) if derived in (None, who.actions) else f"{who.actions} (attributes give {derived})"


def details(who: Combatant) -> str:
    parts = [f"{LABELS[key]} {fields.as_text(value)}" for key in DETAILS if (value := getattr(who, key)) is not None]
    if who.quickdraw:
        parts.append("Quickdraw")
    if who.position is not None:
        parts.append(f"at {who.position}")
    if who.posture != Posture.STANDING:
        parts.append(who.posture)
    if who.cover:
        parts.append("in cover")
    if who.falls != 1:
        parts.append(f"falls {percent(who.falls)}")
    if who.hidden:
        parts.append("hidden")
    return ", ".join(parts + [f"{heading}: {value}" for heading, value in who.extra if value])


def done_alone(setting: Scenario, who: Combatant, step: Step) -> StepResult | None:
    """How one step goes from the start of a turn, at that scenario's costs. None if it cannot be played."""
    # A change of posture starts from the one that its row names, and any other step from standing.
    starts = {act.key: before for (before, _), act in POSTURE_ROWS.items()}
    posture = starts.get(step.gist[1], Posture.STANDING)
    alone = Scenario(
        system=setting.system,
        clock=setting.clock,
        costs=setting.costs,
        pinned=setting.pinned,
        combatants=(replace(who, plan=(step,), allocate=(), posture=posture),),
    )
    try:
        return simulate(alone).steps[0]
    except ScenarioError:
        return None


def filled_columns(columns: dict[str, list[str]]) -> Markup:
    """A table of those that hold anything."""
    used = {heading: cells for heading, cells in columns.items() if any(cells)}
    return markup.table([*used], zip(*used.values(), strict=True))


def _with_load(gun: Weapon | None) -> str:
    loaded = starts_with(gun)
    return fields.as_text(gun) if loaded is None else f"{fields.as_text(gun)}, {loaded} loaded"


def roster_table(people: Sequence[Combatant]) -> Markup:
    columns = {
        "Name": [who.name for who in people],
        "Side": [who.side for who in people],
        "Combat Actions": [actions_in_words(who) for who in people],
        "Weapon": [fields.as_text(who.weapon) for who in people],
        "Loaded": [fields.as_text(starts_with(who.weapon)) for who in people],
        "Sidearm": [_with_load(who.sidearm) for who in people],
        "Also": [details(who) for who in people],
        "Plan": ["; ".join(step.text for step in who.plan) for who in people],
        "Notes": [who.notes for who in people],
    }
    return filled_columns(columns)
