"""A policy's action, and the keys and view that it stands for. It means the same in both worlds."""

from enum import IntEnum
from typing import Annotated, Literal

from fraglab.agents.limits import MAX_TURN, Limits, unsteady_turn
from fraglab.compiled import F32, Array, Struct, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import clamp, heading, wrapped
from fraglab.compiled.random import Random
from fraglab.game.rules import STEEPEST_PITCH
from fraglab.game.weapons import Weapon
from fraglab.physics.keys import FULL_PRESS
from fraglab.state.game_state import PlayerState

WEAPON_COUNT = len(Weapon)


class Action(Struct):
    """`controls-v0`, with which every action set begins. Each from -1 to 1.

    A button is down while it is positive.
    """

    forward: F32
    left: F32
    turn_left: F32
    look_up: F32
    jump: F32
    fire: F32
    use: F32
    weapons: Annotated[Array[F32], WEAPON_COUNT]  # of those that it has, the most wanted


class Destination(IntEnum):
    """Where a player may mean to go. A weapon stands for its ammunition too."""

    MACHINEGUN = 0
    SHOTGUN = 1
    GRENADE = 2
    ROCKET = 3
    LIGHTNING = 4
    RAIL = 5
    PLASMA = 6
    BFG = 7
    HEALTH = 8
    ARMOUR = 9
    POWERUP = 10
    ENEMY = 11  # where it was last seen, or else a patrol
    HOME = 12  # its own flag's stand
    THEIR_FLAG = 13  # or the teammate who has it
    OUR_FLAG = 14  # while it is away
    TEAMMATE = 15  # the nearest


class Attention(IntEnum):
    """What a player may keep in mind while it sees no enemy."""

    ROUTE = 0
    ENEMY = 1
    SOUND = 2


DESTINATION_COUNT, ATTENTION_COUNT = len(Destination), len(Attention)


class FullAction(Struct):
    """`controls-v2`. Its last two parts move nothing: they ask `senses-v0` what to show next."""

    controls: Action
    crouch: F32
    destinations: Annotated[Array[F32], DESTINATION_COUNT]  # the highest counts
    attention: Annotated[Array[F32], ATTENTION_COUNT]


ACTION_SIZE, FULL_ACTION_SIZE = Action.dtype.itemsize // 4, FullAction.dtype.itemsize // 4
CROUCH_BUTTON = ACTION_SIZE  # its place from `controls-v1` on

# A name's numbers keep their meaning for ever: a change is a version.
ActionsName = Literal["controls-v0", "controls-v1", "controls-v2"]
ACTION_SIZES: dict[ActionsName, int] = {
    "controls-v0": ACTION_SIZE,
    "controls-v1": ACTION_SIZE + 1,
    "controls-v2": FULL_ACTION_SIZE,
}
DEFAULT_ACTIONS: ActionsName = "controls-v0"


class PlayerInput(Struct):
    """What a keyboard and a mouse give the game for one frame."""

    keys: Vec  # forward, right and up, in whole numbers as far as FULL_PRESS
    yaw: float
    pitch: float
    weapon: int
    fire: bool
    use: bool


@inline_kernel
def press(
    action: Action,
    crouches: bool,
    player: PlayerState,
    limits: Limits,
    random: Random,
    held: PlayerInput,
) -> None:
    """Set `held` for the next frame. An action beyond 1 counts as 1."""
    left, up = MAX_TURN * _within_one(action.turn_left), MAX_TURN * _within_one(action.look_up)
    left, up = unsteady_turn(limits, random, left, up)
    held.yaw = wrapped(player.yaw + left)
    held.pitch = clamp(player.pitch - up, -STEEPEST_PITCH, STEEPEST_PITCH)
    forward, right = _within_one(action.forward), -_within_one(action.left)
    rise = FULL_PRESS * (action.jump > 0.0) - FULL_PRESS * crouches
    full = FULL_PRESS * (1.0 - limits.slowness)
    held.keys = Vec(int(forward * full), int(right * full), rise)
    held.fire, held.use = action.fire > 0.0, action.use > 0.0
    strongest = 0.0
    for slot in range(WEAPON_COUNT):
        if player.owned[slot + 1] and _within_one(action.weapons[slot]) > strongest:
            held.weapon, strongest = slot + 1, _within_one(action.weapons[slot])
    if not player.alive or not held.weapon:
        held.weapon = Weapon.MACHINEGUN  # with which it comes back


@kernel
def turn_keys(held: PlayerInput, degrees: float) -> None:
    """To the left. A player who misjudges its aim must still run where it means to."""
    keys, ahead = held.keys, heading(degrees)
    forward, right = keys.x * ahead.x + keys.y * ahead.y, keys.y * ahead.x - keys.x * ahead.y
    scale = max(abs(keys.x), abs(keys.y)) / max(abs(forward), abs(right), 1e-9)
    held.keys = Vec(round(forward * scale), round(right * scale), keys.z)


@inline_kernel
def _within_one(value: float) -> float:
    return clamp(value, -1.0, 1.0)
