"""What the What-if page asks about: which scenario, in which system, and from the clock or from the start."""

from markupsafe import Markup

from rulescore.core.model.words import seconds
from rulescore.core.rules.systems import SYSTEMS
from rulescore.core.views.markup import tag
from rulescore.what_if.lens import Lens
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.kit.view import FightView
from rulescore.widgets.toolbar import example_chooser, troubles, undo_buttons


class QuestionBar(FightView):
    """The bar above the questions. Its switches change only what the questions see, and never the scenario."""

    fight: Lens

    def _set_prepared(self, prepared: bool) -> None:
        self.fight.show(prepared=prepared, tried_system=None)

    def draw(self, ui: Controls) -> Markup:
        lens = self.fight  # the fight as the questions see it
        source = lens.source  # the real fight
        systems = [(system.title, name) for name, system in SYSTEMS.items()]
        parts = [tag("p", tag("b", source.scenario.title or "Untitled"), css="rs-grow")]
        if source.scenario.in_play:
            starts = [(f"From the clock, {seconds(source.scenario.now)}", False), ("As prepared", True)]
            parts.append(ui.toggles("Fight", starts, lens.from_the_start, self._set_prepared))
        parts.append(ui.toggles("System", systems, lens.scenario.system, lambda name: lens.show(tried_system=name)))
        return row(*parts, example_chooser(ui, source), undo_buttons(ui, source)) + troubles(ui, source)
