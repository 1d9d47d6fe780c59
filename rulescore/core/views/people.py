"""A combatant's figures in words, and the roster as a table."""

from collections.abc import Sequence
from dataclasses import replace

from markupsafe import Markup

from rulescore.core.model.combatant import Combatant, Weapon
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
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
    """Their Combat Actions. It says so where those come from their attributes, or disagree with them."""
    derived = generated(who)
    if derived is None or derived == who.actions:
        return fields.as_text(who.actions)
    if who.actions is None:
        return f"{derived} (from attributes)"
    return f"{who.actions} (attributes give {derived})"


def details(who: Combatant) -> str:
    """All else that is on their sheet, such as `Gun skill 4, at 30 ft, prone`."""
    parts = []
    for field in DETAILS:
        value = getattr(who, field)
        if value is not None:
            parts.append(f"{LABELS[field]} {fields.as_text(value)}")
    if who.quickdraw:
        parts.append("Quickdraw")
    if who.position is not None:
        parts.append(f"at {who.position}")
    if who.posture != Posture.STANDING:
        parts.append(who.posture)
    if who.cover:
        parts.append("in cover")
    if who.falls != 1:
        parts.append(f"{percent(who.falls)} to fall when hit")
    if who.hidden:
        parts.append("hidden")
    return ", ".join(parts + [f"{heading}: {value}" for heading, value in who.extra if value])


def done_alone(setting: Scenario, who: Combatant, step: Step) -> StepResult | None:
    """How one step goes from the start of a turn, at the costs of `setting`. None if it cannot be played."""
    # “stand up from prone” must start prone, and so on for each change of posture. Other steps start standing.
    starting_postures = {act.key: before for (before, _), act in POSTURE_ROWS.items()}
    _, act_key = step.gist
    posture = starting_postures.get(act_key, Posture.STANDING)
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
    """A table of these columns, given by their headings. Empty columns are left out."""
    used = {heading: cells for heading, cells in columns.items() if any(cells)}
    return markup.table([*used], zip(*used.values(), strict=True))


def _with_load(gun: Weapon | None) -> str:
    """The gun in words, with the cartridges that it starts with if those are counted."""
    loaded = starts_with(gun)
    if loaded is None:
        return fields.as_text(gun)
    return f"{fields.as_text(gun)}, {loaded} loaded"


def roster_table(people: Sequence[Combatant]) -> Markup:
    """Everyone's figures as a table. Plans and notes follow it, since they need the whole width."""
    columns = {
        "Name": [who.name for who in people],
        "Side": [who.side for who in people],
        "Combat Actions": [actions_in_words(who) for who in people],
        "Weapon": [_with_load(who.weapon) for who in people],
        "Sidearm": [_with_load(who.sidearm) for who in people],
        "Also": [details(who) for who in people],
    }
    busy = [who for who in people if who.plan or who.notes]
    if not busy:
        return filled_columns(columns)
    plans = markup.table(["Name", "Plan and notes"], [(who.name, _plan_and_notes(who)) for who in busy])
    return filled_columns(columns) + plans


def _plan_and_notes(who: Combatant) -> Markup:
    plan = markup.prose("; ".join(step.text for step in who.plan))
    return plan + markup.tag("div", who.notes, css="rs-gm-notes")
