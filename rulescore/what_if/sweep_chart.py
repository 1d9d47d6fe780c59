"""A sweep as a line, or as a grid of cells."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

from rulescore.core.model.words import number
from rulescore.core.views import drawing
from rulescore.core.views.drawing import Chart, clipped, safe
from rulescore.what_if.races import Winner
from rulescore.what_if.sweep_words import verdicts
from rulescore.what_if.sweeps import Axis, Cell, Quantity, Sweep

MOST_LABELLED, MOST_MARKED, MOST_TICKS = 450, 2500, 24
LABEL_WIDTH, AXES_WIDTH = 30, 130  # pixels
PALE_BLUES = [[0, "#e8f2fb"], [1, "#5fa5e0"]]
ORANGE_TO_BLUE = [[0, "#ee9a4d"], [0.5, "#f7f7f7"], [1, "#5fa5e0"]]
WINNER_FILLS = {Winner.FIRST: "#9ccbee", Winner.SECOND: "#f5b97f", Winner.TIE: "#f3f3f3", Winner.NEITHER: "#b9b9b9"}

Rows = list[list[Cell | None]]  # None where the sweep was stopped first


def sweep_chart(sweep: Sweep, cells: Sequence[Cell], quantity: Quantity, width: int = drawing.WIDTH) -> Chart:
    if len(sweep.axes) == 1 and quantity is not Quantity.WINNER:
        return _line(sweep, cells, quantity)
    return _grid(sweep, cells, quantity, width)


def cell_at(cells: Sequence[Cell], x: float, y: float) -> Cell:
    """The one that a click on the chart means."""

    def distance(cell: Cell) -> float:
        return sum(abs(float(value) - at) for value, at in zip(cell.values, (x, y), strict=False))

    return min(cells, key=distance)


def _title(axis: Axis) -> str:
    title, unit = axis.number.title, axis.number.unit
    return f"{title}, {unit}" if unit and f"{unit}s".casefold() not in title.casefold() else title


def _hover(sweep: Sweep, cell: Cell | None, quantity: Quantity) -> str:
    if cell is None:
        return "not run"
    lines = [f"{axis.name} = {number(each)}" for axis, each in zip(sweep.axes, cell.values, strict=True)]
    if (value := cell.figure(quantity)) is None:
        lines.append(clipped(cell.why, 90) or "no figure")
    else:
        lines.append(f"{quantity.value}: {number(value)}")
    return "<br>".join(safe(line) for line in [*lines, cell.verdict] if line)


def _gap_markers() -> tuple[drawing.Series, drawing.Series]:
    failed = drawing.points("x", drawing.RED, 11, name="failed", cliponaxis=False)
    return failed, drawing.points("circle-open", drawing.GREY, 9, name="no figure", cliponaxis=False)


def _line(sweep: Sweep, cells: Sequence[Cell], quantity: Quantity) -> Chart:
    x, y = [float(cell.values[0]) for cell in cells], [cell.figure(quantity) for cell in cells]
    line = drawing.line(quantity.value, 0, x, y, "linear" if quantity is Quantity.STANDING else "hvh")
    line |= {"hoverinfo": "text", "hovertext": [_hover(sweep, cell, quantity) for cell in cells]}
    failed, blank = _gap_markers()
    for cell, at, value in zip(cells, x, y, strict=True):
        if value is None:
            (failed if cell.failed else blank).add(at, 0, hovertext=_hover(sweep, cell, quantity))
    # Cells with no figure get a strip of their own, where they cannot be read as zero.
    strip = [trace | {"yaxis": "y2"} for trace in drawing.traces(failed, blank)]
    up = drawing.axis(quantity.value, domain=[0, 0.88 if strip else 1])
    if quantity is Quantity.STANDING:
        up["range"] = [0, 104]
    if quantity is Quantity.MARGIN:
        up |= {"zeroline": True, "zerolinecolor": drawing.GREY}
    return drawing.chart(
        [line, *strip],
        380,
        xaxis=drawing.axis(_title(sweep.axes[0])),
        yaxis=up,
        yaxis2={"domain": [0.92, 1], "visible": False, "fixedrange": True},
        hovermode="x",
        showlegend=bool(strip),
    )


def _edges(values: list[float]) -> list[float]:
    half = (values[1] - values[0]) / 2 if len(values) > 1 else 0.5
    return [values[0] - half, *((a + b) / 2 for a, b in pairwise(values)), values[-1] + half]


def _colours(rows: Rows, quantity: Quantity) -> dict[str, Any]:
    if quantity is Quantity.WINNER:
        levels = {winner: level for level, winner in enumerate(WINNER_FILLS)}
        top = len(levels) - 1
        return {
            "z": [[levels[cell.winner] if cell and cell.winner else None for cell in row] for row in rows],
            "colorscale": [[levels[winner] / top, fill] for winner, fill in WINNER_FILLS.items()],
            "zmin": 0,
            "zmax": top,
            "showscale": False,
        }
    scale = {
        "z": [[cell and cell.figure(quantity) for cell in row] for row in rows],
        "colorbar": {"title": {"text": quantity.value, "side": "right"}, "thickness": 12},
    }
    if quantity is Quantity.MARGIN:
        return scale | {"colorscale": ORANGE_TO_BLUE, "zmid": 0}
    return scale | {"colorscale": PALE_BLUES}


def _key(sweep: Sweep, cells: Sequence[Cell]) -> list[drawing.Series]:
    entries = []
    for winner, words in verdicts(sweep, cells).items():
        if any(cell.winner is winner for cell in cells):
            entries.append(drawing.points("square", WINNER_FILLS[winner], 14, name=safe(clipped(words, 44))))
            entries[-1].trace["marker"]["line"]["color"] = drawing.GREY
            entries[-1].add(None, None)
    return entries


def _boundary(rows: Rows, xs: list[float], ys: list[float]) -> drawing.Series:
    boundary = drawing.rules(drawing.PURPLE, width=3, name="the winner changes")
    across, up = _edges(xs), _edges(ys)
    for row, column in product(range(len(ys)), range(len(xs))):
        cell = rows[row][column]
        if cell and column and (left := rows[row][column - 1]) and left.winner is not cell.winner:
            boundary.segment(across[column], up[row], across[column], up[row + 1])
        if cell and row and (below := rows[row - 1][column]) and below.winner is not cell.winner:
            boundary.segment(across[column], up[row], across[column + 1], up[row])
    return boundary


def _marks(sweep: Sweep, cells: Sequence[Cell], quantity: Quantity, width: int) -> list[drawing.Series]:
    labelled = sweep.size <= MOST_LABELLED and len(sweep.axes[0].values) * LABEL_WIDTH <= width - AXES_WIDTH
    figures, (failed, blank) = drawing.labels(drawing.ON_FILL), _gap_markers()
    for cell in cells:
        x, y = float(cell.values[0]), float(cell.values[1]) if len(cell.values) > 1 else 0
        value = cell.figure(quantity)
        if cell.failed:
            failed.add(x, y)
        elif value is not None and labelled:
            figures.add(x, y, text=number(value))
        elif value is None and quantity is not Quantity.WINNER and sweep.size <= MOST_MARKED:
            blank.add(x, y)
    return [figures, failed, blank]


def _grid_axis(title: str, values: list[float]) -> dict[str, Any]:
    edges = _edges(values)
    axis = drawing.axis(title, range=[edges[0], edges[-1]], showgrid=False, fixedrange=True)
    return axis | {"tickvals": values} if len(values) <= MOST_TICKS else axis


def _grid(sweep: Sweep, cells: Sequence[Cell], quantity: Quantity, width: int) -> Chart:
    """One number alone makes a single row."""
    across, *others = sweep.axes
    xs = [float(value) for value in across.values]
    ys = [float(value) for value in others[0].values] if others else [0.0]
    found = {cell.values: cell for cell in cells}
    rows = [[found.get((x, *y)) for x in across.values] for y in product(*(axis.values for axis in others))]
    hovers = [[_hover(sweep, cell, quantity) for cell in row] for row in rows]
    heat = {"type": "heatmap", "x": xs, "y": ys, "xgap": 1, "ygap": 1, "hovertext": hovers, "hoverinfo": "text"}
    guide = _key(sweep, cells) if quantity is Quantity.WINNER else [_boundary(rows, xs, ys)]
    # A marker would draw to itself the clicks on the cells around it.
    over = [trace | {"hoverinfo": "skip"} for trace in drawing.traces(*_marks(sweep, cells, quantity, width), *guide)]
    return drawing.chart(
        [heat | _colours(rows, quantity), *over],
        440 if others else 170,
        xaxis=_grid_axis(_title(across), xs),
        yaxis=_grid_axis(_title(others[0]), ys) if others else {"visible": False, "range": [-0.5, 0.5]},
        showlegend=True,
    )
