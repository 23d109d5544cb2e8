from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from fraglab.errors import UserError
from fraglab.replays.file import END, ReplayWriter, read_replay

# Made by `fraglab match champion stock --map keep --size 2 --minutes 0.5 --replay`.
VERSION_1 = Path(__file__).with_name("version-1.replay")


def read(tmp_path, data):
    (path := tmp_path / "match.replay").write_bytes(data)
    return read_replay(path)


def test_a_version_1_replay_opens_whole():
    replay = read_replay(VERSION_1)
    assert (replay.is_whole, replay.header.map, replay.players.shape) == (True, "keep", (300, 4))
    assert [team.name for team in replay.header.teams] == ["champion", "stock"]


def test_one_that_was_cut_short_plays_as_far_as_it_goes(tmp_path):
    data, whole, lengths = VERSION_1.read_bytes(), read_replay(VERSION_1), []
    for end in [*range(0, len(data), 97), len(data) - 1]:
        try:
            part = read(tmp_path, data[:end])
        except UserError as error:
            assert "cut short before any play" in str(error) and not lengths
            continue
        assert not part.is_whole
        assert np.array_equal(part.players, whole.players[: len(part.players)])
        lengths.append(part.duration_ms)
    assert list(dict.fromkeys(lengths)) == [10_000, 20_000, 30_000]


def test_any_changed_byte_is_refused(tmp_path):
    data = VERSION_1.read_bytes()
    for place in [*range(40), *range(40, len(data), 61), *range(len(data) - 40, len(data))]:
        with pytest.raises(UserError, match=r"fails its checksum|is not a replay"):
            read(tmp_path, data[:place] + bytes([data[place] ^ 0x10]) + data[place + 1 :])
    with pytest.raises(UserError, match="goes on after its end"):
        read(tmp_path, data + b"more")


def test_a_repeated_stretch_is_refused(tmp_path):
    data = VERSION_1.read_bytes()
    start = len(b"fraglab replay\n")
    for _ in ("header", "floor", "first stretch"):
        block = data[start : start + 13 + int.from_bytes(data[start + 1 : start + 5], "little")]
        start += len(block)
    with pytest.raises(UserError, match="stretch 0 lies where stretch 1 should"):
        read(tmp_path, data[:start] + block + data[start:])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 5}, "Upgrade fraglab"),
        ({"duration_ms": 40_000}, "a stretch of play is missing"),
    ],
)
def test_one_that_does_not_hang_together_is_refused_with_its_cause(tmp_path, change, cause):
    replay = read_replay(VERSION_1)
    with (tmp_path / "odd.replay").open("wb") as file:
        writer = ReplayWriter(file, replay.header.model_copy(update=change), replay.floor)
        writer.add(defaultdict(lambda: np.zeros(0), replay.tables))
        writer._write(END, b"")
    with pytest.raises(UserError, match=cause):
        read_replay(tmp_path / "odd.replay")


def test_a_match_that_ends_early_leaves_all_its_moments(tmp_path):
    replay = read_replay(VERSION_1)
    longer = replay.header.model_copy(update={"duration_ms": 40_000})

    def finished(tables):
        with (tmp_path / "early.replay").open("wb") as file:
            writer = ReplayWriter(file, longer, replay.floor)
            writer.add(tables)
            writer.finish()
        return read_replay(tmp_path / "early.replay")

    early = finished(replay.tables)
    assert (early.is_whole, early.duration_ms) == (False, 30_000)
    with pytest.raises(UserError, match="cut short before any play"):
        finished({name: rows[:0] for name, rows in replay.tables.items()})


def test_one_that_its_frag_limit_ended_is_whole_only_with_its_last_stretch(tmp_path):
    replay = read_replay(VERSION_1)
    changes = {"format_version": 3, "mode": "tdm", "frag_limit": 5, "duration_ms": 600_000}
    with (path := tmp_path / "won.replay").open("wb") as file:
        writer = ReplayWriter(file, replay.header.model_copy(update=changes), replay.floor)
        writer.add(replay.tables)
        first_end = file.tell()
        writer.add(replay.tables)
        second_end = file.tell()
        writer.finish(is_at_frag_limit=True)
    won, data = read_replay(path), path.read_bytes()
    assert (won.is_whole, won.duration_ms) == (True, 60_000)
    with pytest.raises(UserError, match="a stretch of play is missing"):
        read(tmp_path, data[:first_end] + data[second_end:])
