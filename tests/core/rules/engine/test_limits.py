from tests.story import complaint, crowe, person, play, rounds, sentry


def test_a_flood_of_attacks_is_refused():
    gun = {"name": "MG", "rate": 1000}
    assert "Crowe, step 1" in complaint(rounds, crowe("attack Sentry 360000 times", weapon=gun), sentry())
    two = crowe("attack Sentry 6000 times", "attack Sentry 6000 times", weapon=gun)
    assert "Crowe, step 2: the fight passes the limit of 10,000 attacks" in complaint(rounds, two, sentry())


def test_a_crowd_on_a_long_march_is_refused():
    crowd = [person(f"P{n}", "wait 2 min", "move 19500 m", actions=6) for n in range(500)]
    assert "P0, step 2: the fight passes the limit of 60,000 Actions" in complaint(play, *crowd)


def test_a_crowd_cannot_stand_about_for_the_whole_hour():
    crowd = [person(f"P{n}", "wait 50 min", "duck", actions=6) for n in range(500)]
    assert "100 Phases for 500 combatants" in complaint(play, *crowd)


def test_long_plans_cannot_be_allocated_phase_after_phase():
    last_step_first = dict.fromkeys(range(1, 31), [0] * 199 + [20])
    marcher = crowe(*["move 60 ft"] * 200, actions=20, allocate=last_step_first)
    assert "Crowe, Phase 26: too many Phases are allocated" in complaint(play, marcher)
