"""A file that is too large, or wrong all through, is refused in little memory."""

import json
import struct
import tracemalloc
import zipfile
import zlib
from pathlib import Path

import pytest

from fraglab.agents.vision.agent import read_agent
from fraglab.errors import UserError
from fraglab.hosting.game_log import GameLog
from fraglab.replays import file as replays
from fraglab.teams.catalogue import read_team
from fraglab.training.adapt.run import read_wins
from fraglab.training.vision.run import read_generations

REPLAY = Path(__file__).parents[1] / "replays/version-1.replay"
MANY = 50_000


def peak_megabytes(read, path, cause):
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match=cause) as refusal:
            read(path)
        assert len(str(refusal.value)) < 1000
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "read", "cause"),
    [
        ("match.replay", replays.read_replay, "may have 1,024 MB"),
        ("games.csv", lambda path: GameLog(path).games(), "may have 4,096 MB"),
        ("generations.csv", lambda path: read_generations(path.parent), "may have 4,096 MB"),
        ("checkpoint.npz", lambda path: read_wins(path.parent), "is damaged"),
    ],
)
def test_5_gb_are_refused_unread(name, read, cause, tmp_path):
    with (tmp_path / name).open("wb") as file:
        file.truncate(5 << 30)  # it takes no room
    assert peak_megabytes(read, tmp_path / name, cause) < 5


@pytest.mark.parametrize(
    ("events", "cause"), [(1 << 17, "unpacks to over 1,024 MB"), (0, "longer than its tables")]
)
def test_a_replay_that_unpacks_to_too_much_is_not_kept(events, cause, tmp_path):
    """An event has 8 bytes, so each of these stretches has a megabyte, and may own up to it."""
    packed = zlib.compress(struct.pack("<6I", 0, 0, 0, 0, 0, events) + bytes(1 << 20))
    head = struct.pack("<cII", b"S", len(packed), zlib.crc32(packed))
    replay = replays.read_replay(REPLAY)
    with (path := tmp_path / "match.replay").open("wb") as file:
        replays.ReplayWriter(file, replay.header, replay.floor)
        file.write((head + struct.pack("<I", zlib.crc32(head)) + packed) * 5000)
    assert peak_megabytes(replays.read_replay, path, cause) < 10


def test_nor_is_a_checkpoint(tmp_path):
    with zipfile.ZipFile(tmp_path / "checkpoint.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.npy", bytes(20 << 20))
    assert peak_megabytes(read_wins, tmp_path, "is damaged") < 5


@pytest.mark.parametrize(
    ("read", "fields", "cause"),
    [
        (read_team, {"members": [{"weapons": ["x"] * MANY}]}, r"'members #1.weapons #1' should"),
        (read_team, {"members": [{"items": [2e6] * MANY}]}, "less than or equal to 1000000"),
        (read_team, {"learning": {"memory": {"sums": ["x"] * MANY}}}, "valid number"),
        (read_team, {"learning": {"memory": dict.fromkeys(range(MANY), 0)}}, "50,000 parts"),
        (read_team, dict.fromkeys(range(MANY), 0), "50,002 keys"),
        (read_team, {"members": [{}] * 1_000_001}, "too large"),
        (read_agent, {"blocks": [[0, 1]], "weights": ["x"] * MANY}, "'weights #1' should"),
    ],
    ids=range(7),
)
def test_many_mistakes_cost_no_more_than_one(read, fields, cause, tmp_path, monkeypatch):
    """A report on each of 50,000 would take 30 MB or more."""
    monkeypatch.setattr("fraglab.files.documents.MAX_JSON_BYTES", 5 << 20)  # the read's buffer
    (path := tmp_path / "it.json").write_text(
        json.dumps({"format_version": 1, "name": "a"} | fields)
    )
    assert peak_megabytes(read, path, cause) < 20
