"""The dead, who stop shots but not players: first where they fall, and then as what they leave."""

from fraglab.compiled import ZERO, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import capped, dot, length, raised
from fraglab.game import rules
from fraglab.physics.body import Command
from fraglab.physics.boxes import add_box, move_box
from fraglab.physics.hull import WORLD
from fraglab.physics.machinery import notice_movers, sweep_all
from fraglab.physics.movement import move
from fraglab.physics.snapping import snapped
from fraglab.physics.sweep import stop_of
from fraglab.state.level import Level
from fraglab.worlds.arena.state import Corpse, Match, Player, update_crowd


@inline_kernel
def stops_shots(player: Player) -> bool:
    """It is alive, or lies dead in one piece."""
    return player.alive or (player.has_played and player.health > rules.GIB_HEALTH)


@inline_kernel
def move_dead(level: Level, match: Match, player: Player) -> None:
    body = player.body
    is_still = (
        body.walking and body.ground_model == WORLD and dot(body.velocity, body.velocity) == 0
    )
    if player.has_played and not is_still and body.origin.z > level.terrain.void_z:
        _tumble(level, match, player)


@kernel
def _tumble(level: Level, match: Match, player: Player) -> None:
    body, speed = player.body, length(player.body.velocity)
    if body.walking:
        body.velocity = capped(body.velocity, max(speed - rules.CORPSE_BRAKING, 0.0))
    body.flying = body.has_gaze = body.wants_to_crouch = False
    body.neighbours.resize(0)
    reach = speed * match.frame_ms / 1000 + rules.STEP_HEIGHT
    notice_movers(match.machinery, body, Vec(reach, reach, reach))
    move(level.terrain, body, Command(ZERO, False), match.frame_ms)
    update_crowd(match, player)


@kernel
def leave_corpse(level: Level, match: Match, player: Player) -> None:
    """It takes the oldest one's place. One that is still in the air drops at once."""
    place, origin = match.next_corpse, player.body.origin
    if not player.body.walking:
        below = raised(origin, min(level.terrain.void_z - origin.z, 0.0))
        origin = stop_of(
            sweep_all(level.terrain.walls, match.machinery, origin, below), origin, below
        )
    corpse, match.next_corpse = match.corpses[place], (place + 1) % rules.MAX_CORPSES
    corpse.origin, corpse.owner = snapped(origin), player.number
    corpse.until_ms, corpse.is_gibbed = match.time_ms + rules.CORPSE_MS, not stops_shots(player)
    if place == match.corpse_boxes.count:
        add_box(match.corpse_boxes, ZERO, ZERO)
    move_box(
        match.corpse_boxes, place, corpse.origin + rules.BOX_MIN, corpse.origin + rules.CORPSE_MAX
    )


@inline_kernel
def maul(corpse: Corpse, damage: int) -> None:
    corpse.health -= max(damage, 1)
    if corpse.health <= rules.GIB_HEALTH:
        corpse.until_ms = 0
