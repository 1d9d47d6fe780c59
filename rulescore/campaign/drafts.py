"""Migrates a format 1 campaign, which kept unfinished variants apart from their scenario."""

import json
from dataclasses import replace

from rulescore.campaign.library import Library
from rulescore.core.files.scenario_reader import read_saved
from rulescore.core.model.problems import Mistake


def shelve_drafts(library: Library) -> list[str]:
    """Makes each an encounter, since the file does not say whose variant it was. Returns their names."""
    path = library.state / "variant-drafts.json"
    if not path.exists():
        return []
    try:
        saved = json.loads(path.read_bytes()).values()
        drafts = [(read_saved(text.encode(), path.name), name) for text, name, _ in saved]
        names = [library.add(replace(draft, title=f"{draft.title} ({name})")).stem for draft, name in drafts]
        path.unlink()
    except (ValueError, TypeError, AttributeError, OSError):
        raise Mistake("it is damaged, or cannot be moved", "Mend it or delete it.", place=str(path)) from None
    return names
