import math
import pickle

import pytest
from numba import njit

import fraglab
from fraglab import Category, Role, Team, Weapon

BRIEF = {"minutes": 2, "matches": 1, "workers": 1}


def gauntlet(bot):
    return Weapon.GAUNTLET


def rail_first(bot):
    for weapon in (7, 6, 8, 5, 4, 3, 2):
        if bot.owned[weapon] and bot.ammo[weapon]:
            return weapon
    return 1


@pytest.fixture(params=["arena", "quake3"])
def world(request):
    if request.param != "arena":
        request.getfixturevalue("real_game")
    return request.param


@pytest.mark.parametrize("dress", [lambda function: function, njit])
def test_a_function_plays_the_very_match_of_the_table_that_it_spells_out(dress):
    scripted, written = Team(name="rail-first", weapons=dress(rail_first)), "rail-first"
    assert fraglab.match(scripted, **BRIEF)["teams"] == fraglab.match(written, **BRIEF)["teams"]


def test_a_scripted_leader_plays_the_match_of_its_table():
    team = Team(leader=lambda player, squad: Role.GUARD if player.rank < 2 else Role.ATTACK)
    written = Team(leader=["GGAAAA"] * 4)
    assert fraglab.match(team, **BRIEF)["teams"] == fraglab.match(written, **BRIEF)["teams"]


def test_the_weapon_is_the_functions_choice(world):
    ours, theirs = fraglab.match(Team(weapons=njit(gauntlet)), world=world, **BRIEF)["teams"]
    guns = ours["frags"] - ours["frags_by_weapon"]["gauntlet"]
    assert guns < theirs["frags"] / 5  # a bot holds its machinegun until it first chooses


def test_functions_are_shown_the_game(world):
    items, orders = [], []

    def choose(bot, item):
        items.append((bot.health, item.category, item.is_detour, item.travel_time))
        return 1 / item.travel_time

    def lead(player, squad):
        orders.append((player.rank, len(squad.members), squad.flag_state))
        return Role.ATTACK

    fraglab.match(Team(items=choose, leader=lead), world=world, **BRIEF)
    healths, categories, detours, times = zip(*items, strict=True)
    assert {Category.WEAPON, Category.AMMO, Category.HEALTH} <= set(categories)
    assert min(healths) < 100 < max(healths) and any(detours) and min(times) > 0
    ranks, sizes, states = map(set, zip(*orders, strict=True))
    assert (ranks, sizes) == (set(range(6)), {6})
    assert len(states) > 1


@pytest.mark.parametrize("decision", ["weapons", "items", "leader"])
def test_a_functions_exception_comes_out_of_the_match(decision, world):
    def broken(*seen):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        fraglab.match(Team(**{decision: broken}), world=world, minutes=1440, workers=1)


def test_a_compiled_functions_exception_does_too():
    with pytest.raises(ZeroDivisionError):
        fraglab.match(Team(items=njit(lambda bot, item: 1 / (bot.health - bot.health))), **BRIEF)


@pytest.mark.parametrize(
    ("decisions", "cause"),
    [
        ({"weapons": lambda bot: None}, "returned None. It must give a Weapon"),
        ({"weapons": njit(lambda bot: 10)}, "returned 10. It must give a Weapon"),
        ({"items": lambda bot, item: math.nan}, "returned nan"),
        ({"leader": lambda player, squad: "A"}, "must give a Role"),
        ({"weapons": njit(lambda bot: bot.helth)}, "(?s)cannot compile.*helth"),
        ({"weapons": njit(lambda bot: 2.5)}, "returned 2.5"),
        ({"items": njit(gauntlet)}, r"gauntlet must take the arguments \(Situation, Item\)"),
    ],
)
def test_a_function_that_gives_no_answer_is_named(decisions, cause):
    with pytest.raises(fraglab.UserError, match=cause):
        fraglab.match(Team(**decisions), **BRIEF)


def test_a_scripted_team_survives_pickling():
    copy = pickle.loads(pickle.dumps(Team(weapons=gauntlet)))
    assert copy.show()["weapons"][0]["order"][0] == "gauntlet"
