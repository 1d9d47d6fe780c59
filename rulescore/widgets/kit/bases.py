"""Two common kinds of widget: one that edits the chosen combatant, and one that shows a result."""

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.scenario import Combatant
from rulescore.core.rules.results.timeline import Timeline
from rulescore.widgets.kit.controls import Controls, stack
from rulescore.widgets.kit.view import FightView


class Editor(FightView):
    """For the combatant of that `name`, or else for whoever is chosen in Combatants."""

    def __init__(self, fight: Live, name: str | None = None) -> None:
        self._pinned = None if name is None else fight.scenario.combatant(name).name
        self._names = fight.scenario.names
        super().__init__(fight)

    @property
    def index(self) -> int:
        """Their place in the roster, or one past its end if they have gone."""
        if self._pinned is None:
            return self.fight.index
        before, names = self._names, self.fight.scenario.names
        self._names = names
        if len(before) == len(names) and self._pinned not in names:
            self._pinned = dict(zip(before, names, strict=True)).get(self._pinned, self._pinned)  # renamed
        return names.index(self._pinned) if self._pinned in names else len(names)

    def edit(self, ui: Controls, index: int, who: Combatant) -> Markup:
        raise NotImplementedError

    def draw(self, ui: Controls) -> Markup:
        def draw_if_shown(index: int, who: Combatant) -> Markup:
            return self.edit(ui, index, who) if index == self.index else Markup()

        return Markup().join(ui.each("combatants", self.fight.sheets, draw_if_shown))


class ResultView(FightView):
    """While the scenario has a mistake, this shows the last result that could be worked out, dimmed."""

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        raise NotImplementedError

    def chosen_in(self, timeline: Timeline) -> str | None:
        who = self.fight.chosen
        return who.name if who and who.name in timeline.scenario.names else None

    def draw(self, ui: Controls) -> Markup:
        if self.fight.timeline is None:
            return Markup()
        return stack(self.show(ui, self.fight.timeline), css="rs-stale" if self.fight.problems else "")
