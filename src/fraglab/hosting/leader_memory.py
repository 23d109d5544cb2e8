"""What a server's leaders have learned: kept from game to game, and in a file if there is one."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Literal

from fraglab.errors import UserError
from fraglab.files import locked
from fraglab.files.documents import Document, check_version, read_json, validate, write_json
from fraglab.game.rules import Side
from fraglab.hosting.clerk import Clerk
from fraglab.teams.learning import Learning
from fraglab.teams.online_leader import OnlineLeader
from fraglab.worlds.world import TeamEntry

FORMAT_VERSION = 1


class MemoryFile(Document):
    format_version: Literal[1]
    leaders: dict[str, Learning]  # by side, team and learner


class LeaderMemory:
    def __init__(self, path: Path | None, seed: int, clerk: Clerk) -> None:
        self._path, self._seed, self._games, self._clerk = path, seed, 0, clerk
        self._leaders: dict[str, Learning] = {}
        self._playing: list[tuple[TeamEntry, OnlineLeader]] = []

    @contextmanager
    def opened(self) -> Iterator[None]:
        """It is saved at the end, however that comes."""
        if not self._path:
            yield
            return
        if self._path.is_dir():
            raise UserError(
                f"{self._path} is a folder. --memory names a file, such as memory.json."
            )
        with locked(self._path.with_name(f".{self._path.name}.lock"), f"with {self._path}"):
            if self._path.exists():
                fields = read_json(self._path)
                if "leaders" not in fields:
                    raise UserError(f"{self._path} is no memory file: it has no 'leaders'.")
                check_version(fields, FORMAT_VERSION, str(self._path))
                self._leaders = validate(MemoryFile, fields, str(self._path)).leaders
            try:
                yield
            finally:
                self.save()
                self._clerk.catch_up()

    def new_game(self, matchup: Sequence[TeamEntry], map_name: str) -> dict[Side, OnlineLeader]:
        """The engine is waiting, so this must not touch the disk."""
        self._take_notes()
        self._games, self._playing = self._games + 1, []
        for entry in matchup:
            team = entry.team
            if team.learning and (known := self._leaders.get(_key(entry, team.learning))):
                team = team.remembering(known.memory)
            if online_leader := team.new_online_leader(
                (self._seed, self._games, entry.side), map_name
            ):
                self._playing.append((entry, online_leader))
        return {entry.side: online_leader for entry, online_leader in self._playing}

    def save(self) -> None:
        self._take_notes()
        if self._path and self._playing:
            leaders = {key: x.model_dump(exclude_none=True) for key, x in self._leaders.items()}
            fields = {"format_version": FORMAT_VERSION, "leaders": leaders}
            self._clerk.write(partial(write_json, self._path, fields))

    def _take_notes(self) -> None:
        for entry, online_leader in self._playing:
            if learning := entry.team.learning:
                learned = {"memory": online_leader.notes()["memory"]}
                self._leaders[_key(entry, learning)] = learning.model_copy(update=learned)


def _key(entry: TeamEntry, learning: Learning) -> str:
    """Trained teams often share a name, so each is known by what it knew at the start."""
    known = json.dumps(learning.memory, sort_keys=True).encode()
    team = hashlib.sha256(known).hexdigest()[:12] if learning.memory else entry.team.name
    return f"{entry.side.name.lower()} {team} {learning.learner}"
