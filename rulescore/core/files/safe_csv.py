"""CSV that is safe to open: text that a spreadsheet would run as a formula gets an apostrophe before it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@")


def _looks_like_formula(text: str) -> bool:
    """Whether the text, ignoring leading apostrophes, starts as a formula does. A negative number does not count.

    Ignoring them means that '=x is written as ''=x, and so is read back with its own apostrophe.
    """
    is_negative_number = re.fullmatch(r"'*-[\d.]+", text)
    return text.lstrip("'").lstrip().startswith(FORMULA_STARTS) and not is_negative_number


def _guarded(cell: Any) -> Any:
    if isinstance(cell, str) and _looks_like_formula(cell):
        return f"'{cell}"
    return cell


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that `to_csv` puts before a would-be formula."""
    if _looks_like_formula(cell):
        return cell.removeprefix("'")
    return cell


def to_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_guarded, row) for row in (header, *rows))
    return out.getvalue()
