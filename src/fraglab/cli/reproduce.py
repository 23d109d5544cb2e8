from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import difference_in_words, notice, print_json, print_table
from fraglab.cli.reproduce_bakkes import bakkes
from fraglab.cli.reproduce_parker import parker

QUESTIONS = {1: "What does the optimiser change?", 2: "What does communication change?"}
HEADINGS = ("", "Mean", "95% interval", "Thesis")
MEASURES = {  # the label and the format
    "break_even": ("Ahead for good after", ",.0f"),
    "captures_for": ("Final score, for", ",.0f"),
    "captures_against": ("Final score, against", ",.0f"),
    "overall_share": ("Overall share", ".0%"),
    "rate_for": ("Settled rate, for", ".1f"),
    "rate_against": ("Settled rate, against", ".1f"),
    "settled_share": ("Settled share", ".0%"),
    "test_share": ("Share on fresh seeds", ".0%"),
}

app = typer.Typer(no_args_is_help=True, help="Run a paper's whole protocol.")
app.command()(bakkes)
app.command()(parker)


@app.command()
def gerrits(
    quick: Annotated[bool, option("A look in minutes: 3 runs to 600 captures.", "--quick")] = False,
    maps: options.Maps = None,
    runs: Annotated[int | None, option("Runs of each method.", default=10)] = None,
    captures: Annotated[int | None, option("A run ends at this many.", default=4000)] = None,
    test_captures: options.TestCaptures = None,
    minutes: options.Minutes = None,
    out: Annotated[Path | None, option("Its folder.", default="runs/gerrits-DATE-TIME")] = None,
    world: options.World = None,
    game_dirs: options.GameDirs = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """GA, PSO and GA with communication, against two controls (Gerrits 2009)."""
    from fraglab.cli.progress import ProgressDisplay
    from fraglab.experiments import gerrits
    from fraglab.experiments.run_folder import chosen_settings
    from fraglab.experiments.settings import GerritsSettings

    fields = options.given(
        game_dirs, maps=maps, runs=runs, captures=captures, test_captures=test_captures,
        minutes=minutes, world=world, seed=seed,
    )  # fmt: skip
    settings = chosen_settings(GerritsSettings, None, gerrits.QUICK | fields if quick else fields)
    out = out or options.new_run_folder("gerrits")
    with ProgressDisplay() as progress:
        result = gerrits.start(settings, out, workers, progress)
    report_gerrits(out, result, as_json)


def report_gerrits(folder: Path, result: Mapping[str, Any], as_json: bool) -> None:
    from fraglab.experiments.gerrits_findings import ARMS
    from fraglab.report.gerrits_figures import draw_figures

    for path in draw_figures(folder):
        notice(f"Drew {path}")
    if as_json:
        print_json({"folder": str(folder), **result})
        return
    for name, arm in result["arms"].items():
        ahead = sum(run["break_even"] is not None for run in arm["runs"])
        print(f"{ARMS[name].title}: {ahead} of {len(arm['runs'])} runs ended ahead.")
        rows = [_row(arm, key) for key in MEASURES]
        print_table(HEADINGS, rows)
        print()
    print("The teams with communication, muted:")
    print_table(HEADINGS, [_row(result["muted"], "test_share")])
    print("\nOur rates are captures a game hour. The thesis does not give its unit.")
    titles = {name: arm.title for name, arm in ARMS.items()} | {"muted": "the same teams muted"}
    for number, question in QUESTIONS.items():
        print(f"\n{question}")
        for test in (test for test in result["tests"] if test["question"] == number):
            pair = f"{titles[test['first']]}, less {titles[test['second']]}"
            print(f"  {pair}: {MEASURES[test['measure']][0].lower()} {difference_in_words(test)}")
    print("\nDifferences are in points of share. Each p is from a paired t-test, Holm-corrected.")


def _row(arm: Mapping[str, Any], key: str) -> tuple[str, ...]:
    (label, style), figure = MEASURES[key], arm[key]
    mean, published = figure["mean"], (arm.get("published") or {}).get(key)
    return (
        label,
        "never" if mean is None else format(mean, style),
        " to ".join(format(end, style) for end in figure["ci95"] or []),
        "" if published is None else format(published, style),
    )
