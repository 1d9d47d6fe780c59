"""The `rulescore` command."""

import io
import json
import sys
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Annotated, Literal

import typer

from rulescore.api.left_standing import Survival, estimates
from rulescore.api.results import simulate
from rulescore.campaign.folder import default_folder, lay_out
from rulescore.core.edits.rewind import as_prepared
from rulescore.core.files import disk
from rulescore.core.files.safe_csv import to_csv
from rulescore.core.files.scenario_reader import load
from rulescore.core.files.scenario_writer import combatant_data
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.notation.fields import as_text
from rulescore.core.rules.character import known_actions
from rulescore.core.rules.outcomes import Method
from rulescore.core.views import account
from rulescore.core.views.people import actions_in_words, details
from rulescore.sheets.importing import try_roster
from rulescore.sheets.roster_reader import find_roster, read_roster
from rulescore.sheets.roster_writer import roster_csv
from rulescore.sheets.workbooks import open_sheets
from rulescore.what_if import sweeps

app = typer.Typer(
    help="Who gets what done, and when, in a tabletop firefight.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Folder = Annotated[Path | None, typer.Argument(help="The campaign folder (default: rulescore-campaign in your home).")]
Port = Annotated[int | None, typer.Option(min=1, max=65535, help="The port to listen on.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]
System = Annotated[str | None, typer.Option(help="Play it under phases or rounds, whatever the file says.")]
Prepared = Annotated[bool, typer.Option("--prepared", help="Take a fight in play as it was before play began.")]
TableFormat = Literal["text", "json", "csv"]


def _fight(file: Path, system: str | None, prepared: bool) -> Scenario:
    scenario = load(file, system)
    return as_prepared(scenario) if prepared else scenario


def _print_json(data: object) -> None:
    print(json.dumps(data, indent=1, ensure_ascii=False))


def _prepare(folder: Path | None) -> Path:
    """The campaign folder, with the notebooks and examples laid out in it."""
    folder = (folder or default_folder()).expanduser().resolve()
    disk.clear_unfinished(folder)
    for remark in lay_out(folder):
        print(remark)
    return folder


def _serve(folder: Path | None, lab: bool, port: int | None, no_browser: bool) -> None:
    from rulescore.app.server import serve

    serve(_prepare(folder), lab, port, not no_browser)


@app.command("app")
def open_app(folder: Folder = None, no_browser: NoBrowser = False, port: Port = None) -> None:
    """Open the workbench in your browser."""
    _serve(folder, lab=False, port=port, no_browser=no_browser)


@app.command()
def lab(folder: Folder = None, no_browser: NoBrowser = False, port: Port = None) -> None:
    """Open the same notebooks in JupyterLab."""
    _serve(folder, lab=True, port=port, no_browser=no_browser)


@app.command()
def init(folder: Folder = None) -> None:
    """Lay out the notebooks and examples in a folder. Your own files are never overwritten."""
    print(f"The notebooks and examples are in {_prepare(folder)}")


@app.command()
def site(folder: Annotated[Path, typer.Argument(help="A new or empty folder, or one with an earlier build.")]) -> None:
    """Build a static site of the whole product, for those who will install nothing. Needs npm and the network."""
    from rulescore.site.build import build_site

    build_site(folder.expanduser())


@app.command()
def run(
    file: Path,
    format: Literal["text", "json", "csv", "html"] = "text",
    system: System = None,
    prepared: Prepared = False,
    working: Annotated[bool, typer.Option("--working", help="Add each step's working to the account.")] = False,
) -> None:
    """Play a scenario file and print its account, its data or a chart page."""
    timeline = simulate(_fight(file, system, prepared))
    match format:
        case "text":
            text = account.as_text(timeline, working)
        case "json":
            text = timeline.to_json()
        case "csv":
            text = timeline.to_csv()
        case "html":
            text = timeline.to_html()
    print(text.rstrip("\n"))


@app.command()
def roster(file: Path, format: TableFormat = "text") -> None:
    """Print the combatants in a spreadsheet."""
    sheet_roster = read_roster(find_roster(open_sheets(file), file.name))
    imported = try_roster(Scenario(), sheet_roster)
    if imported.problems:
        raise ScenarioError(imported.problems)
    for remark in sheet_roster.remarks:
        print(remark, file=sys.stderr)
    people = imported.scenario.combatants
    if format == "json":
        worked_out = (replace(who, actions=known_actions(who)) for who in people)
        _print_json([combatant_data(who) for who in worked_out])
    elif format == "csv":
        print(roster_csv(people), end="")
    else:
        for who in people:
            parts = [who.side]
            actions = actions_in_words(who)
            if actions:
                parts.append(f"Combat Actions {actions}")
            parts += [as_text(who.weapon), details(who)]
            print(f"{who.name}: {', '.join(filter(None, parts))}")


@app.command()
def sweep(
    file: Path,
    vary: Annotated[list[str], typer.Option(help='A number and its range, such as "Crowe actions=1..12". Up to two.')],
    measure: Annotated[str, typer.Option(help='A step, mark or time, such as "Crowe step 3"; or "Crowe standing".')],
    against: Annotated[str | None, typer.Option(help="A second moment: adds the margin over it.")] = None,
    chance: Annotated[bool, typer.Option("--chance", help="Add the measured shot's chance to hit.")] = False,
    format: TableFormat = "text",
    system: System = None,
    prepared: Prepared = False,
) -> None:
    """Play a scenario for every value of one or two numbers."""
    plan = sweeps.plan_sweep(_fight(file, system, prepared), vary, measure, against, chance)
    hide_progress = not sys.stderr.isatty()
    with typer.progressbar(sweeps.cells(plan), length=plan.size, file=sys.stderr, hidden=hide_progress) as running:
        header, rows = sweeps.as_rows(plan, list(running))
    if format == "json":
        _print_json([dict(zip(header, row, strict=True)) for row in rows])
    elif format == "csv":
        print(to_csv(header, rows), end="")
    else:
        for row in (header, *rows):
            texts = ("" if value is None else str(value) for value in row)
            # Each column is as wide as its heading, and at least 8 characters.
            padded = (text.ljust(max(len(heading), 8)) for text, heading in zip(texts, header, strict=True))
            print("  ".join(padded).rstrip())


@app.command("outcomes")
def left_standing(
    file: Path,
    until: Annotated[str | None, typer.Option(help='A time, step or mark, such as "6 s" (default: the end).')] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same sampled answer.")] = 0,
    format: Literal["text", "json"] = "text",
    system: System = None,
    prepared: Prepared = False,
) -> None:
    """Say who is left standing, when every unrolled shot hits or misses by its chance."""
    scenario = _fight(file, system, prepared)
    hide_progress = not sys.stderr.isatty()
    # Outcomes are counted exactly or, if there are too many, sampled. Each method gets its own progress bar.
    for method, improving in groupby(estimates(scenario, until, seed), lambda estimate: estimate.method):
        label = "Counting" if method is Method.EXACT else "Sampling"
        with typer.progressbar(length=100, label=label, file=sys.stderr, hidden=hide_progress) as bar:
            for estimate in improving:
                bar.update(max(0, int(100 * estimate.progress) - bar.pos))
    survival = Survival(estimate)
    if format == "json":
        print(survival.to_json())
    else:
        print(survival)


def main() -> None:
    """Runs the command. Bad input ends in a message and exit code 2, never in a traceback."""
    # Redirected output on Windows would otherwise be in a code page that lacks many names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    try:
        app()
    except ScenarioError as error:
        print(error, file=sys.stderr)
        if error.problems[0].need == ("play",):
            print("On the command line, add --prepared.", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        name = error.filename or "rulescore"
        print(f"{name}: {error.strerror}. Check the name and its permissions.", file=sys.stderr)
        sys.exit(2)
