"""Random playable scenarios, for property tests."""

from hypothesis import strategies as st

from .story import AWKWARD_NAMES, person, scenario

TIMES = st.sampled_from(["0", "0.4", "0.5", "2/3", "1", "2", "2.5", "3", "4", "5.3", "6", "9"])


def steps(others, lengths):
    target = st.sampled_from(others)
    options = [
        st.sampled_from(["kneel", "duck", "open a door", "draw", "reload", "wave (1 s)", "dig (4 s, hands)"]),
        st.sampled_from(["load 2 cartridges", "dodge (2 s)", "reload while moving 12 ft", "sling a weapon"]),
        st.builds("{} {} m".format, st.sampled_from(["move", "jog", "sprint"]), st.integers(1, 25)),
        st.builds("aim {} at {} from 20 m{}".format, st.integers(1, 7), target, st.sampled_from(["", " or hold"])),
        st.builds("aim {} at {} while moving 9 ft".format, st.integers(1, 4), target),
        st.sampled_from(["drive 40 m at 50 km/h", "drive 40 m at 50 km/h (2.5 s)", "drive 9 m at 9 mph (3 actions)"]),
        st.builds("stab {}{}".format, target, st.sampled_from(["", " twice", " from 3 ft", " from 9 ft"])),
        st.builds("attack {} {} times".format, target, st.integers(1, 3)),
        st.builds("wait {} s".format, TIMES),
        st.builds("wait until {}".format, moments(lengths)),
    ]
    return st.one_of(options)


def moments(lengths):
    tied = [f"{name} step {n}" for name, length in lengths.items() for n in range(1, length + 1)]
    return st.one_of(TIMES.map("{} s".format), st.sampled_from(tied), st.sampled_from(tied).map("{} + 1 s".format))


def signs(watched):
    sign = st.sampled_from(["fires", "is down", "is in sight"])
    return st.builds("{} {}{}".format, st.sampled_from(watched), sign, st.sampled_from(["", " + 0.7 s"]))


def happenings(lengths, when):
    """Events of every kind but an arrival, which is a fact about the start of the fight."""

    def about(name):
        orders = st.lists(steps([n for n in lengths if n != name], lengths), min_size=1, max_size=2).map("; ".join)
        plain = ["out of sight", "in sight", "down", "has 2 actions", "has 0 actions", "fires", "drops the task"]
        plain += ["goes on with aim 1", "goes on with aim 5"]
        return st.one_of(
            st.builds(f"{name} {{}} at {{}}".format, st.sampled_from(plain), when),
            st.builds(
                f"{name} has {{}} orders at {{}}: {{}}".format, st.sampled_from(["new", "more", "urgent"]), when, orders
            ),
        )

    return st.sampled_from(list(lengths)).flatmap(about)


@st.composite
def fights(draw, systems=("phases", "rounds")):
    names = draw(st.lists(st.sampled_from(["Crowe", "Guard", *AWKWARD_NAMES]), min_size=2, max_size=4, unique=True))
    lengths = {name: draw(st.integers(1, 4)) for name in names}
    people = []
    for name, length in lengths.items():
        actions = draw(st.integers(1, 7))
        plan = draw(st.lists(steps([n for n in names if n != name], lengths), min_size=length, max_size=length))
        shares = draw(st.lists(st.integers(0, 3), max_size=length))
        weapon = {"name": "M16", "capacity": 6, "loaded": draw(st.integers(0, 6)), "rate": draw(st.integers(1, 2))}
        weapon["feed"] = draw(st.sampled_from(["magazine", "single", "speed-loader"]))
        allocate = {draw(st.integers(1, 2)): shares} if shares and sum(shares) <= actions else {}
        figures = {"athletics": 3, "running": 1, "skill": 4, "quickdraw": draw(st.booleans())}
        figures |= draw(st.sampled_from([{}, {"position": "0 ft"}, {"position": "6 ft"}, {"position": "12 ft"}]))
        people.append(person(name, *plan, actions=actions, weapon=weapon, allocate=allocate, **figures))
    events = draw(st.lists(happenings(lengths, moments(lengths)), max_size=4))
    if draw(st.integers(0, 5)) == 0:
        events.append(f"{names[-1]} arrives at {draw(TIMES)} s")
    system, clock = draw(st.sampled_from(systems)), draw(st.sampled_from(["even", "impulses"]))
    return scenario(*people, events=events, system=system, clock=clock)


def scene_steps(others):
    posture = ["kneel", "go prone", "stand up", "move 12 ft", "crawl 6 ft", "wave (1 s)"]
    guns = ["draw", "draw a pistol", "draw the M1911A1", "unsling a weapon", "sling a weapon", "reload"]
    return st.one_of(
        st.sampled_from(posture),
        st.sampled_from(guns),
        st.sampled_from(["mark Alarm", "mark Bang in 1.5 s", "wait until Alarm", "wait until Bang + 1 s"]),
        st.builds("aim {} at {} (50%)".format, st.integers(1, 4), st.sampled_from(others)),
    )


@st.composite
def scenes(draw):
    """With marks, sidearms, changes of posture, ways out of the fight, and events for a side."""
    sides = {"Crowe": "Police", "Rook": "Robbers", "Finch": "Robbers", "Teller": "Staff"}
    people = []
    for name, side in sides.items():
        plan = draw(st.lists(scene_steps([other for other in sides if other != name]), min_size=1, max_size=5))
        shares = draw(st.lists(st.integers(0, 3), max_size=len(plan)))
        figures = {
            "actions": draw(st.integers(1, 6)),
            "posture": draw(st.sampled_from(["standing", "kneeling", "prone"])),
            "weapon": {"name": "M16", "loaded": draw(st.integers(0, 2))},
            "sidearm": {"name": "M1911A1", "loaded": draw(st.integers(0, 2))},
            "quickdraw": draw(st.booleans()),
            "allocate": {draw(st.integers(1, 2)): shares} if shares else {},
        }
        people.append(person(name, *plan, side=side, **figures))
    when = st.sampled_from(["Alarm", "Bang", "Alarm + 0.5 s", "Rook step 1"]) | TIMES.map("{} s".format)
    deed = st.sampled_from(["surrenders", "leaves", "down", "out of sight", "in sight", "has -2 to hit"])
    orders = st.lists(scene_steps(["Crowe"]), min_size=1, max_size=3).map("; ".join)
    happening = st.one_of(
        st.builds("{} {} at {}".format, st.sampled_from([*sides, "Robbers"]), deed, when),
        st.builds("{} has new orders at {}: {}".format, st.sampled_from(["Teller", "Robbers"]), when, orders),
        st.builds("{} has urgent orders at {}: {}".format, st.sampled_from(["Teller", "Robbers"]), when, orders),
        st.builds("mark Alarm at {}".format, when),
    )
    events = ["mark Alarm", "mark Bang", *draw(st.lists(happening, max_size=4))]
    system, clock = draw(st.sampled_from(["phases", "rounds"])), draw(st.sampled_from(["even", "impulses"]))
    return scenario(*people, events=events, enemies={"Police": ["Robbers"]}, system=system, clock=clock)


def firefight_steps(others):
    target = st.sampled_from(others)
    whom = st.one_of(target, st.just("the enemy"))
    way = st.sampled_from(["toward", "away from"])
    stated = st.sampled_from([0, 25, 60, 100])
    return st.one_of(
        st.sampled_from(["go prone", "kneel", "duck", "take a firing stance", "look around cover", "wait 1 s"]),
        st.builds("aim {} at {} ({}%)".format, st.integers(1, 4), target, stated),
        st.builds("keep firing at {} with aim {} (40%)".format, whom, st.integers(1, 3)),
        st.builds("keep firing at {} with aim 2 (30%) until {} s".format, whom, TIMES),
        st.builds("move {} m {} {}".format, st.integers(1, 25), way, target),
        st.builds("move to {}".format, target),
        st.builds("attack {} (50%) while moving 9 m toward {}".format, target, target),
    )


@st.composite
def firefights(draw):
    """Small enough to count, with positions, cover and a chance on every shot."""
    names = ["Crowe", "Guard", "Vega", "Zoë"][: draw(st.integers(2, 4))]
    people = []
    for index, name in enumerate(names):
        plan = draw(st.lists(firefight_steps([other for other in names if other != name]), min_size=1, max_size=3))
        figures = {
            "actions": draw(st.integers(1, 6)),
            "side": ("Squad", "Raiders")[index % 2],
            "position": f"{draw(st.integers(0, 4)) * 8} m",
            "cover": draw(st.booleans()),
            "falls": draw(st.sampled_from(["50%", "100%"])),
            "weapon": {"name": "M16", "loaded": draw(st.integers(1, 3))},
        }
        people.append(person(name, *plan, **figures))
    happening = st.sampled_from(["out of sight", "in cover", "fires", "back up", "arrives", "drops the task"])
    events = draw(st.lists(st.builds("{} {} at {} s".format, st.sampled_from(names), happening, TIMES), max_size=2))
    system, clock = draw(st.sampled_from(["phases", "rounds"])), draw(st.sampled_from(["even", "impulses"]))
    return scenario(*people, events=events, system=system, clock=clock)
