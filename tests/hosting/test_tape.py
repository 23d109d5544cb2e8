import time

import numpy as np
import pytest

from fraglab.game.events import EventKind
from fraglab.replays.file import read_replay
from fraglab.replays.layout import NO_SCORE
from tests.support.engines import eventually
from tests.support.servers import kept, names


@pytest.mark.slow
def test_bots_that_come_and_go_keep_their_own_minds_and_leave_without_dying(
    real_game, tmp_path, monkeypatch
):
    monkeypatch.setattr("fraglab.hosting.game.SHORTEST_REPLAY_MS", 0)
    with kept(replays=tmp_path, mode="tdm", size=2) as server:
        for command, players in (("status", 4), ("remove 2", 2), ("add 4", 6)):
            server.tell(command)
            eventually(lambda players=players: len(names(server.port)) == players)
            time.sleep(2)
        server.tell("next")
        replay = read_replay(min(eventually(lambda: list(tmp_path.glob("*.replay")))))
    players, minds, events = replay.players, replay.tables["minds"], replay.tables["events"]
    is_away, sides = players == np.zeros((), players.dtype), np.array(replay.header.sides)
    assert (is_away[1:] & ~is_away[:-1]).sum() == 2
    assert players.shape[1] == 6
    for death in events[events["kind"] == EventKind.DEATH]:
        assert not is_away[min(death["time_ms"] // 100, len(players) - 1), death["subject"]]
    assert set(minds["player"]) == set(range(6)) and NO_SCORE not in minds["outlook"]
    assert (players["health"][minds["time_ms"] // 100 - 1, minds["player"]] > 0).mean() > 0.95
    rows, slots = np.nonzero(minds["enemy"] >= 0)
    assert (sides[minds["enemy"][rows, slots]] != sides[minds["player"][rows]]).all()
