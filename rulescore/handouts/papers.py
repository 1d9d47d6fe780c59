"""Pages to print: the encounter sheet, character cards and a rules reference."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup

from rulescore.core.model import figures
from rulescore.core.model.scenario import SystemName
from rulescore.core.model.steps import ListedAct
from rulescore.core.model.words import listing, number
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.systems import SYSTEMS
from rulescore.core.views.account import loose_ends
from rulescore.core.views.drawing import Chart
from rulescore.core.views.frame import end_of_opening
from rulescore.core.views.markup import heading, para, quiet, tag
from rulescore.core.views.people import roster_table
from rulescore.core.views.templating import fitted, macro, page
from rulescore.core.views.timeline_chart import stacked_chart
from rulescore.handouts.cards import card
from rulescore.handouts.cues import cues, opening_beats
from rulescore.handouts.players_copy import is_stand_in
from rulescore.handouts.signals import after_signals, supposing

PRINT_WIDTH = 680
LANES_A_PAGE = 20
Acts = Mapping[str, ListedAct]
Parts = list[Markup | Chart]


class Handout(NamedTuple):
    """Something to print. The preview and the file are made of the same `parts`."""

    title: str  # of the encounter, if that is given
    parts: Parts
    css: str = ""

    def page(self) -> str:
        """One HTML file that works offline."""
        parts = [fitted(part, PRINT_WIDTH, static=True) for part in self.parts]
        return page(self.title or "Handout", parts, f"rs-paper {self.css}")


def _without_stand_ins(timeline: Timeline) -> Timeline:
    """The timeline less those who are only names for the players to aim at."""
    return replace(timeline, lanes=tuple(lane for lane in timeline.lanes if not is_stand_in(lane.who)))


def encounter_sheet(timeline: Timeline, players: bool = False) -> Handout:
    """The chart, the roster and the cues. For `players`, the timeline must be that of a scenario from `given_out`."""
    if players:
        return _players_sheet(timeline)
    return _gm_sheet(timeline)


def _players_sheet(whole: Timeline) -> Handout:
    timeline = _without_stand_ins(whole)
    remarks = ["as planned, if nobody is late and nothing else interrupts"]
    targets = [whole.lane(shot.target).who for shot in timeline.shots if shot.odds and not shot.odds.stated]
    if any(map(is_stand_in, targets)):
        remarks.append("chances assume that an unlisted target is standing still in the open, unless a step says not")
    parts = _head(timeline, "Players’ sheet", remarks)
    # Their plans may go on past what can be timed for them, so no Action is known to be lost.
    parts += _charts(timeline, timeline.scenario.names, with_lost=False)
    parts += _roster_and_cues(timeline, loose_ends(timeline))
    return Handout(timeline.scenario.title, parts)


def _gm_sheet(timeline: Timeline) -> Handout:
    """What happens if the GM gives no signal, and then what each signal changes."""
    results = [shot.result for shot in timeline.shots]
    remarks = []
    if None in results:
        remarks = ["as rolled so far" if any(results) else "as planned, before any shot is rolled"]
    parts = _head(timeline, "GM sheet", remarks)
    signalled = after_signals(timeline)
    if signalled:
        acting = {beat.who for beat in opening_beats(timeline) if beat.step}
        parts += _charts(timeline, acting)
        parts += _roster_and_cues(timeline, [])
        parts += _signal_sections(timeline, signalled)
    else:
        parts += _charts(timeline, timeline.scenario.names)
        parts += _roster_and_cues(timeline, loose_ends(timeline))
    return Handout(timeline.scenario.title, parts)


def _head(timeline: Timeline, kind: str, remarks: list[str]) -> Parts:
    """The title, and what holds for the whole fight."""
    scenario = timeline.scenario
    about = [timeline.system.title, *scenario.conditions, *remarks]
    if scenario.title:
        about.insert(0, kind)
    parts: Parts = [tag("h1", scenario.title or kind), quiet(" · ".join(about))]
    if scenario.notes:
        parts.append(para(scenario.notes, "rs-gm-notes"))
    if scenario.enemies:
        feuds = (f"{side} against {listing(foes)}" for side, foes in scenario.enemies)
        parts.append(para(f"Enemies: {'; '.join(feuds)}."))
    signals = [f"“{event.subject}”" for event in scenario.events if event.at.untimed]
    if signals:
        parts.append(para(f"Only when the GM says: {listing(signals)}."))
    return parts


def _charts(timeline: Timeline, names: Collection[str], with_lost: bool = True) -> Iterator[Chart]:
    """The timeline of these people, as a chart for each page that they need."""
    if not timeline.steps:
        return
    lanes = tuple(lane for lane in timeline.lanes if lane.name in names)
    window = (0, end_of_opening(timeline))
    for first in range(0, len(lanes), LANES_A_PAGE):
        one_page = replace(timeline, lanes=lanes[first : first + LANES_A_PAGE])
        yield stacked_chart([("", one_page)], PRINT_WIDTH, window, with_lost=with_lost)


def _roster_and_cues(timeline: Timeline, ends: list[str]) -> Iterator[Markup]:
    """The roster and then the cues, which close with these loose `ends`."""
    yield roster_table([lane.who for lane in timeline.lanes])
    beats = opening_beats(timeline)
    turn = timeline.system.turn
    if beats or ends:
        yield heading(f"Cues, {turn} by {turn}")
        yield cues(timeline, beats, ends)


def _signal_sections(timeline: Timeline, signalled: dict[str, Timeline]) -> Iterator[Markup | Chart]:
    """For each signal, the chart and all the cues of those whose part it changes."""
    before = opening_beats(timeline)
    signals_given = []
    for signal, run in signalled.items():
        signals_given.append(signal)
        after = opening_beats(run)
        # The sentences that this signal adds or removes.
        differences = {(beat.who, beat.words) for beat in before} ^ {(beat.who, beat.words) for beat in after}
        changed = {who for who, _ in differences}
        their_beats = [beat for beat in after if beat.who in changed]
        yield heading(f"After your signal “{signal}”")
        yield para(
            f"{supposing(signals_given, run)} For the people in this chart, use these cues instead.",
            "rs-quiet rs-lead-in",
        )
        yield from _charts(run, changed)
        is_last = len(signals_given) == len(signalled)
        ends = loose_ends(run) if is_last else []
        yield cues(run, their_beats, ends)
        before = after


def character_cards(timeline: Timeline, players: bool = False, acts: Acts | None = None) -> Handout:
    """A card for each combatant. `acts` is the campaign's action table."""
    signalled = {}
    if players:
        timeline = _without_stand_ins(timeline)
    else:
        signalled = after_signals(timeline)
    cards = (card(timeline, lane, acts or {}, signalled) for lane in timeline.lanes)
    return Handout(timeline.scenario.title, [tag("div", *cards, css="rs-cards")])


def rules_reference(name: SystemName, acts: Acts | None = None) -> Handout:
    """One system's rules on a page, with the costs of `acts`, or else of the shipped action table."""
    system = SYSTEMS[name]
    groups = figures.act_groups()
    costs: dict[str, list[tuple[str, str]]] = {}
    for key, act in (acts or figures.actions()).items():
        cost = system.listed_cost(act.price)
        costs.setdefault(groups.get(key, "the GM’s own"), []).append((act.name, number(cost)))
    body = macro("reference", name, costs=costs, hard_going=figures.hard_going().values())
    return Handout("", [tag("h1", f"{system.title} on one page"), body], css="rs-reference")
