from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import difference_in_words, mean_in_words, notice, print_json, print_table

MEASURES = {  # the label, and the places shown
    "enemy_speed": ("Enemy's speed at the end, of 1", 2),
    "mean_kills": ("Last population's kills", 1),
    "test_kills": ("Kills at full speed, on fresh seeds", 1),
}


def parker(
    quick: Annotated[bool, option("A look in minutes: 3 runs of 100.", "--quick")] = False,
    runs: Annotated[int | None, option("Runs of each retina.", default=6)] = None,
    generations: Annotated[int | None, option("Each is 128 trials.", default=500)] = None,
    bar: options.Bar = None,
    test_trials: options.TestTrials = None,
    out: Annotated[Path | None, option("Its folder.", default="runs/parker-DATE-TIME")] = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """The graduated retina, the uniform one, and a blind control (Parker and Bryant 2008)."""
    from fraglab.cli.progress import ProgressDisplay
    from fraglab.experiments import parker
    from fraglab.experiments.run_folder import chosen_settings
    from fraglab.experiments.vision_settings import ParkerSettings

    fields = options.given(
        None, runs=runs, generations=generations, bar=bar, test_trials=test_trials, seed=seed
    )
    settings = chosen_settings(ParkerSettings, None, parker.QUICK | fields if quick else fields)
    out = out or options.new_run_folder("parker")
    with ProgressDisplay() as progress:
        result = parker.start(settings, out, workers, progress)
    report_parker(out, result, as_json)


def report_parker(folder: Path, result: Mapping[str, Any], as_json: bool) -> None:
    from fraglab.experiments.parker import ARMS
    from fraglab.report.parker_figures import draw_figures

    for path in draw_figures(folder, result["bar"]):
        notice(f"Drew {path}")
    if as_json:
        print_json({"folder": str(folder), **result})
        return
    arms = result["arms"].values()
    papers = [arm["published"] for arm in arms]
    rows = [
        ["Runs that reached the bar", *(f"{a['reached_bar']} of {len(a['runs'])}" for a in arms)],
        ["  in the paper", *("{reached_bar} of {runs}".format(**p) if p else "" for p in papers)],
        *(
            [label, *(mean_in_words(arm[key], places) for arm in arms)]
            for key, (label, places) in MEASURES.items()
        ),
    ]
    print_table(("", *ARMS.values()), rows)
    print(
        f"\nBetween the two retinas' runs at the bar, Fisher's p = {result['reached_bar_p']:.2g}."
    )
    for test in result["tests"]:
        pair = f"{test['first'].title()}, less {test['second']}"
        print(f"{pair}, in kills at full speed: {difference_in_words(test, scale=1)}")
    print("\nBrackets hold 95% intervals. Those three are paired t-tests, Holm-corrected.")
