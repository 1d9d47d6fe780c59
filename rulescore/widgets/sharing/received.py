"""Showing what a link carries."""

from functools import partial

import ipywidgets
from markupsafe import Markup

from rulescore.campaign.open_scenario import OpenScenario
from rulescore.core.live.live import Live
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.views.markup import bullets, heading, notice, para, tag
from rulescore.handouts.links import LinkKind, read_link
from rulescore.handouts.players_copy import is_stand_in
from rulescore.widgets.charts import TimelineChart
from rulescore.widgets.kit.address import address
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.kit.layout import Deck, Stack
from rulescore.widgets.kit.view import FightView, Html
from rulescore.widgets.learn import Character, Drills, Exercises
from rulescore.widgets.mistakes import Mistakes
from rulescore.widgets.reports import Account, Headline


class _OfferToKeep(FightView):
    """A link's title and notes, with the only buttons that let its scenario into the visitor's campaign."""

    fight: OpenScenario
    _added_as = ""  # its title in the library, once it has been added

    def __init__(self, sent: Scenario, own: OpenScenario) -> None:
        self._sent = sent
        super().__init__(own)

    def _add(self) -> None:
        self._added_as = self.fight.library.add(self._sent)
        self.fight.announce()

    def draw(self, ui: Controls) -> Markup:
        sent = self._sent
        is_open = self.fight.scenario == self.fight.with_acts(sent)
        parts = [heading(sent.title or "A scenario")]
        if sent.notes:
            parts.append(para(sent.notes))
        parts.append(bullets(f"{who.name}. {who.notes}" for who in sent.combatants if who.notes))
        add = None if self._added_as else self._add
        open_it = None if is_open else partial(self.fight.open, sent)
        parts.append(
            row(ui.button("Add to my library", add, primary=True), ui.button("Make it my open scenario", open_it))
        )
        if self._added_as:
            parts.append(para(f"It is in your library as “{self._added_as}”."))
        if is_open:
            parts.append(tag("p", "It is open on the ", tag("a", "Workbench", href="#workbench"), "."))
        return stack(*parts)


class Received(Deck):
    """Shows what the link in the browser's address carries, as a copy that leaves the visitor's work alone."""

    def __init__(self, own: OpenScenario) -> None:
        super().__init__()
        self._own = own
        address.observe(self._follow, "payload")
        self.closing.callback(address.unobserve, self._follow, "payload")
        self._follow()

    def _follow(self, _change: object = None) -> None:
        self.show(address.payload, self._unpacked)

    def _unpacked(self) -> ipywidgets.Widget:
        """The widgets for whatever kind of link it is, or why it cannot be opened."""
        if not address.payload:
            return Html(para("There is nothing here. If you followed a link, it has been cut off: ask for it again."))
        try:
            link = read_link(address.payload)
            sent = Live(link.scenario)
            if link.kind == LinkKind.SCENARIO:
                return Stack(_OfferToKeep(sent.scenario, self._own), Mistakes(sent), *_results(sent))
            sent.playable()  # refuses a scenario with mistakes
            if all(map(is_stand_in, link.scenario.combatants)):
                raise Mistake("there is nobody in it", "Ask for the link again.", place="The link")
            if link.kind == LinkKind.EXERCISE:
                return Exercises(scenario=link.scenario)
            return Stack(Character(), Drills(character=link.scenario))
        except ScenarioError as error:
            return Html(notice("This link cannot be opened. Your own work is as it was.", error.problems))


def _results(sent: Live) -> list[ipywidgets.Widget]:
    """The widgets that show how a scenario plays out, opened on the first person with a plan.

    Empty if nobody has a plan. Steps that depend on the GM's secrets are sent as notes, and cannot be played.
    """
    for name in sent.scenario.names:
        if sent.scenario.steps_of(name):
            sent.choose(name)
            return [Headline(sent), TimelineChart(sent), Account(sent)]
    return []
