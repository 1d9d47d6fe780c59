"""Who is left standing? The outcomes of a fight in words, and as plain data."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import ceil
from typing import Any, TypeVar

from rulescore.core.edits import play
from rulescore.core.model.event import EventKind
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import capitalised, count, listing, percent, seconds
from rulescore.core.rules.outcomes import Ending, Method, Outcomes, estimates
from rulescore.core.rules.results.lane import Out
from rulescore.core.rules.simulate import timeline_of

Key = TypeVar("Key")
MOST_NAMED = 5  # in one sentence
QUITS = {Out.SURRENDERED: "surrenders", Out.LEFT: "leaves"}
ROUGH = 0.05  # a looser sampling error, for when a user is waiting on many estimates


def going_that_way(scenario: Scenario, way: Ending) -> Scenario:
    """The fight with results that make it end in that way. A shot at the Table's clock is given one too."""
    return play.record(timeline_of(scenario), dict(way.results))


def how_often(chance: float) -> str:
    """A chance from 0 to 1 as a whole percentage. Only what never or always happened reads as 0% or 100%."""
    whole = round(100 * chance)
    # Rounding to 12 places ignores floating-point noise.
    if whole == 0 and round(chance, 12) > 0:
        return "under 1%"
    if whole == 100 and round(chance, 12) < 1:
        return "over 99%"
    return f"{whole}%"


def _in_fights(chances: list[tuple[str, float]]) -> str:
    """Things that happen, as one sentence: `Ash leaves in 40% of fights; Bo surrenders in 5%.`"""
    parts = [f"{what} in {how_often(chance)}" for what, chance in chances[:MOST_NAMED]]
    parts[0] += " of fights"
    if len(chances) > MOST_NAMED:
        parts.append("and so on")
    return "; ".join(parts) + "."


def still_up(outcomes: Outcomes) -> str:
    """One sentence, on how often each side loses nobody."""
    chances: list[tuple[str, float]] = []
    for name, side in outcomes.sides.items():
        if len(side.members) == 1:
            chances.append((f"{side.members[0]} is still up", side.all_up))
        else:
            chances.append((f"{name} have nobody down", side.all_up))
    return _in_fights(chances)


def other_fates(outcomes: Outcomes) -> str:
    """A sentence on who surrenders, leaves or is wiped out. It is empty if nobody ever does."""
    chances = [(f"{name} {QUITS[out]}", chance) for (name, out), chance in sorted(outcomes.quits.items())]
    for name, side in outcomes.sides.items():
        if len(side.members) > 1 and side.none_up:
            chances.append((f"{name} are wiped out", side.none_up))
    if not chances:
        return ""
    return _in_fights(sorted(chances, key=lambda fate: -fate[1]))


def answer(outcomes: Outcomes) -> str:
    return f"{still_up(outcomes)} {other_fates(outcomes)}".strip()


def precision(*outcomes: Outcomes) -> str:
    """A sentence on the precision of the least precise of these outcomes."""
    points = count(ceil(100 * max(estimate.error for estimate in outcomes)), "point")
    runs = [estimate.runs for estimate in outcomes if estimate.method is Method.SAMPLED]
    if runs:
        return f"We rolled at least {min(runs):,} fights, so a percentage may be out by about {points}."
    if all(estimate.finished for estimate in outcomes):
        return "These chances are exact."
    return f"The count is unfinished, so a percentage may be out by {points}."


def assumption(scenario: Scenario) -> str:
    """A sentence on what a hit is taken to do. The game's text does not say, so every answer must state it."""
    names_by_chance: dict[Fraction, list[str]] = {}
    for who in scenario.combatants:
        names_by_chance.setdefault(who.falls, []).append(who.name)
    if list(names_by_chance) == [1]:
        return "We assume that every hit puts its target down."
    shares = [f"{percent(chance)} for {naming(scenario, names)}" for chance, names in names_by_chance.items()]
    return f"We assume that the chance of going down when hit is {'; '.join(shares)}."


def basis(*outcomes: Outcomes) -> str:
    """The small print under an answer about one fight or several like it: its precision, and all that it assumes."""
    scenarios = [estimate.scenario for estimate in outcomes]
    assumed = set(map(assumption, scenarios))
    if len(assumed) > 1:
        assumed = {"How often a hit puts someone down differs from case to case."}
    sentences = [precision(*outcomes), *assumed]
    if any(estimate.quits for estimate in outcomes):
        sentences.append("Someone who leaves or surrenders counts as still up.")
    if any(event.kind is EventKind.DOWN for scenario in scenarios for event in scenario.events):
        sentences.append("An event that puts someone down needs no roll.")
    if any(scenario.results for scenario in scenarios):
        sentences.append("Shots that have been rolled keep their results.")
    now = scenarios[0].now
    if now:
        sentences.append(f"It starts from the Table’s clock, at {seconds(now)}.")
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
