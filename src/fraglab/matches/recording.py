"""Playing a match into a replay."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from fraglab.compiled import Array
from fraglab.errors import UserError
from fraglab.files import draft_of, writing_to
from fraglab.game.result import MatchResult
from fraglab.matches.runner import MatchRunner
from fraglab.replays.file import ReplayWriter, is_replay
from fraglab.replays.floor import survey_floor
from fraglab.replays.layout import Entrant
from fraglab.replays.recorder import Recorder, new_header
from fraglab.replays.reel import Followed, Reel, Watcher
from fraglab.state.level_cache import load_level
from fraglab.teams.players import describe_players
from fraglab.worlds.world import MatchSpec, TeamEntry

LONGEST_MINUTES = 120


@dataclass
class Recording:
    watcher: Watcher
    is_at_frag_limit: bool = False  # if so, the replay is whole though it is short


def record(runner: MatchRunner, spec: MatchSpec, path: Path) -> MatchResult:
    with recording(runner.settings.world, spec, path) as tape:
        result = runner.world.play(spec, tape.watcher)
        tape.is_at_frag_limit = spec.is_at_frag_limit(result.stats)
    return result


@contextmanager
def recording(world: str, spec: MatchSpec, path: Path) -> Iterator[Recording]:
    if spec.duration_ms > LONGEST_MINUTES * 60_000:
        raise UserError(f"A replay holds at most {LONGEST_MINUTES} minutes. Lower --minutes.")
    level = load_level(spec.map)
    floor, heights = survey_floor(level.routes.grid, level.terrain.solids)
    teams = list(map(_entrant, spec.entries))
    header = new_header(world, spec.map, spec.duration_ms, teams, floor, spec.frag_limit)
    followed = [Followed(has_policy=policy is not None) for policy in spec.policies]
    reel = Reel(solids=level.terrain.solids, followed=Array.table(Followed, followed))
    with _opened(path) as file:
        with writing_to(path):
            recorder = Recorder(ReplayWriter(file, header, heights), header, reel)
        # The match's own errors, such as a script's, are not the file's.
        yield (tape := Recording(Watcher(reel, writing_to(path)(recorder.catch_up))))
        writing_to(path)(recorder.finish)(tape.is_at_frag_limit)


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    """A match that is stopped leaves a replay that plays as far as it got, or else the old one."""
    with ExitStack() as stack:
        with writing_to(path):
            if (is_taken := path.is_file()) and not is_replay(path):
                raise UserError(f"{path} is there already, and is no replay. Choose another name.")
            file = (stack.enter_context(draft_of(path)) if is_taken else path).open("wb")
        stack.callback(writing_to(path)(file.close))
        yield file


def _entrant(entry: TeamEntry) -> Entrant:
    team = entry.team
    choices = {decision: team.way_of(decision) for decision in ("weapons", "items")}
    names = [policy and policy["name"] for policy in describe_players(team, entry.size)]
    who = {"name": team.name, "side": entry.side.value, "size": entry.size}
    return Entrant.model_validate({**who, **choices, "policies": names if any(names) else []})
