import pytest

from tests.story import crowe, play, rounds, said, sentry

SHOOTER = {"skill": 3, "weapon": "M16"}


def chance(step, *target_plan, **shooter):
    return play(crowe(step, **SHOOTER | shooter), sentry(*target_plan)).steps[0].hit_chance


@pytest.mark.parametrize(
    ("step", "percent"),
    [
        ("aim 4 at Sentry from 40 m (kneeling, dusk)", 75),  # 9 - 7 + 11 + 3 - 2 + 7 = 21
        ("aim 4 at Sentry from 132 ft", 68),  # 22 hexes: 9 - 7 + 11 + 7 = 20
        ("aim 4 at Sentry from 133 ft", 61),  # the next row: 19
        ("aim 40 at Sentry from 6 ft", 100),
        ("snap shot at Sentry from 1000 m", 0),
        ("aim 4 at Sentry from 132 ft while moving 6 ft", 5),  # aim 2: 9 - 12 + 11 + 7 - 10 = 5
    ],
)
def test_the_chance_to_hit(step, percent):
    assert chance(step) == percent


def test_a_target_mid_move_or_ending_one_is_harder_to_hit():
    shot = "aim 5 at Sentry from 132 ft"  # goes off at 2 s, at accuracy level 21
    assert [chance(shot, f"move {feet} ft") for feet in (18, 24, 30)] == [75, 40, 40]
    assert chance("snap shot at Sentry from 6 ft", "move 30 ft") == 81  # 9 - 22 + 33 + 7 - 5 = 22


def test_the_aim_that_counted_is_used():
    timeline = play(crowe("aim 9 at Sentry from 132 ft", **SHOOTER), sentry(), events=["Sentry out of sight at 1.7 s"])
    assert timeline.steps[0].hit_chance == 68


@pytest.mark.parametrize(
    ("range_", "shooter", "missing"),
    [
        ("2 km", {}, "no figure for 2 km"),
        ("9 m", {"skill": ""}, "a gun skill for Crowe"),
        ("9 m", {"weapon": {"name": "Bow"}}, "aim figures for Bow"),
    ],
)
def test_nothing_is_guessed(range_, shooter, missing):
    step = play(crowe(f"aim 2 at Sentry from {range_}", **SHOOTER | shooter), sentry()).steps[0]
    assert step.hit_chance is None
    assert missing in said(step)


def test_rounds_say_that_they_have_no_odds():
    assert "gives no odds" in said(rounds(crowe("aim 2 at Sentry from 9 m", **SHOOTER), sentry()).steps[0])
