"""What a player has learnt, kept apart from any GM's work."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..campaign.autosave import set_aside
from ..campaign.folder import STATE
from ..files import disk
from ..rules.problems import Mistake

FORMAT = 1
OWED_PER_MISS, MOST_OWED = 2, 6


def progress_path(folder: Path) -> Path:
    return folder / STATE / "learner.json"


@dataclass
class Progress:
    lessons: dict[str, int] = field(default_factory=dict)  # how often each was finished
    right: dict[str, int] = field(default_factory=dict)
    wrong: dict[str, int] = field(default_factory=dict)
    owed: dict[str, int] = field(default_factory=dict)  # right answers needed before a topic stops coming back
    character: dict[str, str] = field(default_factory=dict)

    def record(self, topic: str, right: bool) -> None:
        tally = self.right if right else self.wrong
        tally[topic] = tally.get(topic, 0) + 1
        self.owed[topic] = max(0, min(MOST_OWED, self.owed.get(topic, 0) + (-1 if right else OWED_PER_MISS)))


def read_progress(folder: Path) -> Progress:
    """Raises Damaged, having kept the file, if it cannot be read."""
    path = progress_path(folder)
    if not path.exists():
        return Progress()
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise ValueError("a newer format")
        tallies = {key: {k: int(v) for k, v in data[key].items()} for key in ("lessons", "right", "wrong", "owed")}
        return Progress(character={key: str(value) for key, value in data["character"].items()}, **tallies)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise set_aside(
            path, folder, Mistake("it is damaged, or from a newer Rulescore", "Progress starts afresh.")
        ) from None


def save_progress(folder: Path, progress: Progress) -> None:
    disk.write(progress_path(folder), json.dumps({"format": FORMAT} | asdict(progress), indent=1).encode())
