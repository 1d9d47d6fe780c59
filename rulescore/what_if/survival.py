"""Who is left standing? The outcomes of a fight in words, and as plain data."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import ceil
from typing import Any, TypeVar

from rulescore.core.model.event import EventKind
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import capitalised, count, listing, number, percent, seconds
from rulescore.core.rules.outcomes import Ending, Method, Outcomes, estimates

Key = TypeVar("Key")
MOST_NAMED = 4  # in one sentence
ROUGH = 0.05  # a looser sampling error, for when a user is waiting on many estimates


def how_often(chance: float) -> str:
    """A chance from 0 to 1 as a whole percentage. Only what never or always happened reads as 0% or 100%."""
    whole = round(100 * chance)
    # Rounding to 12 places ignores floating-point noise.
    if whole == 0 and round(chance, 12) > 0:
        return "under 1%"
    if whole == 100 and round(chance, 12) < 1:
        return "over 99%"
    return f"{whole}%"


def answer(outcomes: Outcomes) -> str:
    """A sentence on how each side comes out, and another on any who surrender or leave."""
    parts = []
    of_the_time = " of the time"  # said only once
    for name, side in list(outcomes.sides.items())[:MOST_NAMED]:
        often = how_often(side.all_up) + of_the_time
        of_the_time = ""
        if len(side.members) == 1:
            parts.append(f"{side.members[0]} is left standing {often}")
        else:
            parts.append(f"{name} come through whole {often}, and are wiped out {how_often(side.none_up)}")
    more = len(outcomes.sides) - MOST_NAMED
    if more > 0:
        verb = "is" if more == 1 else "are"
        parts.append(f"there {verb} {more} more")
    words = f"{'; '.join(parts)}."
    if outcomes.quits:
        words += f" Counted as standing, {_quitting(outcomes)}."
    return words


def _quitting(outcomes: Outcomes) -> str:
    """How often each one surrenders or leaves. The rules count them as still up, so the chances alone would hide it."""
    ways = [f"{name} has {out} {how_often(chance)}" for (name, out), chance in sorted(outcomes.quits.items())]
    ways[0] += " of the time"
    if len(ways) > 2 * MOST_NAMED:
        ways[2 * MOST_NAMED :] = ["there are more"]
    return listing(ways)


def brief_answer(outcomes: Outcomes) -> str:
    """The chance that each side has anyone left standing."""
    chances = []
    for name, side in outcomes.sides.items():
        whose = side.members[0] if len(side.members) == 1 else name
        chances.append(f"{whose} {how_often(1 - side.none_up)}")
    chances[0] += " likely"
    return f"Left standing: {', '.join(chances)}"


def brief_assumption(scenario: Scenario) -> str:
    """What a hit is taken to do, in a few words."""
    falls = [who.falls for who in scenario.combatants]
    if min(falls) == 1:
        return "if every hit puts someone down"
    share = percent(max(falls))
    if min(falls) < max(falls):
        share = f"{number(100 * min(falls))}–{share}"
    return f"if {share} of hits put someone down"


def precision(*outcomes: Outcomes) -> str:
    """A sentence on the precision of the least precise of these outcomes."""
    uncounted = [estimate.error for estimate in outcomes if estimate.method is Method.EXACT and not estimate.finished]
    if uncounted:
        return f"Unfinished: {how_often(max(uncounted))} of the chance is still to be counted."
    sampled = [estimate for estimate in outcomes if estimate.method is Method.SAMPLED]
    if not sampled:
        return "Exact: every way that the shots can fall is counted."
    fights = f"{min(estimate.runs for estimate in sampled):,} fights"
    if len(outcomes) > 1:
        fights += " or more each"
    points = ceil(100 * max(estimate.error for estimate in sampled))
    return f"Sampled from {fights}: good to about {count(points, 'point')} either way."


def assumption(scenario: Scenario) -> str:
    """A sentence on what a hit is taken to do. The game's text does not say, so every answer must state it."""
    names_by_chance: dict[Fraction, list[str]] = {}
    for who in scenario.combatants:
        names_by_chance.setdefault(who.falls, []).append(who.name)
    if list(names_by_chance) == [1]:
        return "It assumes that every hit puts its target down."
    shares = []
    for chance, names in names_by_chance.items():
        share = f"{percent(chance)} of the time"
        if len(names_by_chance) > 1:
            share += f" for {naming(scenario, names)}"
        shares.append(share)
    return f"It assumes that a hit puts its target down {listing(shares)}."


def basis(*outcomes: Outcomes) -> str:
    """The small print under an answer about one fight or several like it: its precision, and all that it assumes."""
    scenarios = [estimate.scenario for estimate in outcomes]
    assumed = set(map(assumption, scenarios))
    if len(assumed) > 1:
        assumed = {"A hit puts its target down as often as their “falls” says in each."}
    sentences = [precision(*outcomes), *assumed]
    if any(event.kind is EventKind.DOWN for scenario in scenarios for event in scenario.events):
        sentences.append("An event that puts someone down is certain, with no roll.")
    if any(scenario.results for scenario in scenarios):
        sentences.append("A shot with a recorded result keeps it.")
    now = scenarios[0].now
    if now:
        sentences.append(f"This is from the Table’s clock, at {seconds(now)}: all before that stands as it was played.")
    return " ".join(sentences)


def naming(scenario: Scenario, names: list[str]) -> str:
    """Those people as a list in words, in which a whole side goes by its own name."""
    sides = []
    for side, members in scenario.sides.items():
        if len(members) > 1 and set(members) <= set(names):
            sides.append(side)
            names = [name for name in names if name not in members]
    return listing(sides + names)


def way_words(outcomes: Outcomes, way: Ending) -> str:
    """Who goes down in one way that the fight can end."""
    if not way.down:
        return "Nobody goes down"
    parts = []
    loners = []  # the fallen who are the only member of their side
    for name, side in outcomes.sides.items():
        fallen = [member for member in side.members if member in way.down]
        if len(side.members) == 1:
            loners += fallen
        elif len(fallen) == len(side.members):
            parts.append(f"{name} are wiped out")
        else:
            parts.append(f"{name} lose {listing(fallen) or 'nobody'}")
    if loners:
        verb = "goes" if len(loners) == 1 else "go"
        parts.append(f"{listing(loners)} {verb} down")
    return capitalised("; ".join(parts))


def each_estimated(scenarios: Mapping[Key, Scenario], error: float) -> Iterator[dict[Key, Outcomes]]:
    """Works out each scenario's outcomes. After every short piece of work, it yields those that are finished."""
    done: dict[Key, Outcomes] = {}
    for key, scenario in scenarios.items():
        for outcomes in estimates(scenario, error=error):
            if outcomes.finished:
                done[key] = outcomes
            yield done


def as_data(outcomes: Outcomes) -> dict[str, Any]:
    """The outcomes as their JSON holds them."""
    sides = {}
    for name, side in outcomes.sides.items():
        figures = {"all_up": side.all_up, "none_up": side.none_up, "mean_up": side.mean_up}
        if outcomes.method is Method.SAMPLED:
            figures["mean_up_error"] = side.mean_up_error
        sides[name] = {key: round(value, 6) for key, value in figures.items()}
    quits: dict[str, dict[str, float]] = {}
    for (name, out), chance in sorted(outcomes.quits.items()):
        quits.setdefault(name, {})[str(out)] = round(chance, 6)
    return {
        "method": str(outcomes.method),
        "runs": outcomes.runs,
        "error": round(outcomes.error, 6),
        "up": {name: round(chance, 6) for name, chance in outcomes.up.items()},
        "out": quits,
        "sides": sides,
        "assumes": assumption(outcomes.scenario),
    }


def as_text(outcomes: Outcomes) -> str:
    """The whole answer, for a terminal."""
    lines = [answer(outcomes), basis(outcomes), "", "Left standing"]
    lines += [f"  {how_often(chance):>8}  {name}" for name, chance in outcomes.up.items()]
    for name, side in outcomes.sides.items():
        if len(side.members) > 1:
            lines += ["", f"{name}: how many are down"]
            lines += [f"  {how_often(chance):>8}  {down}" for down, chance in enumerate(side.losses)]
    lines += ["", "The likeliest ways that it goes"]
    lines += [f"  {how_often(way.chance):>8}  {way_words(outcomes, way)}" for way in outcomes.ways()]
    return "\n".join(lines)
