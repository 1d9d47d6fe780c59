from fractions import Fraction

from rulescore.core.rules.results.snapshot import Need, is_a_stop, snapshot_of
from tests.story import crowe, ends, play, sentry, statuses


def stops(timeline):
    return [time for time in timeline.moments if is_a_stop(timeline, time)]


def need_at(timeline, now, name="Crowe"):
    return snapshot_of(timeline, timeline.lane(name), Fraction(now)).need


def test_play_stops_at_each_shot_and_when_someone_newly_needs_orders():
    timeline = play(crowe("kneel", "aim 4 at Sentry", "turn"), sentry("move 12 ft"))
    assert [float(time) for time in stops(timeline)] == [1, 2, 2.4]
    assert [need_at(timeline, now, "Sentry") for now in ("0.5", 1)] == [None, Need.IDLE]


def test_each_need_of_orders_is_told_apart():
    empty = crowe("aim 1 at Sentry", weapon={"name": "M16", "loaded": 1})
    assert need_at(play(empty, sentry()), 1) is Need.EMPTY
    assert need_at(play(crowe("duck", "aim 1 at Sentry", cover="yes"), sentry()), 1) is Need.BLOCKED
    assert need_at(play(crowe("wait for Sentry"), sentry("wait for Crowe")), 0) is Need.BLOCKED
    timeline = play(crowe("aim 9 at Sentry"), sentry(), events=["Sentry down at 1 s"])
    assert need_at(timeline, 1) == Need.TARGET_DOWN
    assert need_at(timeline, 1, "Sentry") is None
    assert 1 in stops(timeline)


def test_the_gm_can_put_someone_back_in_the_fight_as_they_were():
    events = ["Crowe back up at 4.5 s", "Crowe has new orders at 4.5 s: turn"]
    people = crowe("move 60 ft (hands and knees)"), sentry("aim 2 at Crowe")
    timeline = play(*people, events=events, results={"Sentry step 1": "down"})
    lane = timeline.lane("Crowe")
    assert [(lane.is_down(now), lane.posture_at(now)) for now in (2, 5)] == [(True, "prone"), (False, "kneeling")]
    assert statuses(timeline) == ["stopped", "done"]
    assert ends(timeline) == [None, 5.2]
    assert lane.down is None


def test_someone_can_be_stood_up_at_the_instant_that_they_fall():
    timeline = play(
        crowe(), sentry("aim 2 at Crowe"), events=["Crowe back up at 1 s"], results={"Sentry step 1": "down"}
    )
    assert not timeline.lane("Crowe").is_down(1)


def test_an_overrule_leaves_the_shot_just_fired_as_it_was():
    shooter = crowe(*["aim 5 at Sentry"] * 2, skill=3, weapon="M16", position="0 m")
    events = ["Sentry is prone at 2 s", "Sentry is placed at 80 m at 2 s"]
    first, second = play(shooter, sentry(position="40 m"), events=events).shots
    assert (first.range, second.range) == (40, 80)
    assert ["target prone" in shot.odds.working[0].words for shot in (first, second)] == [False, True]


def test_an_order_to_someone_not_yet_here_is_kept_for_their_arrival():
    timeline = play(crowe("kneel"), events=["Crowe arrives at 4 s", "Crowe has more orders at 1 s: turn"])
    assert ends(timeline) == [4.4, 4.8]
    timeline = play(crowe("kneel"), events=["Crowe arrives at 4 s", "Crowe has new orders at 1 s: turn"])
    assert ends(timeline) == [None, 4.4]
