"""Who is left standing? The outcomes of a fight in words, and as plain data."""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any, TypeVar

from rulescore.core.model.scenario import EventKind, Scenario
from rulescore.core.model.words import capitalised, count, listing, number, percent, seconds
from rulescore.core.rules.outcomes import Ending, Method, Outcomes, estimates

K = TypeVar("K")
MOST_NAMED = 4  # in one sentence
ROUGH = 0.05  # the sampling error allowed to each of many answers that someone is waiting for


def how_often(chance: float) -> str:
    """Only what never or always happened reads as 0% or 100%."""
    whole, chance = round(100 * chance), round(chance, 12)
    if whole == 0 and chance > 0:
        return "under 1%"
    if whole == 100 and chance < 1:
        return "over 99%"
    return f"{whole}%"


def answer(outcomes: Outcomes) -> str:
    parts: list[str] = []
    for name, side in list(outcomes.sides.items())[:MOST_NAMED]:
        often = "" if parts else " of the time"
        if len(side.members) == 1:
            parts.append(f"{side.members[0]} is left standing {how_often(side.all_up)}{often}")
        else:
            whole = f"{name} come through whole {how_often(side.all_up)}{often}"
            parts.append(f"{whole}, and are wiped out {how_often(side.none_up)}")
    if (more := len(outcomes.sides) - MOST_NAMED) > 0:
        parts.append(f"there {'is' if more == 1 else 'are'} {more} more")
    return " ".join([f"{'; '.join(parts)}.", *_quitting(outcomes)])


def _quitting(outcomes: Outcomes) -> list[str]:
    """M3: they count as up, so the answer says how they came out of it."""
    ways = [f"{name} has {out} {how_often(chance)}" for (name, out), chance in sorted(outcomes.quits.items())]
    if len(ways) > 2 * MOST_NAMED:
        ways[2 * MOST_NAMED :] = ["there are more"]
    return [f"Counted as standing, {listing([f'{ways[0]} of the time', *ways[1:]])}."] if ways else []


def brief_answer(outcomes: Outcomes) -> str:
    """The chance that each side has anyone left standing."""
    chances: list[str] = []
    for name, side in outcomes.sides.items():
        whose = side.members[0] if len(side.members) == 1 else name
        chances.append(f"{whose} {how_often(1 - side.none_up)}{'' if chances else ' likely'}")
    return f"Left standing: {', '.join(chances)}"


def brief_assumption(scenario: Scenario) -> str:
    falls = [who.falls for who in scenario.combatants]
    if min(falls) == 1:
        return "if every hit puts someone down"
    least = "" if min(falls) == max(falls) else f"{number(100 * min(falls))}–"
    return f"if {least}{percent(max(falls))} of hits put someone down"


def precision(*outcomes: Outcomes) -> str:
    if uncounted := [each.error for each in outcomes if each.method is Method.EXACT and not each.finished]:
        return f"Unfinished: {how_often(max(uncounted))} of the chance is still to be counted."
    sampled = [each for each in outcomes if each.method is Method.SAMPLED]
    if not sampled:
        return "Exact: every way that the shots can fall is counted."
    runs, points = min(each.runs for each in sampled), ceil(100 * max(each.error for each in sampled))
    fights = f"{runs:,} fights" if len(outcomes) == 1 else f"{runs:,} fights or more each"
    return f"Sampled from {fights}: good to about {count(points, 'point')} either way."


def assumption(scenario: Scenario) -> str:
    """S7: every answer says what it takes a hit to do."""
    alike: dict[str, list[str]] = {}
    for who in scenario.combatants:
        alike.setdefault(f"{percent(who.falls)} of the time", []).append(who.name)
    if list(alike) == ["100% of the time"]:
        return "It assumes that every hit puts its target down."
    if len(alike) == 1:
        return f"It assumes that a hit puts its target down {next(iter(alike))}."
    shares = (f"{often} for {naming(scenario, names)}" for often, names in alike.items())
    return f"It assumes that a hit puts its target down {listing(shares)}."


def basis(*outcomes: Outcomes) -> str:
    """For answers about one fight, or about several that differ in a number or two."""
    assumed = {assumption(each.scenario) for each in outcomes}
    hit = assumed.pop() if len(assumed) == 1 else "A hit puts its target down as often as their “falls” says in each."
    if any(event.kind is EventKind.DOWN for each in outcomes for event in each.scenario.events):
        hit += " An event that puts someone down is certain, with no roll."
    if any(each.scenario.results for each in outcomes):
        hit += " A shot with a recorded result keeps it."
    if now := outcomes[0].scenario.now:
        hit += f" This is from the Table’s clock, at {seconds(now)}: all before that stands as it was played."
    return f"{precision(*outcomes)} {hit}"


def naming(scenario: Scenario, names: list[str]) -> str:
    """Those people as a list in words, in which a whole side goes by its own name."""
    whole = [side for side, members in scenario.sides.items() if len(members) > 1 and set(members) <= set(names)]
    named = {name for side in whole for name in scenario.sides[side]}
    return listing([*whole, *(name for name in names if name not in named)])


def way_words(outcomes: Outcomes, way: Ending) -> str:
    parts, singles = [], []
    for name, side in outcomes.sides.items():
        fallen = [member for member in side.members if member in way.down]
        if len(side.members) == 1:
            singles += fallen
        elif len(fallen) == len(side.members):
            parts.append(f"{name} are wiped out")
        else:
            parts.append(f"{name} lose {listing(fallen) or 'nobody'}")
    if singles:
        parts.append(f"{listing(singles)} {'goes' if len(singles) == 1 else 'go'} down")
    return capitalised("; ".join(parts)) if way.down else "Nobody goes down"


def each_estimated(scenarios: Mapping[K, Scenario], error: float) -> Iterator[dict[K, Outcomes]]:
    """In short slices. Yields the outcomes that are finished so far."""
    done: dict[K, Outcomes] = {}
    for key, scenario in scenarios.items():
        for outcomes in estimates(scenario, error=error):
            if outcomes.finished:
                done[key] = outcomes
            yield done


def as_data(outcomes: Outcomes) -> dict[str, Any]:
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
    lines = [answer(outcomes), basis(outcomes), "", "Left standing"]
    lines += [f"  {how_often(chance):>8}  {name}" for name, chance in outcomes.up.items()]
    for name, side in outcomes.sides.items():
        if len(side.members) > 1:
            lines += ["", f"{name}: how many are down"]
            lines += [f"  {how_often(chance):>8}  {down}" for down, chance in enumerate(side.losses)]
    lines += ["", "The likeliest ways that it goes"]
    lines += [f"  {how_often(way.chance):>8}  {way_words(outcomes, way)}" for way in outcomes.ways()]
    return "\n".join(lines)
