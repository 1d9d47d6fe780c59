"""A question on each rule of Rounds."""

from dataclasses import replace
from fractions import Fraction

from ..rules.scenario import Scenario, Weapon
from ..rules.simulate import simulate
from ..rules.words import count, exact, listing
from .question import Question, finishing_turn
from .setting import Builder, Setting


def _which_round(s: Setting, rule: str, scenario: Scenario, story: str, what: str, slider: str, high: int) -> Question:
    last = len(scenario.combatants[0].plan)
    return Question(
        rule, scenario, story, f"In which round does {s.name} {what}?", finishing_turn(s.name, last),
        "That happens in round #.", s.name, last, s.slider(scenario, slider, high), 1,
    )  # fmt: skip


def one_action(s: Setting) -> Question:
    target, metres = s.other("Sentry"), s.pick(4, range(2, 11))
    plan = [f"walk {metres} m", *[f"attack {target}"] * s.pick(1, (1, 2))]
    story = (
        f"{s.name} walks {metres} m, stops, and then attacks {target}{' twice, as separate actions' * (len(plan) > 2)}."
    )
    return _which_round(s, "R1", s.fight("rounds", *plan), story, "finish attacking", "step 1 distance", 40)


def gaits(s: Setting) -> Question:
    gait, metres = s.pick("jog", ("walk", "jog", "sprint")), s.pick(40, range(15, 121, 5))
    story = f"{s.name} has {metres} m to {gait}."
    return _which_round(s, "R2", s.fight("rounds", f"{gait} {metres} m"), story, "arrive", "step 1 distance", 120)


def dodging(s: Setting) -> Question:
    metres = s.pick(50, range(15, 101, 5))
    story = f"Under fire, {s.name} dodges across {metres} m of open ground."
    return _which_round(s, "R4", s.fight("rounds", f"dodge {metres} m"), story, "get across", "step 1 distance", 120)


def driving(s: Setting) -> Question:
    speed, metres = s.pick(20, (10, 15, 20, 30)), s.pick(240, range(90, 400, 30))
    scenario = s.fight("rounds", f"drive {metres} m at {speed} m/s")
    return _which_round(
        s, "R3", scenario, f"{s.name} drives {metres} m at {speed} metres a second.", "arrive", "step 1 speed", 40
    )


def on_the_move(s: Setting) -> Question:
    target, metres = s.other("Sentry"), s.pick(20, range(5, 41, 5))
    scenario = s.fight("rounds", f"attack {target} while walking {metres} m")
    story = f"{s.name} attacks {target} on the move, while walking {metres} m."
    return _which_round(s, "R9", scenario, story, "finish both", "step 1 distance", 50)


def drawing(s: Setting) -> Question:
    target, metres = s.other("Sentry"), s.pick(10, (5, 10, 20, 30))
    plan = (f"walk {metres} m", "draw", f"attack {target}")
    has = "has" if s.who.quickdraw else "does not have"
    story = f"{s.name}, who {has} Quickdraw, walks {metres} m, then draws and fires."
    question = _which_round(s, "R5", s.fight("rounds", *plan), story, "fire", "step 1 distance", 40)
    return replace(question, slips=(("draw", question.measure(simulate(s.fight("rounds", *plan, quickdraw=True)))),))


def loading(s: Setting) -> Question:
    cartridges = s.pick(4, range(1, 7))
    revolver = Weapon("revolver", capacity=6, loaded=0, feed="single")
    scenario = s.fight(
        "rounds", f"load {count(cartridges, 'cartridge')}", f"attack {s.other('Sentry')}", weapon=revolver
    )
    story = f"{s.name} thumbs {count(cartridges, 'loose cartridge')} into an empty revolver, and then fires."
    return _which_round(s, "R6", scenario, story, "fire", "step 1 cartridges", 6)


def rate(s: Setting) -> Question:
    rate, times = s.pick(2, (1, 2, 3)), s.pick(5, range(2, 9))
    scenario = s.fight("rounds", f"attack {s.other('Sentry')} {times} times", weapon=Weapon("pistol", rate=rate))
    story = f"{s.name} makes {times} attacks with a pistol whose Rate is {rate}."
    return _which_round(s, "R7", scenario, story, "make the last attack", "step 1 attacks", 10)


def packing(s: Setting) -> Question:
    times = [s.pick(Fraction(2), [Fraction(n, 2) for n in range(1, 6)]) for _ in range(3)]
    plan = [f"{place} bolt ({exact(time)} s)" for place, time in zip(("first", "second", "third"), times, strict=True)]
    story = (
        f"{s.name} undoes three bolts, one after another. They take {listing(f'{exact(time)} s' for time in times)}."
    )
    question = _which_round(s, "R8", s.fight("rounds", *plan), story, "undo the last bolt", "step 2 time", 4)
    # Any sooner round would have to hold more than it can.
    return replace(question, slips=tuple(("packing", turn) for turn in range(1, question.answer or 1)))


def long_feat(s: Setting) -> Question:
    time = s.pick(7, range(4, 16))
    scenario = s.fight("rounds", f"pick the lock ({time} s)")
    return _which_round(
        s, "R8", scenario, f"{s.name} needs {time} seconds to pick a lock.", "get it open", "step 1 time", 18
    )


ROUND_QUESTIONS: dict[str, Builder] = {
    "One action a round": one_action,
    "Gaits": gaits,
    "Dodging": dodging,
    "Driving": driving,
    "Acts on the move": on_the_move,
    "Drawing": drawing,
    "Loading": loading,
    "A weapon’s Rate": rate,
    "Short steps": packing,
    "Long feats": long_feat,
}
