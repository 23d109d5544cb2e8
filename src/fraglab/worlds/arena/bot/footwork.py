"""How a bot moves in a fight: it circles its enemy at a set distance, and hops or ducks."""

from fraglab.compiled import ZERO, Vec, inline_kernel, kernel
from fraglab.compiled.geometry import flat, leftward, length, unit
from fraglab.compiled.random import around_zero, chance
from fraglab.game.weapons import Weapon
from fraglab.state.level import Level
from fraglab.worlds.arena.bot.foresight import Step, judge_step
from fraglab.worlds.arena.bot.mind import THINK_MS, Gait
from fraglab.worlds.arena.state import Match, Player

NEAREST, FARTHEST = 100.0, 180.0
BACK_OFF_CHANCE, FLIP_CHANCE = 0.1, 0.065
JUMP_INTERVAL_MS = 1000
MS_PER_CROUCHER, UPRIGHT_MS = 5000, 1000  # after a crouch, it neither hops nor crouches so long


@kernel
def circle_enemy(level: Level, match: Match, bot: Player) -> None:
    movement, traits, random = bot.mind.movement, bot.mind.traits, match.random
    movement.gait = Gait.STRAFE
    bot.controls.wish, bot.controls.jump = ZERO, False
    jump = _wants_to_hop(match, bot)
    ducks = match.time_ms < movement.crouch_until_ms
    bot.controls.crouch = ducks and bot.body.walking and bot.body.water_level < 2
    offset = match.players[bot.mind.target.enemy].body.origin - bot.body.origin
    forward, approach = unit(flat(offset)), _approach(bot, length(offset))
    if traits.attack_skill <= 0.4:
        if approach != 0.0:
            _try_step(level, bot, forward * approach, jump)
        return

    movement.strafe_ms += THINK_MS
    patience = 0.4 + 0.2 * (1 - traits.attack_skill)
    if traits.attack_skill > 0.7:
        patience += around_zero(random, 0.2)
    if movement.strafe_ms > 1000 * patience and chance(random, FLIP_CHANCE):
        movement.strafes_right, movement.strafe_ms = not movement.strafes_right, 0
    for _ in range(2):
        sideways = leftward(forward) * (-1.0 if movement.strafes_right else 1.0)
        along = -1.0 if chance(random, BACK_OFF_CHANCE) else approach
        if _try_step(level, bot, unit(sideways + forward * along), jump):
            return
        movement.strafes_right, movement.strafe_ms = not movement.strafes_right, 0


@inline_kernel
def _wants_to_hop(match: Match, bot: Player) -> bool:
    """If it does not feel like that, it may begin a crouch."""
    movement, traits, now = bot.mind.movement, bot.mind.traits, match.time_ms
    if movement.crouch_until_ms and now <= movement.crouch_until_ms + UPRIGHT_MS:
        return False
    if not chance(match.random, traits.jumper):
        if chance(match.random, traits.croucher):
            movement.crouch_until_ms = now + round(MS_PER_CROUCHER * traits.croucher)
        return False
    if now < movement.jump_after_ms:
        return False
    movement.jump_after_ms = now + JUMP_INTERVAL_MS
    return True


@inline_kernel
def _approach(bot: Player, distance: float) -> float:
    if bot.controls.weapon == Weapon.GAUNTLET or distance > FARTHEST:
        return 1.0
    return -1.0 if distance < NEAREST else 0.0


@kernel
def _try_step(level: Level, bot: Player, way: Vec, jump: bool) -> bool:
    body = bot.body
    if body.water_level >= 2 or body.flying:
        bot.controls.wish = way
    elif body.walking:  # the game's bots use no air control in a fight
        step = judge_step(level, body, way, jump)
        if step == Step.NONE:
            return False
        bot.controls.wish, bot.controls.jump = way, step == Step.HOP
    return True
