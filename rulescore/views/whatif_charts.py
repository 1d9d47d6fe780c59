"""Charts for sweeps, break-evens and aim."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise, product
from math import dist
from statistics import fmean
from typing import Any

from ..rules.words import number, seconds
from ..whatif.aiming import Study
from ..whatif.break_even import BreakEven
from ..whatif.races import Point, verdict
from ..whatif.sweeps import FAILED, Axis, Cell, Sweep
from . import drawing
from .drawing import Figure, clipped, safe

QUANTITIES = {"end": "finish time (s)", "margin": "margin (s)", "hit_chance": "chance to hit (%)"}
NO_FIGURE = {"end": "never comes", "margin": "one never comes", "hit_chance": "no shot, or no figure for it"}
MOST_LABELLED, MOST_MARKED = 450, 2500
LABEL_WIDTH, AXES_WIDTH = 30, 150  # pixels
PALE_BLUES = [[0, "#e8f2fb"], [1, "#5fa5e0"]]
ORANGE_TO_BLUE = [[0, "#ee9a4d"], [0.5, "#f7f7f7"], [1, "#5fa5e0"]]


def _title(axis: Axis) -> str:
    unit = axis.number.unit
    return axis.number.title + (f", {unit}" if unit and unit[0].islower() and unit != "cartridge" else "")


def _hover(sweep: Sweep, cell: Cell, quantity: str) -> str:
    value = cell.figure(quantity)
    lines = [f"{axis.name} = {number(each)}" for axis, each in zip(sweep.axes, cell.values, strict=True)]
    lines.append(
        clipped(cell.why, 90) or "the other never comes"
        if value is None
        else f"{QUANTITIES[quantity]}: {number(value)}"
    )
    if sweep.against and cell.outcome:
        lines.append(verdict((sweep.measure, sweep.against), cell.outcome))
    return "<br>".join(map(safe, lines))


def _gaps(quantity: str) -> dict[bool, drawing.Series]:
    """Markers for cells with no figure, by whether the run itself failed."""
    return {
        True: drawing.points("x", drawing.RED, 11, name="failed", cliponaxis=False),
        False: drawing.points("circle-open", drawing.GREY, 9, name=NO_FIGURE[quantity], cliponaxis=False),
    }


def _stepped(sweep: Sweep, cells: Sequence[Cell], quantity: str) -> Figure:
    x, y = [float(cell.values[0]) for cell in cells], [cell.figure(quantity) for cell in cells]
    line = drawing.line(QUANTITIES[quantity], 0, x, y, "hvh")
    line |= {"hoverinfo": "text", "hovertext": [_hover(sweep, cell, quantity) for cell in cells]}
    gaps = _gaps(quantity)
    for cell, at, value in zip(cells, x, y, strict=True):
        if value is None:
            gaps[cell.status == FAILED].add(at, 0, hovertext=_hover(sweep, cell, quantity))
    # Cells with no figure get a strip of their own, where they cannot be read as zero.
    strip = [trace | {"yaxis": "y2"} for trace in drawing.traces(*gaps.values())]
    return drawing.figure(
        [line, *strip],
        380,
        xaxis=drawing.axis(_title(sweep.axes[0])),
        yaxis=drawing.axis(
            QUANTITIES[quantity],
            domain=[0, 0.88 if strip else 1],
            zeroline=quantity == "margin",
            zerolinecolor=drawing.GREY,
        ),
        yaxis2={"domain": [0.92, 1], "visible": False, "fixedrange": True},
    )


def _edges(axis: Axis) -> list[float]:
    values = [float(value) for value in axis.values]
    half = (values[1] - values[0]) / 2 if len(values) > 1 else 0.5
    return [values[0] - half, *((a + b) / 2 for a, b in pairwise(values)), values[-1] + half]


def _winners(sweep: Sweep, cells: Sequence[Cell]) -> list[dict[str, Any]]:
    """Who wins, written on the middlemost cell of each side of the boundary."""
    written = []
    for outcome in ("first", "second", "tie"):
        spots = [tuple(map(float, cell.values)) for cell in cells if cell.outcome == outcome]
        # Ties along the boundary have no room for a label.
        if sweep.against and len(spots) > (len(cells) / 5 if outcome == "tie" else 0):
            middle = [fmean(values) for values in zip(*spots, strict=True)]
            x, y = min(spots, key=partial(dist, middle))
            across = sweep.axes[0].values
            side = (
                "left" if x < across[len(across) // 5] else "right" if x > across[-1 - len(across) // 5] else "center"
            )
            words = safe(clipped(verdict((sweep.measure, sweep.against), outcome), 40))
            style = {"bgcolor": "#fff", "bordercolor": drawing.PURPLE, "font": {"color": drawing.ON_FILL, "size": 11}}
            written.append(
                {"x": x, "y": y, "text": f"<b>{words}</b>", "showarrow": False, "yshift": 14, "xanchor": side} | style
            )
    return written


def _heat(sweep: Sweep, cells: Sequence[Cell], quantity: str, width: int) -> Figure:
    across, up = sweep.axes
    found = {cell.values: cell for cell in cells}
    grid = [[found.get((x, y)) for x in across.values] for y in up.values]
    xs, ys, labelled = (
        _edges(across),
        _edges(up),
        sweep.size <= MOST_LABELLED and len(across.values) * LABEL_WIDTH <= width - AXES_WIDTH,
    )
    heat: dict[str, Any] = {
        "type": "heatmap",
        "x": [*map(float, across.values)],
        "y": [*map(float, up.values)],
        "z": [[cell and cell.figure(quantity) for cell in row] for row in grid],
        "hovertext": [[_hover(sweep, cell, quantity) if cell else "not run" for cell in row] for row in grid],
        "hoverinfo": "text",
        "colorscale": ORANGE_TO_BLUE if quantity == "margin" else PALE_BLUES,
        "colorbar": {"title": {"text": QUANTITIES[quantity], "side": "right"}, "thickness": 12},
    } | ({"zmid": 0} if quantity == "margin" else {})
    gaps, figures = _gaps(quantity), drawing.labels(drawing.ON_FILL)
    boundary = drawing.rules(drawing.PURPLE, width=3, name="the winner changes")
    for row, column in product(range(len(up.values)), range(len(across.values))):
        if (cell := grid[row][column]) is None:
            continue
        x, y = map(float, cell.values)
        if (value := cell.figure(quantity)) is None:
            if sweep.size <= MOST_MARKED or cell.status == FAILED:
                gaps[cell.status == FAILED].add(x, y, hovertext=_hover(sweep, cell, quantity))
        elif labelled:
            figures.add(x, y, text=number(value))
        if column and (left := grid[row][column - 1]) and left.outcome != cell.outcome:
            boundary.segment(xs[column], ys[row], xs[column], ys[row + 1])
        if row and (below := grid[row - 1][column]) and below.outcome != cell.outcome:
            boundary.segment(xs[column], ys[row], xs[column + 1], ys[row])
    axes: dict[str, Any] = {
        name: drawing.axis(_title(axis), range=[edges[0], edges[-1]], showgrid=False)
        | ({"tickvals": [*map(float, axis.values)]} if len(axis.values) <= 24 else {})
        for name, axis, edges in (("xaxis", across, xs), ("yaxis", up, ys))
    }
    data = [heat, *drawing.traces(figures, *gaps.values(), boundary)]
    return drawing.figure(data, 440, showlegend=True, annotations=_winners(sweep, cells), **axes)


def sweep_chart(sweep: Sweep, cells: Sequence[Cell], quantity: str, width: int = drawing.WIDTH) -> Figure:
    return _stepped(sweep, cells, quantity) if len(sweep.axes) == 1 else _heat(sweep, cells, quantity, width)


def break_even_chart(points: tuple[Point, Point], scans: Sequence[BreakEven], width: int) -> Figure:
    """A strip for each number, from the least tried to the most, showing who wins along it."""
    if not scans:
        return drawing.message("Nothing tried flips this race.")
    styles = {"first": ("move", ""), "second": ("act", "/"), "tie": ("load", "."), "neither": ("wasted", "x")}
    fills: dict[str | None, drawing.Series] = {
        outcome: drawing.bars(
            drawing.FILLS[kind], 0.6, pattern=pattern, name=safe(clipped(verdict(points, outcome), 44))
        )
        for outcome, (kind, pattern) in styles.items()
    }
    fills[None] = drawing.bars(drawing.CLEAR, 0.6, drawing.GREY, name="cannot be played")
    spans, now = drawing.labels(drawing.ON_FILL), drawing.points("triangle-down", drawing.RED, 11, name="now")
    rows = {
        float(row): clipped(found.number.title, int(width * 0.45 / drawing.CHARACTER))
        for row, found in enumerate(scans)
    }
    margin = drawing.label_margin([*rows.values()])
    for row, found in enumerate(scans):
        each = found.number
        low, whole = found.stretches[0].low, found.stretches[-1].high - found.stretches[0].low + each.step
        for stretch in found.stretches:
            start, end = float((stretch.low - low) / whole), float((stretch.high + each.step - low) / whole)
            words = number(stretch.low) + ("" if stretch.low == stretch.high else f"–{number(stretch.high)}")
            fills[stretch.outcome].bar(start, end, row, safe(f"{each.title}: {words}"))
            if len(words) * drawing.CHARACTER < (end - start) * (width - margin):
                spans.add((start + end) / 2, row, text=words)
        now.add(
            float((each.value + each.step / 2 - low) / whole), row - 0.38, hovertext=f"now {each.written(each.value)}"
        )
    return drawing.figure(
        drawing.traces(*fills.values(), spans, now),
        84 + 36 * len(scans),
        margin,
        xaxis=drawing.axis(
            "the values tried, least to most", range=[0, 1], showticklabels=False, showgrid=False, fixedrange=True
        ),
        yaxis=drawing.row_axis(rows, -0.7, len(scans) - 0.5),
    )


def aim_chart(study: Study, most: int) -> Figure:
    shots = study.shots[:most]
    x, y = [*range(1, len(shots) + 1)], [shot.odds.chance if shot.odds else None for shot in shots]
    line = drawing.line("chance of one shot", 0, x, y) | {"mode": "lines+markers+text", "textposition": "top left"}
    line["text"] = [f"{chance}%" for chance in y]
    limits, words = drawing.rules(drawing.RED, "dash", 2), drawing.labels(position="middle left")
    for place, deadline in enumerate(each for each in study.deadlines if each.actions <= most):
        limits.segment(deadline.actions + 0.5, 0, deadline.actions + 0.5, 118)
        words.add(
            deadline.actions + 0.5, 114 - 7 * place, text=f"<b>{safe(deadline.words)} at {seconds(deadline.at)}</b>\xa0"
        )
    words.trace["cliponaxis"] = False
    ticks = {"tickvals": x, "ticktext": [f"{aim}<br>{seconds(shot.at)}" for aim, shot in zip(x, shots, strict=True)]}
    chart = drawing.figure(
        [line, *drawing.traces(limits, words)],
        380,
        xaxis=drawing.axis(
            "Actions of aim, and when the shot goes off", range=[0.4, len(shots) + 0.9], tickangle=0, **ticks
        ),
        yaxis=drawing.axis("chance to hit (%)", range=[0, 118], tickvals=[0, 20, 40, 60, 80, 100]),
    )
    chart["layout"]["margin"]["b"] = 62
    return chart
