"""Whole frames of a room, through the agent's eyes."""

from fraglab.vision.retina import Frame
from fraglab.worlds.arena.camera.frames import Camera
from fraglab.worlds.arena.camera.looks import Sprite
from fraglab.worlds.arena.room.hunt import Hunt, eye_of
from fraglab.worlds.arena.room.plan import Room


class RoomCamera:
    """For one thread."""

    def __init__(self, room: Room) -> None:
        self._camera, self._person = Camera(room.terrain, room.decor), Sprite(patches=room.person)

    def frame(self, hunt: Hunt, colour: bool = False) -> Frame:
        self._person.origin = hunt.enemy.origin
        return self._camera.frame(
            eye_of(hunt), hunt.agent.yaw, 0.0, hunt.figures, colour, self._person
        )
