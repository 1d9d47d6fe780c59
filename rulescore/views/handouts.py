"""Pages to print: the encounter sheet, character cards and a rules reference."""

from collections.abc import Mapping

from ..rules import figures
from ..rules.steps import Cost
from ..rules.systems import SYSTEMS
from ..rules.timeline import Lane, Timeline
from ..rules.words import count, seconds
from . import markup
from .people import actions_in_words, details, roster_table
from .redaction import for_players
from .report import chart_page
from .sentences import turn_name
from .timeline_chart import stacked_chart

PRINT_WIDTH = 680
LANES_A_PAGE = 20
ACTS_A_PAGE = 72


def encounter_sheet(timeline: Timeline, players: bool = False) -> str:
    timeline = for_players(timeline) if players else timeline
    charts = []
    for first in range(0, len(timeline.lanes), LANES_A_PAGE):
        some = Timeline(timeline.scenario, timeline.lanes[first : first + LANES_A_PAGE], timeline.happenings)
        chart = stacked_chart([("", some)], PRINT_WIDTH, (0, timeline.clock.start(timeline.last_turn + 1)))
        chart["layout"]["width"] = PRINT_WIDTH
        charts.append(("Timeline" + ", continued" * bool(first), chart))
    sections = [
        ("Roster", roster_table(timeline.scenario.combatants)),
        (f"Cues, {timeline.system.turn} by {timeline.system.turn}", markup.account_html(timeline, timeline.last_turn)),
    ]
    subtitle = f"{'Players’' if players else 'GM'} sheet · {timeline.system.title}"
    title = timeline.scenario.title or "Untitled"
    return chart_page(title, subtitle, timeline.scenario.notes, charts, sections, {"staticPlot": True})


def _card(timeline: Timeline, lane: Lane) -> dict[str, object]:
    who, system = lane.who, timeline.system
    rows = [
        (
            step.text,
            (step.spent if step.status == "done" else step.cost) or "",
            f"{turn_name(timeline, timeline.clock.turn_ending(step.end))}, {seconds(step.end)}"
            if step.status == "done" and step.end is not None
            else step.status,
        )
        for step in lane.steps
    ]
    weapon = who.weapon.name if who.weapon else ""
    if who.weapon and who.weapon.reload and system.has_actions:
        weapon += f", reloads in {count(who.weapon.reload, 'Action')}"
    return {
        "who": who,
        "actions": actions_in_words(who) if system.has_actions else "",
        "details": details(who),
        "weapon": weapon,
        "cartridges": lane.cartridges,
        "plan": markup.table(["Step", f"{system.unit.capitalize()}s", "Done"], rows) if rows else "",
    }


def character_cards(timeline: Timeline, players: bool = False) -> str:
    timeline = for_players(timeline) if players else timeline
    cards = [_card(timeline, lane) for lane in timeline.lanes]
    return markup.page("cards", title=f"{timeline.scenario.title or 'Untitled'}: cards", cards=cards)


def rules_reference(system: str, table: Mapping[str, Cost] | None = None) -> str:
    """`table` is the campaign's action table, of which as much is printed as fits on the page."""
    rules = [rule for rule in figures.rulebook().values() if rule.system in (system, "both") and rule.id[0] in "PRB"]
    acts = [(row.name, row.price.actions) for row in (table or figures.actions()).values()]
    acts = acts[:ACTS_A_PAGE] if SYSTEMS[system].has_actions else []
    return markup.page("reference", title=f"{SYSTEMS[system].title} on one page", rules=rules, acts=acts)
