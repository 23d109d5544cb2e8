"""What an item network sees of each candidate."""

from fraglab.compiled import Array, inline_kernel
from fraglab.game.items import ITEMS, Category
from fraglab.game.rules import FULL_HEALTH
from fraglab.game.weapons import WEAPON_SLOTS, Weapon
from fraglab.teams.brain import TEAMWORK_INPUTS, Brain, observe_teamwork
from fraglab.teams.network import Network, Shape, activate, output, scaled
from fraglab.teams.observation import Candidate, Offer, Situation
from fraglab.teams.weapon_choice import AMMO_SCALES, VITAL_SCALE

ITEM_NETWORK = Shape(inputs=17, hidden=30, outputs=1)
# Its outputs score an errand, a detour, a carrier's errand and a carrier's detour.
RICH_ITEM_NETWORK = Shape(inputs=26 + TEAMWORK_INPUTS, hidden=4, outputs=4, has_shortcuts=True)

# Gerrits, table 3.2
TRAVEL_TIME_SCALE = 2000.0
AVOID_MS_SCALE = 50_000.0

OFF_ROUTE_SCALE, GAIN_SCALE, GUNS_SCALE = 150.0, 50.0, 2.0
NEAR_TIME_SCALE, FARTHEST = 300.0, 4.0  # the thesis's scale hardly tells near items apart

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


@inline_kernel
def network_score(brain: Brain, situation: Situation, offer: Offer, candidate: Candidate) -> float:
    _observe(brain.network, situation, candidate)
    if brain.is_rich:
        _observe_more(brain.network, situation, candidate)
    activate(brain.network)
    return output(brain.network, brain.is_rich * (offer.is_detour + 2 * situation.carrying))


@inline_kernel
def _observe(network: Network, situation: Situation, candidate: Candidate) -> None:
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


@inline_kernel
def _observe_more(network: Network, situation: Situation, candidate: Candidate) -> None:
    inputs, item = network.inputs, ITEMS[candidate.kind]
    inputs[17] = min(candidate.travel_time / NEAR_TIME_SCALE, FARTHEST)
    inputs[18] = scaled(candidate.time_off_route, OFF_ROUTE_SCALE)
    inputs[19] = item.category == Category.FLAG and item.which != situation.side
    # What the bot would gain: a new weapon, ammunition that it is short of, health or armour.
    inputs[20] = item.category == Category.WEAPON and not situation.owned[item.which]
    inputs[21] = inputs[22] = inputs[23] = 0.0
    most = item.cap * FULL_HEALTH // 100
    if item.category == Category.HEALTH:
        inputs[22] = _gain(item.quantity, most - situation.health)
    elif item.category == Category.ARMOUR:
        inputs[23] = _gain(item.quantity, most - situation.armour)
    elif item.category == Category.WEAPON or item.category == Category.AMMO:
        supply = scaled(situation.ammo[item.which], AMMO_SCALES[item.which - Weapon.MACHINEGUN])
        inputs[21] = situation.owned[item.which] * (1 - supply)
    # A flag that is there to be taken or returned.
    is_at_its_stand = item.which != situation.side and not situation.enemy_flag_away
    inputs[24] = item.category == Category.FLAG and (candidate.dropped or is_at_its_stand)
    guns = 0
    for weapon in range(Weapon.SHOTGUN.value, WEAPON_SLOTS):
        guns += situation.owned[weapon] and situation.ammo[weapon] > 0
    inputs[25] = scaled(guns, GUNS_SCALE)
    observe_teamwork(network, 26, situation)


@inline_kernel
def _gain(quantity: int, room: int) -> float:
    return scaled(max(min(quantity, room), 0), GAIN_SCALE)
