"""Charts for races, break-evens, aim and who is left standing."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from math import ceil

from rulescore.core.model.words import number, seconds
from rulescore.core.rules.outcomes import Outcomes
from rulescore.core.views import drawing
from rulescore.core.views.drawing import Chart, clipped, safe
from rulescore.core.views.frame import Flag
from rulescore.core.views.timeline_chart import stacked_chart
from rulescore.what_if.aiming import Study
from rulescore.what_if.break_even import Flip
from rulescore.what_if.races import WINS, Race, Winner
from rulescore.what_if.survival import how_often
from rulescore.what_if.sweep_chart import WINNER_FILLS

LABEL_WIDTH = 40  # pixels
PATTERNS = {Winner.FIRST: "", Winner.SECOND: "/", Winner.TIE: ".", Winner.NEITHER: "x"}
SIDE_FILLS = ("#7db6e8", "#f0a45d", "#8fcf8a", "#c5a3e6", "#f09a8f", "#7fd0d0")
ROW_HEIGHT = 0.8  # of a chance of 100%, in rows
MOST_ROWS = 40


def race_chart(race: Race, width: int) -> Chart:
    """The timeline, up to a turn or two past the race: a long firefight would squeeze it into a corner."""
    timeline, clock = race.timeline, race.timeline.clock
    places = ("1st: ", "2nd: ") if race.winner in WINS else ("", "")
    flags = [
        Flag(place + each.point.label, each.at, each.point.who)
        for place, each in zip(places, race.placed, strict=True)
        if each.at is not None
    ]
    window = None
    if flags:
        latest = clock.turn_ending(max(flag.at for flag in flags))
        window = (0, clock.start(max(latest, min(timeline.last_turn, latest + 2)) + 1))
    return stacked_chart([("", timeline)], width, window, pointed=flags)


def break_even_chart(flips: Sequence[Flip], verdicts: dict[Winner, str], width: int) -> Chart:
    """A strip for each number, from the least tried to the most, showing who wins along it."""
    fills: dict[Winner | None, drawing.Series] = {}
    for winner, words in verdicts.items():
        fills[winner] = drawing.bars(WINNER_FILLS[winner], 0.6, pattern=PATTERNS[winner], name=safe(clipped(words, 44)))
    fills[None] = drawing.bars(drawing.CLEAR, 0.6, drawing.GREY, name="cannot be played")
    spans, now = drawing.labels(drawing.ON_FILL), drawing.points("triangle-down", drawing.RED, 11, name="now")
    room = int(width * 0.45 / drawing.CHARACTER)
    titles = {float(row): clipped(flip.number.title, room) for row, flip in enumerate(flips)}
    margin = drawing.label_margin(list(titles.values()))
    for row, flip in enumerate(flips):
        each, low = flip.number, flip.trials[0].value
        whole = flip.trials[-1].value - low + each.step
        for stretch in flip.stretches:
            start, end = float((stretch.low - low) / whole), float((stretch.high + each.step - low) / whole)
            words = number(stretch.low)
            if stretch.high != stretch.low:
                words += f"–{number(stretch.high)}"
            fills[stretch.winner].bar(start, end, row, safe(f"{each.title}: {words}"))
            if (len(words) + 1) * drawing.CHARACTER < (end - start) * (width - margin):
                spans.add((start + end) / 2, row, text=words)
        present = float((each.value + each.step / 2 - low) / whole)
        now.add(present, row - 0.38, hovertext=f"now {each.written(each.value)}")
    across = drawing.axis("least to most", range=[0, 1], showgrid=False, fixedrange=True)
    return drawing.chart(
        drawing.traces(*fills.values(), spans, now),
        84 + 36 * len(flips),
        margin,
        xaxis=across | {"showticklabels": False},
        yaxis=drawing.row_axis(titles, -0.7, len(flips) - 0.5),
    )


def aim_chart(study: Study, width: int) -> Chart:
    shots = study.shots[: study.most]
    aims = list(range(1, len(shots) + 1))
    chances = [study.chance(aim, aim) for aim in aims]
    line = drawing.line("chance of one shot", 0, aims, chances)
    labelled = aims[:: drawing.stride(len(aims), 1, (width - 80) / LABEL_WIDTH)]
    figures = [f"{chances[aim - 1]}%" if aim in labelled else "" for aim in aims]
    line |= {"mode": "lines+markers+text", "textposition": "top left", "text": figures}
    limits, words = drawing.rules(drawing.RED, "dash", 2), []
    for place, deadline in enumerate(each for each in study.deadlines if each.actions <= study.most):
        together = shots[deadline.actions - 1].at == deadline.at
        x = deadline.actions if together else deadline.actions + 0.5
        limits.segment(x, 0, x, 118)
        words.append(drawing.labels(position="middle left" if x > len(shots) / 2 else "middle right"))
        words[-1].add(x, 114 - 7 * place, text=f"<b>\xa0{safe(deadline.words)} at {seconds(deadline.at)}\xa0</b>")
    across = drawing.axis(
        "Actions of aim, and when the shot goes off",
        range=[0.4, len(shots) + 0.9],
        tickangle=0,
        tickvals=labelled,
        ticktext=[f"{aim}<br>{seconds(shots[aim - 1].at)}" for aim in labelled],
    )
    up = drawing.axis("chance to hit (%)", range=[0, 118], tickvals=[0, 20, 40, 60, 80, 100])
    chart = drawing.chart([line, *drawing.traces(limits, *words)], 380, xaxis=across, yaxis=up)
    chart["layout"]["margin"]["b"] = 62
    return chart


def _strip(name: str, steps: list[tuple[float, float]], row: int, end: float, fill: str) -> drawing.Series:
    floor = row + ROW_HEIGHT / 2
    strip = drawing.areas(fill)
    strip.trace |= {"hoveron": "points", "hoverinfo": "text"}
    strip.add(0, floor, hovertext="")
    for (since, chance), until in zip(steps, [*(time for time, _ in steps[1:]), end], strict=True):
        words = safe(f"{name}: {how_often(chance)} up from {seconds(since)}")
        for time in (since, until):
            strip.add(round(time, 3), round(floor - chance * ROW_HEIGHT, 3), hovertext=words)
    strip.add(end, floor, hovertext="")
    return strip


def _settled(steps: list[tuple[float, float]]) -> float:
    """When a chance has come, for good, to within a point of where it ends."""
    unsettled = [place for place, (_, chance) in enumerate(steps) if abs(chance - steps[-1][1]) > 0.01]
    return steps[unsettled[-1] + 1][0] if unsettled else 0


def up_chart(outcomes: Outcomes, width: int) -> Chart:
    """A strip for each combatant, as thick as their chance of being up."""
    fills = dict(zip(outcomes.sides, cycle(SIDE_FILLS), strict=False))
    people = [(name, side) for side, each in outcomes.sides.items() for name in each.members][:MOST_ROWS]
    steps = {name: [(float(time), chance) for time, chance in outcomes.up_over_time(name)] for name, _ in people}
    # A few fights drag on for minutes, and would squeeze the rest into a corner.
    end = max(1, 1.15 * max(map(_settled, steps.values())))
    steps = {name: [step for step in theirs if step[0] < end] for name, theirs in steps.items()}
    room = int(width * 0.25 / drawing.CHARACTER)
    names = {float(row): clipped(name, room) for row, (name, _) in enumerate(people)}
    margin = drawing.label_margin(list(names.values()))
    strips, finals = [], drawing.labels(position="middle right")
    for row, (name, side) in enumerate(people):
        strips.append(_strip(name, steps[name], row, end, fills[side]))
        finals.add(end, row, text=f"<b>\xa0{how_often(outcomes.up[name])}</b>")
    ticks = list(range(0, ceil(end), drawing.stride(end, 1 if end < 20 else 5, (width - margin) / 60)))
    across = drawing.axis("chance of being up, as the seconds pass", range=[0, end], tickvals=ticks, fixedrange=True)
    height = 84 + len(people) * (56 if len(people) <= 4 else 28)
    up = drawing.row_axis(names, -0.6, len(people) - 0.5)
    chart = drawing.chart(drawing.traces(*strips, finals), height, margin, xaxis=across, yaxis=up)
    chart["layout"]["margin"]["r"] = 72
    return chart


def chances_chart(lines: Mapping[str, Mapping[int, float]], title: str, marked: int) -> Chart:
    """Each line is a chance against one whole number. A ruled line stands at the `marked` number."""
    traces = []
    for place, (name, chances) in enumerate(lines.items()):
        values = sorted(chances)
        line = drawing.line(clipped(name, 40), place, values, [100 * chances[value] for value in values])
        hovers = [f"{each}: {how_often(chances[each])}" for each in values]
        traces.append(line | {"hoverinfo": "text", "hovertext": hovers})
    mark = drawing.rules(drawing.GREY, "dot", 2)
    mark.segment(marked, 0, marked, 100)
    most = max(max(chances) for chances in lines.values())
    across = drawing.axis(title, dtick=drawing.stride(most, 1, 14), range=[0.5, most + 0.5], fixedrange=True)
    up = drawing.axis("chance (%)", range=[0, 104], fixedrange=True)
    return drawing.chart([*traces, mark.trace], 300, xaxis=across, yaxis=up, showlegend=True)
