from fraglab.game.weapons import Weapon
from fraglab.teams.portrait import portrait
from tests.support.commands import fraglab, fraglab_json
from tests.support.questions import rich_team


def test_a_written_team_is_shown_as_it_was_written():
    shown = fraglab_json("teams", "show", "rush", "--size", 4)
    assert {tuple(row["order"][:3]) for row in shown["weapons"]} == {
        ("rail", "lightning", "plasma")
    }
    assert {row["detour_share"] for row in shown["items"]} == {0}
    assert list(shown["roles"].values()) == ["AAAA", "EEEE", "AAAA", "EEAA"]
    assert "few of these orders" in fraglab("teams", "show", "stock").stdout


def test_a_networks_weapons_change_with_distance():
    team = rich_team("weapons", {(Weapon.RAIL - 1, 14): 2}, [0, 0, 1])  # rail from 800 on
    firsts = [row["order"][0] for row in portrait(team, 6)["weapons"]]
    assert firsts == ["shotgun"] * 3 + ["rail"] * 2


def test_a_networks_items_are_ranked_and_its_detours_counted():
    weights = {(0, 3): 3, (0, 23): 2, (1, 3): 3, (1, 23): 2}  # the railgun, then armour by size
    team = rich_team("items", weights, [-1, -1])
    items = portrait(team, 6)["items"][:3]
    assert [(row["item"], row["detour_share"]) for row in items] == [
        ("rail", 1),
        ("armour 100", 1),
        ("armour 5", 0),
    ]
