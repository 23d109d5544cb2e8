"""What `senses-v0` adds to sight: hearing, memory, and the way to a destination."""

import re
from pathlib import Path

import numpy as np
import pytest

from fraglab.agents.actions import Destination, FullAction
from fraglab.agents.observers.catalogue import SENSES
from fraglab.agents.senses.layout import SENSES_SIZE, Sensed, Senses
from fraglab.compiled import Vec
from fraglab.game.items import Category
from fraglab.game.weapons import Weapon
from fraglab.worlds.arena.publishing import publish
from tests.support.scenes import STANDING, Scene
from tests.support.watching import Watch

ITEMS = """items = [
    { kind = "weapon_railgun", at = [[0, 400, 0]] },
    { kind = "item_armor_body", at = [[400, 0, 0]] },
]"""
RUNNING = Vec(0, 320, 0)


class Sensing:
    """Red stands in the middle and faces +x. Blue is far behind it."""

    def __init__(self, limits="none"):
        scene = Scene(more=ITEMS)
        scene.put(scene.red, 0)
        scene.put(scene.blue, -1000)
        scene.step(2)
        publish(scene.state)
        self.state = scene.match.game_state.copy()
        self.me, self.enemy = self.state.players
        self._watch = Watch(scene.match.level, self.state, SENSES, 0, limits, "controls-v2")
        self.action = FullAction.view(
            self._watch.agents.groups[0].actions[0].view(FullAction.dtype), {}
        )

    def after(self, frames=1):
        numbers = [self._watch.frame(self.state) for _ in range(frames)][-1]
        return Senses.view(numbers.view(Senses.dtype), {}).sensed

    def put_enemy(self, x, y=0):
        self.enemy.origin = Vec(x, y, STANDING)

    def take(self, x):
        kept = self.state.items.numpy[self.state.items.numpy["origin"][:, 0] != x]
        assert len(kept) == len(self.state.items) - 1
        self.state.items.resize(len(kept))
        self.state.items.numpy[:] = kept


@pytest.mark.parametrize(
    ("x", "fields", "is_heard"),
    [
        (-500, {}, False),
        (-500, {"velocity": RUNNING}, True),
        (-500, {"velocity": RUNNING * 0.25}, False),
        (-700, {"velocity": RUNNING}, False),
        (-1000, {"firing": True}, True),
        (-1300, {"firing": True}, False),
        (-500, {"firing": True, "weapon": Weapon.GAUNTLET}, False),
    ],
)
def test_steps_are_heard_nearby_and_gunfire_farther(x, fields, is_heard):
    sensing = Sensing()
    sensing.put_enemy(x)
    for name, value in fields.items():
        setattr(sensing.enemy, name, value)
    sensed = sensing.after()
    assert sensed.sound.freshness == is_heard and not sensed.target.freshness


def test_a_sound_tells_only_a_rough_bearing():
    heard = []
    for x, y in ((-500, 0), (-900, 200), (-200, -50), (-400, 400)):
        sensing = Sensing()
        sensing.put_enemy(x, y)
        sensing.enemy.firing = True
        heard.append(sensing.after().memory.view(np.float32).round(5).tolist())
    assert heard[0] == heard[1] == heard[2] != heard[3]


def test_under_limits_a_sound_comes_as_late_as_a_sight():
    sensing = Sensing("expert")
    sensing.after(20)
    sensing.enemy.firing = True
    assert not sensing.after(4).sound.freshness
    assert sensing.after().sound.freshness == 1


def test_an_enemy_is_remembered_where_it_was_last_seen():
    remembered = []
    for hides_at in (-800, -1000):
        sensing = Sensing()
        sensing.put_enemy(500, 100)
        seen = sensing.after().target
        sensing.put_enemy(hides_at)
        remembered.append(sensing.after(80).target)
    first, second = remembered
    assert first.memory.tobytes() == second.memory.tobytes()
    assert (seen.in_sight, first.in_sight, first.freshness) == (1, 0, 0.5)
    assert first.bearing.memory.tobytes() == seen.bearing.memory.tobytes()
    assert not sensing.after(80).target.freshness


def test_it_learns_that_an_item_is_gone_only_by_looking():
    def appeal(destination, taken_at=None):
        sensing = Sensing()
        if taken_at is not None:
            sensing.take(taken_at)
        return sensing.after().prospects.appeal[destination]

    assert appeal(Destination.ARMOUR, taken_at=400) < appeal(Destination.ARMOUR)
    assert appeal(Destination.RAIL, taken_at=0) == appeal(Destination.RAIL)


@pytest.mark.parametrize("limits", ["none", "expert", "beginner"])
@pytest.mark.parametrize("frames", [20, 21])
@pytest.mark.parametrize(("category", "wait"), [(Category.ARMOUR, 1), (Category.HEALTH, 0)])
def test_it_times_just_the_item_that_it_took(limits, frames, category, wait):
    """The armour goes from behind its back. It is 25 s coming, and a wait of 10 s shows as 1."""
    sensing = Sensing(limits)
    sensing.me.origin = Vec(480, 0, STANDING)
    sensing.after(frames)
    sensing.take(400)
    sensing.state.stats[0].items[category] += 1
    assert sensing.after(40).prospects.wait[Destination.ARMOUR] == wait


@pytest.mark.parametrize(
    ("destination", "way"), [(Destination.RAIL, (0, 1)), (Destination.ARMOUR, (1, 0))]
)
def test_the_route_leads_to_the_destination_that_it_asks_for(destination, way):
    sensing = Sensing()
    sensing.after()
    sensing.action.destinations[destination] = 1
    sensed = sensing.after()
    assert sensed.prospects.chosen[destination] == 1
    assert (sensed.route.way.forward, sensed.route.way.left) == pytest.approx(way, abs=0.35)


def test_the_manual_gives_each_part_its_place():
    text = (Path(__file__).parents[3] / "docs" / "senses.md").read_text()
    rows = re.findall(r"^\| (\d+)(?: to (\d+))? \| `(\w+)`", text, re.MULTILINE)
    fields = {**Sensed.dtype.fields, **Senses.dtype.fields}
    del fields["sensed"]
    places = [(at // 4, (at + kind.itemsize) // 4 - 1, name) for name, (kind, at) in fields.items()]
    assert [(int(first), int(last or first), name) for first, last, name in rows] == places
    assert places[-1][1] == SENSES_SIZE - 1


def test_the_dead_sense_only_the_game():
    sensing = Sensing()
    sensing.me.alive = False
    sensed = sensing.after()
    sensed.game.memory.view(np.float32)[:] = 0
    assert not sensed.memory.view(np.float32).any()
