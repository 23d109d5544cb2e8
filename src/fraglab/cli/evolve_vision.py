import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import mean_in_words, print_json, print_table


def vision(
    retina: Annotated[
        str | None, option("graduated, uniform, evolved, or blind.", default="graduated")
    ] = None,
    widths: Annotated[
        str | None, option("A graduated retina of your own: pixels from the centre, as 4,12,36.")
    ] = None,
    method: Annotated[str | None, option("ga (the Queue GA) or cma.", default="ga")] = None,
    start: Annotated[
        str | None, option("random, or teacher to imitate a script first.", default="random")
    ] = None,
    world: Annotated[str | None, option("arena or vizdoom.", default="arena")] = None,
    room: Annotated[
        str | None, option(options.ROOM_HELP, "--room", "--map", default="the world's first")
    ] = None,
    generations: Annotated[
        int | None, option("Each is 128 trials.", default="500; in vizdoom, 30")
    ] = None,
    runs: Annotated[int | None, option("Independent runs.", default=1)] = None,
    bar: options.Bar = None,
    test_trials: options.TestTrials = None,
    out: Annotated[
        Path | None, option("The run's folder.", default="runs/vision-DATE-TIME")
    ] = None,
    config: options.Config = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Evolve an agent that aims from pixels (Parker and Bryant 2008)."""
    from fraglab.cli.progress import ProgressDisplay
    from fraglab.experiments import vision_run
    from fraglab.experiments.run_folder import chosen_settings
    from fraglab.experiments.vision_settings import VisionSettings

    fields = options.given(
        None, retina=retina, widths=widths, method=method, start=start, world=world, room=room,
        generations=generations, runs=runs, bar=bar, test_trials=test_trials, seed=seed,
    )  # fmt: skip
    settings = chosen_settings(VisionSettings, config, fields)
    out = out or options.new_run_folder("vision")
    with ProgressDisplay() as progress:
        result = vision_run.start(settings, out, workers, progress)
    print_vision(out, result, as_json)


def print_vision(folder: Path, result: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print_json({"folder": str(folder), **result})
        return
    runs = result["runs"]
    who = "the agents make" if len(runs) > 1 else "the agent makes"
    print(
        f"After {result['generations']} generations, {who} {mean_in_words(result['test_kills'])} "
        f"kills a trial.\nRandom play makes {mean_in_words(result['random_kills'])}. "
        "Both are on fresh seeds, at full difficulty; brackets hold 95% intervals.\n"
    )
    rows = [
        (
            n,
            mean_in_words(run["test_kills"]),
            f"{run['mean_kills']:.1f}",
            f"{run['enemy_speed']:.0%}",
        )
        for n, run in enumerate(runs, 1)
    ]
    print_table(("Run", "Kills in the test", "Last population's", "At difficulty"), rows)
    frames, seconds = result["frames"], result["play_seconds"]
    print(f"\nIt played {frames:,} frames in {seconds:,.1f} s: {frames / seconds:,.0f} a second.")
    print(f"\nTry next:\n  fraglab film {shlex.quote(str(folder))}")
