"""Playing a match into a replay."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from fraglab.agents.policy import PolicySpec
from fraglab.errors import UserError
from fraglab.files import draft_of, writing_to
from fraglab.game.modes import ModeName
from fraglab.game.result import MatchResult
from fraglab.matches.runner import MatchRunner
from fraglab.replays.file import ReplayWriter, is_replay
from fraglab.replays.floor import survey_floor
from fraglab.replays.layout import Entrant
from fraglab.replays.mind_reading import follow_policy
from fraglab.replays.recorder import Recorder, new_entrant, new_header
from fraglab.replays.reel import Reel, Watcher
from fraglab.state.level_cache import load_level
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
    teams = [_entrant(entry, spec.mode) for entry in spec.entries]
    header = new_header(world, spec.map, spec.duration_ms, teams, floor, spec.frag_limit)
    reel = Reel(solids=level.terrain.solids)
    for number, policy in enumerate(spec.policies):
        follow_policy(reel.followed[number], policy, spec.mode)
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


def _entrant(entry: TeamEntry, mode: ModeName) -> Entrant:
    controllers = map(entry.controller, range(entry.size))
    policies = [each if isinstance(each, PolicySpec) else None for each in controllers]
    return new_entrant(entry.team, entry.side, policies, mode)
