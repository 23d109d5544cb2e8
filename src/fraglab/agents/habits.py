"""The teacher's parameters, as trials against the game's best bots in the arena settled them."""

from fraglab.agents.senses.layout import ByDestination, ByWeapon
from fraglab.compiled import F32, Struct


class Habits(Struct):
    drift: F32  # how far it trusts these parts of a shot
    lead: F32
    fire_within: ByWeapon  # the least `on_target`
    burn_within: F32  # the nearness of a wall at which it holds back a blast
    weapon_far: ByWeapon  # its liking, at a nearness of 0
    weapon_near: ByWeapon  # and of 1
    usual_nearness: F32  # that it arms for, when it knows of no enemy
    steadfast: F32  # how much more it likes the weapon in hand
    ideal_nearness: ByWeapon
    strafing: F32  # in a fight, each beside the route's pull of 1
    ranging: F32
    dodging: F32
    caution: F32
    swaying: F32  # which way it strafes: at random,
    momentum: F32  # as it is moving,
    bearing: F32  # as its route goes,
    turning: F32  # or away from a wall
    liking: ByDestination
    nearby: F32  # how much more it likes whatever is near
    loyalty: F32  # and what it has chosen
    impatience: F32  # how much less what it would wait for
    courtesy: F32  # or what a teammate is nearer to
    shyness: F32  # or the enemy is
    haste: F32  # or what is a detour from the flag
    sated: F32  # how much less it wants weapons, once it has a good one
    thirst: F32  # how much more health, when it has none
    boldness: F32  # and the enemy, when it is strong
    watching: F32  # the freshness down to which it attends to a lost enemy
    listening: F32  # and to a sound


HABITS = Habits(
    drift=0.96,
    lead=1.05,
    fire_within=[0.3, 0.22, 0.41, 0.15, 0.25, 0.25, 0.5, 0.2, 0.2],
    burn_within=0.55,
    weapon_far=[-6, 0, 1, -2, 0.5, 3.5, 4.5, 1, 4],
    weapon_near=[-2, 0, 4, 2, 1.5, 3.8, 3.5, 3.5, 4],
    usual_nearness=0.6,
    steadfast=1.2,
    ideal_nearness=[1, 0.4, 0.65, 0.6, 0.6, 0.6, 0.15, 0.7, 0.5],
    strafing=1.7,
    ranging=5.0,
    dodging=2.0,
    caution=3.0,
    swaying=0.15,
    momentum=3.0,
    bearing=0.4,
    turning=2.0,
    liking=[-0.3, 0, -1, -0.2, 1.1, 1.6, 0.5, 0.6, 0, 0.6, 1.2, -3, -6, 1.2, 0.8, -4],
    nearby=0.6,
    loyalty=0.5,
    impatience=2.5,
    courtesy=0.8,
    shyness=1.1,
    haste=3.0,
    sated=0.8,
    thirst=2.6,
    boldness=1.3,
    watching=0.55,
    listening=0.35,
)
