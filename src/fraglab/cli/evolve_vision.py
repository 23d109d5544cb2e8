from pathlib import Path
from typing import Annotated

from fraglab.cli import options
from fraglab.cli.endings import conclude
from fraglab.cli.options import option


def vision(
    retina: Annotated[
        str | None,
        option("graduated, uniform, evolved, moving, colour, or blind.", default="graduated"),
    ] = None,
    widths: Annotated[
        str | None, option("A graduated retina of your own: pixels from the centre, as 4,12,36.")
    ] = None,
    method: Annotated[
        str | None, option("cma, or ga: the paper's Queue GA.", default="cma")
    ] = None,
    start: Annotated[
        str | None, option("random, or teacher to imitate a script first.", default="random")
    ] = None,
    world: Annotated[str | None, option("arena or vizdoom.", default="arena")] = None,
    room: Annotated[
        str | None, option(options.ROOM_HELP, "--room", "--map", default="the world's first")
    ] = None,
    enemy_size: options.EnemySize = None,
    contrast: options.Contrast = None,
    texture: options.Texture = None,
    portals: options.Portals = None,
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
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Evolve an agent that aims from pixels (Parker and Bryant 2008)."""
    from fraglab.api import runs as api

    fields = options.given(
        None, retina=retina, widths=widths, method=method, start=start, world=world, room=room,
        enemy_size=enemy_size, contrast=contrast, texture=texture, portals=portals,
        generations=generations, runs=runs, bar=bar, test_trials=test_trials, seed=seed,
    )  # fmt: skip
    result = api.evolve_vision(out, config=config, **fields, **options.work(workers, scheduler))
    conclude(result, as_json)
