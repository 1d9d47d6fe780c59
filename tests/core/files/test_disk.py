import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rulescore import ScenarioError, cli
from rulescore.core.files import disk

KILLED_WHILE_SAVING = """
import os, pathlib, signal, sys
from rulescore.core.files import disk
os.fsync = lambda _: os.kill(os.getpid(), signal.SIGTERM)
disk.write(pathlib.Path(sys.argv[1]), b"new")
"""
DENIED = PermissionError(errno.EACCES, "Access is denied")


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(disk.time, "sleep", taken.append)
    return taken


def held_by_a_scanner(monkeypatch, tries):
    refusals = [DENIED] * tries

    def replace(path, target):
        if refusals:
            raise refusals.pop()
        os.replace(path, target)

    monkeypatch.setattr(Path, "replace", replace)


def test_a_file_that_a_scanner_holds_for_a_moment_is_saved(tmp_path, monkeypatch, pauses):
    held_by_a_scanner(monkeypatch, tries=3)
    disk.write(tmp_path / "fight.yaml", b"new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("fight.yaml", b"new")]


def test_a_file_that_stays_held_is_reported_soon_and_left_whole(tmp_path, monkeypatch, pauses):
    (tmp_path / "fight.yaml").write_bytes(b"old")
    held_by_a_scanner(monkeypatch, tries=100)
    with pytest.raises(ScenarioError, match="no other program has the file open"):
        disk.write(tmp_path / "fight.yaml", b"new")
    assert sum(pauses) < 2
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_folder_that_cannot_be_written_to_is_tried_once(tmp_path, monkeypatch, pauses):
    tried = []

    def refuse(path, *_):
        tried.append(path)
        raise DENIED

    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(ScenarioError, match=r"cannot be saved \(Access is denied\)"):
        disk.write(tmp_path / "fight.yaml", b"new")
    assert len(tried) == 1
    assert pauses == []


def test_a_save_that_is_killed_keeps_the_old_file_and_is_cleared_at_the_next_start(tmp_path):
    fight, note = tmp_path / ".rulescore/autosave.yaml", tmp_path / ".writing-notes.txt"
    for path in (fight, note, tmp_path / "encounters/.writing-a1_b2c3d/new"):
        disk.write(path, b"old")
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, fight]).returncode == -signal.SIGTERM
    assert len(list(tmp_path.rglob(".writing-*"))) == 3

    CliRunner().invoke(cli.app, ["init", str(tmp_path)])
    assert list(tmp_path.rglob(".writing-*")) == [note]
    assert fight.read_bytes() == b"old"
