"""Charts for races, break-evens, aim and who is left standing."""

from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise
from math import ceil

from rulescore.core.model.words import number, seconds
from rulescore.core.rules.outcomes import Outcomes
from rulescore.core.views import drawing
from rulescore.core.views.drawing import Chart, clipped, safe
from rulescore.core.views.frame import Flag, before_the_clock
from rulescore.core.views.timeline_chart import stacked_chart
from rulescore.what_if.aiming import Study
from rulescore.what_if.break_even import Flip
from rulescore.what_if.races import WINS, Race, Winner
from rulescore.what_if.survival import how_often
from rulescore.what_if.sweep_chart import WINNER_FILLS

LABEL_WIDTH = 40  # pixels
PATTERNS = {Winner.FIRST: "", Winner.SECOND: "/", Winner.TIE: ".", Winner.NEITHER: "x"}
SIDE_FILLS = ("#7db6e8", "#f0a45d", "#8fcf8a", "#c5a3e6", "#f09a8f", "#7fd0d0")
ROW_HEIGHT = 0.8  # the share of its row that a chance of 100% fills
AIM_TOP = 118  # per cent, which leaves room for captions above 100
MOST_ROWS = 40

Changes = list[tuple[float, float]]  # a time, and someone's chance of being up from then on


def race_chart(race: Race, width: int) -> Chart:
    """The timeline, from just before the clock to just past the race: a long fight would squeeze it into a corner."""
    timeline, clock = race.timeline, race.timeline.clock
    flags = []
    for place, reached in zip(("1st", "2nd"), race.placed, strict=True):
        label = reached.point.who or reached.point.label
        if race.winner in WINS:
            label = f"{place}: {label}"
        if reached.at is not None:
            flags.append(Flag(label, reached.at, reached.point.who))
    end = None
    if flags:
        race_over = clock.turn_ending(max(flag.at for flag in flags))
        last_shown = max(race_over, min(timeline.last_turn, race_over + 2))
        end = clock.start(last_shown + 1)
    return stacked_chart([("", timeline)], width, (before_the_clock(timeline), end), pointed=flags)


def _row_titles(names: list[str], pixels: float) -> tuple[dict[float, str], int]:
    """Each row's title, clipped to so many pixels, and the margin that they need."""
    titles = [clipped(name, int(pixels / drawing.CHARACTER)) for name in names]
    return dict(enumerate(titles)), drawing.label_margin(titles)


def break_even_chart(flips: Sequence[Flip], verdicts: dict[Winner, str], width: int) -> Chart:
    """A strip for each number, from the least tried to the most, showing who wins along it."""
    fills: dict[Winner | None, drawing.Series] = {}
    for winner, words in verdicts.items():
        fills[winner] = drawing.bars(WINNER_FILLS[winner], 0.6, pattern=PATTERNS[winner], name=safe(clipped(words, 44)))
    fills[None] = drawing.bars(drawing.CLEAR, 0.6, drawing.GREY, name="cannot be played")
    labels = drawing.labels(drawing.ON_FILL)
    now = drawing.points("triangle-down", drawing.RED, 11, name="now")
    titles, margin = _row_titles([flip.number.title for flip in flips], 0.45 * width)
    for row, flip in enumerate(flips):
        varied = flip.number
        # Each value takes up one step, and every strip is scaled to run from 0 to 1.
        low = flip.trials[0].value
        length = flip.trials[-1].value + varied.step - low
        for stretch in flip.stretches:
            start = float((stretch.low - low) / length)
            end = float((stretch.high + varied.step - low) / length)
            words = number(stretch.low)
            if stretch.high != stretch.low:
                words += f"–{number(stretch.high)}"
            fills[stretch.winner].bar(start, end, row, safe(f"{varied.title}: {words}"))
            pixels = (end - start) * (width - margin)
            if (len(words) + 1) * drawing.CHARACTER < pixels:
                labels.add((start + end) / 2, row, text=words)
        present = float((varied.value + varied.step / 2 - low) / length)
        now.add(present, row - 0.38, hovertext=f"now {varied.written(varied.value)}")
    across = drawing.axis("least to most", range=[0, 1], showgrid=False, fixedrange=True)
    return drawing.chart(
        drawing.traces(*fills.values(), labels, now),
        84 + 36 * len(flips),
        margin,
        xaxis=across | {"showticklabels": False},
        yaxis=drawing.row_axis(titles, -0.7, len(flips) - 0.5),
    )


def aim_chart(study: Study, width: int) -> Chart:
    """The chance of one shot for each length of aim, with a dashed line at each deadline."""
    aims = study.aims
    chances = [study.chance(aim, aim) for aim in aims]
    every = drawing.stride(len(aims), 1, (width - 80) / LABEL_WIDTH)
    labelled = aims[::every]
    figures = [""] * len(aims)
    figures[::every] = [f"{chance}%" for chance in chances[::every]]
    line = drawing.line("chance of one shot", 0, aims, chances)
    line |= {"mode": "lines+markers+text", "textposition": "top left", "text": figures}
    limits = drawing.rules(drawing.RED, "dash", 2)
    captions = []
    deadlines = [each for each in study.deadlines if each.aim in aims]
    for place, deadline in enumerate(deadlines):
        x = deadline.aim if deadline.just_in_time else deadline.aim + 0.5
        limits.segment(x, 0, x, AIM_TOP)
        position = "middle left" if x > (aims[0] + aims[-1]) / 2 else "middle right"
        caption = drawing.labels(position=position)
        caption.add(x, AIM_TOP - 4 - 7 * place, text=f"<b>\xa0{safe(deadline.words)} at {seconds(deadline.at)}\xa0</b>")
        captions.append(caption)
    across = drawing.axis(
        "Actions of aim, and when the shot goes off",
        range=[aims[0] - 0.6, aims[-1] + 0.9],
        tickangle=0,
        tickvals=labelled,
        ticktext=[f"{aim}<br>{seconds(study.shots[aim].at)}" for aim in labelled],
    )
    vertical = drawing.axis("chance to hit (%)", range=[0, AIM_TOP], tickvals=[0, 20, 40, 60, 80, 100])
    chart = drawing.chart([line, *drawing.traces(limits, *captions)], 380, xaxis=across, yaxis=vertical)
    chart["layout"]["margin"]["b"] = 62
    return chart


def _strip(name: str, changes: Changes, row: int, end: float, fill: str) -> drawing.Series:
    """One combatant's shape in `up_chart`. Rows are numbered downwards, so a greater chance is a smaller y."""
    floor = row + ROW_HEIGHT / 2
    strip = drawing.areas(fill)
    strip.trace |= {"hoveron": "points", "hoverinfo": "text"}
    strip.add(0, floor, hovertext="")
    shown = [(time, chance) for time, chance in changes if time < end]
    for (since, chance), (until, _) in pairwise([*shown, (end, 0)]):
        words = safe(f"{name}: {how_often(chance)} up from {seconds(since)}")
        for time in (since, until):
            strip.add(round(time, 3), round(floor - chance * ROW_HEIGHT, 3), hovertext=words)
    strip.add(end, floor, hovertext="")
    return strip


def _settled(changes: Changes) -> float:
    """The time from which a chance stays within one percentage point of its final value."""
    _, final = changes[-1]
    times = [until for (_, chance), (until, _) in pairwise(changes) if abs(chance - final) > 0.01]
    return max(times, default=0)


def up_chart(outcomes: Outcomes, width: int) -> Chart:
    """A strip for each combatant, as thick as their chance of being up."""
    fills: dict[str, str] = {}
    for side, fill in zip(outcomes.sides.values(), cycle(SIDE_FILLS), strict=False):
        fills |= dict.fromkeys(side.members, fill)
    names = list(fills)[:MOST_ROWS]
    changes = {}
    for name in names:
        changes[name] = [(float(time), chance) for time, chance in outcomes.up_over_time(name)]
    # A few fights drag on for minutes, and would squeeze the rest into a corner.
    end = max(1, 1.15 * max(map(_settled, changes.values())))
    titles, margin = _row_titles(names, 0.25 * width)
    strips = []
    finals = drawing.labels(position="middle right")
    for row, name in enumerate(names):
        strips.append(_strip(name, changes[name], row, end, fills[name]))
        finals.add(end, row, text=f"<b>\xa0{how_often(outcomes.up[name])}</b>")
    unit = 1 if end < 20 else 5
    ticks = list(range(0, ceil(end), drawing.stride(end, unit, (width - margin) / 60)))
    across = drawing.axis("chance of being still up, second by second", range=[0, end], tickvals=ticks, fixedrange=True)
    vertical = drawing.row_axis(titles, -0.6, len(names) - 0.5)
    row_pixels = 56 if len(names) <= 4 else 28
    height = 84 + len(names) * row_pixels
    return drawing.chart(drawing.traces(*strips, finals), height, margin, right=72, xaxis=across, yaxis=vertical)


def chances_chart(lines: Mapping[str, Mapping[int, float]], title: str, marked: int) -> Chart:
    """Lines of chances against a whole number, such as the size of a side. A dotted rule stands at `marked`."""
    traces = []
    for place, (name, chances) in enumerate(lines.items()):
        values = sorted(chances)
        line = drawing.line(clipped(name, 40), place, values, [100 * chances[value] for value in values])
        hovers = [f"{each}: {how_often(chances[each])}" for each in values]
        traces.append(line | {"hoverinfo": "text", "hovertext": hovers})
    mark = drawing.rules(drawing.GREY, "dot", 2)
    mark.segment(marked, 0, marked, 100)
    least = min(min(chances) for chances in lines.values())
    most = max(max(chances) for chances in lines.values())
    across = drawing.axis(title, dtick=drawing.stride(most, 1, 14), range=[least - 0.5, most + 0.5], fixedrange=True)
    vertical = drawing.axis("chance (%)", range=[0, 104], fixedrange=True)
    return drawing.chart([*traces, mark.trace], 300, xaxis=across, yaxis=vertical, showlegend=True)
