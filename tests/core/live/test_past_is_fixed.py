"""Play part of a fight, then try every kind of edit on it."""

from collections import Counter
from contextlib import suppress
from dataclasses import fields, replace
from fractions import Fraction
from functools import partial
from random import Random

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import rulescore
from rulescore.core.edits import merging, pinning, plans, rewind, roster
from rulescore.core.live.live import Live
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.rolls import Roll
from rulescore.core.model.scenario import ClockName, SystemName
from rulescore.core.notation.terms import read_cost
from rulescore.core.numbers import sides
from rulescore.core.numbers.catalogue import numbers
from rulescore.sheets.importing import apply_roster
from rulescore.sheets.roster_reader import find_roster, read_roster
from rulescore.sheets.workbooks import read_sheets
from rulescore.what_if import variants
from tests.fights import fights, firefights, scenes
from tests.story import add_event, add_steps

FIELDS = {
    "actions": ["1", "6", ""],
    "skill": ["1", "6", ""],
    "athletics": ["0", "9"],
    "quickdraw": ["yes", "no"],
    "side": ["Squad", "Raiders", "Staff", ""],
    "posture": ["prone", "standing"],
    "cover": ["yes", "no"],
    "position": ["3 m", "40 m", ""],
    "falls": ["10%"],
    "weapon": ["AKM", ""],
    "weapon.loaded": ["0", "2"],
    "weapon.reload": ["2"],
    "weapon.rate": ["3"],
    "weapon.feed": ["single"],
    "sidearm": ["M1911A1", ""],
    "weapon.capacity": ["40"],
    "weapon.drawn": ["yes", "no"],
    "weapon.aim": ["1:-5 2:0"],
    "weapon.burst": ["3"],
    "running": ["0", "5"],
    "strength": ["10"],
    "intelligence": ["12"],
    "agility": ["10"],
    "load": ["20"],
    "to_hit": ["-2"],
    "hits": ["1"],
    "extra.Rank": ["Sergeant"],
    "hidden": ["yes"],
    "notes": ["limps"],
}
STEPS = ["kneel", "draw", "reload", "duck", "move 12 ft", "wait 1 s", "aim 2 at {} (50%)", "wait for {}", "nonsense"]
EVENTS = ["down", "arrives", "out of sight", "is prone", "has 1 action", "fires", "back up", "drops the task"]


def past(timeline, now, first_names):
    """Read from the Timeline alone, and not from the record that the product keeps."""
    times = [time for time in timeline.moments if time < now]
    people = {
        first_names[lane.name]: (
            [
                (step.source.kind, step.start, timeline.paid_by(step, now), step.closed if step.over_by(last) else None)
                for step in lane.steps
                for last in times[-1:]
                if timeline.paid_by(step, now)
            ],
            [(lane.out_at(t), lane.pose_at(t), lane.position_at(t), lane.in_sight(t)) for t in times],
            [(lane.to_hit_at(t), lane.cartridges_at(t), timeline.world_at(t).side_of(lane.name)) for t in times],
            [(place.end, place.position) for place in lane.places if place.end < now],
            [change[:3] for change in lane.ammunition if change.at < now],
            [lane.row(turn)[1:] for turn in range(1, timeline.clock.turn_at(now))],
        )
        for lane in timeline.lanes
        if lane.arrived is not None and lane.arrived < now
    }
    shots = Counter(
        (shot.at, first_names[shot.shooter], first_names[shot.target], shot.aim, shot.range, shot.result, chance)
        for shot in timeline.shots
        for chance in [shot.odds and shot.odds.chance]
        if shot.at < now or (shot.at == now and shot.result)
    )
    return people, shots


def play_on(fight, dice):
    for _ in range(dice.randint(1, 6)):
        later = [time for time in fight.current.moments if time > fight.scenario.now]
        fight.go_to(later[0] if later and dice.random() < 0.8 else fight.scenario.now + 1)
        assert fight.current.lanes == rulescore.simulate(fight.scenario).lanes
        waiting = [shot.name for shot in fight.current.shots_at(fight.scenario.now)]
        fight.record({name: dice.choice([*Roll, Roll.MISS, None]) for name in waiting})


def some_edit(fight, dice):
    scenario, prepared = fight.scenario, rulescore.as_prepared(fight.scenario)
    index, other = dice.randrange(len(scenario.names)), dice.choice(scenario.names)
    name, place = scenario.names[index], dice.randrange(len(scenario.combatants[index].plan) or 1)
    key, step = dice.choice(list(FIELDS)), dice.choice(STEPS).format(other)
    when = dice.choice(["0 s", "1 s", f"{scenario.now} s", f"{scenario.now + 1} s", f"{other} step 1"])
    event = dice.choice([f"{name} {dice.choice(EVENTS)} at {when}", f"{name} has new orders at {when}: {step}"])
    number = dice.choice(numbers(scenario))
    value = number.low + number.step * dice.randrange(5)
    sheet = f'Name,CA,Position,Plan\n"{name}",3,5 m,kneel\nImported,4,9 m,duck\n'.encode()
    house = read_cost(dice.choice(["reload", "kneel", "duck", "open a door", "nonsense", "wave"]), "9, goes prone")
    edits = [
        *[(roster.set_field, index, key, dice.choice(FIELDS[key]))] * 5,
        (roster.add, [Combatant("Aaron", side="Raiders", actions=3, position=scenario.combatants[0].position)]),
        (roster.clone, index),
        (merging.merge, rulescore.example("breach")),
        (add_steps, index, step),
        (add_steps, index, step, place),
        (plans.set_plans, {index: [step, "kneel"]}),
        (plans.allocate, index, dice.randint(1, 4), dice.choice([[0], [1], None])),
        (add_event, event),
        (plans.set_conditions, ["dusk"]),
        (
            plans.set_feud,
            (dice.choice(list(scenario.parties)), dice.choice(list(scenario.parties))),
            dice.random() < 0.5,
        ),
        (number.put, value),
        (lambda each: replace(each, system=dice.choice(list(SystemName)), clock=dice.choice(list(ClockName))),),
        (lambda each: replace(each, title="Docks", notes="Rain"),),
        (pinning.updated, fight.acts),
        (apply_roster, read_roster(find_roster(read_sheets(sheet, "a.csv"), "a.csv")).entries),
    ]
    if len(scenario.names) > 1:
        edits.append((roster.remove, index))
    if scenario.combatants[index].plan:
        edits += [(plans.set_step, index, place, step), (plans.delete_step, index, place)]
        edits.append((plans.move_step, index, place, 0))
    if scenario.events:
        at = dice.randrange(len(scenario.events))
        edits += [(plans.set_event, at, event), (plans.delete_event, at), (plans.move_event, at, 0)]
        edits += [(rewind.cancel, [at]), (rewind.brought_in, name)]
    edits += [(sides.set_size, side, dice.randint(1, 3)) for side in list(scenario.sides)[:1]]
    edits += [(variants.adopt, variant) for variant, _ in scenario.variants]
    calls = [partial(fight.edit, *edit) for edit in edits]
    calls += [
        lambda: fight.set_own_acts(fight.own_acts | {house.name.replace(" a ", "").replace(" ", ""): house}),
        lambda: setattr(fight, "scenario", rulescore.vary(scenario, {number.name: float(value)})),
        lambda: setattr(fight, "scenario", rulescore.vary(scenario, {name: [step]})),
        lambda: fight.edit(variants.add, "Other", dice.choice(numbers(prepared)).put(prepared, value)),
        lambda: fight.go_to(Fraction(0)),
    ]
    return dice.choice(calls)


def test_the_edits_cover_every_field_of_a_combatant():
    edited = {key.partition(".")[0] for key in FIELDS} | {"name", "plan", "allocate"}
    assert edited == {field.name for field in fields(Combatant)}


@settings(max_examples=60, phases=[Phase.generate])
@given(st.one_of(fights(), firefights(), scenes()), st.integers(0, 10**6))
def test_no_edit_changes_what_has_been_played(prepared, seed):
    dice, fight = Random(seed), Live(prepared)
    for sitting in range(2):
        play_on(fight, dice)
        now, first_names = fight.scenario.now, {name: name for name in fight.scenario.names}
        before = past(fight.current, now, first_names)
        for count in range(12):
            if count % 5 == 4:
                index, name = dice.randrange(len(fight.scenario.names)), f"{dice.choice('AZ')}{sitting}x{count}"
                first_names[name] = first_names.get(fight.scenario.names[index])
                fight.edit(roster.rename, index, name)
                assert fight.scenario.names[index] == name
            edit = some_edit(fight, dice)
            with suppress(rulescore.ScenarioError):
                edit()
            assert fight.scenario.now == now, edit
            assert past(fight.playable(), now, first_names) == before, edit
        reopened = rulescore.loads(rulescore.dumps(fight.scenario))
        assert reopened == fight.scenario
        fight = Live(reopened)
        assert past(fight.playable(), now, first_names) == before
    play_on(fight, dice)
    fight.offer_rewind(now)
    fight.notice.answers[list(fight.notice.answers)[-1]]()
    assert past(fight.playable(), now, first_names) == before
