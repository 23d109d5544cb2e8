import json

import numpy as np
import pytest

from fraglab.errors import UserError
from fraglab.learn.online.adapter import Transition
from fraglab.teams.catalogue import find_team, read_team, write_team
from fraglab.teams.learning import desirability
from fraglab.teams.observation import FlagState
from fraglab.teams.role_tables import words_of
from fraglab.teams.tactician import LearningTactician, Standing

HOME, THEIRS, OURS, BOTH = FlagState


@pytest.mark.parametrize(
    ("start", "end", "point", "base"),
    [
        *((HOME, THEIRS, 0, 1), (HOME, OURS, 0, 0)),
        *((THEIRS, HOME, 1, 1), (THEIRS, HOME, 0, 0), (THEIRS, BOTH, 0, 0)),
        *((OURS, HOME, 0, 1), (OURS, HOME, -1, 0), (OURS, BOTH, 0, 1)),
        *((BOTH, THEIRS, 0, 1), (BOTH, OURS, 0, 0)),
        *((HOME, BOTH, 0, 0.5), (THEIRS, OURS, 1, 0.5)),
    ],
)
def test_transitions_are_annotated_as_in_figure_3_3(start, end, point, base):
    assert desirability(Transition(start, end, 1, point)) == base


def test_a_tactician_tells_of_each_transition_once_and_follows_the_teams_size(monkeypatch):
    team, told = find_team("bakkes"), []
    adapter = team.learning.adapter(team.leader, np.random.default_rng(0))
    monkeypatch.setattr(adapter, "observe", told.append)
    tactician = LearningTactician(adapter)
    for now in [
        (1000, HOME, 0, 0, 4),
        (3000, THEIRS, 0, 0, 4),
        (4000, THEIRS, 0, 0, 5),
        (8000, THEIRS, 1, 0, 5),  # a capture, and the flag is taken again at once
        (9000, OURS, 1, 0, 16),
    ]:
        leader = team.new_leader(now[-1])
        tactician.follow(leader, Standing(*now))
        assert "-" not in words_of(leader.strategies[0], now[-1])[now[1]]
    assert told == [(HOME, THEIRS, 2, 0), (THEIRS, THEIRS, 5, 1), (THEIRS, OURS, 1, 0)]


def test_the_impatient_leader_switches_after_240_s_without_a_capture():
    team = find_team("impatient")
    tactician, leader, strategies = team.new_tactician((0,)), team.new_leader(4), []
    for seconds, captures in ((0, 0), (200, 1), (439, 1), (440, 1), (679, 1), (680, 1)):
        tactician.follow(leader, Standing(1000 * seconds, HOME, captures, 0, 4))
        strategies.append(leader.strategy)
    assert (strategies, tactician.notes()) == ([0, 0, 0, 1, 1, 0], {"switches": 2})


@pytest.mark.parametrize(
    ("name", "edit", "cause"),
    [
        ("adaptive", lambda memory: memory.pop("drift"), "'drift' is missing"),
        ("adaptive", lambda memory: memory["sums"].pop(), "'sums' has 2115 numbers, not 2116"),
        ("adaptive", lambda memory: memory["sums"].__setitem__(5, 7), "contradict each other"),
        ("bakkes", lambda memory: memory["genes"].__setitem__(0, 7), "add up to 1"),
        ("bakkes", lambda memory: memory["fitness"].__setitem__(0, 7), "between 0 and 1.83"),
    ],
)
def test_a_damaged_memory_is_refused_with_its_cause(name, edit, cause, tmp_path):
    team, path = find_team(name), tmp_path / "team.json"
    team = team.remembering(team.new_tactician((0,)).notes()["memory"])
    write_team(path, team)
    assert read_team(path) == team
    fields = json.loads(path.read_text())
    edit(fields["learning"]["memory"])
    path.write_text(json.dumps(fields))
    with pytest.raises(UserError, match=f"memory is damaged.*{cause}"):
        read_team(path)
