"""Which weapon to hold."""

import math
from enum import IntEnum
from typing import Annotated

from fraglab.compiled import Array, Struct, inline_kernel, kernel
from fraglab.compiled.geometry import clamp
from fraglab.compiled.pointers import call_at
from fraglab.game.weapons import WEAPON_SLOTS, Weapon
from fraglab.teams.brain import (
    TEAMWORK_INPUTS,
    Brain,
    Channel,
    listen,
    observe_teamwork,
    signal_of,
)
from fraglab.teams.network import Network, Shape, activate, output, scaled
from fraglab.teams.observation import Situation

WEAPON_NETWORK = Shape(inputs=13, hidden=25, outputs=9)
RICH_WEAPON_NETWORK = Shape(inputs=16 + TEAMWORK_INPUTS, hidden=4, outputs=10, has_shortcuts=True)
LOYALTY = 9  # its extra output, a bonus for the last choice: changing weapons takes time

# By weapon number. Sarge's weight for a weapon falls from its range on.
OUT_OF_RANGE_DIVISOR = 10
STOCK_WEIGHTS = Array.of(float, [0, 50, 110, 200, 220, 150, 220, 190, 200, 300])
STOCK_RANGES = Array.of(float, [0, math.inf, 800, 600, 600, 4000, 768, math.inf, 2000, math.inf])

# Gerrits, table 3.1
AMMO_SCALES = Array.of(float, [200, 25, 25, 25, 200, 20, 100, 40])  # machinegun to BFG
VITAL_SCALE = 200.0

NEAR_SCALE, FAR_SCALE, HEIGHT_SCALE = 400.0, 1600.0, 200.0


class WeaponRule(IntEnum):
    STOCK = 0
    RANKING = 1
    NETWORK = 2
    SCRIPT = 3


class WeaponChooser(Struct):
    rule: int
    preference: Annotated[Array[float], WEAPON_SLOTS]  # for a ranking
    brain: Brain
    script: int  # its address
    last_choice: int
    usable: int  # at that choice, a bit for each weapon; for replays


@kernel
def choose_weapon(chooser: WeaponChooser, situation: Situation, channel: Channel) -> int:
    if chooser.rule == WeaponRule.NETWORK:
        _think(chooser.brain, situation, channel)
    best, best_score, chooser.usable = Weapon.GAUNTLET.value, -math.inf, 0
    for weapon in range(1, WEAPON_SLOTS):
        if situation.owned[weapon] and situation.ammo[weapon] != 0:
            chooser.usable |= 1 << weapon
            score = weapon_score(chooser, situation, weapon)
            if score > best_score:
                best, best_score = weapon, score
    if chooser.rule == WeaponRule.SCRIPT:
        answer = int(call_at(chooser.script, situation, situation))
        wanted = min(max(answer, 0), WEAPON_SLOTS - 1)  # arbitrary, if Ctrl-C cut the call short
        best = wanted if chooser.usable >> wanted & 1 else best
    chooser.last_choice = best
    return best


@inline_kernel
def weapon_score(chooser: WeaponChooser, situation: Situation, weapon: int) -> float:
    if chooser.rule == WeaponRule.NETWORK:
        network, is_kept = chooser.brain.network, weapon == chooser.last_choice
        bonus = output(network, LOYALTY) if chooser.brain.is_rich and is_kept else 0.0
        return output(network, weapon - 1) + bonus
    if chooser.rule == WeaponRule.RANKING:
        return chooser.preference[weapon]
    is_in_range = situation.enemy_distance < STOCK_RANGES[weapon]
    return STOCK_WEIGHTS[weapon] / (1 if is_in_range else OUT_OF_RANGE_DIVISOR)


@inline_kernel
def _think(brain: Brain, situation: Situation, channel: Channel) -> None:
    _observe(brain.network, situation)
    if brain.is_rich:
        _observe_more(brain.network, situation)
    if brain.listens:
        listen(brain, channel)
    activate(brain.network)
    if brain.speaks:
        channel.signals[brain.seat] = signal_of(brain.network)


@inline_kernel
def _observe(network: Network, situation: Situation) -> None:
    inputs = network.inputs
    for gun in range(len(AMMO_SCALES)):
        inputs[gun] = scaled(situation.ammo[Weapon.MACHINEGUN + gun], AMMO_SCALES[gun])
    inputs[8] = scaled(situation.health, VITAL_SCALE)
    inputs[9] = scaled(situation.armour, VITAL_SCALE)
    inputs[10] = situation.enemy_flag_away
    inputs[11] = situation.own_flag_away
    inputs[12] = scaled(situation.damage, VITAL_SCALE)


@inline_kernel
def _observe_more(network: Network, situation: Situation) -> None:
    inputs = network.inputs
    inputs[13] = scaled(situation.enemy_distance, NEAR_SCALE)
    inputs[14] = scaled(situation.enemy_distance, FAR_SCALE)
    inputs[15] = clamp(situation.enemy_height / HEIGHT_SCALE, -1.0, 1.0)
    observe_teamwork(network, 16, situation)
