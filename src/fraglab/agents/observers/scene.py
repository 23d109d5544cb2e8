"""A moment of a game, through one player's eyes."""

import numpy as np

from fraglab.agents.perception import shows
from fraglab.compiled import inline_kernel, kernel, scratch
from fraglab.compiled.geometry import raised
from fraglab.compiled.lanes import WIDTH
from fraglab.game.rules import CROUCH_DROP, Side
from fraglab.game.weapons import WEAPON_SLOTS
from fraglab.physics.hull import WORLD
from fraglab.render.camera import Camera
from fraglab.render.canvas import Canvas, Lens, begin_picture, place_lens
from fraglab.render.culling import draw_tree
from fraglab.render.labels import Label
from fraglab.render.models import UNTURNED, add_model, draw_queue
from fraglab.render.shading import paint_the_sky
from fraglab.render.styles import CARRIED_FLAGS, CROUCHERS, GUNS, MISSILES, PLAYERS, Style
from fraglab.state.game_state import GameState, PlayerState, are_enemies, eye_at

FLAG_KINDS = len(Side)


@kernel
def draw_scene(camera: Camera, style: Style, state: GameState, me: PlayerState) -> None:
    canvas = camera.canvas
    begin_picture(canvas, eye_at(me.origin, me.crouching), me.yaw, me.pitch)
    paint_the_sky(canvas, camera.mesh.palette)
    if style.shows_movers:  # the map comes first, since it hides most of the rest
        draw_tree(canvas, canvas.lens, camera.mesh, WORLD, camera.queue)
    _draw_movers(camera, state)
    _add_players(camera, style, state, me)
    _add_items(camera, style, state, me)
    for missile in state.missiles:
        model = MISSILES + _known(missile.weapon)
        add_model(canvas, camera.model_queue, model, missile.origin, 0.0, Label.MISSILE.value)
    draw_queue(canvas, camera.model_queue)
    if not style.shows_movers:
        _erase_movers(canvas)
        draw_tree(canvas, canvas.lens, camera.mesh, WORLD, camera.queue)


@inline_kernel
def _draw_movers(camera: Camera, state: GameState) -> None:
    lens, poses = scratch(Lens), state.machinery.poses
    for number in range(len(poses)):
        place_lens(camera.canvas, poses[number].offset, UNTURNED, lens)
        draw_tree(camera.canvas, lens, camera.mesh, number + 1, camera.queue)


@inline_kernel
def _erase_movers(canvas: Canvas) -> None:
    """They become sky, over which anything may be drawn."""
    sky = canvas.tiles[len(canvas.tiles) - 1].paints[0]
    for number in range(canvas.bands * canvas.strips):
        if canvas.sources[number] == number:
            tile, canvas.farthest[number] = canvas.tiles[number], 0.0
            for row in range(WIDTH):
                is_mover = canvas.labels[number].rows[row] == Label.MOVER.value
                tile.nearness[row] = np.where(is_mover, 0.0, tile.nearness[row])
                tile.paints[row] = np.where(is_mover, sky, tile.paints[row])


@inline_kernel
def _add_players(camera: Camera, style: Style, state: GameState, me: PlayerState) -> None:
    canvas, queue = camera.canvas, camera.model_queue
    own_colour = Side.BLUE.value if style.is_relative else me.side
    for other in state.players:
        if other.number == me.number or not shows(other):
            continue
        is_enemy, yaw = are_enemies(me, other), other.yaw if style.shows_aim else 0.0
        colour = own_colour ^ is_enemy
        label = Label.ENEMY.value if is_enemy else Label.TEAMMATE.value
        figures = CROUCHERS if other.crouching else PLAYERS
        add_model(canvas, queue, figures + colour, other.origin, yaw, label)
        trunk = raised(other.origin, -CROUCH_DROP * other.crouching)
        if style.shows_aim:
            add_model(canvas, queue, GUNS + _known(other.weapon), trunk, yaw, label)
        if other.carrying:
            label = Label.OWN_FLAG.value if is_enemy else Label.ENEMY_FLAG.value
            add_model(canvas, queue, CARRIED_FLAGS + 1 - colour, trunk, yaw, label)


@inline_kernel
def _add_items(camera: Camera, style: Style, state: GameState, me: PlayerState) -> None:
    for item in state.items:
        model, label = item.kind, Label.ITEM.value + item.kind
        if item.kind < FLAG_KINDS:
            is_own = item.kind == me.side
            label = Label.OWN_FLAG.value if is_own else Label.ENEMY_FLAG.value
            if style.is_relative:
                model = Side.BLUE.value if is_own else Side.RED.value
        add_model(camera.canvas, camera.model_queue, model, item.origin, 0.0, label)


@inline_kernel
def _known(weapon: int) -> int:
    """The real game may have more weapons. They look like none."""
    return weapon if 0 <= weapon < WEAPON_SLOTS else 0
