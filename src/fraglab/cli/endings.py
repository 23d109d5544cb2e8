"""What each kind of run prints when it ends."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fraglab.cli.output import Result, print_blocks, print_json
from fraglab.game.modes import MODES
from fraglab.report.words import count_of, share_in_words

if TYPE_CHECKING:
    from fraglab.report.story import Story


def conclude(result: Result, as_json: bool) -> None:
    from fraglab.report.runs import bakkes, gerrits, parker
    from fraglab.run_kinds import kind_of_run

    folder = Path(result["folder"])
    papers = {"gerrits": gerrits.tables, "bakkes": bakkes.tables, "parker": parker.tables}
    others = {"vision": _print_vision, "adapt": _print_adaptation, "player": _print_training}
    if as_json:
        print_json(result)
    elif (kind := kind_of_run(folder)) in papers:
        print_blocks(papers[kind](result))
    else:
        others.get(kind, _print_evolution)(folder, result)


def _settings_in(folder: Path) -> Any:
    from fraglab.run_kinds import EXPERIMENTS, kind_of_run
    from fraglab.runs.folder import SETTINGS, read_settings

    return read_settings(EXPERIMENTS[kind_of_run(folder)].settings, folder / SETTINGS)


def _print_story(story: "Story") -> None:
    print_blocks([f"{story.verdict} {story.answer}", *story.details])


def _print_evolution(folder: Path, result: Result) -> None:
    from fraglab.matches.settings import GameSettings
    from fraglab.report.repeat import flags_of
    from fraglab.report.runs.evolve import tested
    from fraglab.runs.given import is_stand_in
    from fraglab.runs.settings import without_derived

    settings = _settings_in(folder)
    generations = count_of(result["generations"], "generation")
    print(f"After {generations}, in fresh matches with sides alternating:")
    for run in result["runs"]:
        print(f"  {share_in_words(run)}")
    if len(result["runs"]) > 1:
        print(f"Run {result['best_run']} did best in training, so its team is the folder's team.")

    story = tested(settings, result)
    print(story.verdict, story.answer)
    limit, points = settings.point_limit, settings.points
    if result["generations"] < settings.generations:
        print(f"It ended at {limit} {points}. 'resume --{points}' raises that limit.")
    elif limit:
        print("It ran out of generations. 'resume --generations' raises that limit.")
    shared = GameSettings.model_fields.keys() - {"seed"}
    game = GameSettings(**without_derived(settings.model_dump(include={*shared, "derived"})))
    opponent = "FILE.py:NAME" if is_stand_in(settings.opponent) else settings.opponent
    command = ["fraglab", "match", str(folder), opponent, "--map", settings.maps[0]]
    command += flags_of(game, size=MODES[game.mode].usual_size)
    command += ["--replay", str(folder / "match.replay")]
    print(f"\nTry next:\n  {shlex.join(['fraglab', 'teams', 'show', str(folder)])}")
    print(f"  {shlex.join(command)}")


def _print_vision(folder: Path, result: Result) -> None:
    from fraglab.report.runs.vision import tested

    _print_story(tested(_settings_in(folder), result))
    print(f"\nTry next:\n  fraglab film {shlex.quote(str(folder))}")


def _print_training(folder: Path, result: Result) -> None:
    from fraglab.report.runs.player import tested
    from fraglab.teams.catalogue import built_in_team

    _print_story(tested(_settings_in(folder), result))
    name = shlex.quote(f"./{folder}" if built_in_team(str(folder)) else str(folder))
    mode = next(iter(result["tests"]))
    print(f"\nTry next:\n  fraglab evaluate {name} --mode {mode} --skill 5")
    print(f"  fraglab play {name} --mode {mode}")


def _print_adaptation(folder: Path, result: Result) -> None:
    from fraglab.report.runs.adapt import tested

    _print_story(tested(folder, _settings_in(folder), result))
    name, size = shlex.quote(str(folder)), len(result["runs"][0]["table"][0])
    print(f"\nTry next:\n  fraglab teams show {name} --size {size}\n  fraglab play {name}")
