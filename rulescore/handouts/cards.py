"""A character's card: their figures, their own chance to hit, and their times for common acts."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from markupsafe import Markup

from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Combatant, Scenario, Weapon
from rulescore.core.model.steps import ListedAct, Measure, Posture
from rulescore.core.model.words import listing, seconds
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.acts import starts_with
from rulescore.core.rules.odds import own_chance
from rulescore.core.rules.results.timeline import Lane, Status, StepResult, Timeline
from rulescore.core.rules.systems import SYSTEMS
from rulescore.core.views import markup
from rulescore.core.views.people import actions_in_words, details, done_alone
from rulescore.core.views.sentences import status_words
from rulescore.core.views.templating import macro
from rulescore.handouts.signals import supposing

RANGES = [Measure(Fraction(feet), "ft") for feet in (30, 60, 120, 240, 360, 600)]
POSTURES = (Posture.STANDING, Posture.PRONE)
COMMON_ACTS = (
    "move 30 ft",
    "kneel",
    "go prone",
    "stand up from prone",
    "duck",
    "look around cover",
    "draw a pistol",
    "reload",
    "throw a grenade",
    "open a door",
)


@lru_cache(maxsize=256)
def _chances(setting: Scenario, who: Combatant, gun: Weapon) -> Markup:
    """By aim and range. Nothing, for someone whose sheet lacks a figure that the odds need."""
    if not (SYSTEMS[setting.system].has_odds and gun.aim):
        return Markup()

    def cell(aim: int, distance: Measure) -> str:
        postures = (replace(who, weapon=gun, posture=posture) for posture in POSTURES)
        return "/".join(str(own_chance(each, aim, distance, setting.conditions).chance) for each in postures)

    try:
        rows = [(aim, *(cell(aim, distance) for distance in RANGES)) for aim, _ in gun.aim]
    except Mistake:
        return Markup()
    return markup.table(["Aim", *RANGES], rows)


@lru_cache(maxsize=256)
def _times(setting: Scenario, who: Combatant) -> list[tuple[str, str]]:
    unloaded = replace(who, weapon=who.weapon and replace(who.weapon, loaded=0 if who.weapon.capacity else None))
    times = []
    for text in COMMON_ACTS:
        if text == "reload" and who.weapon is None:
            continue
        step = done_alone(setting, unloaded, read_step(text, Vocabulary()))
        if step and step.end is not None:
            times.append((text, SYSTEMS[setting.system].taken_words(step.spent, step.end)))
    return times


def _plan_row(timeline: Timeline, step: StepResult) -> tuple[str, object, str]:
    if step.standing_order:
        return step.text, "", f"first shot at {seconds(step.shots[0].at)}" if step.shots else status_words(step)
    if step.status is Status.DONE and step.end is not None:
        turn = timeline.system.turn_name(timeline.clock.turn_ending(step.end))
        return step.text, step.spent or "", f"{turn}, {seconds(step.end)}"
    return step.text, step.cost or "", status_words(step)


def _plan(timeline: Timeline, lane: Lane, signalled: dict[str, Timeline]) -> Markup:
    """Their steps as a table. One that waits on the GM's signals is timed as if those were given, and starred."""
    if not lane.steps:
        return Markup()
    with_signals = [timeline, *signalled.values()][-1]
    rows, footnote = [], Markup()
    for step, supposed in zip(lane.steps, with_signals.lane(lane.name).steps, strict=True):
        row = _plan_row(timeline, step)
        if step.status is Status.BLOCKED and row != _plan_row(with_signals, supposed):
            text, cost, when = _plan_row(with_signals, supposed)
            row = text, cost, f"{when} *"
            footnote = markup.quiet(f"* {supposing([*signalled], timeline)}")
        rows.append(row)
    return markup.table(["Plan", f"{timeline.system.unit.capitalize()}s", "Done"], rows) + footnote


def card(timeline: Timeline, lane: Lane, acts: Mapping[str, ListedAct], signalled: dict[str, Timeline]) -> Markup:
    """One combatant's card. `acts` is the campaign's action table, and `signalled` comes from `after_signals`."""
    who, system = lane.who, timeline.system
    # With only what the figures depend on, a squad of copies is worked out once.
    anyone = replace(who, name="anyone", position=None, plan=(), allocate=(), notes="", extra=())
    pinned = tuple({**acts, **timeline.scenario.pinned_costs}.values())
    scenario = timeline.scenario
    setting = Scenario(
        system=scenario.system,
        clock=scenario.clock,
        conditions=scenario.conditions,
        costs=scenario.costs,
        pinned=pinned,
    )
    guns = {f"Sidearm: {gun.name}" if gun is who.sidearm else gun.name: gun for gun in who.guns}
    return macro(
        "paper",
        "card",
        who=who,
        actions=actions_in_words(who) if "actions" in system.reads else "",
        details=details(who),
        guns=[(name, starts_with(gun), _chances(setting, anyone, gun)) for name, gun in guns.items()],
        conditions=listing(setting.conditions),
        times=_times(setting, anyone),
        system=system,
        plan=_plan(timeline, lane, signalled),
    )
