"""The commands that play for a result, in the modes without flags."""

import numpy as np
import pytest

import fraglab as api
from fraglab.cli.commands import COMMANDS, load_command
from fraglab.game.statistics import design_effect, wilson_interval
from fraglab.matches.runner import MatchRunner, Purpose
from fraglab.matches.settings import MatchSettings, TournamentSettings
from fraglab.teams.catalogue import find_team
from tests.support.commands import fraglab, fraglab_json, refusal

MODES = ("duel", "tdm", "ffa")
PLAYERS_KEYS = {"frags", "deaths", "suicides", "damage_dealt", "damage_taken", "shots", "hits"}


def commands_with(flag):
    def walk(words, command):
        if any(flag in each.opts for each in command.params):
            yield words
        for word, inner in getattr(command, "commands", {}).items():
            yield from walk(f"{words} {word}", inner)

    return {words for name in COMMANDS for words in walk(name, load_command(name))}


def test_only_the_commands_that_heed_a_mode_offer_it():
    playing = {"match", "tournament", "evaluate", "calibrate", "bench", "serve", "play"}
    others = {"maps", "maps show", "maps check", "teams show", "train"}
    assert commands_with("--mode") == playing | others
    assert commands_with("--frag-limit") == playing | {f"evolve {mode}" for mode in MODES}


@pytest.mark.parametrize(("mode", "size"), [("duel", 1), ("tdm", 4), ("ffa", 3)])
def test_a_matchs_share_is_of_frags_and_its_players_add_up(mode, size):
    arguments = "match", "champion", "stock", "--mode", mode, "--minutes", 2, "--matches", 2
    result = fraglab_json(*arguments)
    ours, theirs = (team["frags"] for team in result["teams"])
    assert (result["mode"], result["game_seconds"]) == (mode, 240)
    assert result["share"] == ours / (ours + theirs)
    for team, enemys_frags in zip(result["teams"], (theirs, ours), strict=True):
        assert len(team["players"]) == size
        assert team["points"] == team["frags"] == sum(p["frags"] for p in team["players"])
        pairs = zip(team["players"], team["scores"], strict=True)
        lost = [p["frags"] - p["suicides"] - score for p, score in pairs]  # by killing teammates
        killed = sum(p["deaths"] - p["suicides"] for p in team["players"])
        assert min(lost) >= 0
        assert sum(lost) == (killed - enemys_frags if mode == "tdm" else 0)
        for player in team["players"]:
            assert player.keys() >= PLAYERS_KEYS
            assert player["shots"].keys() == player["hits"].keys() == team["frags_by_weapon"].keys()
    said = fraglab(*arguments).stdout
    assert f"of the frags against stock: {ours} to {theirs}" in said
    assert "capture" not in said.lower()


@pytest.mark.parametrize("mode", MODES)
def test_a_match_ends_when_a_team_or_without_teams_a_player_reaches_the_frag_limit(mode):
    result = api.match("stock", mode=mode, frag_limit=5, matches=1)
    scores = [[p["frags"] - p["suicides"] for p in team["players"]] for team in result["teams"]]
    assert max(map(sum if mode == "tdm" else max, scores)) == 5
    assert result["game_seconds"] < 600


@pytest.mark.parametrize("mode", MODES)
def test_a_tournament_rates_by_frags(mode):
    arguments = "tournament", "stock", "machinegun-only", "--mode", mode, "--minutes", 2
    best, worst = fraglab_json(*arguments, "--matches", 6)["teams"]
    assert best["name"] == "stock"
    assert best["points_for"] == best["frags_for"] == worst["frags_against"] > worst["frags_for"]
    said = fraglab(*arguments, "--matches", 2).stdout
    assert "Frags" in said and "capture" not in said.lower()


@pytest.mark.parametrize("settings", [MatchSettings, TournamentSettings])
def test_duels_come_in_longer_series_unless_told_otherwise(settings):
    assert [settings(mode=mode).matches for mode in ("ctf", *MODES)] == [6, 40, 6, 6]
    assert settings(mode="duel", matches=2).matches == 2


@pytest.mark.slow
def test_the_usual_series_of_duels_gives_an_honest_and_useful_interval():
    """Equal teams have half the frags. Wilson's interval alone holds that two times in three."""
    settings, stock = MatchSettings(mode="duel"), find_team("stock")
    with MatchRunner(settings, [settings.map], 1) as runner:
        specs = (runner.spec((stock, stock), Purpose.MATCH, number) for number in range(300))
        played = np.array([result.points for result in runner.play(specs)])
    played, random = np.concatenate([played, played[:, ::-1]]), np.random.default_rng(1)
    intervals = [
        [
            wilson_interval(points[:, 0].sum() / effect, points.sum() / effect)
            for effect in (design_effect(points), 1)
        ]
        for points in random.choice(played, (2000, settings.matches))
    ]
    low, high = np.transpose(intervals)
    ours, wilsons = ((low <= 0.5) & (high >= 0.5)).mean(axis=1)
    assert 0.93 < ours < 0.97 and wilsons < 0.8
    assert np.median(high[0] - low[0]) < 2 * 0.06


@pytest.mark.slow
def test_evaluate_plays_to_its_frags_in_enough_matches_for_an_interval(real_game):
    arguments = ("evaluate", "champion", "--mode", "tdm", "--map", "aggressor", "--minutes", 0.5)
    result = fraglab_json(*arguments, "--frags", 1)
    [report] = result["maps"]
    assert (result["mode"], report["real"]["matches"], report["arena"]["matches"]) == ("tdm", 6, 6)
    ours, theirs = (team["frags"] for team in report["real"]["teams"])
    said = fraglab(*arguments, "--frags", 1).stdout
    assert f" {ours}:{theirs} " in said and "share of the frags" in said
    assert "ran out of time" in fraglab(*arguments, "--hours", 0.001).stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("match stock stock --mode duel --size 2", "a duel has one player a side"),
        ("match stock stock --frag-limit 5", "capture the flag has no 'frag_limit'"),
        ("match stock stock --map quarry", "duel"),
        ("match stock stock --mode dm", "'ctf', 'tdm', 'duel' or 'ffa', not 'dm'"),
        ("evaluate stock --mode duel --captures 5", "counts frags"),
        ("evaluate stock --frags 5", "counts captures"),
        ("bench --mode duel --vision", "leave out --mode"),
        ("bench --mode duel --server 1 --frag-limit 5", "leave out --frag-limit"),
    ],
)
def test_an_option_that_the_mode_would_not_heed_is_refused(line, cause):
    assert cause in refusal(*line.split())
