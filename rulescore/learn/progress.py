"""What a player has learnt, kept apart from any GM's work."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rulescore.campaign.autosave import set_aside
from rulescore.campaign.folder import PROGRESS
from rulescore.core.files import disk
from rulescore.core.model import figures
from rulescore.core.model.problems import Mistake

FORMAT = 1
OWED_PER_MISS = 2  # each wrong answer adds this many to `Learner.owed`
MOST_OWED = 6
COUNTS = ("lessons", "right", "wrong", "owed")  # the fields of Learner that hold numbers
TEXTS = ("character", "answers", "kept")  # and those that hold text


@dataclass
class Learner:
    """One player's progress in the lessons and drills."""

    lessons: dict[str, int] = field(default_factory=dict)  # those finished before answers were kept, in older files
    right: dict[str, int] = field(default_factory=dict)  # drill answers, by topic
    wrong: dict[str, int] = field(default_factory=dict)
    owed: dict[str, int] = field(default_factory=dict)  # right answers needed before a topic stops coming back
    character: dict[str, str] = field(default_factory=dict)  # their own character's figures, as typed
    answers: dict[str, str] = field(default_factory=dict)  # as typed, by each question's key
    kept: dict[str, str] = field(default_factory=dict)  # the saved state of widgets, restored on a reload

    def record(self, topic: str, right: bool) -> None:
        """Count one answer to a drill."""
        owed = self.owed.get(topic, 0)
        if right:
            self.right[topic] = self.right.get(topic, 0) + 1
            self.owed[topic] = max(0, owed - 1)
        else:
            self.wrong[topic] = self.wrong.get(topic, 0) + 1
            self.owed[topic] = min(MOST_OWED, owed + OWED_PER_MISS)

    def reset(self) -> None:
        """Forget everything but their character."""
        for record in (self.lessons, self.right, self.wrong, self.owed, self.answers, self.kept):
            record.clear()


def learner_path(folder: Path) -> Path:
    return folder / PROGRESS


def _read(folder: Path) -> Learner | None:
    """The saved progress: empty if there is no file, and None if the file is damaged or in a newer format."""
    try:
        # Older files have neither "answers" nor "kept".
        saved = {"answers": {}, "kept": {}} | json.loads(learner_path(folder).read_bytes())
        if saved["format"] > FORMAT:
            return None
        learner = Learner()
        for key in COUNTS + TEXTS:
            kind = int if key in COUNTS else str
            setattr(learner, key, {name: kind(value) for name, value in saved[key].items()})
        # Work is saved under a hash of its question's text, so it is copied to each question that has been reworded.
        # The old key stays, for a lesson that the user has edited and so still has the old text.
        for row in figures.rows("reworded-questions", "."):
            for work in (learner.answers, learner.kept):
                if row["was"] in work:
                    work.setdefault(row["now"], work[row["was"]])
        return learner
    except (FileNotFoundError, NotADirectoryError):
        return Learner()
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None


def peek(folder: Path) -> Learner:
    """The saved progress, or an empty Learner if it cannot be read. A damaged file is left where it is, unreported."""
    return _read(folder) or Learner()


def read_learner(folder: Path) -> Learner:
    """The saved progress. Raises Damaged, having kept the file, if it cannot be read."""
    if learner := _read(folder):
        return learner
    mistake = Mistake("it is damaged, or from a newer Rulescore", "Progress starts afresh.")
    raise set_aside(learner_path(folder), folder, mistake)


def save_learner(folder: Path, learner: Learner) -> None:
    disk.write(learner_path(folder), json.dumps({"format": FORMAT} | asdict(learner), indent=1).encode())
