"""Pages to print: the encounter sheet, character cards and a rules reference."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from rulescore.core.model import figures
from rulescore.core.model.scenario import SystemName
from rulescore.core.model.steps import ListedAct
from rulescore.core.model.words import listing, number
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.systems import SYSTEMS
from rulescore.core.views import markup
from rulescore.core.views.drawing import Chart
from rulescore.core.views.markup import tag
from rulescore.core.views.people import roster_table
from rulescore.core.views.templating import fitted, macro, page
from rulescore.core.views.timeline_chart import stacked_chart
from rulescore.handouts.cards import card
from rulescore.handouts.cues import cues
from rulescore.handouts.players_copy import is_stand_in

PRINT_WIDTH = 680
LANES_A_PAGE = 20
Acts = Mapping[str, ListedAct]


class Handout(NamedTuple):
    """The preview and the file are made of the same `parts`."""

    title: str  # of the encounter, if that is given
    parts: list[Markup | Chart]
    css: str = ""

    def page(self) -> str:
        """One HTML file that works offline."""
        parts = [part if isinstance(part, Markup) else fitted(part, PRINT_WIDTH, static=True) for part in self.parts]
        return page(self.title or "Handout", parts, f"rs-paper {self.css}")


def _without_stand_ins(timeline: Timeline) -> Timeline:
    return replace(timeline, lanes=tuple(lane for lane in timeline.lanes if not is_stand_in(lane.who)))


def encounter_sheet(timeline: Timeline, players: bool = False) -> Handout:
    """For `players`, the timeline must be that of a scenario from `given_out`."""
    left_out = {lane.name for lane in timeline.lanes if is_stand_in(lane.who)}
    timeline = _without_stand_ins(timeline) if players else timeline
    scenario, system, last = timeline.scenario, timeline.system, timeline.opening_turns
    kind = "Players’ sheet" if players else "GM sheet"
    about = [kind, system.title] if scenario.title else [system.title]
    about += scenario.conditions
    if players:
        about.append("as planned, if nobody is late and nothing else interrupts")
        if any(shot.odds and not shot.odds.stated and shot.target in left_out for shot in timeline.shots):
            about.append("chances take anyone not listed to be standing still in the open, unless the step says")
    elif any(shot.result is None for shot in timeline.shots):
        rolled = any(shot.result for shot in timeline.shots)
        about.append("as rolled so far" if rolled else "as planned, before any shot is rolled")
    parts: list[Markup | Chart] = [tag("h1", scenario.title or kind), markup.quiet(" · ".join(about))]
    if scenario.notes:
        parts.append(markup.para(scenario.notes, "rs-gm-notes"))
    if scenario.enemies:
        feuds = (f"{side} against {listing(foes)}" for side, foes in scenario.enemies)
        parts.append(markup.para(f"Enemies: {'; '.join(feuds)}."))
    if called := [f"“{event.subject}”" for event in scenario.events if event.at.untimed]:
        parts.append(markup.para(f"Only when the GM says: {listing(called)}."))
    for first in range(0, len(timeline.lanes) if timeline.steps else 0, LANES_A_PAGE):
        some = replace(timeline, lanes=timeline.lanes[first : first + LANES_A_PAGE])
        window = (0, timeline.clock.start(last + 1))
        # The players' plans may go on past what can be timed for them, so no Action is known to be lost.
        parts.append(stacked_chart([("", some)], PRINT_WIDTH, window, with_lost=not players))
    parts.append(roster_table([lane.who for lane in timeline.lanes]))
    if timeline.steps or timeline.happenings:
        parts += [markup.heading(f"Cues, {system.turn} by {system.turn}"), cues(timeline)]
    return Handout(scenario.title, parts)


def character_cards(timeline: Timeline, players: bool = False, acts: Acts | None = None) -> Handout:
    """`acts` is the campaign's action table."""
    timeline = _without_stand_ins(timeline) if players else timeline
    cards = (card(timeline, lane, acts or {}) for lane in timeline.lanes)
    caption = markup.quiet("The figures are those at the start of the fight.") if timeline.scenario.events else None
    return Handout(timeline.scenario.title, [tag("div", tag("div", *cards, css="rs-cards"), caption)])


def rules_reference(name: SystemName, acts: Acts | None = None) -> Handout:
    system = SYSTEMS[name]
    groups = figures.act_groups()
    costs: dict[str, list[tuple[str, str]]] = {}
    for key, act in (acts or figures.actions()).items():
        cost = system.listed_cost(act.price)
        costs.setdefault(groups.get(key, "the GM’s own"), []).append((act.name, number(cost)))
    body = macro("reference", name, costs=costs, hard_going=figures.hard_going().values())
    return Handout("", [tag("h1", f"{system.title} on one page"), body], css="rs-reference")
