"""Sliders: for any named number, and for a combatant's chief ones."""

from fractions import Fraction
from typing import Any, ClassVar

import ipywidgets
import traitlets
from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import capitalised
from rulescore.core.numbers.catalogue import find_number, numbers_of, set_number
from rulescore.core.numbers.number import Number
from rulescore.core.views import markup
from rulescore.widgets.kit.assets import Scripted, load_code
from rulescore.widgets.kit.bases import Editor
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.kit.widget_base import WidgetBase


class Slider(WidgetBase, ipywidgets.FloatSlider):
    """Any number that a sweep can vary, by the same name: `Slider(fight, "Crowe actions")`.

    A value that the fight refuses is not taken, and the label says why. A run of moves is one step to undo.
    """

    # An embedded page finds the styles through this.
    carriers = traitlets.List[Scripted]().tag(sync=True, **ipywidgets.widget_serialization)
    description: str
    _leader: ClassVar["Slider | None"] = None  # the one whose observers are being called
    _linked = False  # whether it has moved another Slider, or been moved by one

    def __init__(
        self, fight: Live, name: str, low: float | None = None, high: float | None = None, label: str = ""
    ) -> None:
        number = find_number(fight.scenario, name)
        self.fight = fight
        self._number = number
        self._remark = ""  # what has been added to the label
        if low is None:
            low = float(number.low)
        if high is None:
            high = float(number.high)
        super().__init__(
            value=float(number.value),
            min=min(float(number.value), low),
            max=max(float(number.value), high),
            step=float(number.step),
            description=label or number.title_with_unit,
            readout_format="",
            carriers=load_code(),
            _dom_classes=("rs", "rs-number"),
        )
        self.watch(fight, self._follow)

    def _say(self, words: str) -> None:
        """Put these words under the label, in place of the last."""
        label = self.description.removesuffix(self._remark)
        self._remark = f"\n{words}" if words else ""
        self.description = label + self._remark

    def _follow(self) -> None:
        """Show the fight's number, widening the range to hold it, or say why there is no such number now."""
        try:
            self._number = find_number(self.fight.scenario, self._number.name)
        except ScenarioError as error:
            self.disabled = True
            self._say(f"{capitalised(error.problems[0].why)}.")
            return
        self.disabled = False
        self._say("")
        value = float(self._number.value)
        self.set_trait("min", min(self.min, value))
        self.set_trait("max", max(self.max, value))
        self.value = value

    @traitlets.validate("value")
    def _validate_value(self, proposal: Any) -> float:
        """Offer a new value to the fight, and return the fight's number. So no observer hears of a refused value."""
        wanted = super()._validate_value(proposal)
        if wanted != float(self._number.value) and self.comm is not None:
            self._put(Fraction(wanted).limit_denominator(1000))
        return float(self._number.value)

    @traitlets.observe("value")
    def _validate_again(self, _: object) -> None:
        """Under `hold_trait_notifications`, a new `min` or `max` moves the value without validating it."""
        self.set_trait("value", self.value)

    def notify_change(self, change: Any) -> None:
        """Tell the observers. Any Slider that they move, as `link` does, has this one as its leader."""
        earlier = Slider._leader
        Slider._leader = earlier or self
        try:
            super().notify_change(change)
        finally:
            Slider._leader = earlier

    def _put(self, value: Fraction) -> None:
        """Change the fight's number, as part of the leader's run of moves if there is a leader."""
        leader = Slider._leader or self

        def moved(start: Scenario) -> Scenario:
            if self._linked:
                start = self.fight.scenario  # the run's start lacks the other slider's move
            return set_number(start, self._number.name, value)

        try:
            self._number = find_number(self.fight.scenario, self._number.name)
            if value == self._number.value:
                return
            if leader is not self:
                self._linked = leader._linked = True
            self.fight.edit(moved, gesture=leader)
        except ScenarioError as error:
            self._say(error.problems[0].advice)
        if notice := self.fight.take_notice():
            self._say(notice.words)


class Figures(Editor):
    """A slider for each of one combatant's numbers that matter most under the system."""

    def edit(self, ui: Controls, index: int, who: Combatant) -> Markup:
        slides = self.fight.system.slides
        slid = [each for each in numbers_of(self.fight.scenario, index) if each.kind in slides and each.matters]
        if not slid:
            return markup.para("")
        return markup.heading("Figures") + Markup().join(self._slider(ui, each) for each in slid)

    def _slider(self, ui: Controls, number: Number) -> Markup:
        return ui.slider(
            number.label,
            lambda value, gesture: self.fight.edit(set_number, number.name, value, gesture=gesture),
            value=number.value,
            shown=number.written(number.value).replace("Combat ", ""),
            low=min(number.value, number.low),
            high=max(number.value, number.high),
            step=number.step,
            key=number.name,
        )
