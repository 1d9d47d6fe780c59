"""Forms that write a step or an event for people who would rather pick than type."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import ipywidgets as w

from ..files.notation import GAITS
from ..files.quantities import with_unit
from ..rules import figures
from ..rules.scenario import Scenario
from ..rules.steps import Cost
from ..rules.systems import SYSTEMS
from ..rules.words import count, seconds
from ..views.drawing import clipped
from .controls import offer, reveal
from .page import ScenarioPage

Choices = Sequence[tuple[str, str]]
Answers = Mapping[str, str]
STEP_EXAMPLES = "go prone; move 18 ft; aim 3 at Guard…"
USES = [("neither", ""), ("hands", "hands"), ("legs", "legs"), ("hands and legs", "hands, legs")]


class Form(NamedTuple):
    questions: Mapping[str, Choices | str]  # a list to choose from, or a text box's starting value
    write: Callable[[Answers], str]


def _same(*names: str) -> Choices:
    return [(name, name) for name in names]


def step_choices(scenario: Scenario, but: str = "") -> Choices:
    return [
        (clipped(f"{who.name} step {number}: {step.text}", 60), f"{who.name} step {number}")
        for who in scenario.combatants
        if who.name != but
        for number, step in enumerate(scenario.steps_of(who.name), 1)
    ][:2000]


def _moment(step: str, time: str) -> str:
    delay = with_unit(time or "0", "s")
    return delay if not step else step if delay == "0 s" else f"{step} + {delay}"


def _brackets(*items: str) -> str:
    return f" ({', '.join(filter(None, items))})" if any(items) else ""


def _conditions(table: Mapping[str, figures.Condition], *groups: str) -> dict[str, Choices]:
    return {
        group.capitalize(): [
            ("—", ""),
            *((f"{c.name} ({c.figure:+})", c.name) for c in table.values() if c.group == group),
        ]
        for group in groups
    }


def act_choices(page: ScenarioPage, scenario: Scenario) -> Choices:
    """Every act that has a cost, with that cost in this system's terms."""
    rows = (page.store.table | scenario.table_costs | scenario.own_costs).items()

    def cost(key: str, row: Cost) -> str:
        if SYSTEMS[scenario.system].has_actions:
            return count(row.price.actions, "Action")
        return "a draw" if figures.weapon_effects().get(key) == "draws" else seconds(row.price.seconds)

    return [(f"{row.name} — {cost(key, row)}", row.name) for key, row in rows]


def step_forms(page: ScenarioPage, scenario: Scenario, name: str) -> dict[str, Form]:
    by_actions = SYSTEMS[scenario.system].has_actions
    unit, far = ("ft", "12") if by_actions else ("m", "10")
    distance, moved = f"Distance ({unit})", f"While moving ({unit})"
    gaits = _same("walk", "jog", "sprint", "dodge")
    targets = _same(*(other for other in scenario.names if other != name))
    on_the_move: dict[str, Choices | str] = {moved: ""} if by_actions else {moved: "", "Gait": gaits}
    going = _conditions(figures.hard_going(), "posture", "slope", "ground")
    sights = _conditions(figures.shot_conditions(), "stance", "light", "target")
    sights["Target’s pose"] = sights.pop("Target")

    def moving(a: Answers) -> str:
        return f" while {GAITS[a.get('Gait', 'move')]} {with_unit(a[moved], unit)}" if a[moved] else ""

    def aimed(a: Answers) -> str:
        far = f" from {with_unit(a['Range (m), for odds'], 'm')}" if a["Range (m), for odds"] else ""
        details = _brackets(*(a[key] for key in sights)) + a["If the target vanishes"]
        return f"aim {a['Aim (Actions)']} at {a['Target']}{far}{details}{moving(a)}"

    def attack(a: Answers) -> str:
        times = "" if a["Attacks"] == "1" else f" {a['Attacks']} times"
        return f"attack {a['Target']}{times}{a['Kind']}{moving(a)}"

    forms = {"An act from the table": Form({"Act": act_choices(page, scenario)}, lambda a: a["Act"])}
    if by_actions:
        forms["A move"] = Form(
            {distance: far, **going},
            lambda a: f"move {with_unit(a[distance], unit)}{_brackets(*(a[k] for k in going))}",
        )
        vanishing = [("fire", ""), ("hold fire", " or hold")]
        forms["A shot"] = Form(
            {"Target": targets, "Aim (Actions)": "2", "If the target vanishes": vanishing, **on_the_move}
            | {"Range (m), for odds": "", **sights},
            aimed,
        )
    else:
        forms["A move"] = Form({"Gait": gaits, distance: far}, lambda a: f"{a['Gait']} {with_unit(a[distance], unit)}")
        forms["An attack"] = Form(
            {"Target": targets, "Attacks": "1", "Kind": [("weapon", ""), ("physical", " (physical)")], **on_the_move},
            attack,
        )
        forms["Driving"] = Form(
            {distance: "300", "Speed (km/h)": "60"},
            lambda a: f"drive {with_unit(a[distance], unit)} at {with_unit(a['Speed (km/h)'], 'km/h')}",
        )
    handling = [("draw", "draw"), ("reload", "reload"), ("load loose cartridges", "load # cartridges")]
    handling.append(("fill a magazine", "load # cartridges into a magazine"))
    forms["Drawing or loading"] = Form(
        {"Handling": handling, "Cartridges, if counted": "3", **on_the_move},
        lambda a: a["Handling"].replace("#", a["Cartridges, if counted"]) + moving(a),
    )
    forms["An unlisted act"] = Form(
        {"What they do": "", "Seconds": "3", "It uses": USES, **on_the_move},
        lambda a: a["What they do"] + _brackets(with_unit(a["Seconds"], "s"), a["It uses"]) + moving(a),
    )
    after = [*step_choices(scenario, name), ("the end of my last step", "self"), ("the start of the fight", "")]
    forms["A wait"] = Form(
        {"Until": after, "Plus seconds": "0"},
        lambda a: (
            f"wait {with_unit(a['Plus seconds'], 's')}"
            if a["Until"] == "self"
            else f"wait until {_moment(a['Until'], a['Plus seconds'])}"
        ),
    )
    return forms


def event_forms(scenario: Scenario) -> dict[str, Form]:
    when: dict[str, Choices | str] = {
        "When": [("the start of the fight", ""), *step_choices(scenario)],
        "Plus seconds": "0",
    }
    who: dict[str, Choices | str] = {"Who": _same(*scenario.names)}

    def at(a: Answers) -> str:
        return f"at {_moment(a['When'], a['Plus seconds'])}"

    def plain(words: str) -> Form:
        return Form(who | when, lambda a: f"{a['Who']} {words} {at(a)}")

    forms = {
        "Goes down": plain("down"),
        "Goes out of sight": plain("out of sight"),
        "Comes into sight": plain("in sight"),
    }
    if SYSTEMS[scenario.system].has_actions:
        forms["Combat Actions change"] = Form(
            who | {"To how many": "2"} | when, lambda a: f"{a['Who']} has {a['To how many']} actions {at(a)}"
        )
    forms["Arrives"] = plain("arrives")
    forms["A mark on the chart"] = Form({"Label": "Grenade explodes"} | when, lambda a: f"mark {a['Label']} {at(a)}")
    return forms


class Picker:
    """A list of forms, the chosen one's questions, and a button that hands on the line they make."""

    def __init__(self, page: ScenarioPage, label: str, button: str, take: Callable[[str], object]) -> None:
        self._ui = ui = page.ui
        self._take = take
        self._forms: dict[str, Form] = {}
        self._inputs: dict[tuple[str, bool], w.Widget] = {}
        self._kind = ui.dropdown(label, change=lambda _: ui.redraw(), css="")
        self._questions = ui.row(css="rs-questions")
        self._button = ui.button(button, self._submit, primary=True)
        self._nobody = ui.hint("Add another combatant first.")
        self._form = ui.column(self._questions, self._nobody, ui.row(self._button))
        self.box = ui.column(self._kind, self._form)

    def show(self, forms: dict[str, Form]) -> None:
        self._forms = forms
        # None is chosen at first, so that its button is not taken for that of the typed line above.
        form = forms.get(offer(self._kind, [("Choose…", ""), *_same(*forms)]) or "")
        reveal(self._form, form)
        if form is None:
            return
        self._questions.children = [self._input(label, asked) for label, asked in form.questions.items()]
        self._button.disabled = any(asked == [] for asked in form.questions.values())
        reveal(self._nobody, self._button.disabled)

    def _input(self, label: str, asked: Choices | str) -> w.Widget:
        key = (label, isinstance(asked, str))
        if key not in self._inputs:
            self._inputs[key] = self._ui.text(label, value=asked) if key[1] else self._ui.dropdown(label)
        if not isinstance(asked, str):
            offer(self._inputs[key], asked)
        return self._inputs[key]

    def _submit(self) -> None:
        answers = {
            each.description: each.value.strip(" ") if isinstance(each, w.Text) else each.value
            for each in self._questions.children
        }
        self._take(self._forms[self._kind.value].write(answers))
