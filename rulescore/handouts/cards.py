"""A character's card: their figures, their own chance to hit, and their times for common acts."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from markupsafe import Markup

from rulescore.core.model.combatant import Combatant, Weapon
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import ListedAct, Measure, Posture
from rulescore.core.model.words import listing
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
    """A table of their chance to hit, by aim and range. Nothing, if their sheet lacks a figure that the odds need."""
    if not (SYSTEMS[setting.system].has_odds and gun.aim):
        return Markup()
    shooters = [replace(who, weapon=gun, posture=posture) for posture in POSTURES]

    def cell(aim: int, distance: Measure) -> str:
        return "/".join(str(own_chance(shooter, aim, distance, setting.conditions).chance) for shooter in shooters)

    rows = []
    try:
        for aim, _ in gun.aim:
            rows.append([aim, *(cell(aim, distance) for distance in RANGES)])
    except Mistake:
        return Markup()
    return markup.table(["Aim", *RANGES], rows)


@lru_cache(maxsize=256)
def _times(setting: Scenario, who: Combatant) -> list[tuple[str, str]]:
    """Each of the common acts that they can do, with how long it takes them."""
    if who.weapon and who.weapon.capacity:
        who = replace(who, weapon=replace(who.weapon, loaded=0))  # so that a reload has all its work to do
    times = []
    for text in COMMON_ACTS:
        if text == "reload" and who.weapon is None:
            continue
        step = done_alone(setting, who, read_step(text, Vocabulary()))
        if step and step.end is not None:
            times.append((text, SYSTEMS[setting.system].taken_words(step.spent, step.end)))
    return times


def _cost_and_time(timeline: Timeline, step: StepResult) -> tuple[int | None, str]:
    """A step's Actions, if it has a set number, and when it is done or else what becomes of it."""
    if step.standing_order:
        if step.shots:
            return None, f"first shot {timeline.when(step.shots[0].at, step)}"
        return None, status_words(step)
    if step.status is Status.DONE and step.end is not None:
        return step.spent, timeline.when(step.end, step)
    return step.cost, status_words(step)


def _plan(timeline: Timeline, lane: Lane, signalled: dict[str, Timeline]) -> Markup:
    """Their steps as a table. One that waits on the GM's signals is timed as if those were given, and starred."""
    if not lane.steps:
        return Markup()
    with_signals = [timeline, *signalled.values()][-1]  # the fight after every signal, if there are any
    rows = []
    footnote = Markup()
    for step, supposed in zip(lane.steps, with_signals.lane(lane.name).steps, strict=True):
        cost, when = _cost_and_time(timeline, step)
        supposed_cost, supposed_when = _cost_and_time(with_signals, supposed)
        if step.status is Status.BLOCKED and supposed_when != when:
            cost = supposed_cost
            when = f"{supposed_when} *"
            footnote = markup.quiet(f"* {supposing(signalled, timeline)}")
        rows.append((step.text, cost or "", when))
    return markup.table(["Plan", "Cost", "Done"], rows) + footnote


def card(timeline: Timeline, lane: Lane, acts: Mapping[str, ListedAct], signalled: dict[str, Timeline]) -> Markup:
    """One combatant's card. `acts` is the campaign's action table, and `signalled` comes from `after_signals`."""
    scenario = timeline.world_at(timeline.scenario.now)
    who = scenario.combatant(lane.name)
    # `anyone` and `setting` are the cache keys of `_chances` and `_times`. They hold only what the figures depend on,
    # so that a squad of identical combatants is worked out once.
    anyone = replace(who, name="anyone", position=None, plan=(), allocate=(), notes="", extra=())
    setting = Scenario(
        system=scenario.system,
        clock=scenario.clock,
        conditions=scenario.conditions,
        costs=scenario.costs,
        pinned=tuple({**acts, **scenario.pinned_costs}.values()),
    )
    guns = []
    for gun in who.guns:
        title = f"Sidearm: {gun.name}" if gun is who.sidearm else gun.name
        guns.append((title, starts_with(gun), _chances(setting, anyone, gun)))
    return macro(
        "paper",
        "card",
        who=who,
        may_change=bool(scenario.events),
        actions=actions_in_words(who),
        details=details(who),
        guns=guns,
        conditions=listing(scenario.conditions),
        times=_times(setting, anyone),
        system=timeline.system,
        plan=_plan(timeline, lane, signalled),
    )
