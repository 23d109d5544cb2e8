"""Lets a combat network change a bot's controls for one frame. The body never notices."""

from fraglab.compiled import inline_kernel, kernel, scratch
from fraglab.compiled.geometry import wrapped
from fraglab.state.level import Level
from fraglab.teams.combat import BodyCommand, fight
from fraglab.worlds.arena.state import Match, Player


@kernel
def adjust_controls(level: Level, match: Match, bot: Player) -> None:
    state, mind, controls = match.game_state, bot.mind, bot.controls
    own, brain = mind.own_command, match.controllers.bots[bot.number].combat
    own.wish, own.jump = controls.wish, controls.jump
    own.yaw, own.pitch = controls.yaw, controls.pitch
    me, command = state.players[bot.number], scratch(BodyCommand)
    command.wish, command.jump, command.yaw, command.pitch = own.wish, own.jump, own.yaw, own.pitch
    mind.is_adjusted = fight(level, state, me, brain, mind.bot_memory, command)
    controls.wish, controls.jump = command.wish, command.jump
    mind.was_ducking, controls.crouch = controls.crouch, controls.crouch and not command.jump
    controls.yaw, controls.pitch = command.yaw, command.pitch


@inline_kernel
def restore_controls(bot: Player) -> None:
    """A teleporter may have turned it since."""
    mind, controls = bot.mind, bot.controls
    if mind.is_adjusted:
        controls.wish, controls.jump = mind.own_command.wish, mind.own_command.jump
        controls.crouch = mind.was_ducking
        controls.yaw = wrapped(controls.yaw - mind.bot_memory.combat.yaw)
        controls.pitch -= mind.bot_memory.combat.pitch
