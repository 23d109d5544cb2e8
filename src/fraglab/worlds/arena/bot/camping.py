"""Lying in wait at a spot that the map marks for it."""

from fraglab.compiled import inline_kernel, kernel
from fraglab.compiled.geometry import length
from fraglab.compiled.random import around_zero, between, chance
from fraglab.game.weapons import Weapon
from fraglab.navigation.routes import travel_time
from fraglab.state.level import Level
from fraglab.worlds.arena.bot.mind import Gait, Task
from fraglab.worlds.arena.bot.temper import UNDECIDED, readiness
from fraglab.worlds.arena.bot.travel import head_for
from fraglab.worlds.arena.state import Match, Player

CAMPING_WEAPONS, CAMPING_AMMO = (Weapon.ROCKET, Weapon.RAIL, Weapon.BFG), 10
CAMP_RANGE = 150  # a travel time
CAMP_RADIUS = 60.0
CAMP_MS, MS_PER_CAMPER = (120_000.0, 135_000.0), 180_000
GLANCE_CHANCE = 0.08


@kernel
def consider_camping(level: Level, match: Match, bot: Player) -> None:
    """The game also makes a bot rest between camps, but Sarge's rest comes to no time at all."""
    duty, camper = bot.mind.duty, bot.mind.traits.camper
    if (duty.task != Task.ROAM and duty.task != Task.RETURN_FLAG) or not _is_equipped(bot):
        return
    least = CAMP_RANGE + 1
    for number in range(len(level.camp_spots)):
        time = travel_time(level.routes, bot.mind.movement.here, level.camp_spots[number])
        if time < least:
            duty.camp_spot, least = number, time
    if least <= CAMP_RANGE and chance(match.random, camper):
        stay_ms = between(match.random, *CAMP_MS) + MS_PER_CAMPER * camper
        duty.task, duty.until_ms = Task.CAMP, match.time_ms + int(stay_ms)


@kernel
def camp(level: Level, match: Match, bot: Player) -> None:
    place, aim = level.camp_spots[bot.mind.duty.camp_spot], bot.mind.aim
    head_for(bot, place)
    if length(place.origin - bot.body.origin) < CAMP_RADIUS:
        bot.mind.movement.gait = Gait.WAIT
        if chance(match.random, GLANCE_CHANCE):
            aim.yaw, aim.pitch = around_zero(match.random, 180.0), 0.0


@inline_kernel
def _is_equipped(bot: Player) -> bool:
    is_armed = False
    for weapon in CAMPING_WEAPONS:
        is_armed |= bot.owned[weapon] and bot.ammo[weapon] >= CAMPING_AMMO
    return is_armed and readiness(bot) >= UNDECIDED
