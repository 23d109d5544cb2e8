"""A player's own state, and the floor around it."""

from fraglab.agents.actions import WEAPON_COUNT
from fraglab.agents.observers.vector import FULL_SPEED, FULL_VITALS, note_direction
from fraglab.agents.perception import PlayerView, Viewpoint
from fraglab.agents.senses.layout import FEELERS, Feeler, OwnSenses, Sensed
from fraglab.agents.senses.mind import PlayerMind
from fraglab.agents.senses.prospects import FULL_STOCK
from fraglab.compiled import Vec, kernel
from fraglab.compiled.geometry import flat, leftward, raised, unit
from fraglab.game.items import POWERUP_COUNT, Holdable
from fraglab.game.rules import FULL_HEALTH, STEEPEST_PITCH, STEP_HEIGHT
from fraglab.navigation.grid import NO_NODE, SAME_FLOOR, Footing, is_afloat, node_between
from fraglab.physics.sweep import is_clear
from fraglab.state.game_state import PlayerState
from fraglab.state.level import Level

LONGEST_BUSY_MS, LONGEST_DELAY_MS = 1500, 500
FEELER_STEPS, FEELER_STEP = 3, 40.0
SAFE_DROP = 0.3  # as a share of a deadly one


@kernel
def note_own(
    level: Level, me: PlayerState, asked: int, frame: Viewpoint, mind: PlayerMind, out: OwnSenses
) -> None:
    out.alive, out.hurt, out.sway = True, min(mind.hurt / FULL_HEALTH, 1.0), mind.sway
    out.health, out.armour = min(me.health / FULL_VITALS, 1.0), min(me.armour / FULL_VITALS, 1.0)
    out.on_ground, out.afloat = me.on_ground, is_afloat(level.terrain, me.origin)
    out.crouching, out.carrying = me.crouching, me.carrying
    out.medkit, out.delay = me.holdable == Holdable.MEDKIT, mind.delay_ms / LONGEST_DELAY_MS
    out.looking_up = -me.pitch / max(STEEPEST_PITCH, abs(me.pitch))
    note_direction(out.velocity, frame, me.velocity * (1 / FULL_SPEED))
    out.can_fire, out.switching = me.can_fire, me.weapon != asked
    out.busy_for = min((mind.now_ms - mind.ready_ms) / LONGEST_BUSY_MS, 1.0)
    for slot in range(WEAPON_COUNT):
        ammo = me.ammo[slot + 1] * me.owned[slot + 1]
        out.asked[slot], out.usable[slot] = asked == slot + 1, ammo != 0
        out.ammo[slot] = min(abs(ammo) / FULL_STOCK[slot + 1], 1.0)
    for powerup in range(POWERUP_COUNT):
        out.powerups[powerup] = me.powerups >> powerup & 1


@kernel
def feel_floor(level: Level, view: PlayerView, frame: Viewpoint, out: Sensed) -> None:
    way = frame.forward
    for number in range(FEELERS):
        _feel(level, view, way, out.feelers[number])
        way = (way + leftward(way)) * 0.5**0.5  # an eighth of a turn
    _feel(level, view, unit(flat(view.me.velocity)), out.momentum)


@kernel
def _feel(level: Level, view: PlayerView, way: Vec, feeler: Feeler) -> None:
    grid, node = level.routes.grid, view.node
    point = Vec(view.me.origin.x, view.me.origin.y, grid.heights[node])
    for steps in range(FEELER_STEPS):
        ahead = point + way * FEELER_STEP
        onward = node_between(grid, ahead, -SAME_FLOOR, SAME_FLOOR)
        if onward == NO_NODE:
            footing, feeler.room = grid.nodes[node].footing, steps / FEELER_STEPS
            start, end = raised(point, STEP_HEIGHT), raised(ahead, STEP_HEIGHT)
            if footing >= Footing.LEDGE and is_clear(level.terrain.walls, start, end):
                feeler.drop = (1.0 - feeler.room) * (1.0 if footing == Footing.PERIL else SAFE_DROP)
            return
        node, point = onward, Vec(ahead.x, ahead.y, grid.heights[onward])
    feeler.room = 1.0
