import io
import unicodedata
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

import rulescore
from rulescore import ScenarioError
from rulescore.campaign import archive, zip_files
from rulescore.campaign.folder import lay_out
from rulescore.campaign.open_scenario import OpenScenario
from rulescore.core.files import disk

DOCKS = replace(rulescore.example("breach"), title="Docks")
STATE = {".rulescore/learner.json": "{}"}


def zipped(files):
    out = io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED) as file:
        for name, data in files.items():
            file.writestr(name, data)
    return out.getvalue()


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def take(data, campaign, replacing=True):
    archive.take_in(archive.look_into(data, "campaign.zip", campaign.folder), campaign, replacing)


@pytest.fixture
def mine(tmp_path):
    campaign = OpenScenario(tmp_path / "mine")
    campaign.library.save(replace(DOCKS, notes="mine"))
    campaign.open(replace(DOCKS, title="Unsaved"))
    return campaign


@pytest.fixture
def theirs(tmp_path):
    campaign = OpenScenario(tmp_path / "theirs")
    campaign.library.save(replace(DOCKS, notes="theirs"))
    campaign.library.save(replace(DOCKS, title="Åsgård"))
    campaign.open(replace(DOCKS, title="Their evening"))
    return archive.pack(campaign)


def notes_in(paths):
    return [rulescore.load(path).notes for path in paths if path.stem.startswith("Docks")]


def test_a_download_holds_what_the_user_made_and_nothing_shipped_or_hidden(mine):
    lay_out(mine.folder)
    (mine.folder / "notebooks/workbench.ipynb").write_text('{"cells": []}')
    (mine.folder / ".env").write_text("private")
    assert ZipFile(io.BytesIO(archive.pack(mine))).namelist() == [
        ".rulescore/autosave.yaml",
        "encounters/Docks.yaml",
        "notebooks/workbench.ipynb",
    ]


def test_what_is_replaced_is_kept_and_can_be_put_back(mine, theirs):
    take(theirs, mine)
    assert mine.scenario.title == "Their evening"
    assert [path.stem for path in mine.library.saved()] == ["Docks", "Åsgård"]
    assert notes_in(mine.library.saved()) == ["theirs"]
    assert notes_in(mine.library.binned()) == ["mine"]
    take(archive.replaced_copies(mine.folder)[0].read_bytes(), mine)
    assert mine.scenario.title == "Unsaved"
    assert notes_in(mine.library.saved()) == ["mine"]


def test_keeping_mine_adds_the_rest(mine, theirs):
    take(theirs, mine, replacing=False)
    assert mine.scenario.title == "Unsaved"
    assert [path.stem for path in mine.library.saved()] == ["Docks", "Åsgård"]
    assert notes_in(mine.library.saved()) == ["mine"]
    assert notes_in(mine.library.binned()) == ["theirs"]


def test_opening_ones_own_download_changes_nothing(mine):
    lay_out(mine.folder)
    (mine.folder / "notebooks/workbench.ipynb").write_text('{"cells": []}')
    before = files_in(mine.folder)
    take(archive.pack(mine), mine)
    assert files_in(mine.folder) == before


def test_nothing_that_a_stranger_sends_can_run_or_redirect_links(mine):
    runnable = [
        "notebooks/app.ipynb",
        "Notebooks./lessons/0.ipynb",
        "rulescore.py",
        "voila.json",
        ".rulescore/a.py",
        "notebooks/a.txt",
    ]
    hidden = [
        ".rulescore/site-address.txt",
        ".rulescore/Site-Address.txt",
        ".rulescore/lab/a.json",
        ".rulescore/laid-out.json",
        ".git/hooks/pre-commit",
    ]
    before = files_in(mine.folder)
    take(zipped(dict.fromkeys([*runnable, *hidden], "raise SystemExit")), mine)
    added = files_in(mine.folder).keys() - before.keys()
    assert len(added) == len(runnable)
    assert all(name.startswith("received/") and name.endswith(".txt") for name in added)


def test_all_state_travels_unless_it_is_named_as_this_machines(mine):
    for name in ("given-out.json", "unheard-of.json", "site-address.txt", "lab/default.json"):
        disk.write(mine.folder / ".rulescore" / name, b"{}")
    delivery = archive.look_into(archive.pack(mine), "campaign.zip", mine.folder.parent / "new")
    assert list(delivery.new) == [".rulescore/given-out.json", ".rulescore/unheard-of.json", "encounters/Docks.yaml"]


@pytest.mark.parametrize("top", ["./", "./Ours/", ".\\", "Ours\\"])
def test_a_zip_opens_however_its_folders_are_spelled(tmp_path, top):
    data = zipped({top: "", f"{top}encounters{top[-1]}": "", f"{top}encounters{top[-1]}Docks.yaml": "notes: x"})
    assert archive.look_into(data, "campaign.zip", tmp_path).new == {"encounters/Docks.yaml": b"notes: x"}


def test_a_download_made_during_a_conflict_brings_both_versions(tmp_path):
    one, other, new = (OpenScenario(tmp_path / name) for name in ("old", "old", "new"))
    one.open(replace(DOCKS, title="First"))
    other.open(replace(DOCKS, title="Second"))
    take(archive.pack(other), new)
    assert new.scenario.title == "Second"
    assert "First" in [rulescore.load(path).title for path in new.library.binned()]


def test_a_folder_zipped_by_hand_opens(mine):
    files = {"Ours/.rulescore/autosave.yaml": rulescore.dumps(DOCKS), "__MACOSX/Ours/.rulescore/._autosave.yaml": ""}
    take(zipped(files), mine)
    assert mine.scenario == DOCKS


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (STATE | {"../outside.yaml": ""}, "not a place"),
        (STATE | {"encounters\\..\\..\\outside.yaml": ""}, "not a place"),
        (STATE | {"/outside.yaml": ""}, "not a place"),
        (STATE | {"linked/outside.yaml": ""}, "outside your campaign"),
        (STATE | {"a.txt": "", "a.txt/b.txt": ""}, "inside a file"),
        (STATE | {".rulescore/learner.json.": ""}, "twice"),
        (STATE | {"large.txt": " " * 2_000_000}, "past the limit"),
        ({".rulescore/autosave.yaml": "format: 99\ncombatants: []", "encounters/New.yaml": ""}, "newer"),
        ({"xl/workbook.xml": ""}, "no Rulescore campaign"),
    ],
    ids=["parent", "backslash", "absolute", "link", "in a file", "twice", "size", "format", "workbook"],
)
def test_a_bad_file_is_refused_whole(mine, tmp_path, monkeypatch, files, words):
    monkeypatch.setattr(zip_files, "MAX_MEGABYTES", 1)
    (tmp_path / "elsewhere").mkdir()
    (mine.folder / "linked").symlink_to(tmp_path / "elsewhere")
    before = files_in(tmp_path)
    with pytest.raises(ScenarioError, match=words):
        take(zipped(files), mine)
    assert files_in(tmp_path) == before


def test_a_download_cut_anywhere_is_refused(mine, theirs):
    for length in range(0, len(theirs), 37):
        with pytest.raises(ScenarioError, match="not a zip file"):
            take(theirs[:length], mine)


def encounters(*names):
    return {name: rulescore.dumps(replace(DOCKS, notes=f"number {place}")) for place, name in enumerate(names)}


@pytest.mark.parametrize(
    "stems", [("A:B", "A?B"), ("Quay", "quay"), ("caf\xe9", "cafe\u0301"), ("Quay", "QUAY", "Quay 2")]
)
def test_encounters_whose_names_collide_all_arrive(tmp_path, stems):
    campaign = OpenScenario(tmp_path)
    data = zipped(encounters(*(f"encounters/{stem}.yaml" for stem in stems)))
    take(data, campaign)
    saved = campaign.library.saved()
    assert len({rulescore.load(path).notes for path in saved}) == len({p.name.casefold() for p in saved}) == len(stems)
    again = archive.look_into(data, "campaign.zip", tmp_path)
    assert again.new == again.different == {}


def test_a_second_campaign_in_the_zip_is_set_aside(mine):
    delivery = archive.look_into(zipped(encounters("A/encounters/a.yaml", "B/encounters/b.yaml")), "x", mine.folder)
    assert list(delivery.new) == ["encounters/a.yaml", "received/B/encounters/b.yaml"]


def test_whatever_byte_of_the_index_is_damaged_all_arrives_or_it_is_refused(tmp_path):
    data = zipped({f"encounters/{name}.yaml": f"notes: {name}" for name in "abc"})
    whole = archive.look_into(data, "campaign.zip", tmp_path)
    refused = 0
    for place in range(data.index(b"PK\x01\x02"), len(data)):
        for byte in (0, ord("/"), 255):
            try:
                assert archive.look_into(data[:place] + bytes([byte]) + data[place + 1 :], "x", tmp_path) == whole
            except ScenarioError:
                refused += 1
    assert refused


@pytest.mark.parametrize("top", ["", "Ours/"])
@pytest.mark.parametrize("hidden", [{}, STATE])
def test_a_campaign_zipped_in_the_finder_opens_with_its_names(tmp_path, top, hidden):
    unmarked = unicodedata.normalize("NFD", "Crowe’s café").encode()
    stand_in = "x" * len(unmarked)
    files = {top + name: text for name, text in (encounters(f"encounters/{stand_in}.yaml") | hidden).items()}
    files[f"__MACOSX/{top}encounters/._{stand_in}.yaml"] = ""
    campaign = OpenScenario(tmp_path)
    take(zipped(files).replace(stand_in.encode(), unmarked), campaign)
    assert [path.stem for path in campaign.library.saved()] == ["Crowe’s café"]
