"""What a player has learnt, kept apart from any GM's work."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rulescore.campaign.autosave import set_aside
from rulescore.campaign.folder import PROGRESS
from rulescore.core.files import disk
from rulescore.core.model.problems import Mistake

FORMAT = 1
OWED_PER_MISS, MOST_OWED = 2, 6
COUNTS, TEXTS = ("lessons", "right", "wrong", "owed"), ("character", "answers", "kept")


@dataclass
class Learner:
    lessons: dict[str, int] = field(default_factory=dict)  # finished before their answers were kept
    right: dict[str, int] = field(default_factory=dict)
    wrong: dict[str, int] = field(default_factory=dict)
    owed: dict[str, int] = field(default_factory=dict)  # right answers needed before a topic stops coming back
    character: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)  # as typed, by each question's key
    kept: dict[str, str] = field(default_factory=dict)  # how a page was left, for a reload to find

    def record(self, topic: str, right: bool) -> None:
        tally = self.right if right else self.wrong
        tally[topic] = tally.get(topic, 0) + 1
        owed = self.owed.get(topic, 0) + (-1 if right else OWED_PER_MISS)
        self.owed[topic] = max(0, min(MOST_OWED, owed))

    def reset(self) -> None:
        for record in (self.lessons, self.right, self.wrong, self.owed, self.answers, self.kept):
            record.clear()


def learner_path(folder: Path) -> Path:
    return folder / PROGRESS


def parse(saved: bytes) -> Learner | None:
    try:
        data = {"answers": {}, "kept": {}} | json.loads(saved)
        counts = {key: {name: int(value) for name, value in data[key].items()} for key in COUNTS}
        texts = {key: {name: str(value) for name, value in data[key].items()} for key in TEXTS}
        return Learner(**counts, **texts) if data["format"] <= FORMAT else None  # type: ignore[arg-type]
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None


def _read(path: Path) -> Learner | None:
    try:
        return parse(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return Learner()
    except OSError:
        return None


def peek(folder: Path) -> Learner:
    """As much as can be read, with nothing said or moved."""
    return _read(learner_path(folder)) or Learner()


def read_learner(folder: Path) -> Learner:
    """Raises Damaged, having kept the file, if it cannot be read."""
    path = learner_path(folder)
    if learner := _read(path):
        return learner
    why = "it is damaged, or from a newer Rulescore"
    raise set_aside(path, folder, Mistake(why, "Progress starts afresh."))


def save_learner(folder: Path, learner: Learner) -> None:
    disk.write(learner_path(folder), json.dumps({"format": FORMAT} | asdict(learner), indent=1).encode())
