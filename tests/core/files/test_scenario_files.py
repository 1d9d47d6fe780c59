import pytest

import rulescore
from rulescore.core.files.scenario_reader import read_draft
from tests.story import AWKWARD_NAMES, CASES, complaint, crowe, person, scenario

MISTAKES = """\
titel: Breach
combatants:
  - name: Crowe
    actions: 5
    actions: 6
    plan:
      - kneel
      - clim window
      - move 12
      - aim 2 at Gaurd
    allocate:
      1: [1, 5]
  - name: Guard
    actions: many
  - name: guard
    actions: 101
    weapon: M17
events:
  - Guard melts at 3 s
"""


def test_every_problem_is_listed_at_once_with_its_line():
    assert [line.split(". ")[0] for line in complaint(rulescore.loads, MISTAKES, "breach.yaml").splitlines()] == [
        'breach.yaml line 1: unknown key "titel"',
        'breach.yaml line 5, Crowe: "actions" is given twice (also on line 4)',
        'breach.yaml line 8, Crowe, step 2: no act called "clim window"',
        "breach.yaml line 9, Crowe, step 3: the distance 12 has no unit",
        'breach.yaml line 10, Crowe, step 4: no combatant called "Gaurd"',
        'breach.yaml line 14, Guard, actions: "many" is not a number',
        'breach.yaml line 15, guard: two combatants are called "guard"',
        "breach.yaml line 16, guard, actions: Combat Actions of 101 is past the limit of 100",
        'breach.yaml line 17, guard, weapon: no weapon called "M17"',
        'breach.yaml line 19, event 1: "Guard melts at 3 s" is not an event',
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no scenario"),
        ("- a\n- b", "keys and values belong here"),
        ("title: x", "no combatants"),
        ("format: 5\nwhatever: 1", "newer than this Rulescore"),
        ("combatants:\n\t- name: A", "line 2: the layout cannot be read"),
        ("combatants: Crowe", "a list belongs here"),
        ("combatants: [Crowe]", "has no name"),
        ("combatants: [{name: [a], actions: 1}]", "a single value"),
        ("combatants: [{name: A, actions: 1, plan: [[a]]}]", "one line of text"),
        ("combatants: [{name: A, actions: 1, allocate: {x: [1]}}]", "not a number"),
        ("combatants: []\nsystem: round robin", "no system called"),
        ("combatants: []\ncosts: {dig: lots}", "neither a time"),
        ("combatants: " + "[" * 100_000, "nesting"),
        ("combatants: " + "[" * 30 + "]" * 30, "levels of nesting"),
        ("#" * (5 * 2**20 + 1), "limit of 5 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_gets_its_cause(text, cause):
    assert cause in complaint(rulescore.loads, text)


def test_limits_are_refused_by_name():
    assert "limit of 500" in complaint(scenario, *(person(f"P{n}", actions=1) for n in range(501)))
    assert "limit of 200" in complaint(scenario, crowe(*["kneel"] * 201))


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_an_unquoted_name_is_text(name):
    loaded = rulescore.loads(f"combatants:\n  - name: {name}\n    actions: 1")
    assert rulescore.loads(rulescore.dumps(loaded)).names == (name,)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_editors_save_them(tmp_path, encoding):
    (tmp_path / "a.yaml").write_bytes("Combatants:\r\n- Name: Sørensen\r\n  ACTIONS: 4.0\r\n".encode(encoding))
    (who,) = rulescore.load(tmp_path / "a.yaml").combatants
    assert who.name == "Sørensen"
    assert who.actions == 4


def test_orders_may_be_typed_without_quotes():
    text = "combatants: [{name: A, actions: 1}]\nevents:\n- A has new orders at 1 s: duck; kneel"
    assert [step.text for step in rulescore.loads(text).events[0].steps] == ["duck", "kneel"]


def test_a_draft_keeps_its_mistakes_through_saving():
    draft = read_draft(b"combatants: [{name: A, plan: ['clim: window', '', move 3]}]\nevents: [what]", "a")
    assert read_draft(rulescore.dumps(draft).encode(), "a") == draft
    assert len(complaint(rulescore.simulate, draft).splitlines()) == 5


def test_a_saved_scenario_carries_the_costs_that_it_used():
    text = rulescore.dumps(scenario(crowe("kneel")))
    assert "table:\n  kneel: 1, legs" in text
    assert rulescore.simulate(rulescore.loads(text.replace("kneel: 1", "kneel: 4"))).steps[0].cost == 4


@pytest.mark.parametrize(
    ("rest", "advice"),
    [
        ("actions: 5\n  name: Vega", "Start each combatant with a dash"),
        ("actions:5\n  plan: []", "line 3: the layout cannot be read"),
        ("actions: 5\n  events: []", "Start it at the left edge"),
        ("actions: 5\n  allocate:\n    Phase 1: 4, 3", "Crowe, allocate, Phase 1: a list belongs here"),
        ("actions: 5\n  plan:\n  - pick lock: 5 s", 'Write "pick lock (5 s)"'),
    ],
)
def test_a_slip_in_typing_a_file_gets_the_right_advice(rest, advice):
    assert advice in complaint(rulescore.loads, f"combatants:\n- name: Crowe\n  {rest}")


def test_a_spreadsheet_is_not_taken_for_a_scenario():
    assert "rulescore roster" in complaint(rulescore.load, CASES / "rosters/titled.xlsx")


def test_text_pasted_with_its_code_fence_is_read():
    assert rulescore.loads("```yaml\ncombatants: [{name: A, actions: 1}]\n```\n").names == ("A",)


def test_a_tab_is_named_as_the_cause():
    assert "indented with a tab" in complaint(rulescore.loads, "combatants:\n\t- name: A")


@pytest.mark.parametrize(
    ("line", "advice"),
    [("plan: [move 6 ft (uphill, sand)]", "a comma ends the step"), ("loaded: 3", "It belongs to the weapon")],
)
def test_a_slip_in_hand_written_yaml_is_named_by_its_cause(line, advice):
    assert advice in complaint(rulescore.loads, f"combatants:\n  - name: Crowe\n    actions: 5\n    {line}\n")


@pytest.mark.parametrize(("time", "why"), [("soon", '"soon" is not a number'), ("[1 s]", "5 values belong here")])
def test_a_spoiled_row_in_the_record_of_play_is_a_mistake_with_its_line(time, why):
    text = f"""format: 3
combatants: [{{name: Al, actions: 4, plan: [aim 2 at Bo]}}, {{name: Bo}}]
now: 2 s
play:
  shots: [[{time}, Al, Bo, none, miss]]
  setups: [{{at: 0 s, first_events: 0}}]
"""
    assert f"line 5, play, shots: {why}" in complaint(rulescore.loads, text)
