"""Two common kinds of widget: one that edits the chosen combatant, and one that shows a result."""

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.combatant import Combatant
from rulescore.core.rules.results.timeline import Timeline
from rulescore.widgets.kit.controls import Controls, stack
from rulescore.widgets.kit.view import FightView


class Editor(FightView):
    """A widget on one combatant: the one of that `name`, or else whoever is chosen in Combatants."""

    def __init__(self, fight: Live, name: str | None = None) -> None:
        self._name = None
        if name is not None:
            self._name = fight.scenario.combatant(name).name
        self._last_roster = fight.scenario.names
        super().__init__(fight)

    @property
    def index(self) -> int:
        """The combatant's place in the roster, or one past its end if they have gone."""
        if self._name is None:
            return self.fight.index
        before, names = self._last_roster, self.fight.scenario.names
        self._last_roster = names
        if self._name in names:
            return names.index(self._name)
        if self._name in before and len(before) == len(names):  # they have been renamed
            place = before.index(self._name)
            self._name = names[place]
            return place
        return len(names)

    def edit(self, ui: Controls, index: int, who: Combatant) -> Markup:
        """The HTML for that combatant."""
        raise NotImplementedError

    def draw(self, ui: Controls) -> Markup:
        def draw_if_shown(index: int, who: Combatant) -> Markup:
            if index != self.index:
                return Markup()
            return self.edit(ui, index, who)

        # Going through the whole roster ties each control to its combatant, even if the roster is reordered.
        return Markup().join(ui.each("combatants", self.fight.sheets, draw_if_shown))


class ResultView(FightView):
    """A widget that shows the Timeline. While the scenario has a mistake, it shows the last good one, dimmed."""

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        """The HTML for that Timeline."""
        raise NotImplementedError

    def chosen_in(self, timeline: Timeline) -> str | None:
        """The chosen combatant's name, if the Timeline has them."""
        who = self.fight.chosen
        if who and who.name in timeline.scenario.names:
            return who.name
        return None

    def draw(self, ui: Controls) -> Markup:
        if self.fight.timeline is None:
            return Markup()
        css = "rs-stale" if self.fight.problems else ""
        return stack(self.show(ui, self.fight.timeline), css=css)
