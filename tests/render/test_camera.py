from itertools import combinations

import numpy as np
import pytest

from fraglab.agents.observers.audience import Audience
from fraglab.agents.observers.pixels import MatchCamera
from fraglab.compiled import Vec
from fraglab.compiled.geometry import facing
from fraglab.game.items import ITEM_KINDS
from fraglab.game.weapons import Weapon
from fraglab.maps.catalogue import find_map
from fraglab.physics import surfaces
from fraglab.physics.brushes import box, join, wrap
from fraglab.physics.machinery import reset_machinery
from fraglab.physics.mechanisms import Mover
from fraglab.physics.sweep import sweep
from fraglab.physics.terrain import Scenery, build_terrain
from fraglab.render.camera import Format
from fraglab.render.labels import Label
from fraglab.render.mesh import build_mesh
from fraglab.render.shading import LAMP, MOTTLE
from fraglab.render.styles import lit_style, plain_style
from fraglab.state.game_state import GameState, ItemState, MissileState, PlayerState

EYE = Vec(0, 0, 26)  # over a player's origin
EVERYTHING = Format(160, 120, has_depth=True, has_labels=True)
MAPS = ["bastion", "islands", "keep", "ps37ctf2", "ctf_gate1"]


def solid(low, high, surface=0):
    return box(low, high, surfaces.SOLID, surface)


class Studio:
    """Player 0 looks along x, from an eye at 0, 0, 0."""

    def __init__(self, *brushes, door=None, style=None):
        movers = [(Mover(duration_ms=1), door)] if door else []
        terrain = build_terrain(Scenery(join(brushes), movers=movers))
        self.style, self.state = style or lit_style(), GameState()
        self.mesh = build_mesh(terrain, self.style.palette)
        reset_machinery(terrain, self.state.machinery)
        self.me = self.add_player(EYE * -1, side=0)

    def add_player(self, origin, side, **fields):
        number = len(self.state.players)
        own = {"number": number, "side": side, "team": side, "alive": True, "origin": origin}
        self.state.players.append(PlayerState(**own | fields))
        return self.state.players[number]

    def take(self, form=EVERYTHING):
        return taken(MatchCamera(self.mesh, self.style, form), self.state)


def taken(camera, state):
    return {n: rows[0].squeeze() for n, rows in camera.pictures(Audience.of_one(state, 0)).items()}


def extent(mask):
    rows, columns = np.nonzero(mask)
    return columns.min(), columns.max() + 1, rows.min(), rows.max() + 1


@pytest.fixture(params=MAPS)
def blueprint(request):
    if request.param in MAPS[3:]:
        request.getfixturevalue("openarena")
    return find_map(request.param).blueprint()


def seeded_states(blueprint, terrain, count):
    """Players at spawn points and over items, looking any way, with the doors anywhere."""
    random, spawns = np.random.default_rng(0), [*blueprint.spawns[0], *blueprint.free_spawns]
    places = [spot.origin + Vec(0, 0, 16) for spot in (*spawns, *blueprint.items)]
    for _ in range(count):
        state = GameState()
        reset_machinery(terrain, state.machinery)
        for pose, mover in zip(state.machinery.poses, terrain.movers, strict=True):
            pose.offset = mover.travel * random.random()
        for spot in blueprint.items:
            state.items.append(ItemState(kind=spot.kind, origin=spot.origin))
        for number, place in enumerate(random.permutation(len(places))[:12]):
            state.players.append(PlayerState(number=number, team=number % 2, alive=True))
            player = state.players[number]
            player.origin = places[place] + Vec(*random.uniform(-8, 8, 3))
            player.yaw, player.pitch = random.uniform(0, 360), 87 * random.uniform(-1, 1) ** 3
            player.carrying = random.random() < 0.3
            state.missiles.append(MissileState(origin=player.origin + Vec(40, 0, 0)))
        yield state


@pytest.mark.parametrize(
    ("style", "size"), [(lit_style, (160, 120)), (lit_style, (84, 84)), (plain_style, (203, 97))]
)
def test_culling_changes_no_pixel(blueprint, style, size):
    terrain, form = build_terrain(blueprint), Format(*size, has_depth=True, has_labels=True)
    mesh = build_mesh(terrain, style().palette)
    culled, whole = MatchCamera(mesh, style(), form), MatchCamera(mesh, style(), form)
    whole.camera.canvas.culls, drawn, normals = False, np.zeros(2), mesh.leaves.numpy["normals"]
    for state in seeded_states(blueprint, terrain, 40):
        expected = taken(whole, state)
        for name, picture in taken(culled, state).items():
            assert np.array_equal(picture, expected[name]), name
        counts = culled.camera.canvas.faces_drawn, whole.camera.canvas.faces_drawn
        eye, drawn = state.players[0].origin + EYE, drawn + counts
        heights = normals["x"] * eye.x + normals["y"] * eye.y + normals["z"] * eye.z
        assert counts[1] >= (heights > mesh.leaves.numpy["distances"]).sum()  # all that face it
    assert drawn[0] < drawn[1] / 2


def test_depth_and_labels_are_of_the_surfaces_that_shots_would_meet(blueprint):
    terrain, random, agreed = build_terrain(blueprint), np.random.default_rng(1), []
    camera = MatchCamera(build_mesh(terrain, lit_style().palette), lit_style(), EVERYTHING)
    for state in seeded_states(blueprint, terrain, 20):
        seen, me = taken(camera, state), state.players[0]
        eye, yaw, pitch = me.origin + EYE, me.yaw, me.pitch
        ahead, right, down = facing(yaw, pitch), facing(yaw - 90, 0), facing(yaw, pitch + 90)
        for row, column in random.integers((120, 160), size=(50, 2)):
            ray = ahead + right * ((column - 79.5) / 80) + down * ((row - 59.5) / 80)
            hit, label = sweep(terrain.solids, eye, eye + ray * 4000), seen["labels"][row, column]
            if label > Label.CEILING or hit.surface & surfaces.NO_DRAW:
                continue
            if hit.fraction == 1 or hit.surface & surfaces.SKY:
                agreed.append(seen["depth"][row, column] >= 250)
                continue
            level = Label.FLOOR if hit.normal.z > 0 else Label.CEILING
            is_named = label == (level if abs(hit.normal.z) >= 0.7 else Label.WALL)
            agreed.append(is_named and abs(seen["depth"][row, column] - hit.fraction * 250) < 1)
    assert len(agreed) > 700 and np.mean(agreed) > 0.98


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ((320, 240), (140, 220, 80, 140)),
        ((84, 84), (37, 58, 32, 47)),
        ((101, 160), (41, 81, 60, 90)),
        ((8, 8), (4, 6, 3, 5)),
        ((2048, 1000), (896, 1408, 244, 628)),
    ],
)
def test_the_longer_side_spans_90_degrees_with_square_pixels(size, expected):
    studio = Studio(solid((160, -60.1, -20.1), (170, 19.9, 39.9)))
    seen = studio.take(Format(*size, has_depth=True, has_labels=True))
    assert seen["screen"].shape == (size[1], size[0], 3)
    is_wall = seen["labels"] == Label.WALL
    assert extent(is_wall) == pytest.approx(expected, abs=size[0] // 1000)
    assert np.array_equal(seen["depth"], np.where(is_wall, 160 / 16, 255))
    assert np.array_equal((seen["screen"] == (110, 150, 200)).all(axis=2), ~is_wall)


def test_a_face_with_many_corners_is_whole():
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    rim = np.column_stack([np.cos(turns), np.sin(turns), np.zeros(24)])
    corners = np.vstack([100 * rim - (0, 0, 160), 100 * rim - (0, 0, 170)])
    studio = Studio(wrap(corners[None], rim[None], surfaces.SOLID))
    studio.me.pitch = 90
    floor = studio.take(Format(has_labels=True))["labels"] == Label.FLOOR
    assert floor.sum() == pytest.approx(24 * 100**2 * np.tan(np.pi / 24), rel=0.005)


def test_no_sky_shows_between_the_faces_of_a_closed_room():
    walls = [
        solid(np.roll((side - 8, -308, -308), axis), np.roll((side + 8, 308, 308), axis))
        for axis in range(3)
        for side in (-300, 300)
    ]
    studio, random = Studio(*walls, solid((100, -50, -50), (200, 50, 50))), np.random.default_rng(0)
    camera = MatchCamera(studio.mesh, studio.style, EVERYTHING)
    for studio.me.yaw, studio.me.pitch in [(45, 0), (0, 45), *random.uniform(-87, 87, (200, 2))]:
        assert (taken(camera, studio.state)["labels"] != Label.SKY).all()


@pytest.mark.parametrize("style", [lit_style, plain_style])
def test_a_door_hides_an_enemy_until_it_opens(style):
    back, door = solid((320, -999, -999), (330, 999, 999)), solid((96, -40, -60), (100, 40, 60))
    studio = Studio(back, door=door, style=style())
    alone = studio.take()
    studio.add_player(Vec(200, 0, 0), side=1)
    assert np.array_equal(studio.take()["screen"], alone["screen"])
    shown = (Label.MOVER, 6) if style is lit_style else (Label.WALL, 20)
    assert (alone["labels"][60, 80], alone["depth"][60, 80]) == shown
    studio.state.machinery.poses[0].offset = Vec(0, 0, 108)
    opened = studio.take()["labels"]
    assert opened[60, 80] == Label.ENEMY
    if style is lit_style:  # its lower edge is 48 up, and at its farthest 100 away
        assert extent(opened == Label.MOVER)[3] == round(60 - 80 * 48 / 100)


def test_sky_hides_what_lies_beyond_it():
    sky = solid((100, -999, -999), (110, 999, 999), surfaces.SKY)
    studio = Studio(sky, solid((300, -50, -50), (310, 50, 50)))
    studio.add_player(Vec(200, 0, 0), side=1)
    seen = studio.take()
    assert (seen["labels"] == Label.SKY).all() and (seen["depth"] == 255).all()


def test_each_thing_has_its_label_and_either_side_sees_the_same():
    def seen_by(side):
        studio = Studio()
        studio.me.side = studio.me.team = side
        studio.add_player(Vec(100, 80, 0), 1 - side, carrying=True)
        studio.add_player(Vec(100, 40, 0), side, yaw=180)
        studio.state.missiles.append(MissileState(weapon=Weapon.ROCKET, origin=Vec(100, 0, 0)))
        studio.state.items.append(ItemState(kind=1 - side, origin=Vec(100, -40, 0)))
        studio.state.items.append(ItemState(kind=ITEM_KINDS["item_quad"], origin=Vec(100, -80, 0)))
        return studio.take()

    red, blue = seen_by(0), seen_by(1)
    assert all(np.array_equal(red[name], blue[name]) for name in red)
    assert red["labels"][64, 16::32].tolist()[:2] == [8, 9]
    assert red["labels"][60, 16::32].tolist()[2:] == [12, 10, 16 + ITEM_KINDS["item_quad"]]
    assert red["labels"][44, 12] == 11  # the flag on the enemy's back


@pytest.mark.parametrize("in_colour", [False, True])
def test_every_kind_of_item_and_each_way_that_a_player_faces_looks_different(in_colour):
    studio, screens = Studio(), []
    camera = MatchCamera(studio.mesh, studio.style, Format(160, 120, in_colour))
    for kind in ITEM_KINDS.values():
        studio.state.items.resize(0)
        studio.state.items.append(ItemState(kind=kind, origin=Vec(60, 10, -10)))
        screens.append(taken(camera, studio.state)["screen"])
    enemy = studio.add_player(Vec(60, -30, -10), side=1)
    for enemy.yaw in (0, 90, 180, 270):
        screens.append(taken(camera, studio.state)["screen"])
    assert not any(np.array_equal(*pair) for pair in combinations(screens, 2))


@pytest.mark.parametrize("style", [lit_style, plain_style])
def test_a_croucher_is_drawn_16_lower_and_sees_from_14_lower(style):
    studio = Studio(style=style())
    enemy = studio.add_player(Vec(100, 0, -26), side=1)

    def head_and_feet():
        return np.array(extent(studio.take()["labels"] == Label.ENEMY)[2:])

    standing, enemy.crouching = head_and_feet(), True
    crouched, studio.me.crouching = head_and_feet(), True
    pixels_a_unit = 80 / 90
    assert crouched - standing == pytest.approx([16 * pixels_a_unit, 0], abs=2)
    assert head_and_feet() - crouched == pytest.approx([-14 * pixels_a_unit] * 2, abs=2)


def test_no_part_of_a_player_shows_through_a_wall_that_it_touches():
    studio = Studio(solid((100, -999, -999), (100.25, 999, 999)))
    enemy = studio.add_player(Vec(115.375, 0, 0), side=1, carrying=True)
    for enemy.yaw in range(0, 360, 5):
        assert (studio.take()["labels"] == Label.WALL).all()


@pytest.mark.parametrize("style", [lit_style, plain_style])
def test_grey_is_the_luma_of_colour_and_the_dead_see_a_third(style):
    blueprint = find_map("bastion").blueprint()
    terrain = build_terrain(blueprint)
    mesh = build_mesh(terrain, style().palette)
    grey, colour = (MatchCamera(mesh, style(), Format(84, 85, each)) for each in (False, True))
    for state in seeded_states(blueprint, terrain, 10):
        screen = taken(colour, state)["screen"]
        assert abs(screen @ (0.299, 0.587, 0.114) - taken(grey, state)["screen"]).max() < 1.6
        state.players[0].alive = False
        assert np.array_equal(taken(colour, state)["screen"], screen // 3)


def test_the_lamp_changes_no_figure():
    for model in lit_style().models:
        paints = model.leaves.numpy["paints"]["rows"].reshape(-1, 2, 8) / [[1], [0x010101]]
        assert paints[paints != 0].min() > (LAMP + MOTTLE) / 2


def test_the_plain_style_has_boxes_in_the_sides_colours():
    studio = Studio(style=plain_style())
    studio.add_player(Vec(175, 0, 0), side=1)
    screen = studio.take(Format())["screen"]
    is_blue = (screen == (0, 80, 178)).all(axis=2)
    assert extent(is_blue) == (145, 175, 88, 144) and is_blue.sum() == 30 * 56
    assert (screen[~is_blue] == (170, 205, 235)).all()
