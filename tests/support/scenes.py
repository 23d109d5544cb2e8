"""Small worlds to test in."""

from functools import cache
from pathlib import Path

from fraglab.compiled import ZERO, Vec
from fraglab.game.events import EventKind
from fraglab.game.rules import FRAME_MS, NEVER, Side
from fraglab.maps.catalogue import MapSource, find_map
from fraglab.maps.toml_map import read_toml_map
from fraglab.state.level_builder import build_level
from fraglab.state.level_layout import lay_out
from fraglab.teams.catalogue import find_team
from fraglab.worlds.arena.world import Arena, ArenaMatch
from fraglab.worlds.world import MatchSpec, TeamEntry

STANDING = 24.125  # a player's origin, on a floor at 0
RED_FLAG, BLUE_FLAG = (-900, 400), (900, 400)
BUILT_IN_MAPS = ("bastion", "field", "islands", "keep", "strip")
UNFILED = MapSource("scene", Path())  # for a level that a test has built itself
REAL_MAPS = ("ps37ctf2", "oasago2", "am_lavactf", "ps9ctf")
FLOOR = "{ from = [-1024, -512, -32], to = [1024, 512, 0] }"
BASES = """
[red]
flag = [-900, 400, 0]
spawns = [[-900, -400, 0], [-800, -400, 0], [-700, -400, 0]]
[blue]
flag = [900, 400, 0]
spawns = [[900, -400, 0], [800, -400, 0], [700, -400, 0], [600, -400, 0], [500, -400, 0]]
"""

ARENA = Arena()


def map_text(blocks="", more="", floor=FLOOR):
    return f"blocks = [{floor}, {blocks}]\n{more}\n{BASES}"


@cache
def level_of(text, mode="ctf"):
    return build_level(lay_out(read_toml_map("test", text.encode(), "test.toml", mode)))


def spec_on(
    source, first="stock", second="stock", sizes=(6, 6), minutes=10, seed=0, side=0, skills=(4, 4)
):
    entries = (
        TeamEntry(_team(first), Side(side), sizes[0], skills[0]),
        TeamEntry(_team(second), Side(1 - side), sizes[1], skills[1]),
    )
    return MatchSpec(source, entries, int(minutes * 60_000), (seed,))


def _team(team):
    return find_team(team) if isinstance(team, str) else team


def live_match(name, mode="ctf", **options):
    source = find_map(name, mode=mode)
    return ArenaMatch(ARENA.level(source), spec_on(source, **options))


class Scene:
    """Players on a flat floor who do nothing but what their controls say. Red ones come first."""

    def __init__(
        self,
        blocks="",
        more="",
        floor=FLOOR,
        frame_ms=FRAME_MS,
        sizes=(1, 1),
        level=None,
        mode="ctf",
        **options,
    ):
        source = MapSource("test", Path("test.toml"), mode=mode)
        level = level or level_of(map_text(blocks, more, floor), mode)
        self.match = ArenaMatch(
            level, spec_on(source, sizes=sizes, minutes=60, **options), frame_ms
        )
        self.state = self.match.state
        self.state.turn_order.numpy.sort()
        self.players = list(self.state.players)
        self.red, self.blue = self.players[0], self.players[-1]
        for player in self.players:
            player.is_bot = False
        self.step()
        for player in self.players:
            self.put(player, player.body.origin.x, player.body.origin.y)
            player.health, player.next_second_ms = 100, NEVER
            player.head_start_ms = player.body.timer_ms = 0

    def put(self, player, x, y=0, height=0, yaw=0):
        body = player.body
        body.origin, body.velocity, body.ground_known = Vec(x, y, STANDING + height), ZERO, False
        player.controls.yaw = yaw

    def arm(self, player, weapon, ammo=50):
        player.owned[weapon], player.ammo[weapon] = True, ammo
        player.weapon = player.controls.weapon = weapon

    def shoot(self, player):
        player.controls.fire = True
        self.step()
        player.controls.fire = False

    def step(self, frames=1):
        self.wait(frames * self.state.frame_ms)

    def wait(self, ms):
        self.match.advance(self.state.time_ms + ms)

    def time_until(self, condition, limit_ms=200_000):
        start = self.state.time_ms
        while not condition():
            assert self.state.time_ms - start < limit_ms, "it never happened"
            self.step()
        return self.state.time_ms - start

    def events(self, kind=EventKind.DEATH):
        return self.match.result().of_kind(kind)

    def strike_down(self, victim, killer):
        origin = victim.body.origin
        self.put(
            killer,
            origin.x + 200 * (-1 if origin.x > 0 else 1),
            origin.y,
            yaw=0 if origin.x > 0 else 180,
        )
        victim.health, victim.armour, killer.busy_ms = 1, 0, 0
        self.shoot(killer)
        assert not victim.alive
