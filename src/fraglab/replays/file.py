"""A replay on disk: checked blocks, each of which can be used without those after it."""

import struct
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from fraglab.errors import UserError
from fraglab.files.documents import check_version, parse_json, validate
from fraglab.files.reading import opened
from fraglab.game.events import EventKind
from fraglab.game.result import MatchResult
from fraglab.game.rules import NOBODY
from fraglab.replays.layout import FORMAT_VERSION, NO_FLOOR, Header

MAGIC = b"fraglab replay\n"
HEADER, FLOOR, STRETCH, END = b"H", b"F", b"S", b"E"
MAX_BYTES = 1 << 30  # unpacked: some days of play
LARGEST_BLOCK = 32 << 20  # twice the largest floor

_HEAD = struct.Struct("<cII")  # the block's kind, its length and its CRC-32
_CHECK = struct.Struct("<I")  # the head's own, which tells a damaged length from a short file

Tables = Mapping[str, NDArray[Any]]
Layouts = Mapping[str, np.dtype[np.void]]


@dataclass(frozen=True)
class Replay:
    header: Header
    floor: NDArray[np.int32]
    tables: Tables
    is_whole: bool

    @property
    def players(self) -> NDArray[Any]:
        """By moment, then by player. Moment n is at n + 1 times `moment_ms`."""
        return self.tables["players"].reshape(-1, self.header.player_count)

    @property
    def duration_ms(self) -> int:
        played = len(self.players) * self.header.moment_ms
        return min(played, self.header.duration_ms)

    def points(self, until_ms: float = np.inf) -> list[int]:
        """By team."""
        return list(map(int, self._result(until_ms).points))

    def scores(self, until_ms: float = np.inf) -> list[int]:
        """By player: frags less suicides."""
        result, count = self._result(until_ms), self.header.player_count
        deaths = result.of_kind(EventKind.DEATH)
        suicides = deaths[(deaths["actor"] == NOBODY) | (deaths["actor"] == deaths["subject"])]
        frags = np.bincount(result.frags["actor"], minlength=count)
        return list(map(int, frags - np.bincount(suicides["subject"], minlength=count)))

    def _result(self, until_ms: float) -> MatchResult:
        header, (first, second) = self.header, self.header.teams
        events = self.tables["events"][self.tables["events"]["time_ms"] <= until_ms]
        kinds = [EventKind.__members__.get(name.upper(), -1) for name in header.names.events]
        events["kind"] = np.array(kinds)[events["kind"]]  # the file's numbers are its own
        return MatchResult((first.size, second.size), self.duration_ms, events, header.mode)


class ReplayWriter:
    """Whenever it stops, what it has written plays."""

    def __init__(self, file: BinaryIO, header: Header, floor: NDArray[np.int32]) -> None:
        self._file, self._header, self._names = file, header, list(header.tables())
        self._stretches = self._moments = 0
        file.write(MAGIC)
        self._write(HEADER, header.model_dump_json(exclude_defaults=True).encode())
        self._write(FLOOR, floor.astype("<i4").tobytes())

    def add(self, tables: Tables) -> None:
        self._moments += len(tables["players"]) // self._header.player_count
        if not self._moments:
            return
        ordered = [tables[name] for name in self._names]
        counts = np.array([self._stretches, *map(len, ordered)], "<u4").tobytes()
        self._stretches += 1
        self._write(STRETCH, b"".join((counts, *map(byte_planes, ordered))))

    def finish(self, is_at_frag_limit: bool = False) -> None:
        """Any other early end leaves a replay that was cut short, with all its moments."""
        played_ms = self._moments * self._header.moment_ms
        if played_ms >= self._header.duration_ms:
            self._write(END, b"")
        elif is_at_frag_limit:
            self._write(END, played_ms.to_bytes(4, "little"))

    def _write(self, kind: bytes, data: bytes) -> None:
        packed = zlib.compress(data, zlib.Z_BEST_SPEED)
        head = _HEAD.pack(kind, len(packed), zlib.crc32(packed))
        self._file.write(head + _CHECK.pack(zlib.crc32(head)) + packed)
        self._file.flush()


def byte_planes(rows: NDArray[Any]) -> bytes:
    """Each row's first byte, and then each row's second: that packs far tighter."""
    return rows.view(np.uint8).reshape(-1, rows.itemsize).T.tobytes()


def is_replay(path: Path) -> bool:
    with path.open("rb") as file:
        return MAGIC.startswith(file.read(len(MAGIC)))


def read_replay(path: Path) -> Replay:
    with opened(path, MAX_BYTES) as file:
        if not MAGIC.startswith(file.read(len(MAGIC))):
            raise UserError(
                f"{path} is not a replay. 'fraglab match TEAM TEAM --replay FILE' makes one."
            )
        try:
            return _replay_of(file, path)
        except (ValueError, zlib.error) as error:
            raise UserError(f"{path} is damaged: {error}.") from error


def _blocks(file: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    """Those that are all there, still packed."""
    start = file.seek(len(MAGIC))
    while len(head := file.read(_HEAD.size + _CHECK.size)) == _HEAD.size + _CHECK.size:
        kind, length, check = _HEAD.unpack_from(head)
        if _CHECK.pack(zlib.crc32(head[: _HEAD.size])) != head[_HEAD.size :]:
            raise ValueError(f"the head of the block at byte {start:,} fails its checksum")
        if length > LARGEST_BLOCK:
            raise ValueError(f"the block at byte {start:,} has over {LARGEST_BLOCK >> 20} MB")
        if len(packed := file.read(length)) < length:
            return
        if zlib.crc32(packed) != check:
            raise ValueError(f"the block at byte {start:,} fails its checksum")
        if kind == END and file.read(1):
            raise ValueError("it goes on after its end")
        start = file.tell()
        yield kind, packed


def _unpacked(packed: bytes) -> bytes:
    if len(block := zlib.decompressobj().decompress(packed, LARGEST_BLOCK + 1)) > LARGEST_BLOCK:
        raise ValueError(f"a block unpacks to over {LARGEST_BLOCK >> 20} MB")
    return block


def _replay_of(file: BinaryIO, path: Path) -> Replay:
    blocks = _blocks(file)

    def expect(wanted: bytes) -> bytes:
        kind, packed = next(blocks, (None, b""))
        if kind is None:
            raise UserError(f"{path} was cut short before any play, so there is nothing to show.")
        if kind != wanted:
            raise ValueError("its blocks are out of order")
        return packed

    fields = parse_json(_unpacked(expect(HEADER)), f"The header of {path}")
    check_version(fields, FORMAT_VERSION, str(path))
    header = validate(Header, fields, f"The header of {path}")
    floor = np.frombuffer(_unpacked(expect(FLOOR)), "<i4")
    floor, layouts = floor.reshape(header.floor.rows, header.floor.columns), header.tables()
    # A small file can unpack to a huge one, so it is measured before any of its play is kept.
    size, end_ms = _size_of(expect(STRETCH), layouts), None
    for kind, packed in blocks:
        if kind not in (STRETCH, END):
            raise ValueError("its blocks are out of order")
        if kind == END:
            end_ms = int.from_bytes(_unpacked(packed), "little") or header.duration_ms
        elif (size := size + _size_of(packed, layouts)) > MAX_BYTES:
            raise UserError(f"{path} is too large: it unpacks to over {MAX_BYTES >> 20:,} MB.")
    stretches = (_unpacked(packed) for kind, packed in _blocks(file) if kind == STRETCH)
    parts = zip(*(_tables_of(n, block, layouts) for n, block in enumerate(stretches)), strict=True)
    tables = dict(zip(layouts, map(np.concatenate, parts), strict=True))
    replay = Replay(header, floor, tables, is_whole=end_ms is not None)
    _check(replay, end_ms or 0)
    return replay


def _size_of(stretch: bytes, layouts: Layouts) -> int:
    """Unpacked, by the counts at its start."""
    start = zlib.decompressobj().decompress(stretch, 4 * (1 + len(layouts)))
    _, *counts = np.frombuffer(start, "<u4", 1 + len(layouts)).tolist()
    rows = zip(counts, layouts.values(), strict=True)
    return len(start) + sum(int(count) * layout.itemsize for count, layout in rows)


def _tables_of(number: int, block: bytes, layouts: Layouts) -> list[NDArray[Any]]:
    head, tables = np.frombuffer(block, "<u4", 1 + len(layouts)), []
    (own_number, *counts), start = head.tolist(), head.nbytes
    if own_number != number:
        raise ValueError(f"stretch {own_number} lies where stretch {number} should")
    for count, layout in zip(counts, layouts.values(), strict=True):
        planes = np.frombuffer(block, np.uint8, count * layout.itemsize, start)
        start += len(planes)
        tables.append(planes.reshape(layout.itemsize, count).T.ravel().view(layout))
    if start < len(block):
        raise ValueError(f"stretch {number} is longer than its tables")
    return tables


def _check(replay: Replay, end_ms: int) -> None:
    header, names = replay.header, replay.header.names
    count, tables = header.player_count, replay.tables
    if (
        not len(tables["players"])
        or len(tables["players"]) % count
        or len(tables["thoughts"]) % count
    ):
        raise ValueError("its rows do not fit its teams")
    if replay.duration_ms < end_ms:
        raise ValueError("a stretch of play is missing")
    if (replay.floor == NO_FLOOR).all():
        raise ValueError("its map has no floor")
    for table, column, end in (
        ("players", "weapon", len(names.causes)),
        ("players", "order", len(names.orders)),
        ("players", "activity", len(names.activities)),
        ("thoughts", "chosen_item", len(names.items)),
        ("items", "kind", len(names.items)),
        ("missiles", "weapon", len(names.causes)),
        ("events", "kind", len(names.events)),
        ("events", "actor", count),
        ("events", "subject", count),
        ("minds", "player", count),
        ("minds", "enemy", count),
        ("minds", "item", len(names.items)),
        ("minds", "attention", len(names.attentions)),
        ("minds", "destination", len(names.destinations)),
        ("minds", "sound", len(names.sounds)),
    ):
        if table not in tables:  # of an older version
            continue
        least = 0 if column in ("kind", "player") else NOBODY
        if ((tables[table][column] < least) | (tables[table][column] >= end)).any():
            raise ValueError(f"a '{column}' in its {table} is out of range")
