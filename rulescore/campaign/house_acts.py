"""The file of the GM's own acts and costs, and its earlier versions."""

from pathlib import Path

from rulescore.campaign.library import newest_first, stamped_path
from rulescore.core.files import disk
from rulescore.core.files.costs_file import read_action_table, write_action_table
from rulescore.core.model.steps import ListedAct

FILE = "action-table.yaml"
EARLIER = "earlier action tables"


def own_rows(folder: Path, tell: disk.Tell = disk.to_nobody) -> dict[str, ListedAct]:
    """The rows of the GM's action table, by `act_key`. `tell` is called with any remark for the user."""
    return read_action_table(folder / FILE, tell)


def earlier_tables(folder: Path) -> list[Path]:
    return newest_first(folder / EARLIER)


def save_changes(folder: Path, before: dict[str, ListedAct], after: dict[str, ListedAct]) -> None:
    """Save only the rows that differ between two tables, so that rows saved by another tab stay.

    The old file is copied to EARLIER. One that cannot be read, or is in a newer format, is refused and left alone.
    """
    rows = own_rows(folder)
    for key in before.keys() - after.keys():
        rows.pop(key, None)
    rows |= {key: act for key, act in after.items() if act != before.get(key)}
    path = folder / FILE
    if path.exists():
        disk.write(stamped_path(folder / EARLIER, "action table"), path.read_bytes())
    write_action_table(path, rows)
