"""Moving into the library the scenarios that lie in the campaign's hidden folder, where no user would find them."""

import json
from dataclasses import replace

from rulescore.campaign.library import Library
from rulescore.core.files.scenario_reader import open_draft, read_saved
from rulescore.core.model.problems import Mistake


def bin_unsettled(library: Library) -> list[str]:
    """Move to the bin each version left over from a conflict between two tabs. Returns their titles there."""
    names = []
    for path in sorted(library.state.glob("unsettled-*.yaml")):
        stored_at = library.keep_safe(open_draft(path))
        if stored_at:
            names.append(library.title(stored_at))
        path.unlink(missing_ok=True)
    return names


def shelve_drafts(library: Library) -> list[str]:
    """Save as encounters the unfinished variants that format 1 stored in a separate file. Returns their titles."""
    path = library.state / "variant-drafts.json"
    if not path.exists():
        return []
    try:
        drafts = []
        for text, name, _ in json.loads(path.read_bytes()).values():
            draft = read_saved(text.encode(), path.name)
            drafts.append(replace(draft, title=f"{draft.title} ({name})"))
        names = [library.add(draft) for draft in drafts]
        path.unlink()
    except (ValueError, TypeError, AttributeError, OSError):
        raise Mistake("it is damaged, or cannot be moved", "Mend it or delete it.", place=str(path)) from None
    return names
