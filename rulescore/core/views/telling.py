"""The account, the ledger and the working, as HTML."""

from collections.abc import Iterable

from markupsafe import Markup

from rulescore.core.model.words import count
from rulescore.core.rules.results.timeline import StepResult, Timeline
from rulescore.core.rules.results.working import working
from rulescore.core.views.account import ToldTurn, account, loose_ends
from rulescore.core.views.markup import notes, para, quiet, table, tag
from rulescore.core.views.sentences import going_on, outcome

MAX_TURNS = 60


def _section(title: str, *content: Markup) -> Markup:
    return tag("section", tag("h3", title), *content, css="rs-turn")


def turns_html(turns: Iterable[ToldTurn]) -> Markup:
    """A section for each turn that has something to tell."""
    sections = []
    for turn in turns:
        lines = [tag("li", line.words, notes(line.notes), css=f"rs-{line.kind}") for line in turn.lines]
        if turn.lost:
            lines.append(tag("li", turn.lost, css="rs-quiet"))
        if lines:
            sections.append(_section(turn.title, tag("ul", *lines)))
    return Markup("\n").join(sections)


def account_html(timeline: Timeline, whole: bool = False) -> Markup:
    """The account of the opening turns or, if asked, of the `whole` fight, and then its loose ends."""
    last = timeline.last_turn
    if not whole:
        last = min(timeline.opening_turns, MAX_TURNS)
    html = turns_html(account(timeline, 1, last)) + _what_follows(timeline, last)
    ends = [tag("li", words) for words in loose_ends(timeline)]
    if ends:
        html += _section("Loose ends", tag("ul", *ends))
    return html


def ledger_html(timeline: Timeline, whole: bool = False) -> Markup:
    """A table of the Actions that each was granted, spent and lost, in the opening turns or in the `whole` fight."""
    last = timeline.turns
    if not whole:
        last = min(last, timeline.opening_turns, MAX_TURNS)
    ledger = (lane.row(turn) for turn in range(1, last + 1) for lane in timeline.lanes)
    rows = ((row.turn, row.combatant, row.granted, row.spent, row.lost) for row in ledger)
    shown = table((timeline.system.turn.capitalize(), "Combatant", "Granted", "Spent", "Lost"), rows)
    if last < timeline.turns:
        shown += _what_follows(timeline, last)
    return shown


def working_html(timeline: Timeline, steps: Iterable[StepResult]) -> Markup:
    """A section for each step: what became of it, and how that was worked out."""
    sections = []
    for step in steps:
        title = f"{step.combatant}, step {step.step}: {step.text}"
        sections.append(_section(title, para(outcome(timeline, step)), notes(working(timeline, step))))
    return Markup("\n").join(sections) or quiet("No steps yet.")


def _what_follows(timeline: Timeline, last_shown: int) -> Markup:
    """A line on where to find the turns after the last that is shown. Nothing, if there are none."""
    if last_shown == timeline.last_turn:
        return Markup()
    more = count(timeline.last_turn - last_shown, f"more {timeline.system.turn}")
    return quiet(f"{going_on(timeline)} The chart page, in Prep’s Library, has {more}.".lstrip())
