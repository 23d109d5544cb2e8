"""Which weapon to hold."""

import math
from enum import IntEnum
from typing import Annotated

from fraglab.compiled import Array, Struct, inline_kernel, overlay, scratch
from fraglab.compiled.pointers import call_at
from fraglab.game.weapons import WEAPON_SLOTS, Weapon
from fraglab.teams.brain import (
    Brain,
    BuiltInInputs,
    Channel,
    InputArguments,
    give_own_inputs,
    listen,
    output,
    run_if_changed,
    speak,
)
from fraglab.teams.memory import BotMemory
from fraglab.teams.observation import Situation
from fraglab.teams.observers import (
    GerritsWeaponInputs,
    RichWeaponInputs,
    gerrits_weapons,
    rich_weapons,
)

LOYALTY = 9  # the rich network's extra output, a bonus for the last choice: changing takes time

# By weapon number. Sarge's weight for a weapon falls from its range on.
OUT_OF_RANGE_DIVISOR = 10
STOCK_WEIGHTS = Array.of(float, [0, 50, 110, 200, 220, 150, 220, 190, 200, 300])
STOCK_RANGES = Array.of(float, [0, math.inf, 800, 600, 600, 4000, 768, math.inf, 2000, math.inf])


class WeaponRule(IntEnum):
    STOCK = 0
    RANKING = 1
    NETWORK = 2
    SCRIPT = 3


class WeaponChooser(Struct):
    rule: int
    scope: int  # of the Situation that it reads
    script: int  # its address
    preference: Annotated[Array[float], WEAPON_SLOTS]  # for a ranking
    brain: Brain


@inline_kernel
def choose_weapon(
    chooser: WeaponChooser, situation: Situation, memory: BotMemory, channel: Channel
) -> int:
    if chooser.rule == WeaponRule.NETWORK:
        _think(chooser.brain, situation, memory, channel)
    best, best_score, usable = Weapon.GAUNTLET.value, -math.inf, 0
    for weapon in range(1, WEAPON_SLOTS):
        if situation.owned[weapon] and situation.ammo[weapon] != 0:
            usable |= 1 << weapon
            score = _score(chooser, memory, weapon)
            if score > best_score:
                best, best_score = weapon, score
    if chooser.rule == WeaponRule.NETWORK:
        memory.weapons.usable = usable
    elif chooser.rule == WeaponRule.SCRIPT:
        answer = int(call_at(chooser.script, situation, situation))
        wanted = min(max(answer, 0), WEAPON_SLOTS - 1)  # arbitrary, if Ctrl-C cut the call short
        best = wanted if usable >> wanted & 1 else best
    memory.last_weapon, memory.health_at_choice = best, situation.health
    return best


@inline_kernel
def _score(chooser: WeaponChooser, memory: BotMemory, weapon: int) -> float:
    if chooser.rule == WeaponRule.NETWORK:
        return memory.weapons.scores[weapon]
    if chooser.rule == WeaponRule.RANKING:
        return chooser.preference[weapon]
    is_in_range = memory.stock_distance < STOCK_RANGES[weapon]
    return STOCK_WEIGHTS[weapon] / (1 if is_in_range else OUT_OF_RANGE_DIVISOR)


@inline_kernel
def _think(brain: Brain, situation: Situation, memory: BotMemory, channel: Channel) -> None:
    if brain.built_in_inputs == BuiltInInputs.RICH:
        rich_weapons(situation, overlay(RichWeaponInputs, brain.rows.values, 0))
    elif brain.built_in_inputs == BuiltInInputs.GERRITS:
        gerrits_weapons(situation, overlay(GerritsWeaponInputs, brain.rows.values, 0))
    if brain.own_inputs:
        arguments = scratch(InputArguments)
        arguments.bot = situation
        give_own_inputs(brain, 0, arguments)
    run_if_changed(brain, listen(brain, channel))
    speak(brain, 0, channel)
    for weapon in range(1, WEAPON_SLOTS):
        memory.weapons.scores[weapon] = output(brain, 0, weapon - 1)
    if brain.has_rich_outputs and memory.last_weapon:
        memory.weapons.scores[memory.last_weapon] += output(brain, 0, LOYALTY)
