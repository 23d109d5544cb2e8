from pathlib import Path
from typing import Annotated

from fraglab.cli import options
from fraglab.cli.endings import conclude
from fraglab.cli.options import option


def adapt(
    learner: Annotated[
        str | None, option("thompson, team (Bakkes's) or none; by default the team's, or thompson.")
    ] = None,
    opponents: Annotated[
        list[str] | None, option(f"{options.TEAM_HELP} Repeatable.", "--opponent", default="quake3")
    ] = None,
    maps: options.OpenMaps = None,
    points: Annotated[int | None, option("Captures by both teams, in a run.", default=400)] = None,
    runs: Annotated[int | None, option("Independent runs.", default=1)] = None,
    team: Annotated[
        str | None, option("Whose weapons, items and leader to start from.", default="static")
    ] = None,
    goal: Annotated[str | None, option("win, or even for a close score; by default win.")] = None,
    roles: Annotated[
        str | None,
        option("Roles on offer in each flag state besides the team's own, such as GH,M,H,GH."),
    ] = None,
    time_cap: Annotated[
        float | None, option("For team: the cap on time scaling; by default 1.")
    ] = None,
    reading: Annotated[
        str | None,
        option("For team: changes to the default reading, such as shape=one,mutation=1."),
    ] = None,
    change_every: Annotated[
        int | None, option("Points until the next map and opponent; by default, equal parts.")
    ] = None,
    out: Annotated[Path | None, option("The run's folder.", default="runs/adapt-DATE-TIME")] = None,
    config: options.Config = None,
    minutes: Annotated[
        float | None, option("Game time between changes of side.", default=60)
    ] = None,
    size: options.SmallSize = None,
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
    """Let a leader learn its team's roles during play (Bakkes 2003)."""
    from fraglab.api import runs as api

    fields = options.given(
        game_dirs, learner=learner, opponents=opponents, maps=maps, points=points, runs=runs,
        team=team, goal=goal, roles=roles, time_cap=time_cap, change_every=change_every,
        minutes=minutes, size=size, skill=skill, opponent_skill=opponent_skill, world=world,
        extra_weapons=extra_weapons, seed=seed, reading=reading,
    )  # fmt: skip
    result = api.adapt(out, config=config, **fields, **options.work(workers, scheduler))
    conclude(result, as_json)
