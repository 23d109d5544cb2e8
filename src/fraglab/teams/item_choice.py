"""Which item to go for."""

import math
from enum import IntEnum

from fraglab.compiled import Array, Struct, inline_kernel, kernel
from fraglab.compiled.random import Random, between
from fraglab.game.items import ITEMS, Category, Holdable, ItemRules
from fraglab.game.rules import FULL_HEALTH, MOST_AMMO
from fraglab.game.weapons import Weapon
from fraglab.teams.network import Network, Shape, activate, output, scaled
from fraglab.teams.observation import Candidate, Offer, Situation
from fraglab.teams.weapon_choice import VITAL_SCALE

ITEM_NETWORK = Shape(inputs=17, hidden=30, outputs=1)
DECLINE = -1

# Gerrits, table 3.2
TRAVEL_TIME_SCALE = 2000.0
AVOID_MS_SCALE = 50_000.0

# The network's ten item types.
ITEM_CLASSES: tuple[set[object], ...] = (
    {(Category.WEAPON, Weapon.MACHINEGUN), (Category.WEAPON, Weapon.SHOTGUN)},
    {(Category.WEAPON, Weapon.GRENADE), (Category.WEAPON, Weapon.ROCKET)},
    {(Category.WEAPON, Weapon.LIGHTNING)},
    {(Category.WEAPON, Weapon.RAIL)},
    {(Category.WEAPON, Weapon.PLASMA), (Category.WEAPON, Weapon.BFG)},
    {Category.AMMO},
    {Category.HEALTH},
    {Category.ARMOUR},
    {Category.POWERUP, Category.HOLDABLE},
    {Category.FLAG},
)
CLASS_COUNT = len(ITEM_CLASSES)
CLASS_OF_KIND = Array.of(
    int,
    [
        number
        for item in ITEMS
        for number, members in enumerate(ITEM_CLASSES)
        if members & {item.category, (item.category, item.which)}
    ],
)

# Sarge's item weights. Most are drawn afresh each time, from a twentieth to twenty times these.
WHIM = 20.0
WEAPON_WEIGHTS = Array.of(float, [0, 0, 100, 200, 150, 150, 200, 250, 250, 450])
LOW_AMMO = Array.of(int, [0, 0, 70, 50, 50, 50, 90, 50, 90, 50])
LOW_AMMO_WEIGHT, AMMO_WEIGHT = 30.0, 11.0
POWERUP_WEIGHTS = Array.of(float, [500, 50, 50, 0, 50, 120])  # he never seeks invisibility
HOLDABLE_WEIGHTS = Array.of(float, [0, 50, 190])
FLAG_WEIGHT = 400.0
DROPPED_BONUS = 1000.0


class ItemRule(IntEnum):
    STOCK = 0
    NO_DETOURS = 1
    NETWORK = 2


class ItemChooser(Struct):
    rule: int
    network: Network


@kernel
def choose_item(chooser: ItemChooser, situation: Situation, offer: Offer, random: Random) -> int:
    """The number of the best candidate, or DECLINE."""
    if offer.is_detour and chooser.rule == ItemRule.NO_DETOURS:
        return DECLINE
    is_learned = chooser.rule == ItemRule.NETWORK
    best, best_score = DECLINE, -math.inf if is_learned else 0.0
    for candidate in offer.candidates:
        if is_learned:
            score = _network_score(chooser.network, situation, candidate)
        else:
            weight = _stock_weight(ITEMS[candidate.kind], situation, random)
            score = (weight + DROPPED_BONUS * candidate.dropped) / candidate.travel_time
        if score > best_score:
            best, best_score = candidate.number, score
    return best


@inline_kernel
def _network_score(network: Network, situation: Situation, candidate: Candidate) -> float:
    inputs = network.inputs
    for item_class in range(CLASS_COUNT):
        inputs[item_class] = item_class == CLASS_OF_KIND[candidate.kind]
    inputs[10] = scaled(situation.health, VITAL_SCALE)
    inputs[11] = scaled(situation.armour, VITAL_SCALE)
    inputs[12] = candidate.dropped
    inputs[13] = scaled(candidate.travel_time, TRAVEL_TIME_SCALE)
    inputs[14] = scaled(candidate.avoid_ms, AVOID_MS_SCALE)
    inputs[15] = situation.enemy_flag_away
    inputs[16] = situation.own_flag_away
    activate(network)
    return output(network, 0)


@inline_kernel
def _stock_weight(item: ItemRules, situation: Situation, random: Random) -> float:
    if item.category == Category.FLAG:
        return FLAG_WEIGHT
    if item.category == Category.HEALTH and situation.health >= FULL_HEALTH:
        return 0.0
    if item.category == Category.HEALTH or item.category == Category.ARMOUR:
        return between(random, 1.0, WHIM)
    if item.category == Category.WEAPON:
        if situation.owned[item.which]:
            return 1.0
        weight = WEAPON_WEIGHTS[item.which]
    elif item.category == Category.AMMO:
        ammo = situation.ammo[item.which]
        weight = (
            LOW_AMMO_WEIGHT if ammo < LOW_AMMO[item.which] else AMMO_WEIGHT * (ammo < MOST_AMMO)
        )
    elif item.category == Category.POWERUP:
        weight = POWERUP_WEIGHTS[item.which]
    else:
        weight = HOLDABLE_WEIGHTS[item.which] * (situation.holdable != Holdable.TELEPORTER)
    return between(random, weight / WHIM, weight * WHIM)
