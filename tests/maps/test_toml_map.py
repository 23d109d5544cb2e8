import re
from pathlib import Path

import pytest

from fraglab.errors import UserError
from fraglab.game.items import ITEMS, Category
from fraglab.game.weapons import Weapon
from fraglab.maps.catalogue import find_map
from fraglab.maps.toml_map import read_toml_map
from tests.support.scenes import FLOOR, level_of, map_text


def read(text, encoding="utf-8"):
    return read_toml_map("test", text.encode(encoding), "test.toml")


@pytest.mark.parametrize(("symmetry", "y", "yaw"), [("rotate", -40, -150), ("mirror", 40, 150)])
def test_symmetry_makes_the_blue_half(symmetry, y, yaw):
    blueprint = read(
        f'symmetry = "{symmetry}"\nblocks = [{FLOOR}]\n'
        'items = [{ kind = "item_quad", at = [[0, 0, 0]] }]\n'
        "red = { flag = [-500, 40, 0], spawns = [[-400, 0, 0]], facing = 30 }"
    )
    assert [(item.origin.x, item.origin.y) for item in blueprint.items] == [
        (0, 0),
        (-500, 40),
        (500, y),
    ]
    assert blueprint.spawns[1][0].yaw == pytest.approx(yaw)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    assert read(map_text().replace("\n", "\r\n"), encoding).items == read(map_text()).items


def test_the_default_map_has_every_weapon_that_can_be_picked_up():
    rules = [ITEMS[item.kind] for item in find_map("bastion").blueprint().items]
    weapons = {item.which for item in rules if item.category == Category.WEAPON}
    assert weapons == set(Weapon) - {Weapon.GAUNTLET, Weapon.MACHINEGUN}  # everyone has those


def test_the_example_in_the_docs_is_playable():
    page = (Path(__file__).parents[2] / "docs" / "maps.md").read_text(encoding="utf-8")
    level = level_of(re.search(r"```toml[^\n]*\n(.*?)```", page, re.DOTALL)[1])
    assert all(item.place.hub >= 0 for item in level.items)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("blocks = [", "not valid TOML"),
        (f"blocks = [{FLOOR}]", "has no flags"),
        (map_text(more="gravty = 1"), "'gravty' is not a known key. Did you mean 'gravity'"),
        (map_text(more="gravity = -1"), "'gravity' should be greater than or equal to 50, not -1"),
        (map_text(more="format_version = 2"), "format version 2"),
        (map_text(more='symmetry = "rotate"'), r"Remove \[blue\]"),
        (map_text().partition("[blue]")[0], "or set 'symmetry'"),
        (
            map_text("{ from = [0, 0, 0], to = [0, 1, 1] }"),
            "'blocks #2': 'from' and 'to' must differ",
        ),
        (
            map_text("{ from = [0, 0, nan], to = [1, 1, 1] }"),
            "'blocks #2.from #3' should be a finite",
        ),
        (map_text(more='items = [{ kind = "railgun", at = [] }]'), "Did you mean 'weapon_railgun'"),
        (
            map_text(more="jump_pads = [{ at = [0, 0, 0], apex = [9, 0, 0] }]"),
            "needs an apex above",
        ),
    ],
    ids=range(11),
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)
