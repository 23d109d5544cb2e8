from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import difference_in_words, notice, percent, print_json, print_table

Report = Mapping[str, Any]

STRETCHES = {"all": "all points", "first_30": "points 1 to 30", "50_to_150": "points 51 to 150"}
STATISTICS = ("median", "mean", "standard_deviation", "standard_error")


def bakkes(
    quick: Annotated[bool, option("A look in a minute or two: 10 runs to 200.", "--quick")] = False,
    maps: options.OpenMaps = None,
    opponents: Annotated[
        list[str] | None, option("Repeatable.", "--opponent", default="static and impatient")
    ] = None,
    runs: Annotated[int | None, option("Runs of each learner.", default=100)] = None,
    points: Annotated[int | None, option("Captures by both teams, in a run.", default=400)] = None,
    search_points: Annotated[
        int | None, option("Points to spend on finding each ceiling.", default=60_000)
    ] = None,
    out: Annotated[Path | None, option("Its folder.", default="runs/bakkes-DATE-TIME")] = None,
    size: options.SmallSize = None,
    world: options.World = None,
    game_dirs: options.GameDirs = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """TEAM and our own learner, between not learning and the best fixed table (Bakkes 2003)."""
    from fraglab.cli.progress import ProgressDisplay
    from fraglab.experiments import bakkes
    from fraglab.experiments.adapt_settings import BakkesSettings
    from fraglab.experiments.run_folder import chosen_settings

    fields = options.given(
        game_dirs, maps=maps, opponents=opponents, runs=runs, points=points,
        search_points=search_points, size=size, world=world, seed=seed,
    )  # fmt: skip
    settings = chosen_settings(BakkesSettings, None, bakkes.QUICK | fields if quick else fields)
    out = out or options.new_run_folder("bakkes")
    with ProgressDisplay() as progress:
        result = bakkes.start(settings, out, workers, progress)
    report_bakkes(out, result, as_json)


def report_bakkes(folder: Path, result: Report, as_json: bool) -> None:
    from fraglab.experiments.bakkes_findings import ARMS
    from fraglab.experiments.turning_points import DECISIVE_WINS, WINDOW, confidence
    from fraglab.report.bakkes_figures import draw_figures

    for path in draw_figures(folder, result):
        notice(f"Drew {path}")
    if as_json:
        print_json({"folder": str(folder), **result})
        return
    for report in result["opponents"]:
        print_table((f"Against {report['name']}", *ARMS.values(), "Thesis"), _rows(report))
        ceiling = report["ceiling"]
        print(f"\nThe ceiling is {percent(ceiling, 1)}, with {' '.join(ceiling['table'])}.")
        for test in report["tests"]:
            pair = f"{ARMS[test['first']]}, less {ARMS[test['second']]}"
            print(f"{pair}, over {STRETCHES[test['stretch']]}: {difference_in_words(test)}")
        print()
    print(
        f"The absolute turning point is at {DECISIVE_WINS} wins in {WINDOW}. One of two equal "
        f"teams stays below that in {confidence(DECISIVE_WINS):.1%} of windows."
    )
    print("Brackets hold 95% intervals. Each p is from a paired t-test, Holm-corrected.")


def _rows(report: Report) -> list[list[str]]:
    arms, thesis = list(report["arms"].values()), report["published"]

    def row(label: str, cell: Callable[[Report], str], published: str = "") -> list[str]:
        return [label, *map(cell, arms), published]

    rows = [
        [f"Share of {label}", *(percent(arm["shares"][name], 1) for arm in arms), ""]
        for name, label in STRETCHES.items()
    ]
    rows[0][-1] = f"{thesis['share']:.0%}" if thesis else ""
    rows.append(row("Gap closed by then", lambda a: percent(a.get("gap_closed", {"share": None}))))
    for kind in ("absolute", "relative"):
        columns = [_turns(source, f"{kind}_turning_point") for source in (*arms, thesis)]
        labels = [
            f"{kind.title()} turning point",
            *(f"  {s.replace('_', ' ')}" for s in STATISTICS),
        ]
        rows += map(list, zip(labels, *columns, strict=True))
    rows.append(row("Commonest roles at the end", lambda arm: " ".join(arm["table"])))
    rows.append(
        row("Opponent's switches a run", lambda a: f"{a['opponent_switches'] / a['runs']:.1f}")
    )
    return rows


def _turns(source: Report | None, key: str) -> list[str]:
    if not source:
        return [""] * (1 + len(STATISTICS))
    figures = (source[key][name] for name in STATISTICS)
    reached = f"{source[key]['reached']} of {source['runs']} runs"
    return [reached, *("-" if figure is None else f"{figure:.1f}" for figure in figures)]
