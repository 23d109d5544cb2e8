"""What the game makes of a player's keys."""

from fraglab.compiled import Vec, inline_kernel
from fraglab.compiled.geometry import facing, heading, length, raised
from fraglab.physics.body import Body, Command

FULL_PRESS, MIN_JUMP_PRESS = 127, 10


@inline_kernel
def command_of_keys(body: Body, yaw: float, pitch: float, keys: Vec) -> Command:
    """`keys` are forward, right and up, each as far as FULL_PRESS either way."""
    is_afloat = body.flying or body.water_level >= 2
    wish = raised(facing(yaw, pitch * is_afloat) * keys.x + heading(yaw - 90.0) * keys.y, keys.z)
    share = max(abs(keys.x), abs(keys.y), abs(keys.z)) / FULL_PRESS
    return Command(wish * (share / max(length(keys), 1.0)), keys.z >= MIN_JUMP_PRESS)
