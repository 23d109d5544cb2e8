"""Whether a bot feels like fighting."""

from fraglab.compiled import inline_kernel, kernel
from fraglab.compiled.geometry import flat, length
from fraglab.game.items import Powerup
from fraglab.game.weapons import Weapon
from fraglab.worlds.arena.bot.mind import Task
from fraglab.worlds.arena.state import Match, Player, has_powerup

UNDECIDED = 50
QUAD_AGGRESSION, QUAD_GAUNTLET_RANGE = 70, 80.0
DAUNTING_HEIGHT = 200.0
# A weapon, the ammo that it must exceed, and the aggression that it gives. The first to fit counts.
ARMAMENTS = (
    (Weapon.BFG, 7, 100),
    (Weapon.RAIL, 5, 95),
    (Weapon.LIGHTNING, 50, 90),
    (Weapon.ROCKET, 5, 90),
    (Weapon.PLASMA, 40, 85),
    (Weapon.GRENADE, 10, 80),
    (Weapon.SHOTGUN, 10, 50),
)


@kernel
def readiness(bot: Player) -> int:
    """Aggression, as far as health and arms decide it."""
    if bot.health < 60 or (bot.health < 80 and bot.armour < 40):
        return 0
    for index in range(len(ARMAMENTS)):
        weapon, too_little, value = ARMAMENTS[index]
        if bot.owned[weapon] and bot.ammo[weapon] > too_little:
            return value
    return 0


@kernel
def _aggression(match: Match, bot: Player, enemy: Player) -> int:
    if bot.carrying:
        return 0
    if enemy.carrying:
        return 100
    if bot.mind.duty.task == Task.GET_FLAG:
        return 0
    offset = enemy.body.origin - bot.body.origin
    can_strike = bot.weapon != Weapon.GAUNTLET or length(flat(offset)) < QUAD_GAUNTLET_RANGE
    if has_powerup(match, bot, Powerup.QUAD) and can_strike:
        return QUAD_AGGRESSION
    return 0 if offset.z > DAUNTING_HEIGHT else readiness(bot)


@inline_kernel
def wants_to_retreat(match: Match, bot: Player, enemy: Player) -> bool:
    return _aggression(match, bot, enemy) < UNDECIDED


@inline_kernel
def wants_to_chase(match: Match, bot: Player, enemy: Player) -> bool:
    return _aggression(match, bot, enemy) > UNDECIDED
