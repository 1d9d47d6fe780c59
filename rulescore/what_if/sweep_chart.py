"""A sweep as a line, or as a grid of cells."""

from collections.abc import Sequence
from math import dist
from typing import Any

from rulescore.core.model.words import number
from rulescore.core.views import drawing
from rulescore.core.views.drawing import Chart, clipped, safe
from rulescore.what_if.races import Winner
from rulescore.what_if.sweep_words import verdicts
from rulescore.what_if.sweeps import Axis, Cell, Quantity, Sweep

MOST_LABELLED = 450  # in a grid of more cells, they do not show their figures
MOST_MARKED = 2500  # in a grid of more cells, those with no figure get no marker
MOST_TICKS = 24  # an axis with up to this many values has a tick at each
LABEL_WIDTH = 30  # pixels needed for one cell's figure
AXES_WIDTH = 130  # pixels of the width that are not for cells
PALE_BLUES = [[0, "#e8f2fb"], [1, "#5fa5e0"]]
ORANGE_TO_BLUE = [[0, "#ee9a4d"], [0.5, "#f7f7f7"], [1, "#5fa5e0"]]
WINNER_FILLS = {Winner.FIRST: "#9ccbee", Winner.SECOND: "#f5b97f", Winner.TIE: "#f3f3f3", Winner.NEITHER: "#b9b9b9"}
WINNER_LEVELS = {winner: place / (len(Winner) - 1) for place, winner in enumerate(Winner)}


def sweep_chart(sweep: Sweep, cells: Sequence[Cell], quantity: Quantity, width: int = drawing.WIDTH) -> Chart:
    if len(sweep.axes) == 1 and quantity is not Quantity.WINNER:
        return _line_chart(sweep, cells, quantity)
    return _grid_chart(sweep, cells, quantity, width)


def _place(cell: Cell) -> tuple[float, float]:
    """Where a cell is drawn. With only one number varied, its y is 0."""
    x, y, *_ = *cell.values, 0  # the 0 becomes y only if there is no second value
    return float(x), float(y)


def cell_at(cells: Sequence[Cell], x: float, y: float) -> Cell:
    """The cell that a click on the chart means."""
    return min(cells, key=lambda cell: dist(_place(cell), (x, y)))


def _title(axis: Axis) -> str:
    """The number's title, with its unit unless the title already says it."""
    title, unit = axis.number.title, axis.number.unit
    if unit and f"{unit}s".casefold() not in title.casefold():
        return f"{title}, {unit}"
    return title


def _hover(sweep: Sweep, cell: Cell, quantity: Quantity) -> str:
    lines = [f"{axis.name} = {number(value)}" for axis, value in zip(sweep.axes, cell.values, strict=True)]
    figure = cell.figure(quantity)
    if figure is None:
        lines.append(clipped(cell.why, 90) or "no figure")
    else:
        lines.append(f"{quantity.value}: {number(figure)}")
    if cell.verdict:
        lines.append(cell.verdict)
    return "<br>".join(map(safe, lines))


def _gap_markers() -> tuple[drawing.Series, drawing.Series]:
    """Empty series, for the cells that failed and for those with no figure, which must not be read as zero."""
    failed = drawing.points("x", drawing.RED, 11, name="failed")
    blank = drawing.points("circle-open", drawing.GREY, 9, name="no figure")
    return failed, blank


def _line_chart(sweep: Sweep, cells: Sequence[Cell], quantity: Quantity) -> Chart:
    xs = [float(cell.values[0]) for cell in cells]
    ys = [cell.figure(quantity) for cell in cells]
    hovers = [_hover(sweep, cell, quantity) for cell in cells]
    # Times jump from one Action to the next, so they are drawn as steps, which plotly calls "hvh".
    shape = "linear" if quantity is Quantity.SURVIVAL else "hvh"
    line = drawing.line(quantity.value, 0, xs, ys, shape) | {"hoverinfo": "text", "hovertext": hovers}
    failed, blank = _gap_markers()
    for cell, x, y, hover in zip(cells, xs, ys, hovers, strict=True):
        if cell.failed:
            failed.add(x, 0, hovertext=hover)
        elif y is None:
            blank.add(x, 0, hovertext=hover)
    # Cells with no figure get a strip of their own at the top, where they cannot be read as zero.
    strip = [trace | {"yaxis": "y2"} for trace in drawing.traces(failed, blank)]
    top = 0.88 if strip else 1  # as a share of the chart's height
    y_axis = drawing.axis(quantity.value, domain=[0, top])
    if quantity is Quantity.SURVIVAL:
        y_axis["range"] = [0, 104]  # percent, with room for a marker at 100
    if quantity is Quantity.MARGIN:
        y_axis |= {"zeroline": True, "zerolinecolor": drawing.GREY}
    return drawing.chart(
        [line, *strip],
        height=380,
        xaxis=drawing.axis(_title(sweep.axes[0])),
        yaxis=y_axis,
        yaxis2={"domain": [0.92, 1], "visible": False, "fixedrange": True},
        hovermode="x",
        showlegend=bool(strip),
    )


def _grid_chart(sweep: Sweep, cells: Sequence[Cell], quantity: Quantity, width: int) -> Chart:
    """A heat map. One number alone makes a single row."""
    height = 170
    y_axis = {"visible": False, "range": [-0.5, 0.5]}
    if len(sweep.axes) == 2:
        height = 440
        y_axis = _grid_axis(sweep.axes[1])
    heat = drawing.Series(type="heatmap", xgap=1, ygap=1, hoverinfo="text")
    for cell in cells:
        heat.add(*_place(cell), z=_level(cell, quantity), hovertext=_hover(sweep, cell, quantity))
    heat.trace |= _colours(quantity)
    marks = _marks(sweep, cells, quantity, width)
    if quantity is Quantity.WINNER:
        marks += _winner_key(sweep, cells)
    else:
        marks.append(_boundary(sweep, cells))
    # The markers ignore the pointer. Otherwise plotly would give them the clicks meant for nearby cells.
    overlays = [trace | {"hoverinfo": "skip"} for trace in drawing.traces(*marks)]
    x_axis = _grid_axis(sweep.axes[0])
    return drawing.chart([heat.trace, *overlays], height, xaxis=x_axis, yaxis=y_axis, showlegend=True)


def _half_a_cell(axis: Axis) -> float:
    """How far a cell reaches either side of its value. The values are evenly spaced."""
    if len(axis.values) == 1:
        return 0.5
    return float(axis.values[1] - axis.values[0]) / 2


def _grid_axis(axis: Axis) -> dict[str, Any]:
    values = list(map(float, axis.values))
    half = _half_a_cell(axis)
    settings = drawing.axis(_title(axis), range=[values[0] - half, values[-1] + half], showgrid=False, fixedrange=True)
    if len(values) <= MOST_TICKS:
        settings["tickvals"] = values
    return settings


def _level(cell: Cell, quantity: Quantity) -> float | None:
    """What gives a cell its colour. A heat map colours only numbers, so each winner is given one, from 0 to 1."""
    if quantity is Quantity.WINNER and cell.winner:
        return WINNER_LEVELS[cell.winner]
    return cell.figure(quantity)


def _colours(quantity: Quantity) -> dict[str, Any]:
    if quantity is Quantity.WINNER:
        scale = [[level, WINNER_FILLS[winner]] for winner, level in WINNER_LEVELS.items()]
        return {"colorscale": scale, "zmin": 0, "zmax": 1, "showscale": False}
    key = {"title": {"text": quantity.value, "side": "right"}, "thickness": 12}
    if quantity is Quantity.MARGIN:
        return {"colorbar": key, "colorscale": ORANGE_TO_BLUE, "zmid": 0}
    return {"colorbar": key, "colorscale": PALE_BLUES}


def _winner_key(sweep: Sweep, cells: Sequence[Cell]) -> list[drawing.Series]:
    """A legend entry for each winner, made of a series with nothing to draw."""
    entries = []
    for winner, words in verdicts(sweep, cells).items():
        if any(cell.winner is winner for cell in cells):
            entry = drawing.points("square", WINNER_FILLS[winner], 14, name=safe(clipped(words, 44)))
            entry.trace["marker"]["line"]["color"] = drawing.GREY
            entry.add(None, None)
            entries.append(entry)
    return entries


def _boundary(sweep: Sweep, cells: Sequence[Cell]) -> drawing.Series:
    """A line between neighbouring cells that have different winners, in a sweep of two numbers."""
    boundary = drawing.rules(drawing.PURPLE, width=3, name="the winner changes")
    half_x, half_y = map(_half_a_cell, sweep.axes)
    rows = len(sweep.axes[1].values)
    # The cells come a column at a time, each from the bottom up.
    for place, cell in enumerate(cells):
        x, y = _place(cell)
        if place >= rows and cell.winner is not cells[place - rows].winner:
            boundary.segment(x - half_x, y - half_y, x - half_x, y + half_y)
        if place % rows and cell.winner is not cells[place - 1].winner:
            boundary.segment(x - half_x, y - half_y, x + half_x, y - half_y)
    return boundary


def _marks(sweep: Sweep, cells: Sequence[Cell], quantity: Quantity, width: int) -> list[drawing.Series]:
    """What is drawn over the cells: their figures if there is room, and markers on those that have none."""
    columns_that_fit = (width - AXES_WIDTH) / LABEL_WIDTH
    show_figures = sweep.size <= MOST_LABELLED and len(sweep.axes[0].values) <= columns_that_fit
    show_blanks = sweep.size <= MOST_MARKED and quantity is not Quantity.WINNER
    figures = drawing.labels(drawing.ON_FILL)
    failed, blank = _gap_markers()
    for cell in cells:
        figure = cell.figure(quantity)
        if cell.failed:
            failed.add(*_place(cell))
        elif figure is not None and show_figures:
            figures.add(*_place(cell), text=number(figure))
        elif figure is None and show_blanks:
            blank.add(*_place(cell))
    return [figures, failed, blank]
