"""The page, in each browser. They share a module, since each module starts the browsers anew."""

import json
import re
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from fraglab import Policy, Team, watch
from fraglab import match as play
from fraglab.agents.actions import Attention, Destination
from fraglab.game.events import EventKind
from fraglab.game.items import ITEM_KINDS
from fraglab.game.rules import NOBODY
from fraglab.game.weapons import Weapon
from fraglab.replays.file import read_replay
from fraglab.replays.layout import TURN
from fraglab.replays.looks import COLOURS, player_looks
from fraglab.replays.rows import Noise
from fraglab.teams.catalogue import find_team
from tests.support.commands import fraglab, fraglab_json, refusal
from tests.support.policies import holding
from tests.support.stage import (
    Stage,
    around,
    drawn,
    in_colour,
    loaded,
    point_at,
    seek,
    settle,
)

NAME = '</script><img src=x onerror="alert(1)">&amp; =1+1 $^$'
RED, BLUE = COLOURS["sides"]
STORED = Path(__file__).parents[1] / "files/stored"


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    team = find_team("champion").model_dump(exclude_none=True) | {"name": NAME}
    (folder / "team.json").write_text(json.dumps(team))
    options = "--map", "field", "--matches", 1, "--replay", "m.replay"
    result = fraglab_json("match", "team.json", "stock", *options, cwd=folder)
    assert fraglab("watch", "m.replay", cwd=folder).stdout == "Wrote m.replay.html\n"
    return folder, result


@pytest.fixture
def page(match, open_page):
    return loaded(open_page(match[0] / "m.replay.html", height=720))


def bits(*weapons):
    return sum(1 << weapon for weapon in weapons)


def flag_game():
    """Red 1 is on its own stand, Red 2 is under a low deck, and Red 3 takes the flag at 0:30."""
    stage = Stage({"name": "ours", "size": 3}, {"name": "theirs", "size": 2}, 60)
    for player, (x, y) in enumerate([(-1500, 0), (-500, 500), (500, 500), (-500, -500), (500, 0)]):
        stage.set(player, x=x, y=y)
    stage.floor[38:50, 42:54] = 72
    for side, x in enumerate((-1500, 1500)):
        stage.add("items", 0.1, kind=side, x=x, z=24, is_there=1)
    stage.add("items", 30, kind=1, x=1500, z=24, is_there=0)
    stage.set(2, since=30, carrying=1)
    for second in (10, 20, 30):
        stage.happen(second, EventKind.FLAG_GRAB, 2, detail=1)
    stage.kill(14, killer=3, victim=0)
    stage.kill(40, killer=2, victim=4)

    scores, starting = np.zeros(10), bits(Weapon.GAUNTLET, Weapon.MACHINEGUN)
    scores[[Weapon.RAIL, Weapon.ROCKET, Weapon.MACHINEGUN]] = 300, 200, 100
    stage.think(0, 2, weapon_scores=scores, chosen_weapon=Weapon.MACHINEGUN)
    stage.think(0, 2, usable_weapons=starting, loaded_weapons=starting)
    stage.think(0, 2, owned_weapons=starting | bits(Weapon.ROCKET))
    stage.think(0, 25, weapon_scores=scores * (scores < 150))
    return stage


@pytest.fixture(scope="module")
def flag_page(tmp_path_factory):
    return watch(flag_game().save(tmp_path_factory.mktemp("stage") / "flags.replay"))


@pytest.fixture
def staged(flag_page, open_page):
    return loaded(open_page(flag_page, height=720))


def test_at_the_end_it_shows_the_matchs_result(match, page):
    folder, result = match
    assert (folder / "m.replay.html").stat().st_size < 5_000_000
    page.keyboard.press("End")
    teams = result["teams"]
    expect(page.locator(".score")).to_have_text([str(team["captures"]) for team in teams])
    frags = list(map(int, page.locator("#board td:nth-child(5)").all_inner_texts()))
    assert [sum(frags[:6]), sum(frags[6:])] == [team["frags"] for team in teams]
    assert page.locator("#marks .capture").count() == sum(team["captures"] for team in teams) > 0
    assert page.locator("#marks .grab").count() == sum(team["flag_grabs"] for team in teams)
    assert page.locator(".team .name").first.inner_text() == NAME


@pytest.mark.parametrize("mode", ["duel", "tdm", "ffa"])
def test_without_flags_the_scoreboard_at_the_end_is_the_matchs(mode, open_page, tmp_path):
    result = play("champion", mode=mode, matches=1, replay=(path := tmp_path / "m"), frag_limit=6)
    page, teams = loaded(open_page(watch(path))), result["teams"]
    page.keyboard.press("End")
    expect(page.locator(".score")).to_have_text([str(team["frags"]) for team in teams])
    assert read_replay(path).scores() == [
        player["frags"] - player["suicides"] for team in teams for player in team["players"]
    ]
    rows = [row.split("\t") for row in page.locator("#board tbody tr").all_inner_texts()]
    looks = player_looks(read_replay(path).header)
    players = [(team["name"], player) for team in teams for player in team["players"]]
    assert {row[0]: [row[1], *map(int, row[4:])] for row in rows} == {
        own.name: [team, p["frags"], p["deaths"], p["frags"] - p["suicides"]]
        for own, (team, p) in zip(looks, players, strict=True)
    }
    ranked = [int(row[6]) for row in rows[: 4 if mode == "tdm" else None]]
    assert ranked == sorted(ranked, reverse=True)
    assert page.locator("#marks i").count() == sum(team["frags"] for team in teams)
    page.click("#help")
    expect(page.locator("#samples")).to_contain_text("A death")
    words = page.inner_text("body").lower()
    assert "frag limit 6" in words
    assert not any(word in words for word in ("flag", "capture", "cut short"))
    page.keyboard.press("Home")
    picture = drawn(page)
    assert all(in_colour(picture, own.colour).sum() > 10 for own in looks)


def test_it_plays_pauses_and_seeks_by_mouse_and_keyboard(page):
    clock, start = page.locator("#clock"), drawn(page)
    page.select_option("#speed", "16")
    page.click("#play")
    expect(clock).not_to_contain_text("0:00 /")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    assert np.array_equal(drawn(page), drawn(page))
    page.click("#seek")
    expect(clock).to_contain_text(re.compile("^(4:59|5:00)"))
    assert not np.array_equal(start, drawn(page))
    assert page.locator("#feed li").count() == 8
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(clock).to_contain_text("0:05")


def test_it_zooms_and_pans(staged):
    staged.mouse.move(400, 400)
    pictures = [drawn(staged)]
    staged.mouse.wheel(0, -400)
    staged.wait_for_timeout(100)  # a wheel's event comes in its own time
    pictures.append(drawn(staged))
    staged.mouse.down()
    staged.mouse.move(500, 450, steps=3)
    staged.mouse.up()
    pictures.append(drawn(staged))
    assert len({picture.tobytes() for picture in pictures}) == 3
    staged.click("#fit")
    assert np.array_equal(drawn(staged), pictures[0])


def test_a_player_has_its_number_on_the_map_and_is_named_under_the_pointer(staged):
    staged.evaluate("""() => {
        const pens = CanvasRenderingContext2D.prototype, fillText = pens.fillText;
        window.written = [];
        pens.fillText = function (...all) { written.push(all); fillText.apply(this, all); };
    }""")
    seek(staged, 1)
    numbers = {(round(x), round(y)): t for t, x, y, *_ in staged.evaluate("written") if t.isdigit()}
    assert [numbers[at] for at in sorted(numbers)] == ["1", "2", "1", "3", "2"]  # from the left
    point_at(staged, 500, 500)
    expect(staged.locator("#tooltip")).to_contain_text("Red 3 a bot of the team “ours”100 health")
    point_at(staged, 1500, 0)
    expect(staged.locator("#tooltip")).to_have_text("Blue flag, at home")
    point_at(staged, 1000, -700)
    expect(staged.locator("#tooltip")).to_be_hidden()
    point_at(staged, 500, 0)
    staged.mouse.down()
    staged.mouse.up()
    expect(staged.locator("#inspector .who")).to_have_text("Blue 2")


def test_only_the_carrier_is_marked_as_one(staged):
    pennants = staged.locator("#board tbody tr", has=staged.locator(".pennant:visible"))
    expect(staged.locator("#flags > *")).to_have_text(["Red flag at home", "Blue flag at home"])
    assert pennants.count() == in_colour(around(drawn(staged), 500, 500), BLUE).sum() == 0
    seek(staged, 35)
    expect(staged.locator("#flags > *")).to_have_text(["Red flag at home", "Blue flag with Red 3"])
    expect(pennants.locator(".who")).to_have_text("Red 3")
    carrier, on_its_stand = around(drawn(staged), 500, 500, 32), around(drawn(staged), -1500, 0, 32)
    assert in_colour(carrier, BLUE).sum() > 200
    above_the_head = np.s_[:17]
    assert in_colour(carrier[above_the_head], BLUE).any()
    assert not in_colour(on_its_stand[above_the_head], RED).any()


def test_a_player_under_even_a_low_floor_is_hollow(staged):
    under, over = (in_colour(around(drawn(staged), x, 500), RED).sum() for x in (-500, 500))
    assert under < over / 3
    point_at(staged, -500, 500)
    expect(staged.locator("#tooltip")).to_contain_text("under the floor")


def test_it_says_why_the_best_weapon_was_passed_over_and_forgets_that_at_death(staged):
    inspector = staged.locator("#inspector")
    staged.keyboard.press("n")
    seek(staged, 5)
    expect(inspector).to_contain_text("The railgun scored higher, but it has none.")
    assert inspector.locator(".bar em").all_inner_texts()[:3] == ["not held", "no ammo", "chosen"]
    seek(staged, 15)
    expect(inspector).to_contain_text("Died1.0 s agoKillerBlue 1Causerailgun")
    seek(staged, 24)
    expect(inspector).to_contain_text("has not been asked yet in this life")
    assert inspector.locator(".bar").count() == 0
    seek(staged, 25)
    expect(inspector).to_contain_text("machinegun, which scored best")


def test_a_real_bot_says_why_it_acts(page):
    inspector = page.locator("#inspector")
    seek(page, 60)
    for team, words in (("Red", "Order(attack|defend|escort).*Goal"), ("Blue", "own bots do")):
        page.locator("#board tbody tr:not(.dead)", has_text=team).first.click()
        expect(inspector).to_contain_text(re.compile(f"^{team}.*{words}"))
    page.keyboard.press("Escape")
    expect(inspector).to_contain_text("Click a player")


def test_following_moves_neither_the_scoreboard_nor_the_feed(page):
    def boxes():
        settle(page)
        measure = "(parts) => parts.map((part) => part.getBoundingClientRect().toJSON())"
        return page.locator("#board tr, #feed li").evaluate_all(measure)

    seek(page, 300)
    before = boxes()
    page.click("#board >> text=Red 2")
    expect(page.locator("#inspector")).to_contain_text("Red 2")
    assert boxes() == before
    assert len(before) == 1 + 12 + 8
    assert all(box["width"] > 300 and box["y"] + box["height"] <= 720 for box in before)


def test_the_ranking_waits_while_the_pointer_is_on_it(tmp_path, open_page):
    stage = Stage({"name": "a", "size": 2}, {"name": "b", "size": 2}, 600, "ffa")
    stage.kill(1, killer=3, victim=0)
    page = loaded(open_page(watch(stage.save(tmp_path / "m"))))
    first = page.locator("#board .who").first
    first.hover()
    page.keyboard.press("Space")
    expect(page.locator("#score-1")).to_have_text("1", timeout=60_000)
    expect(first).to_have_text("Player 1")
    page.mouse.move(0, 0)
    expect(first).to_have_text("Player 4")


def test_at_4x_each_press_goes_back_one_more_mark(staged):
    staged.select_option("#speed", "4")
    seek(staged, 35)
    staged.keyboard.press("Space")
    landings = staged.evaluate("""async () => {
        const [seek, landings] = [document.querySelector("#seek"), []];
        const frame = () => new Promise(requestAnimationFrame);
        for (let press = 0; press < 3; press++) {
            dispatchEvent(new KeyboardEvent("keydown", { key: "[" }));
            await frame();
            landings.push(seek.valueAsNumber);
            while (seek.valueAsNumber < landings.at(-1) + 4000) await frame();  // a second passes
        }
        return landings;
    }""")
    assert landings == pytest.approx([27_000, 17_000, 7000], abs=2000)  # 3 s before each grab


def test_space_plays_whatever_was_used_last(staged):
    play_button, legend = staged.locator("#play"), staged.locator("#legend")
    staged.click("#help")
    staged.keyboard.press("Space")
    expect(play_button).to_have_text("Pause")
    expect(legend).to_contain_text("A player who has the enemy's flag")
    expect(legend).to_be_visible()
    staged.keyboard.press("Escape")
    expect(legend).to_be_hidden()
    for control, then in (("#view", "Play"), ("#speed", "Pause"), ("#play", "Play")):
        staged.focus(control)
        staged.keyboard.press("Space")
        expect(play_button).to_have_text(then)
    expect(staged.locator("#view")).to_have_attribute("aria-pressed", "false")


def test_a_grab_is_marked_wide_enough_to_see_and_to_click(staged):
    mark = staged.locator("#marks .grab").nth(1)
    with Image.open(BytesIO(mark.screenshot())) as picture:
        assert in_colour(np.array(picture.convert("RGB")), RED).any(axis=0).sum() >= 6
    mark.click()
    expect(staged.locator("#clock")).to_contain_text("0:17")


def test_heat_lies_where_the_chosen_players_went_fragged_and_died(staged):
    places = {"Red 1": (-1500, 0), "Red 3": (500, 500), "Blue 1": (-500, -500), "Blue 2": (500, 0)}
    seek(staged, 1)
    cold = drawn(staged)
    for what, whose, warm, amount in (
        ("die", "Everybody", ["Red 1", "Blue 2"], "2 deaths"),
        ("die", "theirs (blue)", ["Blue 2"], "1 death"),
        ("frag", "theirs (blue)", ["Blue 1"], "1 frag"),
        ("frag", "Red 1", [], "0 frags"),
        ("go", "theirs (blue)", ["Blue 1", "Blue 2"], "118 seconds"),
        ("carry", "Everybody", ["Red 3"], "30 seconds"),
    ):
        staged.select_option("#heat", what)
        staged.select_option("#whose", label=whose)
        expect(staged.locator("#heat-scale")).to_contain_text(f"whole match: {amount}")
        changes = drawn(staged) != cold
        assert [name for name, place in places.items() if around(changes, *place).any()] == warm


@pytest.mark.slow
def test_through_a_players_eyes_a_wall_hides_an_enemy_and_a_gate_does_not(tmp_path, open_page):
    """Bastion's front wall is at x = -912, with its gate at y = 0."""
    stage = Stage({"name": "a", "size": 1}, {"name": "b", "size": 1}, 3)
    stage.set(0, x=-1000, y=0)
    stage.set(1, x=-800, y=50)
    stage.set(0, since=2, y=-400)
    stage.set(1, since=2, y=-350)

    def enemy(page, second):
        seek(page, second)
        picture = drawn(page, "#eyes").astype(int)
        return np.nonzero(picture[..., 2] - picture[..., 0] > 70)[1], picture.shape[:2]

    page = loaded(open_page(watch(stage.save(tmp_path / "here")), height=720))
    page.click("#view")
    columns, (height, width) = enemy(page, 1)
    # The view is 74° high, so its focal length is 2/3 of that. The enemy is 1/4 to the left.
    assert np.median(columns) == pytest.approx(width / 2 - height * 2 / 3 / 4, abs=4)
    assert len(enemy(page, 2.5)[0]) == 0

    done = fraglab("watch", stage.save(tmp_path / "lost", map="nowhere"))
    assert "floors but no walls" in done.stderr
    page = loaded(open_page(tmp_path / "lost.html"))
    page.keyboard.press("v")
    assert len(enemy(page, 2.5)[0]) > 500
    floor, sky = drawn(page, "#eyes")[[-60, 5], 5]
    assert floor[0] > 2 * sky[0]
    assert not fraglab("watch", tmp_path / "lost", "--map", "bastion").stderr


def test_it_shows_what_a_policy_sees_remembers_and_expects(tmp_path, open_page):
    ours = {"name": "a", "size": 1, "policies": ["mine"], "outlooks": [0.25]}
    stage = Stage(ours, {"name": "b", "size": 2}, 2)
    stage.set(0, degrees=45, crouching=1, z=12)  # so that its eye is level with the others' middles
    stage.set(1, x=300, y=0)
    stage.set(2, x=-300, y=-200)
    seen = {"enemy": [1, 2, NOBODY], "enemy_age_ms": [0, 2500, 0], "enemy_z": 24}
    seen |= {"enemy_x": [280, -200, 0], "enemy_y": [0, 200, 0], "delay_ms": 200, "outlook": -42}
    heard = {"sound": Noise.GUNFIRE, "sound_yaw": TURN * 3 // 8, "sound_age_ms": 500}
    meant = {"attention": Attention.ENEMY, "destination": Destination.THEIR_FLAG, "goal_y": -900}
    awaited = {"item": ITEM_KINDS["item_armor_body"], "item_wait_s": [12, 0, 0], "item_y": -400}
    stage.add("minds", 1, player=0, **seen, **heard, **meant, **awaited)
    page = loaded(open_page(watch(stage.save(tmp_path / "m")), height=720))
    page.keyboard.press("n")
    seek(page, 1)
    inspector = page.locator("#inspector")
    terms, texts = (inspector.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
    assert dict(zip(terms, texts, strict=True)) == {
        "Sees": "Blue 1, 280 units away",
        "Delay": "it sees others 200 ms late",
        "Aims": "45.0° from the middle of Blue 1",
        "Goal": "the enemy's flag, 900 units away",
        "Remembers": "Blue 2 2.5 s ago",
        "Heard": "gunfire on the left, 0.5 s ago",
        "Expects": "armour 100 in 12 s",
    }
    expect(inspector.locator(".outlook")).to_contain_text(re.compile("−0.42.*explained 25%"))
    assert page.evaluate("inspector.scrollHeight <= inspector.clientHeight")

    picture = drawn(page)
    row, column = np.array(picture.shape[:2]) // 2  # where the followed player is
    known, blue = in_colour(picture, COLOURS["knowledge"]), in_colour(picture, BLUE)
    assert known[:, column + 50 :].any() and blue[:, column + 50 :].any()
    # Blue 2 is remembered where it no longer is, and is faint where it is.
    assert known[: row - 40, : column - 40].any() and not blue[:, :column].any()


def test_a_policy_says_no_more_than_it_has(tmp_path, open_page):
    players = [Policy(holding(forward=1), name=NAME), "teacher", "learned", "bot"]
    path = tmp_path / "m.replay"
    play(Team("champion", player=players), map="field", size=4, minutes=0.1, matches=1, replay=path)
    page = loaded(open_page(watch(path)))
    seek(page, 1)
    orders, inspector = page.locator("#board td:nth-child(2)"), page.locator("#inspector")
    assert [text == "policy" for text in orders.all_inner_texts()] == [True] * 3 + [False] * 5
    for words in (
        f"{re.escape(NAME)}.*Sees.*has no memory",
        "Remembers.*It has no estimate",
        r"Remembers.*How it thinks it stands [+−]\d",
        "Weapon scores",
    ):
        page.keyboard.press("n")
        expect(inspector).to_contain_text(re.compile(words.replace("\\ ", " ")))


def test_a_servers_people_are_people_and_the_absent_are_not_dead(tmp_path, open_page):
    ours = {"name": "a", "size": 2, "names": [NAME, "[BOT] Liz"], "people": [0]}
    stage = Stage(ours, {"name": "b", "size": 1, "names": ["[BOT] Major"]}, 20, "ffa")
    for player, x in enumerate((-1000, 1000, 1500)):
        stage.set(player, x=x)
    stage.players[:100, 0], stage.thoughts = 0, stage.thoughts[:0]
    stage.kill(15, killer=0, victim=2)
    page = loaded(open_page(watch(stage.save(tmp_path / "m"))))
    person, inspector = page.locator("#board tr", has_text=NAME), page.locator("#inspector")
    assert person.locator("td").all_inner_texts() == [NAME, "person", "", "away", "0", "0", "0"]
    assert page.locator("#board .dead").count() == 0
    origin = around(drawn(page), 0, 0)
    assert (origin == origin[0, 0]).all()
    page.select_option("#heat", "go")
    page.select_option("#whose", label="People")
    expect(page.locator("#heat-scale")).to_contain_text("10 seconds")
    assert np.array_equal(around(drawn(page), 0, 0), origin)

    page.keyboard.press("n")
    expect(inspector).to_contain_text(re.compile("^Liz a bot.*no scores of its network"))
    page.keyboard.press("End")
    expect(page.locator("#feed li")).to_contain_text(f"{NAME} killed Major")
    expect(page.locator(".team").first).to_have_text(f"{NAME} 1")
    person.click()
    expect(inspector).to_contain_text(f"{NAME} a person")
    assert page.locator("img").count() == 1  # the floor


@pytest.mark.parametrize("version", ["1/match", "2/policies/match", "3/match", "4/match"])
def test_a_stored_replay_plays_through_a_players_eyes(version, tmp_path, open_page):
    path = STORED / f"version-{version}.replay"
    page = loaded(open_page(watch(path, out=tmp_path / "page.html")))
    page.keyboard.press("v")
    seek(page, 2)
    for looks in player_looks(read_replay(path).header):
        expect(page.locator("#inspector .title .who")).to_have_text(looks.name)
        page.keyboard.press("n")
    assert len(np.unique(drawn(page, "#eyes"))) > 20


def test_a_replay_that_was_cut_short_is_legible_on_a_phone(match, open_page, tmp_path):
    data = (match[0] / "m.replay").read_bytes()
    (tmp_path / "half").write_bytes(data[: len(data) // 2])
    assert "was cut short" in fraglab("watch", tmp_path / "half").stderr
    page = loaded(open_page(tmp_path / "half.html", width=390))
    expect(page.locator("#clock")).to_contain_text(re.compile("/ [45]:"))
    expect(page.locator("#cut-short")).to_be_visible()
    page.select_option("#heat", "go")
    seek(page, 100)
    board = page.locator("#board").bounding_box()
    page.keyboard.press("n")
    settle(page)
    assert page.locator("#board").bounding_box() == board
    cut_off = """[...document.querySelectorAll("html, button, #board td, #board th, .bar, dd")]
        .filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.outerHTML)"""
    assert page.evaluate(cut_off) == []


@pytest.mark.parametrize("view", [(), ("--eyes", "Blue 2")])
def test_a_replay_is_filmed(match, tmp_path, view):
    options = "--video", tmp_path / "m.gif", "--start", 30, "--seconds", 2, *view
    assert fraglab("watch", match[0] / "m.replay", *options).returncode == 0
    with Image.open(tmp_path / "m.gif") as film:
        assert film.n_frames > 30
        assert film.width == (320 if view else 720)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("team.json", "is not a replay"),
        ("m.replay --eyes red1", "need --video"),
        ("m.replay --map nowhere", "no map called 'nowhere'"),
        ("m.replay --video a.gif --eyes red7", "no player 'red7'"),
        ("m.replay --video a.gif --start 600", "lasts only 600 s"),
    ],
)
def test_a_mistake_is_refused(match, arguments, cause):
    assert cause in refusal("watch", *arguments.split(), cwd=match[0])
