import numpy as np
import pytest
from PIL import Image, ImageDraw

import fraglab
from fraglab.replays.file import read_replay
from fraglab.replays.looks import player_looks
from fraglab.report.film_scores import with_scores
from tests.support.stage import Stage, in_colour


def recorded(folder, mode, **options):
    path = folder / f"{mode}.replay"
    return path, fraglab.match("champion", mode=mode, matches=1, replay=path, **options)


def test_each_player_of_a_free_for_all_has_a_colour_in_a_video(tmp_path):
    path, _ = recorded(tmp_path, "ffa", minutes=0.05)
    colours = {looks.colour for looks in player_looks(read_replay(path).header)}
    assert len(colours) == 6
    with Image.open(fraglab.watch(path, video=tmp_path / "above.gif", seconds=1)) as film:
        picture = np.array(film.convert("RGB"))
    assert all(in_colour(picture, colour, within=15).sum() > 10 for colour in colours)
    fraglab.watch(path, video=tmp_path / "eyes.gif", seconds=1, eyes="player5")
    with pytest.raises(fraglab.UserError, match="only player1, player2"):
        fraglab.watch(path, video=tmp_path / "eyes.gif", eyes="red1")


@pytest.mark.parametrize(("mode", "size"), [("duel", 1), ("tdm", 3), ("ffa", 16)])
@pytest.mark.parametrize("width", [320, 720])
def test_a_video_ranks_every_player_below_the_picture(mode, size, width, tmp_path, monkeypatch):
    path, result = recorded(tmp_path, mode, size=size, minutes=1)
    written = []
    monkeypatch.setattr(ImageDraw.ImageDraw, "text", lambda _, *a, **k: written.append(a[:2]))
    picture = with_scores(Image.new("RGB", (width, 240)), read_replay(path), 60_000)
    assert picture.height % 2 == 0  # as an MP4 must be
    board = [(at, text) for at, text in written if at[1] > 240]
    assert all(0 < x < width and y < picture.height - 13 for (x, y), _ in board)
    assert len({at for at, _ in board}) == 4 * size
    teams = [[p["frags"] - p["suicides"] for p in team["players"]] for team in result["teams"]]
    groups = [teams[0] + teams[1]] if mode == "ffa" else teams
    ranked = [score for group in groups for score in sorted(group, reverse=True)]
    assert [int(text) for _, text in board[::2]] == ranked


def test_a_video_of_a_server_names_its_people(tmp_path, monkeypatch):
    ours = {"name": "stock", "size": 1, "names": ["Ada"], "people": [0]}
    theirs = {"name": "learned", "size": 2, "names": ["[BOT] Liz", "Bo"], "people": [1]}
    replay, written = read_replay(Stage(ours, theirs, 1, "ffa").save(tmp_path / "m")), []
    monkeypatch.setattr(ImageDraw.ImageDraw, "text", lambda _, *a, **k: written.append(a[1]))
    with_scores(Image.new("RGB", (720, 240)), replay, 0)
    assert {"Ada  0", "0  learned + Bo", "#1 Ada", "#2 [BOT] Liz", "#3 Bo"} <= set(written)
