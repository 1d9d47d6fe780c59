"""Where the shipped data and notebooks are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries both folders inside the package; a checkout has them beside it.
_SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent
DATA = _SHIPPED / "data"
EXAMPLES = DATA / "examples"
NOTEBOOKS = _SHIPPED / "notebooks"
