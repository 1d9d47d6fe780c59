"""Choosing what the players are given."""

from dataclasses import replace
from functools import partial
from typing import Any

from markupsafe import Markup

from ...model.scenario import Scenario
from ...views import markup
from ...views.sharing import Share, own_words, sides_of
from ..controls import Controls, row, stack

OWN_WORDS = "Someone is hidden, so words of your own are kept back. Tick those that give nothing away:"


class SharePicker:
    """Controls for a widget to draw among its own."""

    def __init__(self) -> None:
        self._chosen: Share | None = None
        self._made_for: tuple[str, tuple[str, ...]] | None = None

    def share(self, scenario: Scenario) -> Share:
        """Whom to give out holds until it is changed, since the default may be the enemy. The rest may lapse."""
        if self._chosen is None:
            return Share.default(scenario)
        if self._made_for == (scenario.title, sides_of(scenario)):
            return self._chosen
        return Share(self._chosen.sides, plans=self._chosen.plans, only=self._chosen.only)

    def draw(self, ui: Controls, scenario: Scenario) -> Markup:
        share = self.share(scenario)

        def choose(**changes: Any) -> None:
            self._chosen, self._made_for = replace(share, **changes), (scenario.title, sides_of(scenario))

        def tick_side(side: str, ticked: bool) -> None:
            others = tuple(each for each in share.sides if each != side)
            choose(sides=(*others, side) if ticked else others, only=())

        def tick_words(words: str, ticked: bool) -> None:
            choose(words=share.words | {words} if ticked else share.words - {words})

        names = [who.name for who in scenario.combatants if replace(share, only=()).includes(who)]
        whom = [("All of them", ()), *((name, (name,)) for name in names)]
        if share.only and share.only[0] not in names:
            whom.append(("Choose…", share.only))
        sides = [
            ui.checkbox(f"Give out {side or 'those with no side'}", side in share.sides, partial(tick_side, side))
            for side in sides_of(scenario)
        ]
        wording = [
            ui.checkbox(f"“{words}”", words in share.words, partial(tick_words, words))
            for words in own_words(scenario, share)
        ]
        return stack(
            row(*sides, css="rs-ticks-row"),
            row(
                ui.checkbox("With their plans", share.plans, lambda ticked: choose(plans=ticked)),
                ui.checkbox("With events yet to happen", share.events, lambda ticked: choose(events=ticked)),
                css="rs-ticks-row",
            ),
            row(
                ui.select("Whom", whom, share.only, lambda only: choose(only=only)),
                ui.field("A title for them to see", share.title, lambda title: choose(title=title), placeholder="None"),
                css="rs-fields",
            ),
            markup.para(OWN_WORDS) + row(*wording, css="rs-ticks-row") if wording else None,
        )
