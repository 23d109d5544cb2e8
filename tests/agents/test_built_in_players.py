import json
import pickle
from itertools import pairwise

import pytest

import fraglab
from fraglab.agents.built_in import TEACHER
from fraglab.errors import UserError
from fraglab.teams.catalogue import find_team, write_team

PLAYERS = pytest.mark.parametrize("player", ["learned", "teacher"])


@PLAYERS
@pytest.mark.parametrize(("mode", "name"), [("duel", "quarry"), ("ctf", "keep")])
def test_with_a_persons_limits_it_beats_skill_3(player, mode, name):
    result = fraglab.match(player, "stock", mode=mode, map=name, skill=3, matches=4, minutes=5)
    assert result["share_ci95"][0] > 0.5


@pytest.mark.slow
def test_the_learned_player_beats_the_real_games_bots(real_game):
    options = {"mode": "tdm", "map": "oa_shine", "skill": 4, "matches": 2, "minutes": 4}
    assert fraglab.match("learned", "stock", world="quake3", **options)["share"] > 0.5


def test_each_rung_of_the_ladder_beats_the_one_below():
    rungs = "none", "expert", "average", "beginner"
    for upper, lower in pairwise(rungs):
        options = {"limits": upper, "opponent_limits": lower, "matches": 4, "minutes": 5}
        result = fraglab.match("learned", "learned", mode="tdm", map="quarry", **options)
        assert result["share_ci95"][0] > 0.5, upper


@PLAYERS
def test_a_team_file_may_name_it_beside_bots(player, tmp_path):
    fields = {"format_version": 2, "name": "mixed", "player": [player.title(), "bot"]}
    (tmp_path / "team.json").write_text(json.dumps(fields))
    team = find_team(str(tmp_path))
    assert team.policies == (find_team(player).policies[0], None)
    write_team(tmp_path / "copy.json", team)
    first, second = (
        fraglab.match(tmp_path / name, "stock", matches=1, minutes=1)["teams"][0]["players"]
        for name in ("team.json", "copy.json")
    )
    assert first == second


def test_the_teacher_plays_alike_on_a_worker_and_as_a_function():
    acts = pickle.loads(pickle.dumps(TEACHER)).act, lambda senses: TEACHER.act(senses)
    options = {"observer": "senses-v0", "actions": "controls-v2", "limits": "expert"}
    first, second = (
        fraglab.match(fraglab.Policy(act, **options), "stock", matches=1, minutes=1)["teams"][0]
        for act in acts
    )
    assert first["players"] == second["players"] and first["frags"] > 0


def test_the_teacher_takes_no_other_observer():
    with pytest.raises(UserError, match="only with senses-v0"):
        fraglab.Policy("teacher", observer="vector")


def test_the_arena_refuses_the_hard_bots():
    with pytest.raises(UserError, match="no model of stock-hard"):
        fraglab.match("stock", "stock-hard", matches=1, minutes=0.1)


@pytest.mark.slow
def test_the_hard_bots_are_at_skill_5_whatever_is_asked(real_game):
    options = {"mode": "tdm", "skill": 1, "matches": 2, "minutes": 2, "world": "quake3"}
    assert fraglab.match("stock-hard", "stock", **options)["share"] > 0.85
