import csv
import json
from pathlib import Path

import numpy as np
import pytest

import fraglab
from fraglab.game.player_stats import PlayerStats
from fraglab.game.result import MatchResult
from fraglab.teams.catalogue import find_team
from fraglab.training.evolve.fitness import fitness_for
from fraglab.training.evolve.genome import GenomeLayout
from fraglab.training.evolve.settings import CtfSettings, DuelSettings, TdmSettings
from tests.support.commands import fraglab as command
from tests.support.commands import refusal

SMALL = {"minutes": 0.5, "population": 4, "matches": 2, "generations": 2, "test_frags": 5}
OUTCOME = ("generations.csv", "members.csv", "team.json", "result.json", "settings.toml")


def evolve(mode, path, **changes):
    return getattr(fraglab, f"evolve_{mode}")(path, **SMALL | {"workers": 1} | changes)


def outcome(path):
    return {name: (path / name).read_bytes() for name in OUTCOME}


def generations(path):
    with (path / "generations.csv").open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("mode", "method", "size"),
    [("duel", "ga", 1), ("tdm", "cma", 4), ("ffa", "pso", 3)],
)
def test_a_run_resumes_exactly_with_any_workers(mode, method, size, tmp_path):
    result = evolve(mode, tmp_path / "whole", method=method, workers=3)
    evolve(mode, tmp_path / "broken", method=method, generations=1)
    fraglab.resume(tmp_path / "broken", generations=2, workers=1)
    assert outcome(tmp_path / "broken") == outcome(tmp_path / "whole")

    ours, theirs = result["teams"]
    assert (result["mode"], len(ours["players"])) == (mode, size)
    assert ours["frags"] + theirs["frags"] >= 5
    assert result["share"] == ours["frags"] / (ours["frags"] + theirs["frags"])
    team = find_team(str(tmp_path / "whole"))
    assert (team.weapons, team.items, team.combat, team.modes) == (*["network"] * 3, [mode])


@pytest.mark.parametrize(
    ("mode", "size", "said"), [("duel", [], ""), ("ffa", ["--size", 6], " --size 6")]
)
def test_the_match_to_try_next_has_the_runs_size(mode, size, said, tmp_path):
    brief = "--generations", 1, "--population", 2, "--minutes", 0.1, "--test-frags", 1
    printed = command("evolve", mode, *size, *brief, "--out", "run", cwd=tmp_path).stdout
    assert f"match run stock --map quarry --mode {mode}{said} --replay" in printed


def test_the_command_its_log_and_its_report_speak_of_frags(tmp_path):
    flags = [
        "--minutes",
        "1",
        "--population",
        "4",
        "--frags",
        "3",
        "--test-frags",
        "5",
        "--runs",
        "2",
        "--out",
        "run",
    ]
    done = command("evolve", "tdm", *flags, cwd=tmp_path)
    assert "It ended at 3 frags. 'resume --frags'" in done.stdout
    assert "--mode tdm" in done.stdout
    [*_, last] = rows = generations(tmp_path / "run")
    assert list(last) == ["run", "generation", "game_seconds", "frags_for", "frags_against"]
    page = (tmp_path / "run/report.html").read_text()
    assert "of the frags in fresh matches" in page
    assert "fraglab evolve tdm" in page
    assert not any(word in page + done.stdout + done.stderr for word in ("capture", "flag"))
    assert command("resume", "run", "--frags", 60, cwd=tmp_path).returncode == 0
    assert len(generations(tmp_path / "run")) > len(rows)
    assert "not a budget" in refusal("resume", "run", "--captures", 60, cwd=tmp_path)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("evolve duel --learn weapons,roles", "roles are about flags"),
        ("evolve tdm --fitness split", "is about captures"),
        ("evolve tdm --fitness player.frags --caution 2", "'caution' needs"),
        ("evolve tdm --capture-worth 3", "No such option"),
        ("evolve ffa --comms", "No such option"),
        ("evolve tdm --start champion --method ga", "'start' is for the method 'cma'"),
        ("evolve tdm --start champion --layers 4", "so leave out 'layers'"),
        ("evolve tdm --start champion --observation gerrits", "have the observation 'rich'"),
        ("evolve tdm --start rush", "rush has no weapons network"),
        ("evolve tdm --start champoin", "Did you mean 'champion'"),
        ("evolve duel --size 2", "No such option"),
        ("evolve ctf --mode duel", "No such option"),
        ("adapt --mode duel", "No such option"),
        ("evolve ctf --config mode.toml", "'mode' should be 'ctf'"),
        ("adapt --config mode.toml", "'mode' should be 'ctf'"),
        ("evolve ffa --config comms.toml", "free-for-all has none"),
    ],
)
def test_what_a_mode_lacks_is_refused(words, cause, tmp_path):
    (tmp_path / "mode.toml").write_text('mode = "tdm"')
    (tmp_path / "comms.toml").write_text("comms = true")
    assert cause in refusal(*words.split(), "--out", "run", cwd=tmp_path)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [
        ({}, [7 - 2, 1 - 3]),
        ({"caution": 2}, [7 - 4, 1 - 6]),
        ({"caution": "auto"}, [7 - 2 * 9 / 6, 1 - 3 * 9 / 6]),
        ({"fitness": "team"}, [8 - 5]),
        ({"fitness": "player.frags - opponents.frags"}, [7 - 4, 1 - 4]),
    ],
)
def test_fitness_is_frags_less_deaths(settings, wanted):
    stats = np.zeros(4, PlayerStats.dtype)
    stats["frags"], stats["deaths"] = [7, 1, 4, 0], [2, 3, 4, 4]
    result = MatchResult((2, 2), 1000, np.zeros(0), "tdm", stats)
    scoring = fitness_for(TdmSettings(size=2, **settings))
    assert scoring.fitness(scoring.match_stats(result)).ravel().tolist() == wanted


@pytest.mark.parametrize(
    ("model", "keys", "aim"), [(CtfSettings, 0.2, 0.2), (DuelSettings, 0.6, 1.2)]
)
def test_without_flags_aim_takes_longer_steps_than_the_keys(model, keys, aim):
    settings = model(learn=["combat"], combat_inputs=["bot.health"])
    team = GenomeLayout(settings, find_team("stock")).team([np.ones(12)], "ones")
    assert team.members[0].combat == pytest.approx([keys] * 8 + [aim] * 4)


def test_what_is_not_learned_is_as_the_opponent_plays_that_mode(tmp_path):
    variant = {"modes": ["duel"], "weapons": ["shotgun"]}
    opponent = {"format_version": 2, "name": "two", "weapons": ["rail"], "variants": [variant]}
    (tmp_path / "two.json").write_text(json.dumps(opponent))
    own = {"item_inputs": ["item.travel_time / 100"], "layers": []}
    evolve("duel", tmp_path / "run", learn="items", opponent=tmp_path / "two.json", **own)
    team = find_team(str(tmp_path / "run"))
    assert (team.weapons, team.variants, len(team.members[0].items)) == (("shotgun",), None, 8)


@pytest.mark.parametrize(
    ("mode", "options"),
    [("duel", {}), ("ctf", {"learn": "weapons,items,roles", "fitness": "split", "captures": 9})],
)
def test_a_run_begins_at_its_start_and_keeps_it(mode, options, tmp_path):
    run, start = tmp_path / "run", fraglab.Team("champion")
    small = {"minutes": 0.5, "population": 4, "generations": 1, "sigma": 1e-6, "workers": 1}
    test = {"test_captures": 1, "maps": ["field"], "minutes": 2} if options else {"test_frags": 1}
    getattr(fraglab, f"evolve_{mode}")(run, start=start, **small | test | options)
    fraglab.resume(run, generations=2, workers=1)
    team, wanted = find_team(str(run)), find_team("champion").for_mode(mode)
    assert team.networks == wanted.networks
    for decision, genes in wanted.members[0]:
        assert getattr(team.members[0], decision) == pytest.approx(genes, abs=1e-4)
    with pytest.raises(fraglab.UserError, match="without Python functions"):
        evolve("duel", tmp_path / "other", start=fraglab.Team(weapons=lambda bot: 2))


def test_the_champions_settings_give_a_team_of_its_shape(tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[3])
    evolve("tdm", tmp_path, config="examples/champion.toml", maps=["field"], generations=1)
    assert find_team(str(tmp_path)).networks == find_team("champion").for_mode("tdm").networks


def test_a_team_problem_plays_its_mode():
    options = {"mode": "TDM", "learn": "weapons", "minutes": 1, "workers": 1}
    with fraglab.TeamProblem(fitness="opponents.frags", **options) as problem:
        [frags] = problem.fitness(np.zeros((1, problem.genes)))
        assert problem.team(np.zeros(problem.genes)).show()["mode"] == "tdm"
    assert frags >= 1
    with pytest.raises(fraglab.UserError, match="roles are about flags"):
        fraglab.TeamProblem(mode="duel", learn="roles")


@pytest.mark.slow
def test_evolution_with_its_defaults_raises_a_duellists_share(tmp_path):
    fraglab.evolve_duel(tmp_path, generations=40, minutes=5, test_frags=1)
    counts = np.array([(row["frags_for"], row["frags_against"]) for row in generations(tmp_path)])
    first, last = counts[:5].astype(int).sum(axis=0), counts[-5:].astype(int).sum(axis=0)
    assert last[0] / last.sum() > max(first[0] / first.sum() + 0.1, 0.5)
