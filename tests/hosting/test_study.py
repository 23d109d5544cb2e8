import pytest

from fraglab.agents.policy import PolicySpec
from fraglab.errors import UserError
from fraglab.game.rules import Side
from fraglab.hosting.game_log import GameLog
from fraglab.hosting.results import FinishedGame, ScoreLine
from fraglab.hosting.settings import HostSettings
from fraglab.hosting.study import compare
from fraglab.matches.settings import GameSettings
from fraglab.teams.catalogue import find_team
from tests.support.commands import fraglab, refusal
from tests.support.spreadsheets import SAVED

HEADER = "opponent,captures_for,captures_against,seconds"


def add(
    log, opponent="stock", captures=(10, 3), seconds=600, side=Side.RED, name="Player", limit=10
):
    team = find_team("stock")
    matchup = GameSettings().entries((team, team.model_copy(update={"name": opponent})), Side.RED)
    game = FinishedGame("ps37ctf2", "ctf", matchup, captures, seconds, [], limit, 0)
    log.add(game, HostSettings(), ScoreLine(name, side, 7), None)


def test_opponents_are_compared_with_stock(tmp_path):
    """Four games each, with the means of Gerrits's section 5.6."""
    log = GameLog(tmp_path / "games.csv")
    for opponent, scores, seconds in (
        ("evolved", (3, 4, 5, 6), 2392),
        ("stock", (2, 3, 4, 4), 1785),
    ):
        for against in scores:
            add(log, opponent, (10, against), seconds)
    stock, evolved = compare(log.games())
    assert (stock["captures_against"]["mean"], evolved["captures_against"]["mean"]) == (3.25, 4.5)
    assert (evolved["baseline"], evolved["wins"]) == ("stock", 4)
    assert evolved["seconds"]["difference"] == 607
    assert "4.50 (+1.25; -0.8 to +3.3)" in fraglab("play", "--compare", cwd=tmp_path).stdout


def test_games_to_different_limits_are_not_pooled(tmp_path):
    log = GameLog(tmp_path / "games.csv")
    for limit in (3, 10, 10):
        add(log, limit=limit)
    assert [row["games"] for row in compare(log.games())] == [1, 2]


def add_deathmatch(log, mode, scores, **options):
    """The person has the first score."""
    settings, stock = HostSettings(mode=mode, **options), find_team("stock")
    lines = [ScoreLine(str(n), Side(n % 2), score, n > 0) for n, score in enumerate(scores)]
    points = sum(scores[::2]), sum(scores[1::2])
    matchup, limit = settings.entries((stock, stock), Side.RED), settings.frag_limit or 20
    game = FinishedGame("aggressor", mode, matchup, points, 90, lines, limit, 0)
    log.check_writable(mode)
    log.add(game, settings, lines[0], None)


def test_each_mode_is_compared_apart_by_its_own_points(tmp_path):
    add(log := GameLog(tmp_path / "games.csv"))
    add_deathmatch(log, "duel", [-1, 20])
    add_deathmatch(log, "tdm", [3, 5, 17, 6])
    add_deathmatch(log, "ffa", [20, 5, 17, 6])
    add_deathmatch(log, "ffa", [4, 5, 2, 1], frag_limit=5)
    ctf, *rows = compare(log.games())
    assert (ctf["conditions"]["mode"], ctf["captures_for"]["mean"]) == ("ctf", 10)
    assert [(r["frags_for"]["mean"], r["frags_against"]["mean"], r["wins"]) for r in rows] == [
        (-1, 20, 0),
        (20, 11, 1),
        (20, 17, 1),
        (4, 5, 0),
    ]
    assert "Their frags" in fraglab("play", "--compare", cwd=tmp_path).stdout


def test_a_log_without_modes_goes_on_with_flags_and_takes_others_once_it_has_the_columns(tmp_path):
    log = GameLog(tmp_path / "games.csv")
    log.path.write_text(f"{HEADER}\nstock,1,2,90\n")
    add(log)
    before = log.path.read_text()
    with pytest.raises(UserError, match=r"no column 'mode'.* name a new file with --log"):
        add_deathmatch(log, "duel", [20, 3])
    assert log.path.read_text() == before
    log.path.write_text(before.replace(HEADER, f"{HEADER},mode,frags_for,frags_against,frag_limit"))
    add_deathmatch(log, "duel", [20, 3])
    add(log)
    assert [row["games"] for row in compare(log.games())] == [3, 1]


def test_a_policy_under_other_limits_is_another_opponent(tmp_path):
    log, stock = GameLog(tmp_path / "games.csv"), find_team("stock")
    policy = stock.model_copy(update={"name": "mine"}).with_policies([PolicySpec("mine", None)])
    for limits in ("expert", "beginner", "beginner"):
        matchup = GameSettings(opponent_limits=limits).entries((stock, policy), Side.RED)
        game = FinishedGame("ps37ctf2", "ctf", matchup, (10, 3), 600, [], 10, 0)
        log.add(game, HostSettings(), ScoreLine("Player", Side.RED, 7), None)
    counts = {row["opponent"]: row["games"] for row in compare(log.games())}
    assert counts == {"mine (expert)": 1, "mine (beginner)": 2}


def test_a_player_who_changed_sides_is_logged_against_the_other_team(tmp_path):
    add(log := GameLog(tmp_path / "games.csv"), "evolved", (10, 3), side=Side.BLUE)
    (game,) = log.games()
    assert (game.opponent, game.points_for, game.points_against) == ("stock", 3, 10)


@pytest.mark.parametrize("name", ["=1+1", "@x", "-x", "'x", 'a,"b"\nc', "a\rb"])
def test_a_name_stays_text_and_comes_back_whole(name, tmp_path):
    add(log := GameLog(tmp_path / "games.csv"), name=name)
    assert log.games()[0].player == name
    assert log.path.read_text().splitlines()[1].partition(",")[2][0] in "'\""


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "utf-8"), ("\t", "utf-16")]
)
def test_a_log_that_a_spreadsheet_saved_is_added_to_in_its_own_form(separator, encoding, tmp_path):
    log = GameLog(tmp_path / "games.csv")
    text = "Seconds,opponent,captures_for,captures_against,notes\r\n,,,,\r\n90,rush,1,2,tired"
    log.path.write_bytes(text.replace(",", separator).encode(encoding))
    add(log)
    assert [(game.opponent, game.seconds) for game in log.games()] == [("rush", 90), ("stock", 600)]


@pytest.mark.parametrize("way", SAVED)
def test_a_saved_log_gives_the_same_comparison(way, tmp_path):
    clean, saved = GameLog(tmp_path / "clean.csv"), GameLog(tmp_path / "saved.csv")
    for opponent, against in (("stock", 3), ("rush", 5), ("stock", 4)):
        add(clean, opponent, (10, against))
    saved.path.write_bytes(SAVED[way](clean.path.read_text()))
    for log in (clean, saved):
        add(log, "rush", (2, 10))
    assert compare(saved.games()) == compare(clean.games())
    assert [row["games"] for row in compare(saved.games())] == [2, 2]


def test_a_name_is_the_same_in_any_letter_case_or_unicode_form_but_a_path_has_case(tmp_path):
    log = GameLog(tmp_path / "games.csv")
    for opponent in ("Stock", "stock", "\xe9lite", "E\u0301lite", "runs/a", "runs/A"):
        add(log, opponent)
    log.path.write_text(log.path.read_text().replace("ps37ctf2", "PS37CTF2", 1))
    counts = {row["opponent"]: row["games"] for row in compare(log.games())}
    assert counts == {"stock": 2, "\xe9lite": 2, "runs/a": 1, "runs/A": 1}


def test_a_carriage_return_that_version_1_0_left_unquoted_ends_no_row(tmp_path):
    (path := tmp_path / "games.csv").write_bytes(f"player,{HEADER}\na\rb,rush,1,2,3\n".encode())
    assert [(game.player, game.opponent) for game in GameLog(path).games()] == [("a b", "rush")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n", "no column 'opponent'"),
        (f"{HEADER}\nx,1,two,3\n", "line 2: 'captures_against'"),
        (f"{HEADER}\nx,1,-2,3\n", "line 2: a number of captures cannot be below 0"),
        (f"{HEADER},mode\nx,1,2,3,race\n", "line 2: 'mode' should be one of ctf, tdm"),
        (f"{HEADER}\nx,1,2,3\nTotal,1,2,3\n", "line 3: it names no opponent"),
    ],
)
def test_a_file_that_is_no_log_is_refused_and_kept(text, cause, tmp_path):
    (path := tmp_path / "games.csv").write_text(text)
    with pytest.raises(UserError, match=cause):
        GameLog(path).check_writable()
    assert path.read_text() == text


def test_comparing_needs_a_log(tmp_path):
    assert "does not exist" in refusal("play", "--compare", cwd=tmp_path)
