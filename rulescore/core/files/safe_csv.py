"""CSV that is safe to open: text that a spreadsheet would run as a formula gets an apostrophe before it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@")


def _looks_like_formula(text: str) -> bool:
    """Apostrophes are looked past, so that text which has one of its own is read back with it."""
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
