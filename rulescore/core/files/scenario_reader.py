"""Reading scenario files."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain
from pathlib import Path

from rulescore.core.edits.pinning import pinned
from rulescore.core.edits.references import reread
from rulescore.core.edits.rewind import as_prepared
from rulescore.core.files import disk, play_record
from rulescore.core.files.combatant_reader import read_combatant
from rulescore.core.files.costs_file import read_costs
from rulescore.core.files.document import Document, Entry, line_or_nothing
from rulescore.core.files.older import format_3, free_text, upgrading
from rulescore.core.model.combatant import Weapon
from rulescore.core.model.problems import MAX_COMBATANTS, MAX_SECONDS, Mistake, past_the_hour
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.model.scenario import ClockName, Enemies, Scenario, SystemName
from rulescore.core.model.words import tidy
from rulescore.core.notation import fields, quantities
from rulescore.core.notation.event_reader import learn_marks, read_events
from rulescore.core.notation.offers import with_hints
from rulescore.core.notation.punctuation import matching
from rulescore.core.notation.shot_names import read_roll, read_shot_name
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.check import check
from rulescore.core.rules.limits import MAX_STEPS_IN_ALL
from rulescore.core.rules.simulate import simulate, with_its_record

FORMAT = 4
MAX_MEGABYTES = 5
MAX_VARIANTS = 20
MAX_EVENTS = 10_000
MAX_LINES = 6_000  # different steps and events in a file, counting its variants
FIGHT_KEYS = (
    "title",
    "system",
    "clock",
    "notes",
    "conditions",
    "enemies",
    "combatants",
    "events",
    "results",
    "costs",
    "table",
    "now",
)
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv")


def read_system(text: str) -> SystemName:
    return fields.read_choice(text, {name: name for name in SystemName}, "system")


def load(path: str | Path, system: str | None = None) -> Scenario:
    """Read a scenario file, optionally under the other system. Raises ScenarioError with every problem."""
    path = Path(path)
    if path.suffix.casefold() in SPREADSHEETS:
        fix = 'Import it on the Prep page, or print it with "rulescore roster".'
        raise Mistake("this is a spreadsheet, not a scenario", fix, place=path.name)
    data = disk.read(path, MAX_MEGABYTES, "a scenario")
    return loads(disk.yaml_text(data, path.name, disk.to_stderr), path.name, system)


def loads(text: str, name: str = "scenario", system: str | None = None) -> Scenario:
    """As `load`, from text."""
    other_system = read_system(system) if system else None
    return _read(text, name, other_system, draft=False)


def read_draft(data: bytes, name: str, tell: disk.Tell = disk.to_stderr) -> Scenario:
    """A scenario that may still have mistakes of the kind that the workbench shows beside a field."""
    disk.within(len(data), MAX_MEGABYTES, "a scenario", name)
    return _read(disk.yaml_text(data, name, tell), name, draft=True)


def read_saved(data: bytes, name: str) -> Scenario:
    """As `read_draft`, for what only Rulescore writes, such as the autosave."""
    try:
        return _read(data.decode("utf-8"), name, draft=True, ours=True)
    except UnicodeDecodeError:
        raise Mistake("this is not UTF-8 text", "Open it as a scenario file instead.", place=name) from None


def open_draft(path: Path, tell: disk.Tell = disk.to_stderr) -> Scenario:
    """As `read_draft`, for a file of the library. Whatever was saved there opens, however many lines it has."""
    text = disk.yaml_text(disk.read(path, MAX_MEGABYTES, "a scenario"), path.name, tell)
    return _read(text, path.name, draft=True, ours=True)


def _read(text: str, name: str, system: SystemName | None = None, *, draft: bool, ours: bool = False) -> Scenario:
    """A scenario with its variants and its record of play.

    A `draft` may still have mistakes. A file that is `ours`, since Rulescore saved it, has no limit on its lines.
    """
    disk.within(len(text), MAX_MEGABYTES, "a scenario", name)
    document = Document(text, name)
    top = document.top
    if top.is_single:
        raise Mistake("there is no scenario in this file", 'Start it with "combatants:".', place=name)
    version = document.version(FORMAT) or FORMAT
    keys = top.mapping((*FIGHT_KEYS, "format", "variants", "play"))
    variants = top["variants"].mapping()
    if not ours:
        top["variants"].refuse_past(MAX_VARIANTS, len(variants), "variants")
        # They are counted before any is read, since that takes time.
        lines = sum(map(_different_lines, [top, *variants.values()]))
        top.refuse_past(MAX_LINES, lines, "different steps and events")
    variant_fights = []
    for title, variant in variants.items():
        variant.mapping(FIGHT_KEYS)
        variant_fights.append((tidy(title), _fight(variant, version)))
    scenario = _fight(top, version)
    if not ours:
        steps = max(fight.step_count for fight in (scenario, *dict(variant_fights).values()))
        top["combatants"].refuse_past(MAX_STEPS_IN_ALL, steps, "steps in one fight")
    scenario = replace(scenario, variants=tuple(variant_fights))
    if version < 4:
        scenario = format_3.with_its_play(scenario, top, version, _fight)
    else:
        scenario = replace(scenario, play=play_record.read_play(top["play"], Vocabulary.of(scenario)))
    if "combatants" not in keys and not document.problems:
        top.report(Mistake("there are no combatants", 'Add a "combatants:" list.'))
    if system and system != scenario.system:
        scenario = replace(as_prepared(scenario), system=system)
    _refuse_mistakes(document, scenario, draft)
    return taken_as_played(scenario)


def taken_as_played(scenario: Scenario) -> Scenario:
    """A fight with a clock and no record has been played as it is written. Its results up to then were rolled."""
    if scenario.in_play or not scenario.now:
        return scenario
    played = with_its_record(format_3.finished(scenario))
    if played.in_play and not scenario.play.shots:
        reached = {shot.name for shot in simulate(played).shots if shot.at <= played.now}
        return replace(played, results=tuple((name, roll) for name, roll in played.results if name not in reached))
    return played


def _refuse_mistakes(document: Document, scenario: Scenario, draft: bool) -> None:
    """Raises ScenarioError with every problem. A `draft` may keep those that the workbench can show and mend."""
    # A field is such as ("combatants", 0, "actions"): its first two parts say whose it is, and the rest what.
    reported = {problem.field for _, problem in document.problems if problem.field}
    partly_read = {field[:2] for field in reported}
    problems = []
    for problem in check(scenario):
        # A figure that could not be read would also be reported as missing.
        may_be_unread = problem.need and problem.field[:2] in partly_read
        if problem.field not in reported and not may_be_unread:
            problems.append(problem)
    names_clash = any(problem.field[2:] == ("name",) for problem in problems)
    if document.problems or names_clash or (problems and not draft):
        for problem in with_hints(scenario, problems):
            document.add(problem)
        raise document.refusal()


def _different_lines(fight: Entry) -> int:
    """How many steps and events a fight has. A line that is repeated counts once, since it is read only once."""
    steps = [step for who in fight["combatants"].items for step in who["plan"].items]
    lines = set()
    for entry in steps + fight["events"].items:
        with suppress(Mistake):  # reported when it is read
            lines.update(play_record.line_of(entry).line().split(";"))
    return len(lines)


def _read_clock_name(text: str) -> ClockName:
    return fields.read_choice(text, {name: name for name in ClockName}, "clock")


def _read_now(text: str) -> Fraction:
    """How far play has got. In seconds it may be finer than any time that can be typed."""
    in_seconds = matching(rf"({quantities.NUMBER}) s", text)
    if in_seconds:
        played = abs(quantities.any_number(in_seconds[1]))
    else:
        played = quantities.duration(text)
    if played > MAX_SECONDS:
        raise past_the_hour()
    return played


def _weapon_as_written(name: str) -> Weapon:
    """The table's figures for a weapon, if it has any, under the file's spelling of its name."""
    return replace(fields.weapon_named(name), name=name)


def _fight(fight: Entry, version: int) -> Scenario:
    """One fight: the scenario itself, a variant, or an earlier setup."""
    weapon_named = upgrading.weapon_named if version == 1 else _weapon_as_written
    people = []
    plans = []
    for number, entry in enumerate(fight["combatants"].sequence(MAX_COMBATANTS, "combatants"), 1):
        who, lines = read_combatant(replace(entry, place=f"combatant {number}"), weapon_named)
        people.append(who)
        plans.append(lines)
    event_entries = fight["events"].sequence(MAX_EVENTS, "events")
    events = [line_or_nothing(play_record.line_of(entry)) for entry in event_entries]
    scenario = Scenario(
        title=tidy(fight["title"].prose()),
        system=fight["system"].optional(read_system) or SystemName.PHASES,
        clock=fight["clock"].optional(_read_clock_name) or ClockName.EVEN,
        notes=fight["notes"].prose(),
        now=fight["now"].optional(_read_now) or Fraction(0),
        combatants=tuple(people),
        costs=read_costs(fight["costs"]),
        pinned=read_costs(fight["table"]),
        conditions=_conditions(fight["conditions"]),
        enemies=_enemies(fight["enemies"]),
    )
    if version < 3:
        scenario, plans, events = upgrading.upgraded(version, scenario, plans, events)
    if version < 4:
        quoted = partial(free_text.quoted, then=free_text.Format3Words.of(scenario), now=Vocabulary.of(scenario))
        plans = [list(map(quoted, lines)) for lines in plans]
        events = list(map(quoted, events))
    words = Vocabulary.of(scenario)
    learn_marks(words, [*chain(*plans), *events])
    people = []
    for who, lines in zip(scenario.combatants, plans, strict=True):
        people.append(replace(who, plan=tuple(read_step(line, words) for line in lines)))
    results = _results(fight["results"], words)
    dated = map(play_record.dated, event_entries, read_events(events, words))
    scenario = pinned(replace(scenario, combatants=tuple(people), events=tuple(dated), results=results))
    if scenario.changes:
        return reread(scenario)  # a step may name a gun or a side that only an event brings
    return scenario


def _conditions(entry: Entry) -> tuple[str, ...]:
    written = ",".join(item.value(str) or "" for item in entry.one_or_more())
    with entry.reporting():
        return fields.read_shared_conditions(written.split(","))
    return ()


def _enemies(entry: Entry) -> Enemies:
    enemies = []
    for side, row in entry.mapping().items():
        foes = (foe.name(tidy) for foe in row.one_or_more())
        enemies.append((tidy(side), tuple(filter(None, foes))))
    return tuple(enemies)


def _results(entry: Entry, words: Vocabulary) -> tuple[tuple[ShotName, Roll], ...]:
    results: dict[ShotName, Roll] = {}
    for name, row in entry.mapping().items():
        with row.reporting():
            shot = read_shot_name(name, words)
            if shot in results:
                raise Mistake(f"{shot} has two results", "Keep one of them.")
            if roll := row.value(read_roll):
                row.locate(("results", len(results)))
                results[shot] = roll
    return tuple(results.items())
