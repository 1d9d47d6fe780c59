"""Going on from a played fight to the next one."""

from fractions import Fraction
from functools import partial

from markupsafe import Markup

from rulescore.campaign.folder import find_folder
from rulescore.campaign.library import UNTITLED, Library
from rulescore.core.edits.scenes import next_scene
from rulescore.core.live.live import Live
from rulescore.core.model.words import listing
from rulescore.core.notation.fields import free_name
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views import markup
from rulescore.core.views.markup import tag
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.table.table_view import TableView

WHAT_GOES_ON = "Who goes on? They keep their wounds, notes and cartridges. This fight is kept in the library."


class NextScene(TableView):
    """A tick for each person, and the button that starts the next scene with those who are ticked."""

    def __init__(self, fight: Live) -> None:
        self._ticks: dict[str, bool] = {}  # those that the GM has changed, by name
        super().__init__(fight)

    def _start(self, names: list[str]) -> None:
        played = self.fight.scenario
        library = Library(find_folder())
        kept_as = library.keep_played(played)
        title = played.title or UNTITLED
        title = free_name(title, [title, *map(library.title, library.saved())])
        self.fight.open(next_scene(self.fight.playable(), names, title))
        self._ticks.clear()
        self.say(f"“{title}” starts with {listing(names)}. The last fight is in the library as “{kept_as}”.")

    def show(self, ui: Controls, timeline: Timeline, now: Fraction) -> Markup:
        scenario = timeline.scenario
        if not scenario.in_play:
            return markup.quiet("Once this fight has been played, its people can go on to the next scene.")
        rows = []
        going = []
        for party, names in scenario.parties.items():
            boxes = []
            for name in names:
                # The first side is usually the players'.
                usual = scenario.names[0] in names and not timeline.lane(name).is_down(scenario.now)
                ticked = self._ticks.get(name, usual)
                boxes.append(ui.checkbox(name, ticked, partial(self._ticks.__setitem__, name)))
                if ticked:
                    going.append(name)
            rows.append(tag("div", tag("b", party), row(*boxes)))
        start = partial(self._start, going) if going else None
        return stack(markup.para(WHAT_GOES_ON), *rows, row(ui.button("Start the next scene", start, primary=True)))
