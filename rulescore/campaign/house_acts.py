"""The campaign's action table: the shipped one, under the GM's own acts and overrides."""

from pathlib import Path

from rulescore.campaign.library import newest_first, stamped_path
from rulescore.core.files import disk
from rulescore.core.files.costs_file import read_action_table, write_action_table
from rulescore.core.model.steps import ListedAct

FILE = "action-table.yaml"
EARLIER = "earlier action tables"


def own_rows(folder: Path) -> dict[str, ListedAct]:
    return read_action_table(folder / FILE)


def earlier_tables(folder: Path) -> list[Path]:
    return newest_first(folder / EARLIER)


def save_own_rows(folder: Path, rows: dict[str, ListedAct]) -> None:
    """The table as it was is kept. One that cannot be read, or is in a newer format, is refused and left alone."""
    if (folder / FILE).exists():
        own_rows(folder)
        disk.write(stamped_path(folder / EARLIER, "action table"), (folder / FILE).read_bytes())
    write_action_table(folder / FILE, rows)
