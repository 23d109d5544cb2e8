from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.endings import conclude
from fraglab.cli.options import option

app = typer.Typer(no_args_is_help=True, help="Run a paper's whole protocol.")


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
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """GA, PSO and GA with communication, against two controls (Gerrits 2009)."""
    from fraglab.api import runs as api

    fields = options.given(
        game_dirs, maps=maps, runs=runs, captures=captures, test_captures=test_captures,
        minutes=minutes, world=world, seed=seed,
    )  # fmt: skip
    result = api.reproduce(
        "gerrits", out, quick=quick, **fields, **options.work(workers, scheduler)
    )
    conclude(result, as_json)


@app.command()
def bakkes(
    quick: Annotated[bool, option("A look in a minute or two: 10 runs to 200.", "--quick")] = False,
    sensitivity: Annotated[
        bool | None,
        option("Run the grid of readings: 16 runs to 200 points each.", "--sensitivity"),
    ] = None,
    reading: Annotated[
        str | None, option("Changes to TEAM's reading, such as shape=one,mutation=0.25.")
    ] = None,
    maps: Annotated[list[str] | None, option(options.MAP_HELP, "--map", default="strip")] = None,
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
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """TEAM and our own learner, between not learning and the best fixed table (Bakkes 2003)."""
    from fraglab.api import runs as api

    fields = options.given(
        game_dirs, maps=maps, opponents=opponents, runs=runs, points=points,
        search_points=search_points, size=size, world=world, seed=seed, reading=reading,
        sensitivity=sensitivity,
    )  # fmt: skip
    result = api.reproduce("bakkes", out, quick=quick, **fields, **options.work(workers, scheduler))
    conclude(result, as_json)


@app.command()
def parker(
    quick: Annotated[bool, option("A look in minutes: 3 runs of 100.", "--quick")] = False,
    runs: Annotated[int | None, option("Runs of each retina.", default=6)] = None,
    generations: Annotated[int | None, option("Each is 128 trials.", default=500)] = None,
    sensitivity: Annotated[
        bool | None, option("Vary the enemy's size, its contrast and the bar.", "--sensitivity")
    ] = None,
    room: Annotated[str | None, option("paper, plain or hard.", default="paper")] = None,
    enemy_size: options.EnemySize = None,
    contrast: options.Contrast = None,
    texture: options.Texture = None,
    portals: options.Portals = None,
    bar: options.Bar = None,
    test_trials: options.TestTrials = None,
    out: Annotated[Path | None, option("Its folder.", default="runs/parker-DATE-TIME")] = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """The graduated retina, the uniform one, and a blind control (Parker and Bryant 2008)."""
    from fraglab.api import runs as api

    fields = options.given(
        None, runs=runs, generations=generations, sensitivity=sensitivity, room=room,
        enemy_size=enemy_size, contrast=contrast, texture=texture, portals=portals, bar=bar,
        test_trials=test_trials, seed=seed,
    )  # fmt: skip
    result = api.reproduce("parker", out, quick=quick, **fields, **options.work(workers, scheduler))
    conclude(result, as_json)
