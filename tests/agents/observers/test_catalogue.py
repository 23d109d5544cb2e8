"""What holds for every observer. One that joins the catalogue is covered at once."""

from itertools import product

import numpy as np
import pytest
from numpy.lib.recfunctions import structured_to_unstructured

from fraglab.agents.actions import Attention
from fraglab.agents.observers.catalogue import OBSERVERS, SENSES, find_observer
from fraglab.agents.senses.layout import Senses
from fraglab.compiled import Vec
from fraglab.compiled.geometry import facing
from fraglab.errors import UserError
from fraglab.game.items import ITEM_KINDS, Powerup
from fraglab.game.weapons import Weapon
from fraglab.maps.catalogue import find_map
from fraglab.physics.machinery import is_all_clear, misses_movers
from fraglab.state.game_state import ItemState, MissileState
from fraglab.worlds.arena.publishing import publish
from fraglab.worlds.arena.world import ArenaMatch
from tests.support.bsp_writer import ENTITIES, FLOOR, bsp_bytes
from tests.support.scenes import ARENA, spec_on
from tests.support.watching import Watch

# Boxes that hold all of a thing with room to spare; a player's holds the flag over its head too.
PLAYER_BOX = np.array(list(product((-24, 0, 24), (-24, 0, 24), (-23, 0, 32, 64, 96))))
SMALL_BOX = np.array(list(product((-16, 0, 16), (-16, 0, 16), (-14, 0, 14))))


def all_of(view):
    """An observer of one's own that keeps nothing back."""
    seen = view.seen
    lists = seen.enemies, seen.teammates, seen.items, seen.missiles
    parts = [view.me.memory, *(each.numpy for each in lists)]
    numbers = np.concatenate([structured_to_unstructured(part, float).ravel() for part in parts])
    return np.pad(numbers, (0, 200 - len(numbers)))


EVERY_OBSERVER = pytest.mark.parametrize(
    "observer",
    [*OBSERVERS.values(), *map(find_observer, ("camera:84x84,grey,depth,labels,vector", all_of))],
    ids=lambda observer: observer.name,
)


def observed(level, state, observer, number):
    """By sight. What can be heard has tests of its own."""
    numbers = Watch(level, state, observer, number).frame(state)
    if observer == SENSES:
        sensed = numbers.view(Senses.dtype)["sensed"]
        sensed["sound"], sensed["may_attend"]["rows"][:, Attention.SOUND] = 0, 0
    return numbers


def hidden_by(level, state, me, origin, box):
    """What hides all of a box from a player, if anything does. It owes nothing to any observer."""
    eye, points = me.origin + Vec(0, 0, 26), box + tuple(origin)
    if ((points - tuple(eye)) @ tuple(facing(me.yaw, me.pitch)) < 0).all():
        return "back"
    sight, corners = level.terrain.sight, [Vec(*point) for point in points.tolist()]
    if any(is_all_clear(sight, state.machinery, eye, corner) for corner in corners):
        return None
    return "wall" if misses_movers(sight, state.machinery, eye, origin) else "door"


@pytest.fixture(scope="module")
def moments(tmp_path_factory):
    """Of real matches. One is on a map with a locked door between the flags."""
    door = '{ "classname" "func_door" "model" "*1" "angle" "-1" "targetname" "never" }'
    items = '{ "classname" "item_health" "origin" "200 40 16" }'
    file = tmp_path_factory.mktemp("maps") / "door.bsp"
    file.write_bytes(bsp_bytes(ENTITIES + door + items, (FLOOR, ((90, -300, 0), (99, 300, 400)))))
    found = []
    for source in (find_map("bastion"), find_map("keep"), find_map(str(file))):
        match = ArenaMatch(ARENA.level(source), spec_on(source, sizes=(4, 4)))
        for turn in range(16):
            match.advance(match.state.time_ms + 3050)
            publish(match.state)
            if match.game_state.players[turn % 8].alive:
                found.append((match.level, match.game_state.copy(), turn % 8))
    return found


@pytest.fixture(scope="module")
def secrets(moments):
    """For each moment, the same with things changed that its player cannot know of."""
    random = np.random.default_rng(0)
    changed = [list(secret_changes(*moment, random)) for moment in moments]
    kinds = {what for changes in changed for what, _ in changes}
    for thing, hider in product(("enemy", "item", "missile"), ("back", "wall", "door")):
        assert f"{thing} added behind its {hider}" in kinds
    assert {"moved", "armed", "killed", "item taken", "invisible enemy ahead"} <= kinds
    return changed


def secret_changes(level, original, number, random):
    me = original.players[number]
    enemies = [other.number for other in original.players if other.side != me.side]

    def hider(origin, box):
        return hidden_by(level, original, me, origin, box)

    def hiding_places(box):
        nodes = level.routes.grid.nodes.numpy["origin"]
        near = nodes[np.linalg.norm(nodes - tuple(me.origin), axis=1) < 500]
        places = (Vec(*place) for place in random.choice(near, 12).tolist())
        return {why: place for place in places if (why := hider(place, box))}

    state = original.copy()
    for other in state.players:
        if other.number != number:
            other.health, other.armour, other.holdable, other.can_fire = 1, 77, 1, False
            other.ammo.numpy[:], other.owned.numpy[:] = 3, True
    state.stats.numpy["damage_dealt"][enemies] += 50
    yield "others' health and ammo", state

    hidden = [n for n in enemies if hider(original.players[n].origin, PLAYER_BOX)]
    changes = {
        "moved": {"velocity": Vec(300, 9, 0), "yaw": 12.0, "pitch": 34.0},
        "armed": {"weapon": Weapon.BFG, "firing": True, "powerups": 1 << Powerup.QUAD},
        "killed": {"alive": False, "health": 0},
    }
    for why, place in hiding_places(PLAYER_BOX).items():
        changes[f"enemy added behind its {why}"] = {"alive": True, "origin": place}
    for what, fields in changes.items() if hidden else ():
        state = original.copy()
        for other, (name, value) in product(hidden, fields.items()):
            setattr(state.players[other], name, value)
        yield what, state
    if hidden:
        state = original.copy()
        ghost = put_ahead(state, number, hidden[0])
        ghost.powerups, ghost.firing, ghost.carrying = 1 << Powerup.INVISIBILITY, False, False
        yield "invisible enemy ahead", state

    for why, place in hiding_places(SMALL_BOX).items():
        state = original.copy()
        state.items.append(ItemState(kind=ITEM_KINDS["item_quad"], origin=place))
        yield f"item added behind its {why}", state
        state = original.copy()
        velocity = me.origin - place
        state.missiles.append(MissileState(weapon=Weapon.ROCKET, origin=place, velocity=velocity))
        yield f"missile added behind its {why}", state

    state = original.copy()
    for pool, box in ((state.items, PLAYER_BOX), (state.missiles, SMALL_BOX)):
        kept = pool.numpy[np.array([not hider(thing.origin, box) for thing in pool], bool)]
        pool.resize(len(kept))
        pool.numpy[:] = kept
    if len(state.items) < len(original.items):
        yield "item taken", state


def put_ahead(state, number, other):
    me, enemy = state.players[number], state.players[other]
    enemy.origin = me.origin + Vec(0, 0, 22) + facing(me.yaw, me.pitch) * 40
    enemy.alive, enemy.powerups = True, 0
    return enemy


def with_an_enemy_ahead(moments):
    """Each moment in which there is room for one, before and after it is put there."""
    for level, before, number in moments:
        after = before.copy()
        enemy = put_ahead(after, number, (number + 4) % 8)
        eye = after.players[number].origin + Vec(0, 0, 26)
        others = np.delete(before.players.numpy["origin"], number, axis=0)
        is_crowded = np.linalg.norm(others - tuple(eye), axis=1).min() < 64
        if not is_crowded and is_all_clear(level.terrain.sight, after.machinery, eye, enemy.origin):
            yield level, before, after, number


@EVERY_OBSERVER
def test_nothing_hidden_changes_a_number(observer, moments, secrets):
    assert len(moments) > 30
    for (level, state, number), changes in zip(moments, secrets, strict=True):
        usual = observed(level, state, observer, number)
        for what, changed in changes:
            assert np.array_equal(observed(level, changed, observer, number), usual), what


@EVERY_OBSERVER
def test_an_enemy_in_plain_sight_changes_some(observer, moments):
    cases = list(with_an_enemy_ahead(moments))
    assert len(cases) > 30
    for level, before, after, number in cases:
        usual = observed(level, before, observer, number)
        assert not np.array_equal(observed(level, after, observer, number), usual)


@EVERY_OBSERVER
def test_observing_writes_nothing(observer, moments):
    def memory_of(*structs):
        return [array.tobytes() for each in structs for array in each.to_arrays().values()]

    for level, state, number in moments[::8]:
        watch = Watch(level, state, observer, number)
        before = memory_of(level, watch.state)
        first = watch.frame(state)
        assert memory_of(level, watch.state) == before
        assert np.array_equal(watch.frame(state), first) or observer == SENSES  # it has a clock


@EVERY_OBSERVER
@pytest.mark.parametrize(("limits", "delay_ms"), [("expert", 200), ("beginner", 450)])
def test_under_limits_an_enemy_shows_no_sooner_than_the_delay(observer, limits, delay_ms, moments):
    level, before, after, number = next(with_an_enemy_ahead(moments))
    lates_ms, alone = [], Watch(level, before, observer, number, limits)
    usual = [alone.frame(before) for _ in range(36)]
    for appears in (20, 21):
        watch = Watch(level, before, observer, number, limits)
        seen = [watch.frame(after if frame >= appears else before) for frame in range(36)]
        first = next(frame for frame in range(36) if not np.array_equal(seen[frame], usual[frame]))
        lates_ms.append(50 * (first - appears))
    assert sorted(lates_ms) == [delay_ms, delay_ms + 50]  # for it decides every other frame


def test_the_retina_is_the_block_means_of_the_picture(moments):
    level, _, state, number = next(with_an_enemy_ahead(moments))
    grey = observed(level, state, OBSERVERS["pixels-v0"], number) @ (0.299, 0.587, 0.114)
    retina = observed(level, state, OBSERVERS["retina-v0"], number).reshape(2, 14)
    # The outermost block is 160 × 1.618⁶ / (1 + 1.618 + … + 1.618⁶) = 63.3 pixels wide.
    corners = grey[97:143, np.r_[:63, -63:0]].reshape(2, 23, 2, 63).mean(axis=(1, 3))
    assert retina[:, [0, -1]] * 255 == pytest.approx(corners, abs=1)


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        ("pixel", "Did you mean 'pixels-v0'"),
        ("pixels:84x84", "pixels-v0 has no options"),
        ("camera:label", "no option 'label'. Did you mean 'labels'"),
        ("camera:84", "as in 'camera:84x84"),
        ("camera:7x84", "from 8 to 2048, not 7 and 84"),
        ("camera:84x2049", "from 8 to 2048"),
        ("camera:84x84,96x96", "one size"),
        ("camera:grey,colour", "only one of grey and colour"),
        (7, "They are vector-v0, pixels-v0"),
        (lambda view: view.seen.enemies[0].origin, "<lambda> raised IndexError"),
        (lambda view: view.me.health, "should give an array"),
        (lambda view: [np.nan], "gave a NaN"),
        (lambda view: "far", "gave 'far'"),
    ],
)
def test_a_faulty_observer_is_named_with_its_fault(wanted, cause):
    with pytest.raises(UserError, match=cause):
        find_observer(wanted)


def test_a_cameras_name_holds_its_options_in_one_spelling():
    observer = find_observer("Camera: vector, gray, 84 × 96")
    assert observer.name == "camera-v0:84x96,grey,vector"
    assert find_observer(observer.name) is observer
    assert find_observer("camera").name == "camera-v0:160x120,colour"


def test_an_observer_of_ones_own_must_keep_its_shape(moments):
    level, state, number = moments[0]
    observer = find_observer(lambda view: [0] * (1 + view.me.alive))
    with pytest.raises(UserError, match=r"gave the shape \(2,\).*the shape \(1,\)"):
        observed(level, state, observer, number)
