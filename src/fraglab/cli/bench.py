from typing import Annotated, Literal

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import print_json, print_table


def bench(
    map: Annotated[str | None, option(options.MAP_HELP, default="ps37ctf2 if installed")] = None,
    size: options.Size = None,
    minutes: options.Minutes = None,
    world: Annotated[
        Literal["quake3", "openarena"], option("The real game to set beside it.", default="quake3")
    ] = "quake3",
    cold: Annotated[
        bool, option("Also time a first start, with nothing compiled.", "--cold")
    ] = False,
    game_dirs: options.GameDirs = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Measure the arena's speed beside the real game's, its start-up time and its memory."""
    from fraglab.cli.progress import ProgressDisplay
    from fraglab.experiments.bench import measure
    from fraglab.experiments.settings import DEFAULT_REAL_MAP, MatchSettings
    from fraglab.files.documents import validate
    from fraglab.maps.catalogue import list_maps

    if map is None and DEFAULT_REAL_MAP in list_maps(game_dirs or [])[0]:
        map = DEFAULT_REAL_MAP
    fields = options.given(game_dirs, map=map, size=size, minutes=minutes, seed=seed)
    with ProgressDisplay() as progress:
        figures = measure(
            validate(MatchSettings, fields, "Options"), world, workers, cold, progress
        )
    if as_json:
        print_json(figures)
        return
    lines = {
        "speed": (
            "Arena, one core, networks on",
            "{speed:,.0f} × real time, {frame_microseconds:.1f} µs a frame",
        ),
        "stock_speed": ("Arena, one core, stock", "{stock_speed:,.0f} × real time"),
        "workers_speed": (
            "Arena, {workers} workers, networks on",
            "{workers_speed:,.0f} × real time, {scaling:.0%} of {workers} separate processes",
        ),
        "engine_speed": (
            "{engine_world}, one core, networks on",
            "{engine_speed:,.0f} × real time, {engine_kept:.0%} of stock",
        ),
        "engine_stock_speed": (
            "{engine_world}, one core, stock",
            "{engine_stock_speed:,.0f} × real time",
        ),
        "arena_to_engine": ("Arena to {engine_world}, networks on", "{arena_to_engine:.1f} to 1"),
        "peak_megabytes": ("Peak memory", "{peak_megabytes:.0f} MB"),
        "help_seconds": ("--help", "{help_seconds:.2f} s"),
        "start_seconds": ("Starting a match", "{start_seconds:.1f} s"),
        "first_start_seconds": ("The same, the first time", "{first_start_seconds:.0f} s"),
    }
    rows = [
        [text.format(**figures) for text in line]
        for key, line in lines.items()
        if figures[key] is not None
    ]
    print_table((figures["map"], "{size} against {size}".format(**figures)), rows)
    if figures["why_no_engine"]:
        print(f"\nThe real game was not measured. {figures['why_no_engine']}")
