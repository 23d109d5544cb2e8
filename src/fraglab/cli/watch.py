import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import notice, show_page
from fraglab.errors import UserError
from fraglab.report.words import clock

if TYPE_CHECKING:
    from fraglab.replays.file import Replay

GIF_SECONDS, LONGEST_GIF_SECONDS = 20, 120  # its frames are all held in memory


def watch(
    file: Annotated[Path, typer.Argument(help="A replay, from 'fraglab match --replay'.")],
    out: Annotated[Path | None, option("The page.", default="FILE.html")] = None,
    opens: options.Opens = True,
    video: Annotated[Path | None, option("Write this .mp4 or .gif in place of a page.")] = None,
    eyes: Annotated[
        str | None, option("Film through this bot's eyes, such as red1.", default="from above")
    ] = None,
    start: Annotated[int | None, option("The video's first second.", default=0, min=0)] = None,
    seconds: Annotated[
        int | None, option("The video's length.", default=f"all; for a GIF, {GIF_SECONDS}", min=1)
    ] = None,
    map: Annotated[str | None, option("For --eyes: the map, if its name does not find it.")] = None,
    game_dirs: options.GameDirs = None,
) -> None:
    """Open a replay in the browser, or make a video of it."""
    from fraglab.replays.file import read_replay
    from fraglab.report.picture_files import PAGE_FORMATS, check_path

    if video and out:
        raise UserError("--video names its own file, so leave out --out.")
    if not video and options.given(None, eyes=eyes, start=start, seconds=seconds, map=map):
        raise UserError("--eyes, --start, --seconds and --map need --video.")
    replay = read_replay(file)
    if not replay.is_whole:
        notice(f"{file} was cut short. It plays to {clock(replay.duration_ms // 1000)}.")
    if (target := video or out or file.with_name(f"{file.name}.html")).resolve() == file.resolve():
        raise UserError(f"{target} is the replay itself. Choose another name.")
    if not video:
        from fraglab.report.viewer import write_viewer

        check_path(target, PAGE_FORMATS)
        write_viewer(target, replay)
        show_page(target, opens)
        return

    from fraglab.maps.catalogue import find_map
    from fraglab.report.replay_film import film_from_above, film_through_eyes
    from fraglab.report.video import check_video_path

    check_video_path(video)
    span = _span(replay, video, start or 0, seconds)
    if eyes:
        viewer, source = _bot(replay, eyes), find_map(map or replay.header.map, game_dirs or [])
        film_through_eyes(video, replay, *span, viewer, source)
    else:
        film_from_above(video, replay, *span)
    print(f"Filmed {video}, from {clock(span[0] // 1000)} to {clock(span[1] // 1000)}.")


def _span(replay: "Replay", video: Path, start: int, seconds: int | None) -> tuple[int, int]:
    if 1000 * start >= replay.duration_ms:
        raise UserError(f"The replay lasts only {replay.duration_ms / 1000:g} s. Lower --start.")
    if video.suffix.lower() == ".gif" and (seconds := seconds or GIF_SECONDS) > LONGEST_GIF_SECONDS:
        raise UserError(f"A GIF lasts at most {LONGEST_GIF_SECONDS} s. An MP4 has no limit.")
    last_ms = 1000 * (start + seconds) if seconds else replay.duration_ms
    return 1000 * start, min(last_ms, replay.duration_ms)


def _bot(replay: "Replay", name: str) -> int:
    teams = replay.header.teams
    names = [f"{('red', 'blue')[team.side]}{n + 1}" for team in teams for n in range(team.size)]
    if (wanted := re.sub(r"[\s_-]", "", name.lower())) not in names:
        raise UserError(f"The replay has no bot '{name}', only {', '.join(names)}.")
    return names.index(wanted)
