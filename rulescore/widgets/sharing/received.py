"""Showing what a link carries."""

import ipywidgets
from markupsafe import Markup

from rulescore.campaign.open_scenario import OpenScenario
from rulescore.core.live.live import Live
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.views.markup import bullets, heading, notice, para, tag
from rulescore.handouts.links import LinkKind, read_link
from rulescore.handouts.players_copy import is_stand_in
from rulescore.widgets.charts import TimelineChart
from rulescore.widgets.kit.address import address
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.kit.layout import Deck, Stack
from rulescore.widgets.kit.view import Html, View
from rulescore.widgets.learn import Drills, Exercises
from rulescore.widgets.mistakes import Mistakes
from rulescore.widgets.reports import Account, Headline


class _Keep(View):
    """Only these buttons let a link's scenario into the visitor's campaign."""

    def __init__(self, sent: Live, own: OpenScenario) -> None:
        self._sent, self._own = sent, own
        self._added = ""
        super().__init__(own)

    def _add(self) -> None:
        self._added = self._own.library.add(self._sent.scenario)
        self._own.announce()

    def _open(self) -> None:
        self._own.open(self._sent.scenario)

    def draw(self, ui: Controls) -> Markup:
        scenario = self._sent.scenario
        opened = self._own.scenario == self._own.with_acts(scenario)
        add = ui.button("Add to my library", None if self._added else self._add, primary=True)
        return stack(
            heading(scenario.title or "A scenario"),
            para(scenario.notes) if scenario.notes else None,
            bullets(f"{who.name}. {who.notes}" for who in scenario.combatants if who.notes),
            row(add, ui.button("Make it my open scenario", None if opened else self._open)),
            para(f"It is in your library as “{self._added}”.") if self._added else None,
            tag("p", "It is open on the ", tag("a", "Workbench", href="#workbench"), ".") if opened else None,
        )


class Received(Deck):
    """What the link in the address carries, on a scratch copy."""

    def __init__(self, own: OpenScenario) -> None:
        super().__init__()
        self._own = own
        address.observe(lambda _: self._follow(), "payload")
        self._follow()

    def _follow(self) -> None:
        self.show(address.payload, self._unpacked)

    def _unpacked(self) -> ipywidgets.Widget:
        if not address.payload:
            return Html(para("This address carries nothing. If it came from a link, the link has been cut off."))
        try:
            link = read_link(address.payload)
            sent = Live(link.scenario)
            if link.kind == LinkKind.SCENARIO:
                # A plan that hangs on what is kept back has no times, and is in its owner's notes.
                planner = next((name for name in link.scenario.names if link.scenario.steps_of(name)), None)
                sent.choose(planner)
                results = (Headline(sent), TimelineChart(sent), Account(sent)) if planner else ()
                return Stack(_Keep(sent, self._own), Mistakes(sent), *results)
            sent.playable()
            if all(map(is_stand_in, link.scenario.combatants)):
                raise Mistake("there is nobody in it", "Ask for the link again.", place="The link")
            if link.kind == LinkKind.EXERCISE:
                return Exercises(scenario=link.scenario)
            return Drills(character=link.scenario)
        except ScenarioError as error:
            return Html(notice("This link cannot be opened. Your own work is as it was.", error.problems))
