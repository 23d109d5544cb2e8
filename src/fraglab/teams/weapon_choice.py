"""Which weapon to hold."""

import math
from enum import IntEnum
from typing import Annotated

from fraglab.compiled import Array, Struct, inline_kernel, kernel
from fraglab.game.weapons import WEAPON_SLOTS, Weapon
from fraglab.teams.network import Network, Shape, activate, output, scaled
from fraglab.teams.observation import Situation

WEAPON_NETWORK = Shape(inputs=13, hidden=25, outputs=9)

# By weapon number. Sarge's weight for a weapon falls to a tenth from its range on.
STOCK_WEIGHTS = Array.of(float, [0, 50, 110, 200, 220, 150, 220, 190, 200, 300])
STOCK_RANGES = Array.of(float, [0, math.inf, 800, 600, 600, 4000, 768, math.inf, 2000, math.inf])

# Gerrits, table 3.1
AMMO_SCALES = Array.of(float, [200, 25, 25, 25, 200, 20, 100, 40])  # machinegun to BFG
VITAL_SCALE = 200.0


class WeaponRule(IntEnum):
    STOCK = 0
    RANKING = 1
    NETWORK = 2


class WeaponChooser(Struct):
    rule: int
    preference: Annotated[Array[float], WEAPON_SLOTS]  # for a ranking
    network: Network


@kernel
def choose_weapon(chooser: WeaponChooser, situation: Situation) -> int:
    if chooser.rule == WeaponRule.NETWORK:
        _observe(chooser.network, situation)
    best, best_score = Weapon.GAUNTLET.value, -math.inf
    for weapon in range(1, WEAPON_SLOTS):
        if situation.owned[weapon] and situation.ammo[weapon] != 0:
            score = _score(chooser, situation, weapon)
            if score > best_score:
                best, best_score = weapon, score
    return best


@inline_kernel
def _score(chooser: WeaponChooser, situation: Situation, weapon: int) -> float:
    if chooser.rule == WeaponRule.NETWORK:
        return output(chooser.network, weapon - 1)
    if chooser.rule == WeaponRule.RANKING:
        return chooser.preference[weapon]
    return STOCK_WEIGHTS[weapon] / (1 if situation.enemy_distance < STOCK_RANGES[weapon] else 10)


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
    activate(network)
