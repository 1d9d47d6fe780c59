"""What is saved reopens, and what was saved by an earlier release goes on meaning what it did."""

import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import rulescore
from rulescore.core.edits import roster
from rulescore.core.edits.pinning import pinned
from rulescore.core.files.costs_file import read_action_table, write_action_table
from rulescore.core.files.older.format_3 import REWRITTEN
from rulescore.core.files.scenario_reader import open_draft, read_draft, read_saved
from rulescore.core.model.combatant import Weapon
from rulescore.core.model.words import exact, tidy
from rulescore.core.notation.terms import read_cost
from tests.story import (
    CASES,
    add_event,
    add_steps,
    complaint,
    crowe,
    ends,
    person,
    play,
    said,
    scenario,
    sentry,
    statuses,
)

TEXT = st.text(max_size=20) | st.sampled_from(
    ["€20", "✓", "דוד", "Иван", "a\xa0b", " #3", "null", "a\r\nb\x85", "none"]
)
FRACTIONS = st.fractions(0, 200, max_denominator=10**25) | st.floats(1e-9, 200).map(repr).map(Fraction)


@given(TEXT, TEXT.filter(tidy), FRACTIONS)
def test_saving_then_loading_gives_the_same_scenario(text, name, amount):
    fight = replace(scenario(crowe(), sentry("aim 2 at Crowe")), title=tidy(text), notes=text)
    fields = {"name": name, "side": text, "notes": text, "weapon": name, f"extra.{name}": text, "load": exact(amount)}
    for key, value in fields.items():
        fight = roster.set_field(fight, 0, key, value)
    fight = add_event(add_steps(fight, 0, f"wait {exact(amount)} s\n{text}"), f"mark {name} at 1 s")
    fight = pinned(fight)  # as every edit on a page does, in case the text names a listed act
    fight = replace(fight, variants=((tidy(name), fight),))
    saved = rulescore.dumps(fight).encode()
    assert read_saved(saved, "a") == read_draft(saved, "a") == fight


def test_a_long_decimal_is_saved_as_it_was_typed():
    fight = scenario(crowe("wait 0.333333333 s", load="44.092452437"))
    text = rulescore.dumps(replace(fight, now=Fraction("0.333333333")))
    assert "load: 44.092452437\n" in text
    assert rulescore.loads(text).now == Fraction("0.333333333")


def test_files_are_read_and_written_without_the_c_parts_of_pyyaml():
    program = (
        "import yaml; del yaml.CBaseLoader, yaml.CSafeDumper\n"
        "from rulescore.core.files import scenario_reader as reader, scenario_writer as writer\n"
        "fight = reader.loads('title: Caf\\xe9 #3\\nnotes: \"a\\\\_b\"\\ncombatants: [{name: A, actions: 1}]')\n"
        "assert reader.loads(writer.dumps(fight)) == fight\n"
        "print(ascii((fight.title, fight.notes)))"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == r"('Caf\xe9 #3', 'a\xa0b')"


def test_a_hash_with_no_space_after_it_is_part_of_the_text():
    fight = rulescore.loads(
        "title: Mission #3  # the third\ncombatants:\n"
        "- name: Guard\n  actions: 4 #quick\n  plan:\n  - aim 3 at Guard #2\n  - duck # then hide\n"
        "- name: Guard #2\n  actions: 4\n"
    )
    assert fight.title == "Mission #3"
    assert fight.names == ("Guard", "Guard #2")
    assert [step.text for step in fight.all_steps()] == ["aim 3 at Guard #2", "duck"]


@pytest.mark.parametrize("line", ["side: Squad #players", "weapon: M16 #borrowed"])
def test_a_word_after_a_hash_is_not_guessed_to_be_a_name_or_a_comment(line):
    assert "may be a comment" in complaint(rulescore.loads, f"combatants:\n- name: Crowe\n  {line}\n")


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("plan:\n  - dig (2 s)\n    - pick the lock (5 s)", "line 4, Crowe, plan: the next line is indented further"),
        ("plan:\n  - dig (2 s)\n    pick the lock (5 s)", "is two steps"),
        ("  actions 4", "the name runs on"),
        ("notes: &a [*a]", "aliases written out"),
        ("? [a, b]\n  : 1", "unknown key"),
    ],
)
def test_yaml_does_not_silently_give_another_fight(rest, cause):
    assert cause in complaint(rulescore.loads, f"combatants:\n- name: Crowe\n  {rest}")


def test_aliases_cannot_multiply_a_small_file():
    lists = ["&a0 [x, x]"] + [f"&a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 10)]
    text = f"combatants:\n- notes: [{', '.join(lists)}]\n  ? *a9\n  : 1"
    assert "aliases written out" in complaint(rulescore.loads, text)


def test_an_action_table_reopens_and_a_newer_one_is_left_alone(tmp_path):
    path, rows = tmp_path / "action-table.yaml", {"slapleather": read_cost("slap leather", "2, hands, draws")}
    write_action_table(path, rows)
    assert read_action_table(path) == rows
    path.write_text("format: 3\nacts: {}")
    assert "newer than" in complaint(read_action_table, path)
    assert "newer than" in complaint(write_action_table, path, rows)
    assert path.read_text() == "format: 3\nacts: {}"


@pytest.mark.parametrize(
    ("step", "hint"),
    [
        ("aim at Sentry (4 actions)", "aim at Sentry (4 actions)"),
        ("reload the M16 (2 s)", "reload the M16 (2 s)"),
        ("run 200 m (2 s)", "run 200 m (2 s)"),
        ("draw the M16 (2 s)", "draw the M16 (2 s)"),
        ("shoot Sentry (2 s)", "aim 3 at NAME"),
    ],
)
def test_a_format_1_step_that_did_nothing_keeps_its_time_and_is_pointed_out(step, hint):
    weapon = {"name": "M16", "loaded": 0, "drawn": "no"}
    orders = [f"Crowe has more orders at 0 s: {step}; kneel"]
    timeline = play(crowe(step, actions=4, weapon=weapon), sentry(), events=orders, format=1)
    assert ends(timeline) == [2, 4, 4.5]
    assert timeline.lanes[0].ammunition == ()
    for result in timeline.steps[:2]:
        assert "only takes time" in said(result)
        assert f'"{hint}"' in result.source.caution.fix
    assert rulescore.loads(rulescore.dumps(timeline.scenario)) == timeline.scenario


def test_a_format_1_wait_still_finds_such_a_step():
    timeline = play(crowe("reload the M16 (2 s)", weapon="M16"), sentry("wait for Crowe to reload the M16"), format=1)
    assert statuses(timeline, "Sentry") == ["done"]


def test_format_1_twins_by_apostrophe_stay_two_people():
    fight = scenario(person("O'Hara", "attack O’Hara", actions=4), person("O’Hara", actions=4), format=1)
    assert fight.names == ("O'Hara", "O’Hara 2")
    assert fight.combatants[0].plan[0].act.target == "O’Hara 2"


def test_a_format_1_event_that_fired_at_a_name_says_what_it_meant():
    fight = scenario(crowe("aim 8 at Sentry"), sentry("kneel"), events=["Crowe fires at Sentry"], format=1)
    assert fight.events[0].text == "Crowe fires at Sentry's last step"


@pytest.mark.parametrize("name", ["M60", "AK47"])
def test_a_format_1_weapon_takes_no_figures_from_a_row_added_since(name):
    fight = scenario(crowe(weapon={"name": name, "rate": 2}), format=1)
    assert fight.combatants[0].weapon == Weapon(name, rate=2)
    assert rulescore.loads(rulescore.dumps(fight)) == fight


def test_arming_a_grenade_in_format_1_still_mixes_with_an_aim():
    plan = crowe("arm a grenade (4 actions)", "aim 2 at Sentry", actions=4, allocate={1: [2, 2]})
    assert ends(play(plan, sentry(), format=1)) == [3, 2]


def test_a_scenario_saved_in_format_2_opens_whole():
    saved = (CASES / "saved-format-2/.rulescore/autosave.yaml").read_bytes()
    fight = read_saved(saved, "autosave.yaml")
    written, was = yaml.safe_load(rulescore.dumps(fight)), yaml.safe_load(saved)
    priced = "move 12 ft toward Sørensen (2 actions)"  # he did not pay to rise in format 2
    was["combatants"][0]["plan"][1] = priced
    was["notes"] += f"\n\n{REWRITTEN} Crowe’s “{priced}”."
    assert written == was | {"format": 4, "results": {"Crowe step ?": "down"}, "play": written["play"]}
    rolled = {str(shot.name): shot.result for shot in rulescore.simulate(fight).shots if shot.result}
    assert rolled == {"Crowe step 4": "miss", "Crowe step 4 shot 2": "hit"}
    assert ends(rulescore.simulate(fight))[:3] == [1.2, 2, 2.8]
    assert read_action_table(CASES / "saved-format-2/action-table.yaml")["slapleather"].effect == "draws"


ODD = st.text(st.characters(min_codepoint=128, codec="utf-8"), min_size=1, max_size=2)
MISLEADING = st.sampled_from(["", '<meta charset="windows-1252">', "# coding: cp1252", "+AGE-", "~{ab~}", "\x1b$B"])


@given(ODD, MISLEADING)
def test_a_short_file_with_an_odd_character_reopens_the_same(tmp_path_factory, odd, misleading):
    path = tmp_path_factory.getbasetemp() / "odd.yaml"
    fight = replace(scenario(crowe()), notes=misleading + odd)
    rulescore.save(fight, path)
    assert rulescore.load(path) == open_draft(path) == fight
    act = read_cost(f"{misleading}a{odd}", "3")
    write_action_table(table := path.with_name("odd-acts.yaml"), {"": act})
    assert list(read_action_table(table).values()) == [act]


@pytest.mark.parametrize("act", ["reloads", "turn and shoot Sentry", "draw my gun", "runs 30 ft"])
def test_a_format_1_act_in_looser_words_keeps_its_time_and_is_pointed_out(act):
    people = f"[{{name: Crowe, actions: 4, plan: [{act} (2 s)]}}, {{name: Sentry, actions: 4}}]"
    (step,) = rulescore.simulate(rulescore.loads(f"format: 1\ncombatants: {people}")).steps
    assert step.end == 2
    assert "this only takes time" in step.source.caution.why
