from pathlib import Path
from typing import Annotated

import typer

from fraglab.cli import options
from fraglab.cli.endings import conclude
from fraglab.cli.evolve_vision import vision
from fraglab.cli.options import option

app = typer.Typer(no_args_is_help=True, help="Evolve bots.")
app.command()(vision)


@app.command()
def ctf(
    maps: options.Maps = None,
    opponent: Annotated[str | None, option(options.TEAM_HELP, default="stock")] = None,
    pool: Annotated[list[str] | None, option("Another team to train against. Repeatable.")] = None,
    pool_every: Annotated[
        int | None, option("Add the run's best team to the pool, each this many generations.")
    ] = None,
    generations: Annotated[int | None, option("How long to evolve.", default=200)] = None,
    captures: Annotated[
        int | None, option("End a run sooner, once either team has this many.")
    ] = None,
    runs: Annotated[int | None, option("Independent runs.", default=1)] = None,
    out: Annotated[Path | None, option("The run's folder.", default="runs/ctf-DATE-TIME")] = None,
    config: options.Config = None,
    learn: Annotated[
        str | None, option("Any of weapons, items and roles.", default="weapons,items")
    ] = None,
    observation: Annotated[
        str | None, option("What the networks see: rich or gerrits; by default, rich with cma.")
    ] = None,
    comms: Annotated[bool | None, option("Evolve signals between teammates.", "--comms")] = None,
    method: Annotated[str | None, option("ga, pso, cma, or none.", default="cma")] = None,
    population: Annotated[
        int | None, option("Genomes; by default the team's size, or for cma 6 times that.")
    ] = None,
    fitness: Annotated[
        str | None, option("personal, team or split; by default, team only with roles.")
    ] = None,
    capture_worth: Annotated[
        float | None, option("For team fitness: a capture's worth in frags.", default=30.0)
    ] = None,
    caution: Annotated[
        str | None,
        option("For team fitness: the weight of a capture conceded, or auto.", default=1.0),
    ] = None,
    mutation: Annotated[
        float | None, option("For ga: standard deviation of a mutation.", default=0.05)
    ] = None,
    crossover: Annotated[
        float | None, option("For ga: chance that a weight is averaged.", default=0.1)
    ] = None,
    sigma: Annotated[float | None, option("For cma: the first step size.", default=0.5)] = None,
    matches: Annotated[
        int | None,
        option("Matches for each genome in a generation; by default 1 for cma, or else 6 or so."),
    ] = None,
    minutes: options.Minutes = None,
    test_captures: options.TestCaptures = None,
    size: options.Size = None,
    skill: options.Skill = None,
    opponent_skill: options.OpponentSkill = None,
    world: options.World = None,
    extra_weapons: options.ExtraWeapons = None,
    game_dirs: options.GameDirs = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Evolve a capture-the-flag team's weapon, item and role choices (Gerrits 2009)."""
    from fraglab.api import runs as api

    fields = options.given(
        game_dirs, maps=maps, opponent=opponent, generations=generations, runs=runs, learn=learn,
        method=method, mutation=mutation, crossover=crossover, matches=matches, minutes=minutes,
        test_captures=test_captures, size=size, skill=skill, opponent_skill=opponent_skill,
        world=world, extra_weapons=extra_weapons, seed=seed, pool=pool, pool_every=pool_every,
        captures=captures, observation=observation, comms=comms, population=population,
        fitness=fitness, capture_worth=capture_worth, caution=caution, sigma=sigma,
    )  # fmt: skip
    result = api.evolve_ctf(out, config=config, **fields, **options.work(workers, scheduler))
    conclude(result, as_json)
