"""A question on each rule of Phases. A usual mistake's answer is found by playing the mistake."""

from dataclasses import replace
from fractions import Fraction

from ..edits import plans
from ..edits.numbers import Number
from ..rules.scenario import Scenario
from ..rules.simulate import simulate
from ..rules.timeline import Timeline
from ..rules.words import count, exact, exact_seconds, seconds
from .question import Question, finishing_turn, of_step
from .setting import Builder, Setting

LONG_ACTS = (
    "climb through a window",
    "climb out of a trench",
    "put on a gas mask",
    "take off a backpack",
    "link an ammunition belt",
)
UNLISTED = ("cut the wire", "pick the lock", "force the hatch", "tie a knot", "start the engine")


def _first_phase_slider(s: Setting, value: int) -> Number:
    def put(scenario: Scenario, new: Fraction) -> Scenario:
        _, *later_steps = dict(scenario.combatants[0].allocate)[1]
        return plans.allocate(scenario, 0, 1, [int(new), *later_steps])

    span = (Fraction(0), Fraction(s.actions), Fraction(1))
    return Number(
        "allocation", "allocation", "Actions given to it in Phase 1", s.name, Fraction(value), "Action", *span, put
    )


def _only(actions: int) -> str:
    return f"only {count(actions, 'Action')}" if actions else "no Actions at all"


def use_or_lose(s: Setting) -> Question:
    used = s.pick(2, range(s.actions))
    feet = 6 * (s.actions + s.pick(2, range(1, 4)))
    scenario = plans.allocate(s.fight("phases", f"move {feet} ft"), 0, 1, [used])
    first, second = (simulate(scenario).lanes[0].row(turn) for turn in (1, 2))
    return Question(
        "P1", scenario,
        f"{s.name} hangs back, spending {_only(used)} in Phase 1.",
        f"How many Actions can {s.name} spend in Phase 2?",
        lambda timeline: timeline.lanes[0].granted(2), f"In Phase 2, {s.name} has # Actions.", s.name, 1,
        _first_phase_slider(s, used), slips=(("saving", second.granted + first.lost),),
    )  # fmt: skip


def holding_back(s: Setting) -> Question:
    used = s.pick(1, range(s.actions))
    feet = 6 * (s.actions * s.pick(2, (2, 3)) - s.pick(0, range(max(1, s.actions - used - 1))))
    free = s.fight("phases", f"move {feet} ft")
    measure = finishing_turn(s.name, 1)
    return Question(
        "P5", plans.allocate(free, 0, 1, [used]),
        f"{s.name} holds back in Phase 1, giving the move {_only(used)}, then goes flat out. "
        f"The move costs {count(simulate(free).steps[0].cost, 'Action')}.",
        f"In which Phase does {s.name} arrive?", measure, "The move ends in Phase #.", s.name, 1,
        _first_phase_slider(s, used), 1, (("saving", measure(simulate(free))),),
    )  # fmt: skip


def carry_over(s: Setting) -> Question:
    scenario = s.fight("phases", s.pick(LONG_ACTS[0], LONG_ACTS))
    step = simulate(scenario).steps[0]

    def left(timeline: Timeline) -> int:
        return timeline.lanes[0].row(timeline.steps[0].spans[-1].turn).lost

    return Question(
        "P2", scenario,
        f"{s.name} sets out to {step.text}, which costs {count(step.cost, 'Action')}.",
        "When it is done, how many Actions of that Phase are left for something else?",
        left, f"When it is done, {s.name} has # Actions left.", s.name, 1, s.slider(scenario, "actions", 12),
    )  # fmt: skip


def unlisted_cost(s: Setting) -> Question:
    act, time, feet = s.pick(UNLISTED[0], UNLISTED), s.pick(3, range(1, 8)), 6 * s.pick(2, range(1, 6))
    scenario = s.fight("phases", f"move {feet} ft", f"{act} ({time} s)")
    return Question(
        "P3", scenario,
        f"{s.name} must move {feet} ft and then {act}. That is not in the table, but would take most people {time} s.",
        "How many Actions do the two steps cost in all?",
        lambda timeline: sum(step.cost for step in timeline.steps), "The two steps cost # Actions.", s.name, 2,
        s.slider(scenario, "step 2 time", 8),
    )  # fmt: skip


def snap_and_aim(s: Setting) -> Question:
    target, aim = s.other("Sentry"), s.pick(3, range(2, 8))
    scenario = s.fight("phases", f"snap shot at {target}", f"aim {aim} at {target}")
    timeline = simulate(scenario)
    spent, shots = sum(step.spent for step in timeline.steps), sum(len(step.shots) for step in timeline.steps)
    return Question(
        "P7", scenario,
        f"{s.name} takes a snap shot at {target}, then a second shot with {aim} Actions of aim.",
        "How many Actions do the two shots cost in all?",
        lambda timeline: sum(step.spent for step in timeline.steps), "The two shots cost # Actions.", s.name, 2,
        s.slider(scenario, "step 2 aim", 10), slips=(("trigger", spent + shots), ("trigger", spent + 1)),
    )  # fmt: skip


def _cut_short(s: Setting, event: str, when: Fraction) -> tuple[Scenario, int]:
    aim = 2 * s.actions + s.pick(2, range(1, 4))
    return s.fight("phases", f"aim {aim} at {s.other('Sentry')}", events=[f"{event} at {exact(when)} s"]), aim


def _trigger_slip(scenario: Scenario) -> tuple[tuple[str, int]]:
    return (("trigger", (simulate(scenario).steps[0].aim or 0) - 1),)


def changing_mind(s: Setting) -> Question:
    phases = s.pick(1, (1, 2))
    scenario, aim = _cut_short(s, f"{s.name} fires", Fraction(2 * phases))
    return Question(
        "P7", scenario,
        f"{s.name} means to aim for {aim} Actions, but thinks better of it and fires as Phase {phases} ends.",
        "How many Actions of aim does the shot have?", of_step(s.name, 1, "aim"), "The shot has aim #.", s.name, 1,
        s.slider(scenario, "actions", 12), slips=_trigger_slip(scenario),
    )  # fmt: skip


def vanishing(s: Setting) -> Question:
    target, when = s.other("Sentry"), s.pick(Fraction(3), [Fraction(n, 2) for n in range(4, 9)])
    scenario, aim = _cut_short(s, f"{target} out of sight", when)
    slider = replace(s.slider(scenario, "event 1 time", 6), label=f"When {target} reaches cover")
    return Question(
        "P9", scenario,
        f"{s.name} means to aim for {aim} Actions, but {target} reaches cover at {seconds(when)}. "
        f"Each of {s.name}’s Actions takes {exact_seconds(Fraction(2, s.actions))}, and only whole ones count.",
        "With how many Actions of aim does the shot go off?", of_step(s.name, 1, "aim"), "The shot has aim #.",
        s.name, 1, slider, slips=_trigger_slip(scenario),
    )  # fmt: skip


def aim_on_the_move(s: Setting) -> Question:
    target, aim, feet = s.other("Sentry"), s.pick(4, range(3, 8)), 6 * s.pick(3, range(1, 5))
    moving, stopping = (
        [f"aim {aim} at {target} while moving {feet} ft"],
        [f"move {feet} ft", f"aim {aim} at {target}"],
    )
    plan = s.pick(moving, (moving, moving, stopping))
    scenario, step = s.fight("phases", *plan), len(plan)
    how = f"while moving {feet} ft" if plan is moving else f"after moving {feet} ft and stopping"
    return Question(
        "P8", scenario, f"{s.name} wants {aim} Actions of aim at {target}, {how}.",
        "How many Actions of aim count?", of_step(s.name, step, "aim"), "The shot has aim #.", s.name, step,
        s.slider(scenario, f"step {step} aim", 8),
        slips=(("moving", simulate(s.fight("phases", *stopping)).steps[1].aim),),
    )  # fmt: skip


def mixing(s: Setting) -> Question:
    first, second = s.other("Sentry"), s.other("Guard")
    lead = s.pick(
        f"aim {s.actions + 1} at {first}", (f"aim {s.actions + 1} at {first}", f"move {6 * (s.actions + 1)} ft")
    )
    share = s.pick(2, range(1, min(2, s.actions) + 1))
    scenario = plans.allocate(s.fight("phases", lead, f"aim 2 at {second}"), 0, 1, [s.actions - share, share])
    slider = s.slider(scenario, "step 1 aim" if lead.startswith("aim") else "step 1 distance", 1)
    return Question(
        "P6", scenario,
        f"In Phase 1, {s.name} gives {s.actions - share} to “{lead}”, which is not enough to finish it, "
        f"and tries to give {share} to aiming at {second}.",
        f"How many Actions really go to aiming at {second} in Phase 1?",
        lambda timeline: timeline.steps[1].paid_in(1), "In Phase 1 the second step gets # Actions.",
        s.name, 2, slider,
    )  # fmt: skip


PHASE_QUESTIONS: dict[str, Builder] = {
    "Use them or lose them": use_or_lose,
    "Holding Actions back": holding_back,
    "Long tasks": carry_over,
    "What things cost": unlisted_cost,
    "Snap shots and aim": snap_and_aim,
    "Changing your mind": changing_mind,
    "The target vanishes": vanishing,
    "Aim on the move": aim_on_the_move,
    "What can be mixed": mixing,
}
