"""A team whose three decisions are plain functions. Give a world to play there: quake3, say."""

import sys

import fraglab
from fraglab import Category, FlagState, Item, Role, Situation, Squad, Teammate, Weapon


def weapons(bot: Situation) -> Weapon:
    if bot.enemy_distance < 300 and bot.ammo[Weapon.SHOTGUN] > 0:
        return Weapon.SHOTGUN
    return Weapon.RAIL  # without one that can fire, it chooses as a stock bot would


def items(bot: Situation, item: Item) -> float:
    """The highest score wins, if it is above 0."""
    is_new_gun = item.category == Category.WEAPON and not bot.owned[item.which]
    if item.category == Category.FLAG or (is_new_gun and not bot.carrying):
        return 1000 / item.travel_time
    return 0 if item.is_detour else 1 / item.travel_time


def leader(player: Teammate, squad: Squad) -> Role:
    is_ahead = squad.captures > squad.conceded
    if player.rank == 0 and is_ahead:
        return Role.DEFEND
    return Role.ESCORT if squad.flag_state == FlagState.THEIRS_TAKEN else Role.ATTACK


if __name__ == "__main__":
    world = sys.argv[1] if len(sys.argv) > 1 else "arena"
    team = fraglab.Team(name="mine", weapons=weapons, items=items, leader=leader)
    result = fraglab.match(team, "stock", world=world, minutes=3, matches=2)
    for entry in result["teams"]:
        print(f"{entry['name']}: {entry['captures']} captures, {entry['frags']} frags")
