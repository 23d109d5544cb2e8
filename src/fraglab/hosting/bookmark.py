"""What a server goes on from: its place in the rotation, and the skill that suits each person."""

from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import Field

from fraglab.agents.even_game import Staircase
from fraglab.files.documents import Document, check_version, read_json, validate, write_json
from fraglab.hosting.clerk import Clerk
from fraglab.hosting.rotation import Rotation

FORMAT_VERSION = 1
REMEMBERED = 1000  # people, those who played last


class BookmarkFile(Document):
    format_version: Literal[1] = 1
    maps: list[str] = Field(default=[])
    place: int = Field(default=0, ge=0)
    skills: dict[str, Staircase] = Field(default={})


class Bookmark:
    def __init__(self, path: Path | None, rotation: Rotation, clerk: Clerk) -> None:
        self._path, self._clerk, self._saved = path, clerk, BookmarkFile()
        self._maps = [stop.map for stop in rotation.stops]
        if path and path.exists():
            check_version(fields := read_json(path), FORMAT_VERSION, str(path))
            self._saved = validate(BookmarkFile, fields, str(path))
        self.staircases = dict(self._saved.skills)
        self.place = self._saved.place % len(self._maps) if self._saved.maps == self._maps else 0

    def move_to(self, place: int) -> None:
        if self.place != place % len(self._maps):
            self.place = place % len(self._maps)
            self.save()

    def save(self) -> None:
        for name in list(self.staircases)[:-REMEMBERED]:
            del self.staircases[name]
        now = BookmarkFile(maps=self._maps, place=self.place, skills=self.staircases)
        if self._path and now != self._saved:
            self._saved = now
            self._clerk.write(partial(write_json, self._path, now.model_dump()))
