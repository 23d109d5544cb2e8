"""Where shots went. The real game does not tell, so in both worlds it is worked out afterwards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.compiled import Array, Struct, Vec, kernel
from fraglab.compiled.geometry import facing, raised
from fraglab.game.rules import BOX_MAX, BOX_MIN, EYE_HEIGHT
from fraglab.game.weapons import WEAPON_SLOTS, WEAPONS
from fraglab.physics.hull import Hull
from fraglab.physics.sweep import enter_box, sweep

LONGEST_SHOT = 8192.0


class Bodies(Struct):
    origins: Array[Vec]


def shot_lengths(solids: Hull, before: NDArray[Any], players: NDArray[Any]) -> NDArray[Any]:
    """For those who have just fired a weapon that hits at once, how far their aim reaches."""
    lengths, is_alive = np.zeros(len(players)), players["health"] > 0
    fired = (players["ammo"] < before["ammo"]) & (players["weapon"] == before["weapon"])
    for number in np.flatnonzero(fired & is_alive & (before["health"] > 0)):
        player = players[number]
        if player["weapon"] < WEAPON_SLOTS and (reach := WEAPONS[player["weapon"]].reach):
            bodies = Bodies(origins=Array.of(Vec, players["origin"][is_alive]))
            aim = Vec(*player["origin"]), player["yaw"], player["pitch"]
            lengths[number] = _shot_length(solids, bodies, *aim, min(reach, LONGEST_SHOT))
    return lengths


@kernel
def _shot_length(
    solids: Hull, bodies: Bodies, origin: Vec, yaw: float, pitch: float, reach: float
) -> float:
    eye, travel = raised(origin, EYE_HEIGHT), facing(yaw, pitch) * reach
    fraction = sweep(solids, eye, eye + travel).fraction
    for other in bodies.origins:
        meets = enter_box(eye, travel, other + BOX_MIN, other + BOX_MAX)
        if meets > 0.0:  # the shooter's own box holds the eye
            fraction = min(fraction, meets)
    return max(fraction * reach, 1.0)
