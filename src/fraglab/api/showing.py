"""Pages and films. What draws them is slow to import, so each function brings in its own."""

import logging
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from fraglab.agents.vision.agent import AGENT_FILE, read_agent
from fraglab.api.arguments import listed, optional_path, path_of
from fraglab.api.options import PathLike, RunLike, settings_of, takes
from fraglab.errors import UserError
from fraglab.files import is_folder
from fraglab.maps.catalogue import MapSource, find_map, list_maps
from fraglab.replays.file import Replay, read_replay
from fraglab.report.picture_files import PAGE_FORMATS, check_path
from fraglab.report.settings import GIF_SECONDS, LONGEST_GIF_SECONDS, FilmSettings, VideoSettings
from fraglab.report.words import clock
from fraglab.training.vision.settings import world_of

log = logging.getLogger(__name__)


def write_report(*folders: RunLike | Iterable[RunLike], out: PathLike | None = None) -> Path:
    """Write a page about a run, or one that compares several. Gives its path."""
    from fraglab.report import reports
    from fraglab.run_kinds import kind_of_run

    paths = [path_of(folder, "folders") for given in folders for folder in listed(given)]
    if not paths:
        raise UserError("A report needs at least one run's folder.")
    for path in paths:
        kind_of_run(path)  # what is no run is refused before anything is written
    usual_folder = paths[0] if len(paths) == 1 else Path()
    page = optional_path(out, "out") or usual_folder / reports.REPORT_FILE
    check_path(page, PAGE_FORMATS)
    reports.write_report(page, paths)
    return page


@takes(VideoSettings.options())
def watch(
    replay: PathLike,
    *,
    out: PathLike | None = None,
    video: PathLike | None = None,
    **options: Any,
) -> Path:
    """Write a replay's page, or else a `video` of it. Gives the path of what it wrote."""
    file = path_of(replay, "replay")
    out, video = optional_path(out, "out"), optional_path(video, "video")
    settings = settings_of(VideoSettings, options)
    if video and out:
        raise UserError("--video names its own file, so leave out --out.")
    if not video and settings.model_fields_set - {"game_dirs", "map"}:
        raise UserError("--eyes, --start and --seconds need --video.")
    played, target = read_replay(file), video or out or file.with_name(f"{file.name}.html")
    if not played.is_whole:
        log.warning("%s was cut short. It plays to %s.", file, clock(played.duration_ms // 1000))
    if target.resolve() == file.resolve():
        raise UserError(f"{target} is the replay itself. Choose another name.")
    if not video:
        from fraglab.report.viewer import write_viewer

        check_path(target, PAGE_FORMATS)
        write_viewer(target, played, _map_for_page(played, settings))
        return target

    from fraglab.report.replay_film import film_from_above, film_through_eyes
    from fraglab.report.video import check_video_path

    check_video_path(target)
    span = _span(played, target, settings.start, settings.seconds)
    if settings.eyes:
        viewer = _player(played, settings.eyes)
        film_through_eyes(target, played, *span, viewer, _map_of(played, settings))
    else:
        film_from_above(target, played, *span)
    log.info("It runs from %s to %s.", *(clock(end // 1000) for end in span))
    return target


@takes(FilmSettings.options())
def film(agent: RunLike, *, out: PathLike | None = None, **options: Any) -> Path:
    """Film a trial of a vision agent: its view, beside its retina's. Gives the film's path."""
    from fraglab.report.agent_film import film_agent

    path = path_of(agent, "agent")
    found = read_agent(path)
    settings = settings_of(FilmSettings, options)
    room, enemy_speed = settings.room or found.room, settings.enemy_speed
    if world_of(room) != "arena" and enemy_speed != 1:
        raise UserError(f"--enemy-speed is for the arena's rooms, not {room}.")
    if world_of(room) != "arena" and found.colour:
        raise UserError(f"The agent sees colour, and {room} is drawn in grey.")
    file = path / AGENT_FILE if is_folder(path) else path
    target = optional_path(out, "out") or file.with_suffix(".gif")
    kills = film_agent(target, found, room, settings.seed, enemy_speed, not settings.grey)
    log.info("Kills: %d.", kills)
    return target


def _span(replay: Replay, video: Path, start: float, seconds: float | None) -> tuple[int, int]:
    if 1000 * start >= replay.duration_ms:
        raise UserError(f"The replay lasts only {replay.duration_ms / 1000:g} s. Lower --start.")
    if video.suffix.lower() == ".gif" and (seconds := seconds or GIF_SECONDS) > LONGEST_GIF_SECONDS:
        raise UserError(f"A GIF lasts at most {LONGEST_GIF_SECONDS} s. An MP4 has no limit.")
    last_ms = 1000 * (start + seconds) if seconds else replay.duration_ms
    return round(1000 * start), round(min(last_ms, replay.duration_ms))


def _map_of(replay: Replay, settings: VideoSettings) -> MapSource:
    source = find_map(settings.map or replay.header.map, settings.game_folders, replay.header.mode)
    if source.digest() != replay.header.map_digest:
        log.warning(
            "%s is not the very map that was played on, so walls may be amiss.", source.name
        )
    return source


def _map_for_page(replay: Replay, settings: VideoSettings) -> MapSource | None:
    """A page can do without, unless one was asked for."""
    if settings.map:
        return _map_of(replay, settings)
    known, _ = list_maps(settings.game_folders)
    source = known.get(replay.header.map.lower())
    if source and source.digest() == replay.header.map_digest:
        return replace(source, mode=replay.header.mode)
    log.info(
        "The map that was played on is not here, so a player's view has floors but no walls. "
        "--map or --game-dir finds it."
    )
    return None


def _player(replay: Replay, name: str) -> int:
    from fraglab.replays.looks import player_looks

    def bare(text: str) -> str:
        return re.sub(r"[\s_-]", "", text.lower()).removeprefix("[bot]")

    names = [bare(looks.name) for looks in player_looks(replay.header)]
    if (wanted := bare(name)) not in names:
        raise UserError(f"The replay has no player '{name}', only {', '.join(names)}.")
    return names.index(wanted)
