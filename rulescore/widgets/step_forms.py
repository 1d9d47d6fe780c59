"""A form for each kind of step."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ..campaign.live import Live
from ..model import figures
from ..model.scenario import Combatant
from ..model.steps import (
    HANDS,
    LEGS,
    Act,
    Among,
    Gait,
    Heading,
    Load,
    Measure,
    Moment,
    Move,
    Shot,
    Step,
    Verb,
    Wait,
    Way,
)
from ..notation import quantities
from ..notation.quantities import with_unit
from ..rules.standing import enemies
from .controls import Options, same
from .forms import Answers, Form, Questions, delay, own_unit, step_moments, words_in

STEP_EXAMPLES = "go prone; move 18 ft; aim 3 at Guard…"
MOST_COUNTED = 10_000
USES = [("neither", None), ("hands", HANDS), ("legs", LEGS), ("hands and legs", HANDS | LEGS)]
HANDLING = [
    ("draw", Act("draw a pistol")),
    ("reload", Load()),
    ("load loose cartridges", Load(cartridges=1)),
    ("fill a magazine", Load(cartridges=1, into_magazine=True)),
]
CHANCE = "Chance (%), if you state it"


def _acts(fight: Live) -> Options[Act]:
    rows = fight.acts | fight.scenario.pinned_costs | fight.scenario.own_costs
    return [(f"{row.name} — {fight.system.cost_words(row.price)}", Act(row.name)) for row in rows.values()]


def act_suggestions(fight: Live) -> list[str]:
    return [words for words, _ in _acts(fight)]


def _conditions(table: Mapping[str, figures.Condition], labels: Mapping[str, str]) -> Questions:
    """A question for each group of conditions, under its label."""
    return {
        label: [("—", None), *((f"{c.name} ({c.figure:+})", c.name) for c in table.values() if c.group == group)]
        for group, label in labels.items()
    }


def _picked(answers: Answers, questions: Questions) -> tuple[str, ...]:
    return tuple(answers[label] for label in questions if answers[label])


def _count(answers: Answers, label: str, what: str) -> int:
    return quantities.whole(answers.get(label, "1"), 1, MOST_COUNTED, what)


def _drive(answers: Answers) -> Step:
    distance = quantities.distance(with_unit(answers["Distance (m)"], "m"))
    speed = quantities.speed(with_unit(answers["Speed (km/h)"], "km/h"))
    return Step("", move=Move(Gait.DRIVE, distance, speed=speed))


def _handle(answers: Answers) -> Act | Load:
    act: Act | Load = answers["Handling"]
    if isinstance(act, Load) and act.cartridges:
        return replace(act, cartridges=_count(answers, "Cartridges, if counted", "a number of cartridges"))
    return act


def _unlisted(answers: Answers) -> Act:
    price = quantities.price(with_unit(answers["Seconds"], "s"))
    return Act(name=words_in(answers, "What they do"), price=price, uses=answers["It uses"])


def _wait(answers: Answers) -> Step:
    if answers["Until"] is None:
        return Step("", Wait(seconds=delay(answers)))
    return Step("", Wait(until=replace(answers["Until"], seconds=delay(answers))))


class _Forms:
    """Those that depend on the scenario, and on who is to act."""

    def __init__(self, fight: Live, who: Combatant) -> None:
        self.scenario, self.system, self.who = fight.scenario, fight.system, who
        self.unit = own_unit(fight)
        foes = enemies(fight.current, who.name, self.scenario.now) if fight.current else []
        self.targets = list(dict.fromkeys([*foes, *(name for name in self.scenario.names if name != who.name)]))
        gaits = [gait for gait in self.system.gaits if gait != Gait.DRIVE]
        self.gait: Questions = {"Gait": same(gaits)} if gaits[1:] else {}

    def distance(self, text: str) -> Measure:
        return quantities.distance(with_unit(text, self.unit))

    def on_the_move(self, questions: Questions, build: Callable[[Answers], Act | Shot | Load]) -> Form[Step]:
        """The form for an act, with room to say that it is done while moving."""
        label = f"While moving ({self.unit})"

        def step(answers: Answers) -> Step:
            move = Move(answers.get("Gait", Gait.MOVE), self.distance(answers[label])) if answers[label] else None
            return Step("", build(answers), move)

        return Form(questions | {label: ""} | self.gait, step)

    def move(self) -> Form[Step]:
        label, short = f"Distance ({self.unit})", self.system.short_move
        groups = {"posture": "Posture", "slope": "Slope", "ground": "Ground"} if self.system.has_action_table else {}
        going = _conditions(figures.hard_going(), groups)
        questions = self.gait | {label: str(short.amount) if short.unit == self.unit else str(short)}
        placed = [name for name in self.targets if self.who.position and self.scenario.combatant(name).position]
        if placed:
            headings = ((f"{way} {name}", Heading(way, name)) for name in placed for way in Way)
            questions["Heading"] = [*headings, ("across", None)]

        def step(answers: Answers) -> Step:
            heading = answers.get("Heading")
            distance = None if heading and heading.way == Way.TO else self.distance(answers[label])
            gait = answers.get("Gait", Gait.MOVE)
            return Step("", move=Move(gait, distance, going=_picked(answers, going), heading=heading))

        return Form(questions | going, step)

    def shooting(self) -> tuple[Questions, Callable[[Answers], Shot]]:
        """What a single shot and a standing order have in common."""
        far = f"Range ({self.unit}), without positions"
        groups = {"stance": "Stance", "light": "Light", "target": "Target’s pose"} if self.system.has_odds else {}
        sights = _conditions(figures.shot_conditions(), groups)
        questions: Questions = {"Aim (Actions)": "2"} if self.system.has_aim else {}
        questions[CHANCE] = ""
        if self.who.weapon and self.who.weapon.burst:
            questions["Fire"] = [("a single shot", False), ("a burst", True)]
        if self.system.has_odds:
            questions[far] = ""

        def shot(answers: Answers) -> Shot:
            return Shot(
                target="",
                aim=_count(answers, "Aim (Actions)", "an aim"),
                chance=quantities.chance(with_unit(answers[CHANCE], "%")) if answers[CHANCE] else None,
                burst=answers.get("Fire", False),
                range=self.distance(answers[far]) if answers.get(far) else None,
                conditions=_picked(answers, sights),
            )

        return questions | sights, shot

    def shot(self) -> Form[Step]:
        questions, shot = self.shooting()
        questions["If the target vanishes"] = [("fire", False), ("hold fire", True)]

        def build(answers: Answers) -> Shot:
            return replace(shot(answers), target=answers["Target"], hold=answers["If the target vanishes"])

        return self.on_the_move({"Target": same(self.targets), **questions}, build)

    def attack(self) -> Form[Step]:
        questions, shot = self.shooting()
        questions |= {"Attacks": "1", "Kind": [("weapon", False), ("physical", True)]}

        def build(answers: Answers) -> Shot:
            times = _count(answers, "Attacks", "a number of attacks")
            return replace(
                shot(answers), target=answers["Target"], verb=Verb.ATTACK, times=times, physical=answers["Kind"]
            )

        return self.on_the_move({"Target": same(self.targets), **questions}, build)

    def keep_firing(self) -> Form[Step]:
        questions, shot = self.shooting()
        sides = [side for side in self.scenario.sides if side != self.scenario.side_of(self.who.name)]
        targets = [("the enemy", (Among.ENEMY, ""))] if self.who.side and sides else []
        targets += [(f"any {side}", (Among.SIDE, side)) for side in sides]
        targets += [(name, (Among.ONE, name)) for name in self.targets]

        def step(answers: Answers) -> Step:
            among, target = answers["Target"]
            time = answers["Until (seconds), if at all"]
            until = Moment(quantities.duration(with_unit(time, "s"))) if time else None
            return Step("", replace(shot(answers), target=target, among=among, keep_firing=True, until=until))

        return Form({"Target": targets, **questions, "Until (seconds), if at all": ""}, step)


def step_forms(fight: Live, who: Combatant) -> dict[str, Form[Step]]:
    made, system = _Forms(fight, who), fight.system
    forms = {
        "An act from the table": Form({"Act": _acts(fight)}, lambda answers: Step("", answers["Act"])),
        "A move": made.move(),
    }
    forms |= {"A shot": made.shot()} if system.has_aim else {"An attack": made.attack()}
    forms["Keep firing"] = made.keep_firing()
    if Gait.DRIVE in system.gaits:
        forms["Driving"] = Form({"Distance (m)": "300", "Speed (km/h)": "60"}, _drive)
    forms["Drawing or loading"] = made.on_the_move({"Handling": HANDLING, "Cartridges, if counted": "3"}, _handle)
    forms["An unlisted act"] = made.on_the_move({"What they do": "", "Seconds": "3", "It uses": USES}, _unlisted)
    others = step_moments(fight.scenario, but=who.name)
    until = [*others, ("the end of my last step", None), ("the start of the fight", Moment())]
    forms["A wait"] = Form({"Until": until, "Plus seconds": "0"}, _wait)
    return forms
