"""The same commands crouch, shoot and fly in the arena as they do in the real game."""

from itertools import islice

import numpy as np
import pytest

from fraglab.agents.limits import MAX_TURN
from fraglab.agents.policy import PolicySpec
from fraglab.compiled import Vec
from fraglab.compiled.geometry import pitch_of, wrapped, yaw_of
from fraglab.diagnostics.comparison.restless import restless_actions
from fraglab.game.rules import FRAME_MS, NEVER
from fraglab.game.weapons import Weapon
from fraglab.maps.catalogue import find_map
from fraglab.physics.movement import feel_water
from fraglab.state.game_state import eye_at
from fraglab.worlds.arena.publishing import publish
from fraglab.worlds.arena.world import ArenaMatch
from fraglab.worlds.engine import oracle
from fraglab.worlds.engine.world import RealGame
from tests.support.engines import REAL_WORLDS, cheat
from tests.support.policies import with_policies
from tests.support.scenes import ARENA, spec_on

pytestmark = pytest.mark.usefixtures("one_core")
both_modules = pytest.mark.parametrize("world", REAL_WORLDS)

SETTLED_MS = 27_000  # a newcomer's spare health has worn off, and no powerup has appeared yet
SPOTS, YAWS = [(-208, -1392 + ahead, -136) for ahead in (0, 320, 450)], [90] * 3  # on open ground
RED, NEAR, FAR = range(3)  # the last two are blue
FORWARD, TURN_LEFT, LOOK_UP, JUMP, FIRE, USE, CROUCH = 0, 2, 3, 4, 5, 6, 16


class Stage:
    """A match in either world. The players hold their buttons until they are told otherwise."""

    def __init__(self, match):
        self.match, self.players = match, match.game_state.players
        self.actions = match.agents.groups[0].actions

    def play(self, frames):
        """Gives the red player's origin after each frame."""
        track = []
        for _ in range(frames):
            self.match.advance(self.match.game_state.time_ms + FRAME_MS)
            track.append(tuple(self.players[RED].origin))
        return np.array(track)

    def act(self, row):
        self.actions[RED] = row
        return self.play(1)[0]

    def hold(self, *buttons, player=RED):
        self.actions[player] = 0
        self.actions[player, list(buttons)] = 1

    def look(self, yaw, pitch):
        me = self.players[RED]
        for _ in range(10):
            turn = wrapped(yaw - me.yaw), me.pitch - pitch
            self.actions[RED, [TURN_LEFT, LOOK_UP]] = np.divide(turn, MAX_TURN)
            self.play(1)
        self.actions[RED, [TURN_LEFT, LOOK_UP]] = 0

    def aim(self, player, height):
        me = self.players[RED]
        way = self.players[player].origin + Vec(0, 0, height) - eye_at(me.origin, me.crouching)
        self.look(yaw_of(way), pitch_of(way))

    def take(self, weapon):
        self.hold(USE + weapon)
        self.play(12)
        self.hold()

    def shoot(self):
        self.actions[RED, FIRE] = 1
        self.play(1)
        self.actions[RED, FIRE] = 0


def spec_for(name):
    caller = [PolicySpec("caller", None, actions="controls-v1")]
    return with_policies(spec_on(find_map(name), sizes=(1, 2)), caller, caller)


def copy_of(real):
    """An arena match with the real one's players, whose weapons must be at rest."""
    arena = ArenaMatch(ARENA.level(real.spec.map), real.spec)
    arena.advance(2 * FRAME_MS)
    for player, client in zip(arena.state.players, real.clients, strict=True):
        own = real.game_state.players[player.number]
        player.body = oracle.body_of(client.state)
        feel_water(arena.level.terrain, player.body)
        player.controls.yaw, player.controls.pitch, player.weapon = own.yaw, own.pitch, own.weapon
        player.health, player.armour, player.next_second_ms = own.health, own.armour, NEVER
        player.owned, player.ammo = own.owned, own.ammo
    publish(arena.state)
    return arena


def in_both(world, script):
    """What it gives in the arena, and in the real game."""
    with RealGame(world, []).live_match(spec_for("ps37ctf2")) as real:
        oracle.send_to(real, SPOTS, YAWS)
        for goods in ("weapons", "ammo"):
            cheat(real, RED, f"give {goods}")
        real.advance(SETTLED_MS)
        return script(Stage(copy_of(real))), script(Stage(real))


@both_modules
def test_a_croucher_creeps_at_80_and_a_level_shot_passes_over_it(world):
    def script(stage):
        stage.look(90, 0)
        stage.hold(FORWARD, CROUCH)
        track = stage.play(20)
        stage.hold(CROUCH, player=NEAR)
        stage.take(Weapon.LIGHTNING)
        stage.shoot()
        stances = [(player.crouching, player.health) for player in stage.players]
        return np.linalg.norm(track[-1] - track[-11]) * 2, stances

    for speed, stances in in_both(world, script):
        assert speed == pytest.approx(80, abs=1)
        assert stances == [(False, 100), (True, 100), (False, 92)]


@both_modules
@pytest.mark.parametrize(
    ("weapon", "buttons"),
    [
        (Weapon.ROCKET, ()),
        (Weapon.ROCKET, (JUMP,)),
        (Weapon.ROCKET, (CROUCH,)),
        (Weapon.PLASMA, (JUMP,)),
    ],
)
def test_a_shot_at_the_feet_lifts_and_hurts_as_in_the_game(world, weapon, buttons):
    def script(stage):
        stage.take(weapon)
        stage.look(90, 87)
        floor = stage.players[RED].origin.z
        stage.hold(*buttons)
        stage.shoot()
        return stage.play(40)[:, 2] - floor, stage.players[RED].health

    (ours, our_health), (theirs, health) = in_both(world, script)
    if world == "quake3":
        assert (ours, our_health) == (pytest.approx(theirs, abs=0.1), health)
    else:  # it rounds no velocities, and rounds a blast's place otherwise
        assert ours.max() == pytest.approx(theirs.max(), rel=0.04)
        assert our_health == pytest.approx(health, abs=1)
    assert health < 100
    assert theirs.max() > (140 if weapon == Weapon.ROCKET else 50)


@both_modules
@pytest.mark.parametrize("is_gibbed", [False, True])
def test_a_corpse_stops_shots_until_6600_ms_after_its_owner_is_back(world, is_gibbed):
    def script(stage):
        def gets_through():
            health = stage.players[FAR].health
            stage.shoot()
            return stage.players[FAR].health < health

        stage.take(Weapon.LIGHTNING)
        stage.hold(CROUCH)
        stage.aim(NEAR, 0)
        while stage.players[NEAR].alive:
            stage.play(5)
            stage.shoot()
        stage.aim(FAR, -20)
        while_dead = [gets_through() for _ in range(6 if is_gibbed else 1)]
        while not stage.players[NEAR].alive:
            stage.play(1)
        stage.play(6450 // FRAME_MS)
        return while_dead, [gets_through() for _ in range(4)]

    ours, theirs = in_both(world, script)
    assert ours == theirs
    assert theirs[0] == ([False] * 5 + [True] if is_gibbed else [False])  # from -4 to -44
    assert theirs[1] == [False, False, False, True]


@pytest.mark.slow
def test_a_restless_player_who_fires_explosives_and_taps_use_goes_where_the_games_does():
    random, errors, knocks = np.random.default_rng(0), [], 0
    with RealGame("quake3", []).live_match(spec_for("oasago2")) as real:
        stage, nodes = Stage(real), real.level.routes.grid.nodes.numpy["origin"]
        for weapon in [Weapon.GRENADE, Weapon.ROCKET, Weapon.PLASMA] * 20:
            stage.hold()
            stage.play(60)
            for goods in ("health", "armor", "weapons", "ammo"):
                cheat(real, RED, f"give {goods}")
            oracle.send_to(real, random.choice(nodes, 3), YAWS)
            stage.take(weapon)
            stage.look(random.uniform(0, 360), 60)
            if not stage.players[RED].alive or stage.players[RED].powerups:
                continue
            script = np.array(list(islice(restless_actions(random, 1), 60)))[:, 0]
            script[:40, FIRE], script[:, USE] = 1, random.normal(size=60)
            script[:, USE + weapon] = 1
            tracks, armour = [], stage.players[RED].armour
            for each in (Stage(copy_of(real)), stage):
                tracks.append([each.act(row) for row in script])
            errors.append(np.linalg.norm(np.subtract(*tracks), axis=1).max())
            knocks += stage.players[RED].armour < armour - 3
    assert knocks > len(errors) / 3 > 15
    assert np.mean(np.less(errors, 2)) > 0.9
