"""A sweep as a line, or as a grid of cells."""

from collections.abc import Callable, Sequence
from itertools import pairwise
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

Rows = list[list[Cell | None]]  # a grid, bottom row first, with None for a cell that has not been run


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

    def distance(cell: Cell) -> float:
        return sum(abs(float(value) - at) for value, at in zip(cell.values, (x, y), strict=False))

    return min(cells, key=distance)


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
    """Empty series, for the cells that failed and for those with no figure."""
    failed = drawing.points("x", drawing.RED, 11, name="failed", cliponaxis=False)
    blank = drawing.points("circle-open", drawing.GREY, 9, name="no figure", cliponaxis=False)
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
    xs = list(map(float, sweep.axes[0].values))
    ys = [0.0]
    height = 170
    y_axis = {"visible": False, "range": [-0.5, 0.5]}
    if len(sweep.axes) == 2:
        ys = list(map(float, sweep.axes[1].values))
        height = 440
        y_axis = _grid_axis(sweep.axes[1], ys)
    by_place = {_place(cell): cell for cell in cells}
    rows: Rows = []
    for y in ys:
        rows.append([by_place.get((x, y)) for x in xs])
    hovers = _for_each(rows, lambda cell: _hover(sweep, cell, quantity), missing="not run")
    heat = {"type": "heatmap", "x": xs, "y": ys, "xgap": 1, "ygap": 1, "hovertext": hovers, "hoverinfo": "text"}
    marks = _marks(sweep, cells, quantity, width)
    if quantity is Quantity.WINNER:
        heat |= _winner_colours(rows)
        marks += _winner_key(sweep, cells)
    else:
        heat |= _figure_colours(rows, quantity)
        marks.append(_boundary(rows, xs, ys))
    # The markers ignore the pointer. Otherwise plotly would give them the clicks meant for nearby cells.
    overlays = [trace | {"hoverinfo": "skip"} for trace in drawing.traces(*marks)]
    return drawing.chart([heat, *overlays], height, xaxis=_grid_axis(sweep.axes[0], xs), yaxis=y_axis, showlegend=True)


def _for_each(rows: Rows, value_of: Callable[[Cell], object], missing: object = None) -> list[list[object]]:
    """A grid of the same shape, with a value for each cell."""
    grid = []
    for row in rows:
        grid.append([value_of(cell) if cell else missing for cell in row])
    return grid


def _edges(values: list[float]) -> list[float]:
    """Where the cells along an axis begin and end."""
    half = 0.5
    if len(values) > 1:
        half = (values[1] - values[0]) / 2
    between = [(one + other) / 2 for one, other in pairwise(values)]
    return [values[0] - half, *between, values[-1] + half]


def _grid_axis(axis: Axis, values: list[float]) -> dict[str, Any]:
    edges = _edges(values)
    settings = drawing.axis(_title(axis), range=[edges[0], edges[-1]], showgrid=False, fixedrange=True)
    if len(values) <= MOST_TICKS:
        settings["tickvals"] = values
    return settings


def _winner_colours(rows: Rows) -> dict[str, Any]:
    """A heat map colours only numbers, so each winner is given one."""
    levels: dict[Winner | None, int] = {winner: level for level, winner in enumerate(WINNER_FILLS)}
    top = len(levels) - 1
    return {
        "z": _for_each(rows, lambda cell: levels.get(cell.winner)),
        "colorscale": [[levels[winner] / top, fill] for winner, fill in WINNER_FILLS.items()],
        "zmin": 0,
        "zmax": top,
        "showscale": False,
    }


def _figure_colours(rows: Rows, quantity: Quantity) -> dict[str, Any]:
    colours: dict[str, Any] = {
        "z": _for_each(rows, lambda cell: cell.figure(quantity)),
        "colorbar": {"title": {"text": quantity.value, "side": "right"}, "thickness": 12},
        "colorscale": PALE_BLUES,
    }
    if quantity is Quantity.MARGIN:
        colours |= {"colorscale": ORANGE_TO_BLUE, "zmid": 0}
    return colours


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


def _boundary(rows: Rows, xs: list[float], ys: list[float]) -> drawing.Series:
    """A line between neighbouring cells that have different winners."""

    def differ(one: Cell | None, other: Cell | None) -> bool:
        return one is not None and other is not None and one.winner is not other.winner

    boundary = drawing.rules(drawing.PURPLE, width=3, name="the winner changes")
    x_edges = _edges(xs)
    y_edges = _edges(ys)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if column > 0 and differ(cell, cells[column - 1]):
                boundary.segment(x_edges[column], y_edges[row], x_edges[column], y_edges[row + 1])
            if row > 0 and differ(cell, rows[row - 1][column]):
                boundary.segment(x_edges[column], y_edges[row], x_edges[column + 1], y_edges[row])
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
