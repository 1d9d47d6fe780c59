"""Combat Actions from attributes, with the working and a load slider."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from ...edits import roster
from ...files import fields
from ...rules.character import ATTRIBUTES, generate, generated
from ...rules.problems import Mistake
from ...rules.scenario import Combatant
from ...rules.words import count, exact, number
from ...views import markup
from ..browser import Slider
from ..controls import TextField, fill, offer, reveal
from ..page import ScenarioPage

HEAVIEST = 200


def _working(who: Combatant) -> Markup:
    try:
        actions, working = generate(who)
    except Mistake as mistake:
        lacking = mistake.about == ("actions",)
        return markup.para("Fill in all five attributes to see the working." if lacking else mistake.problems[0].advice)
    words = f"{who.name}’s attributes give {count(actions, 'Combat Action')}."
    if who.actions not in (None, actions):
        words += f" The sheet says {who.actions}, and the sheet wins."
    return markup.para(words, "rs-headline") + markup.part("notes", working)


def _gain(who: Combatant, load: Fraction) -> str:
    now, then = generated(who), generated(replace(who, load=load))
    if then is None:
        return f"{who.name} cannot carry {number(load)} lb."
    words = f"With {number(load)} lb the attributes give {count(then, 'Combat Action')}"
    if now is None or then == now:
        return f"{words}{'' if now is None else ', the same as now'}."
    return f"{words}: {abs(then - now)} {'more' if then > now else 'fewer'} than now."


class GeneratorPane:
    def __init__(self, page: ScenarioPage) -> None:
        self._page = page
        ui = page.ui
        self._trial: tuple[int, Fraction] | None = None  # whose load is being tried, and at what
        self._who = ui.dropdown("Character", change=lambda _: ui.redraw(), css="")
        self._fields = {
            key: TextField(
                ui, "On the sheet" if key == "actions" else fields.COMBATANT[key].label, partial(self._set, key)
            )
            for key in (*ATTRIBUTES, "actions")
        }
        self._working, self._load, self._gain = ui.html(), ui.sliders(), ui.html()
        self._use = ui.button(
            "Carry this load", lambda: self._set("load", exact(self._trial[1]) if self._trial else "")
        )
        self._trying = ui.column(
            ui.heading("What would dropping the pack gain?"), self._load, self._gain, ui.row(self._use)
        )
        self._form = ui.column(
            ui.row(*(f.box for f in self._fields.values()), css="rs-fields"), self._working, self._trying
        )
        self._nobody = ui.hint("Import a roster or add a combatant first.")
        self.box = ui.column(self._nobody, ui.row(self._who), self._form, css="rs-library")

    def _set(self, key: str, text: str) -> None:
        self._trial = None
        self._page.edit(roster.set_field, self._who.value, key, text)

    def _try(self, load: Fraction, _gesture: object) -> None:
        self._trial = (self._who.value, load)
        self._page.redraw()

    def draw(self) -> None:
        people = self._page.scenario.combatants
        index = offer(self._who, [(who.name, place) for place, who in enumerate(people)])
        reveal(self._nobody, index is None)
        reveal(self._form, index is not None)
        if index is None:
            return
        who = people[index]
        for key, field in self._fields.items():
            field.show(roster.field_text(who, key), owner=index)
        fill(self._working, _working(who))
        reveal(self._trying, all(getattr(who, key) is not None for key in ATTRIBUTES))
        load = self._trial[1] if self._trial and self._trial[0] == index else who.load or Fraction(0)
        self._load.show([Slider("load", "Load to try", load, f"{number(load)} lb", 0, HEAVIEST, self._try)])
        fill(self._gain, markup.para(_gain(who, load), "rs-headline"))
        self._use.disabled = load == who.load
