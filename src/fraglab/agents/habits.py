"""The teacher's parameters. Those in habits.json were evolved by training/player/schooling.py."""

import json
from pathlib import Path

from fraglab.agents.senses.layout import ByDestination, ByWeapon
from fraglab.compiled import F32, Struct


class Habits(Struct):
    drift: F32  # how far it trusts these parts of a shot
    lead: F32
    drop: F32
    fire_within: ByWeapon  # the least `on_target`
    burn_within: F32  # the nearness of a wall at which it holds back a blast
    weapon_far: ByWeapon  # its liking, at a nearness of 0
    weapon_near: ByWeapon  # and of 1
    usual_nearness: F32  # that it arms for, when it knows of no enemy
    steadfast: F32  # how much more it likes the weapon in hand, with an enemy in sight
    ideal_nearness: ByWeapon
    wariness: ByWeapon  # how much less, by the enemy's weapon
    daring: F32  # and how much more, when it is strong
    strafing: F32  # in a fight, each beside the route's pull of 1
    ranging: F32
    dodging: F32
    hiding: F32  # the pull of cover
    reloading: F32  # and its further pull, between the shots of a slow weapon
    caution: F32
    liking: ByDestination
    in_a_fight: ByDestination  # how much more, then
    nearby: F32  # how much more it likes whatever is near
    impatience: F32  # and how much less what it would wait for
    courtesy: F32  # or what a teammate is nearer to
    loyalty: F32  # how much more it likes what it has chosen
    sated: F32  # how much less it wants weapons, once it has a good one
    thirst: F32  # and how much more health, when it has none
    boldness: F32  # and the enemy, when it is strong
    company: F32  # and a teammate, when it has a good weapon
    shyness: F32  # of what the enemy is nearer to
    haste: F32  # against detours from the flag
    watching: F32  # the freshness down to which it attends to a lost enemy
    listening: F32  # and to a sound


HABITS = Habits(**json.loads(Path(__file__).with_suffix(".json").read_text()))
