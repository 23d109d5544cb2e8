"""A match through a player's eyes."""

from collections.abc import Iterator

from fraglab.compiled import Array, Vec
from fraglab.game.items import ITEMS, Category
from fraglab.game.rules import BOX_MAX, BOX_MIN, NOBODY
from fraglab.vision.retina import Frame
from fraglab.worlds.arena.camera.frames import Camera
from fraglab.worlds.arena.camera.looks import Decor, Figure
from fraglab.worlds.arena.level import Level
from fraglab.worlds.arena.state import Match, eye_of

DAYLIGHT = Decor(
    floor=Vec(196, 190, 176),
    wall=Vec(150, 150, 156),
    ceiling=Vec(104, 96, 90),
    sky=Vec(170, 205, 235),
    grain=0.1,
)
SIDES = (Vec(213, 60, 0), Vec(0, 80, 178))
MISSILE, ITEM = Vec(255, 220, 60), Vec(0, 158, 115)
# Half the size of each.
MISSILE_SIZE, ITEM_SIZE, FLAG_SIZE = Vec(3, 3, 3), Vec(7, 7, 7), Vec(5, 5, 28)
CARRIED_AT = Vec(0, 0, BOX_MAX.z + FLAG_SIZE.z)


class MatchCamera:
    def __init__(self, level: Level) -> None:
        self._camera = Camera(level.terrain, DAYLIGHT)

    def frame(self, match: Match, number: int, colour: bool) -> Frame:
        viewer, figures = match.players[number], Array.table(Figure, list(_figures(match, number)))
        offsets = [pose.offset for pose in match.machinery.poses]
        yaw, pitch = viewer.controls.yaw, viewer.controls.pitch
        return self._camera.frame(eye_of(viewer), yaw, pitch, figures, colour, offsets)


def _figures(match: Match, viewer: int) -> Iterator[Figure]:
    for player in match.players:
        if player.alive and player.number != viewer:
            origin = player.body.origin
            yield Figure(low=origin + BOX_MIN, high=origin + BOX_MAX, colour=SIDES[player.side])
    for side, flag in enumerate(match.flags):
        if flag.carrier not in (NOBODY, viewer):
            origin = match.players[flag.carrier].body.origin
            yield _around(origin + CARRIED_AT, FLAG_SIZE, SIDES[side])
    for missile in match.missiles:
        yield _around(missile.origin, MISSILE_SIZE, MISSILE)
    for item in match.items:
        if item.appears_ms <= match.time_ms:
            rules = ITEMS[item.kind]
            looks = (FLAG_SIZE, SIDES[rules.which]) if rules.category == Category.FLAG else None
            yield _around(item.origin, *looks or (ITEM_SIZE, ITEM))


def _around(centre: Vec, reach: Vec, colour: Vec) -> Figure:
    return Figure(low=centre - reach, high=centre + reach, colour=colour)
