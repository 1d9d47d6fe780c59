import json

import pytest
from typer.testing import CliRunner

import rulescore
from rulescore.cli import app
from rulescore.core.rules.outcomes import outcomes
from rulescore.what_if import compare, even_fight, survival
from tests.story import CASES, complaint, crowe, person, scenario, sentry

DUEL = scenario(crowe("aim 5 at Sentry (80%)"), sentry("aim 2 at Crowe (30%)", "aim 2 at Crowe (30%)"))
SHOOT_OUT = scenario(
    crowe("aim 5 at Sentry", skill=3, weapon="M16", position="0 m"),
    sentry("aim 4 at Crowe", skill=2, weapon="AKM", position="30 m"),
)


def skirmish(raiders, **figures):
    """Everyone has one shot, and all go off together."""
    armed = {"actions": 4, "weapon": {"name": "M16", "loaded": 1}}
    plan = "keep firing at the enemy with aim 2 (50%)"
    squad = [person(name, plan, side="Squad", **armed, **figures) for name in ("Crowe", "Vega")]
    return scenario(*squad, *(person(f"Raider {n + 1}", plan, side="Raiders", **armed) for n in range(raiders)))


def test_a_duel_in_a_sentence_and_in_tables():
    found = rulescore.outcomes(DUEL)
    assert found.answer() == (
        "Crowe is still up in 49% of fights; Sentry is still up in 44%. "
        "These chances are exact. We assume that every hit puts its target down."
    )
    assert list(found.table().up) == pytest.approx([0.49, 0.44])
    his = found.time_table().query("combatant == 'Crowe'")
    assert list(his["at"]) == [0, 1, 2]
    assert list(his.up) == pytest.approx([1, 0.7, 0.49])
    assert list(found.losses_table().query("side == 'Sentry'").chance) == pytest.approx([0.44, 0.56])
    assert list(found.ways_table().way) == [
        "Sentry goes down",
        "Crowe goes down",
        "Crowe and Sentry go down",
        "Nobody goes down",
    ]
    assert list(rulescore.outcomes(DUEL, until="1.5 s").table().up) == pytest.approx([0.7, 1])


def test_each_way_is_true_of_its_timeline():
    found = rulescore.outcomes(skirmish(3))
    for row, way in enumerate(found.found.ways()):
        assert {lane.name for lane in found.timeline(row).lanes if lane.down is not None} == set(way.down)
    assert "no row 99" in complaint(found.timeline, 99)


def test_the_sentence_gives_each_sides_fate_and_what_a_hit_does():
    said = rulescore.outcomes(skirmish(2, falls="60%")).answer()
    assert said.startswith("Squad have nobody down in 49% of fights; Raiders have nobody down in 25%.")
    assert said.endswith("the chance of going down when hit is 60% for Squad; 100% for Raiders.")


def test_a_side_of_whom_one_runs_away_does_not_read_as_the_winner():
    ash = person("Ash", "kneel", side="Robbers", actions=4)
    finch = person("Finch", "kneel", side="Robbers", actions=4)
    fight = scenario(crowe("aim 2 at Ash (90%)"), ash, finch, events=["Finch leaves at 2 s"])
    said = rulescore.outcomes(fight).answer()
    assert said.startswith(
        "Robbers have nobody down in 10% of fights; Crowe is still up in 100%. Finch leaves in 100% of fights."
    )
    assert "Someone who leaves or surrenders counts as still up." in said


def test_a_side_that_can_be_wiped_out_is_told_how_often():
    ash = person("Ash", side="Robbers", actions=4)
    finch = person("Finch", side="Robbers", actions=4)
    fight = scenario(crowe("aim 1 at Ash (50%)", "aim 1 at Finch (50%)"), ash, finch)
    assert "Robbers are wiped out in 25% of fights." in rulescore.outcomes(fight).answer()


@pytest.mark.parametrize(("chance", "words"), [(0, "0%"), (0.001, "under 1%"), (0.999, "over 99%"), (1, "100%")])
def test_only_a_certainty_reads_as_one(chance, words):
    assert survival.how_often(chance) == words


def test_the_command(tmp_path):
    rulescore.save(DUEL, path := tmp_path / "duel.yaml")

    def run(*words):
        return CliRunner().invoke(app, [words[0], str(path), *words[1:]], catch_exceptions=False).stdout

    data = json.loads(run("outcomes", "--format", "json"))
    assert data["method"] == "exact"
    assert data["error"] == 0
    assert data["up"] == {"Crowe": 0.49, "Sentry": 0.44}
    assert "Crowe is still up in 70%" in run("outcomes", "--until", "Sentry step 1")
    swept = run("sweep", "--vary", "Crowe aim=2,5", "--measure", "Crowe standing", "--format", "csv")
    assert swept.splitlines() == ["Crowe aim,status,chance,error", "2,exact,0.898,0", "5,exact,0.49,0"]


def test_each_cell_of_a_sweep_equals_a_lone_count():
    for gap, _, chance, _ in rulescore.sweep(SHOOT_OUT, "Sentry position=10, 40, 160", "Crowe up").itertuples(
        index=False
    ):
        assert chance == pytest.approx(outcomes(rulescore.vary(SHOOT_OUT, {"Sentry position": gap})).up["Crowe"])
    assert "is a chance, not a moment" in complaint(
        rulescore.sweep, DUEL, "Crowe aim=1..2", "Crowe up", "Sentry step 1"
    )


def test_a_side_a_fall_and_a_number_in_orders_can_be_swept():
    assert list(rulescore.sweep(skirmish(2), "Squad falls=0, 100", "Squad whole").chance) == [1, 0.25]
    assert list(rulescore.sweep(skirmish(2), "Raiders count=1, 3", "Squad whole").chance) == [0.5, 0.125]
    ordered = scenario(
        crowe("kneel"),
        sentry("aim 4 at Crowe (50%)"),
        events=["Crowe has more orders at 0.4 s: aim 9 at Sentry (100%)"],
    )
    assert list(rulescore.sweep(ordered, "Crowe step 2 aim=3, 9", "Crowe standing").chance) == [1, 0.5]
    assert rulescore.best_aim(ordered, "Crowe step 2").query("best").aim.item() == 1


def test_compare_gives_the_chance_in_each():
    table = rulescore.compare(DUEL, {"Hasty": rulescore.vary(DUEL, {"Crowe aim": 2})}, standing=True)
    assert table[table.part == "standing"].values.tolist()[0] == ["standing", "Crowe is left standing", "49%", "90%"]


def test_the_best_aim_is_the_longest_that_still_fires_first():
    table = rulescore.best_aim(SHOOT_OUT, "Crowe step 1").set_index("aim")
    assert list(table.index[table.best]) == [4]
    for aim, chance in table.up.items():
        crowes, sentrys = rulescore.simulate(rulescore.vary(SHOOT_OUT, {"Crowe aim": aim})).shots[
            :: 1 if aim <= 5 else -1
        ]
        forestalled = crowes.odds.chance / 100 if aim < 5 else 0
        assert crowes.shooter == "Crowe"
        assert chance == pytest.approx(1 - (1 - forestalled) * sentrys.odds.chance / 100)


def test_two_of_a_kind_are_even_with_two():
    scales = even_fight.Scales(skirmish(4), "Raiders")
    list(scales.run(4))
    assert (
        scales.answer() == "The fight is most even with 2: Raiders come off better in 19% of fights, and worse in 19%."
    )


def test_the_even_fight_has_a_first_answer_after_a_few_fights():
    scales = even_fight.Scales(rulescore.example("trail-ambush"), "Raiders")
    next(each for each in scales.run(8) if each.even)
    assert scales.answer().startswith("The fight is most even with about ")
    assert 10 <= scales.even <= 12
    assert sum(each.outcomes.runs for each in scales.weighed.values()) < 300


@pytest.mark.parametrize(("side", "words"), [("Raiders", "Even 10 are too few"), ("Squad", "Even one is too many")])
def test_a_fight_that_no_size_makes_even_says_so(side, words):
    scales = even_fight.Scales(rulescore.vary(skirmish(2), {"Squad falls": 0}), side)
    list(scales.run(2))
    assert scales.answer().startswith(words)


def test_someone_whom_a_smaller_side_leaves_out_has_no_chance():
    assert list(rulescore.sweep(skirmish(2), "Raiders count=1, 2", "Raider 2 standing").status) == ["error", "exact"]


def test_a_mark_and_a_racer_are_followed_as_their_side_shrinks():
    people = crowe("kneel", "duck"), *(person(name, "kneel", actions=4, side="Raiders") for name in ("Ash", "Birch"))
    fight = scenario(*people, events=["mark Seen at Birch step 1", "mark Flare at 3 s", "mark Dawn at 9 s"])
    assert list(rulescore.sweep(fight, "Raiders count=1, 2", "Flare").end) == [3, 3]
    for gone, status in (("Seen", "blocked"), ("Birch step 1", "error")):
        assert list(rulescore.sweep(fight, "Raiders count=1, 2", gone).status) == [status, "done"]


def test_aim_is_studied_only_while_the_target_is_up():
    fight = scenario(crowe("aim 2 at Sentry (50%)"), sentry(), events=["Sentry down at 1.3 s"])
    assert list(rulescore.aim_chances(fight, "Crowe step 1").aim) == [1, 2, 3]


def test_compare_sees_a_change_in_the_chance_of_several_attacks():
    fight = scenario(crowe("attack Sentry 3 times (60%)"), sentry())
    runs = [(str(chance), rulescore.simulate(rulescore.vary(fight, {"Crowe chance": chance}))) for chance in (60, 30)]
    assert "30% to hit" in compare.answer(runs)


@pytest.mark.parametrize(
    ("value", "cause"), [(0.6, "in percent"), ("60%", "a plain number, such as 100"), (None, "a plain number")]
)
def test_a_number_that_would_be_misread_is_refused(value, cause):
    assert cause in complaint(rulescore.vary, DUEL, {"Crowe falls": value})


def test_questions_that_would_get_another_questions_answer_are_refused():
    assert "in percent" in complaint(rulescore.sweep, DUEL, "Crowe falls=0..1 step 0.1", "Crowe up")
    assert "Nobody is in this fight" in complaint(rulescore.outcomes, rulescore.Scenario())


def test_a_side_is_weighed_against_its_enemies_and_not_the_hostages():
    scales = even_fight.Scales(rulescore.load(CASES / "questions" / "bystanders.yaml"), "Robbers")
    next(each for each in scales.run(4) if each.even)
    assert scales.even == 4


def test_where_no_enemies_are_named_they_are_whoever_trades_shots():
    raider = person("Raider", "aim 2 at Crowe (50%)", side="Raiders", actions=4)
    assert even_fight.enemies_of(scenario(crowe(), sentry(), raider), "Raiders") == {"Crowe"}


def test_compare_sees_a_standing_order_change_after_its_first_shot():
    shooter = crowe("keep firing at Sentry with aim 2", skill=3, weapon={"name": "M16", "loaded": 4}, position="0 m")
    fight = scenario(shooter, sentry(position="30 m"))
    wounded = scenario(shooter, sentry(position="30 m"), events=["Crowe has -4 to hit at 2 s"])
    said = compare.answer([("A", rulescore.simulate(fight)), ("B", rulescore.simulate(wounded))])
    assert said.startswith("Crowe’s step 1, keep firing at Sentry with aim 2, shot 3: in “A”, 2.4 s, at Sentry")
    table = rulescore.compare(fight, {"Same": fight, "Wounded": wounded})
    [(_, _, original, same, different)] = table[table.part == "outcome"].values
    assert original == same != different


def test_the_count_can_stop_at_one_shot_of_a_step():
    fight = scenario(crowe("keep firing at Sentry with aim 2 (50%)", weapon={"name": "M16", "loaded": 3}), sentry())
    assert rulescore.outcomes(fight, "Crowe step 1 shot 2").found.up["Sentry"] == 0.25
