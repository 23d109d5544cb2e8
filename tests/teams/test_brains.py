"""Communication, and the rich observation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fraglab.game.items import ITEM_KINDS
from fraglab.game.weapons import Weapon
from fraglab.teams.brain import Channel
from fraglab.teams.item_choice import DECLINE
from fraglab.teams.memory import BotMemory
from fraglab.teams.observation import Role
from fraglab.teams.observers import CLASS_OF_KIND
from fraglab.teams.team import TeamSpec
from fraglab.teams.weapon_choice import choose_weapon
from tests.support.questions import (
    echo_team,
    holding,
    item,
    item_of,
    offer,
    rich_team,
    textbook_network,
    weapon_of,
)


@given(st.integers(0, 2**32))
def test_the_chosen_items_signal_is_sent_as_in_section_3_5(seed):
    random = np.random.default_rng(seed)
    own, listener = random.uniform(-1, 1, 19 * 32 + 33 * 2), random.uniform(-1, 1, 7 * 12 + 13)
    members = [{"items": [*own, *listener]}]
    team = TeamSpec(format_version=1, name="t", items="network", comms="on", members=members)
    signals, names = random.random(6), ("weapon_railgun", "item_quad", "item_health")
    [heard] = textbook_network(listener, signals, 12)
    outputs = [
        textbook_network(
            own,
            np.r_[np.eye(10)[CLASS_OF_KIND[ITEM_KINDS[name]]], 0, 0, 0, 0.05, 0, 0, 0, heard],
            32,
        )
        for name in names
    ]
    best, channel = np.argmax(outputs, axis=0)[0], Channel(signals=signals)
    assert item_of(team, holding(), offer(*map(item, names)), channel, seat=2) == best
    signals[2] = outputs[best][1]
    assert channel.signals.numpy[:6] == pytest.approx(signals, abs=1e-4)


@pytest.mark.parametrize(
    ("comms", "speaker", "hearer", "weapon"),
    [
        ("on", 0, 3, Weapon.GAUNTLET),
        ("on", 1, 3, Weapon.MACHINEGUN),
        ("muted", 0, 3, Weapon.MACHINEGUN),
        ("on", 0, 15, Weapon.MACHINEGUN),  # a large team talks in sixes
        ("on", 12, 15, Weapon.GAUNTLET),
    ],
)
def test_one_bots_signal_changes_anothers_weapon(comms, speaker, hearer, weapon):
    team, channel = echo_team(comms), Channel()
    weapon_of(team, holding(), channel, speaker)
    assert weapon_of(team, holding(), channel, hearer) == weapon


@pytest.mark.parametrize(
    ("source", "below", "above"),
    [
        (13, {"enemy_distance": 190}, {"enemy_distance": 210}),
        (14, {"enemy_distance": 790}, {"enemy_distance": 810}),
        (15, {"enemy_height": -150}, {"enemy_height": 150}),
        (16, {"role": Role.ATTACK}, {"role": Role.DEFEND}),
        (17, {"role": Role.DEFEND}, {"role": Role.ESCORT}),
        (18, {"role": Role.NONE}, {"role": Role.ATTACK}),
        (19, {}, {"carrying": True}),
        (20, {"teammates_nearby": 1}, {"teammates_nearby": 2}),
    ],
)
def test_a_rich_weapon_network_sees(source, below, above):
    team = rich_team("weapons", {(Weapon.GAUNTLET - 1, source): 1}, [0, 0.5])
    assert weapon_of(team, holding(**below)) == Weapon.MACHINEGUN
    assert weapon_of(team, holding(**above)) == Weapon.GAUNTLET


@pytest.mark.parametrize(
    ("source", "situation", "worse", "better"),
    [
        (19, holding(side=1), "team_CTF_blueflag", "team_CTF_redflag"),
        (20, holding(Weapon.RAIL), "weapon_railgun", "weapon_shotgun"),
        (21, holding(Weapon.RAIL), "ammo_shells", "ammo_slugs"),
        (22, holding(health=100), "item_health_large", "item_health_small"),
        (23, holding(), "item_armor_shard", "item_armor_combat"),
        (24, holding(side=1), "team_CTF_blueflag", "team_CTF_redflag"),
    ],
)
def test_a_rich_item_network_sees_what_it_would_gain(source, situation, worse, better):
    team = rich_team("items", {(0, source): 1})
    assert item_of(team, situation, offer(item(worse), item(better))) == 1


def test_a_flag_is_there_to_be_had_only_where_it_lies():
    team, situation = rich_team("items", {(0, 24): 1}), holding(enemy_flag_away=True)
    stand, dropped = item("team_CTF_blueflag"), item("team_CTF_redflag", dropped=True)
    assert item_of(team, situation, offer(item("item_quad"), stand)) == 0
    assert item_of(team, situation, offer(stand, dropped)) == 1


def test_a_rich_item_network_counts_its_loaded_guns():
    team, detour = (
        rich_team("items", {(1, 25): -1}, [0, 0.75]),
        offer(item("item_quad"), is_detour=True),
    )
    assert item_of(team, holding(Weapon.RAIL), detour) == 0
    assert item_of(team, holding(Weapon.RAIL, Weapon.SHOTGUN), detour) == DECLINE


@pytest.mark.parametrize(
    ("output", "is_detour", "carrying"),
    [(0, False, False), (1, True, False), (2, False, True), (3, True, True)],
)
def test_errands_and_detours_have_outputs_of_their_own_for_a_carrier(output, is_detour, carrying):
    items = offer(item("item_quad", 100), item("item_quad", 140), is_detour=is_detour)
    team = rich_team("items", {(output, 17): 1})
    assert item_of(team, holding(carrying=carrying), items) == 1


def test_a_rich_network_keeps_its_weapon_by_its_tenth_output():
    team = rich_team("weapons", {(Weapon.GAUNTLET - 1, 13): 1}, [0, 0.5, *[0] * 7, 0.25])
    memory = BotMemory()
    held = [
        weapon_of(team, holding(enemy_distance=distance), memory=memory)
        for distance in (0, 290, 310, 110, 90)
    ]
    assert held == [Weapon.MACHINEGUN] * 2 + [Weapon.GAUNTLET] * 2 + [Weapon.MACHINEGUN]


def test_a_rich_network_declines_a_detour_that_scores_under_0_but_never_an_errand():
    team = rich_team("items", {(1, 18): -1}, [-1, 0.5])
    near, far = item("item_quad", time_off_route=70), item("item_quad", time_off_route=80)
    assert item_of(team, holding(), offer(far, near, is_detour=True)) == 1
    assert item_of(team, holding(), offer(far, is_detour=True)) == DECLINE
    assert item_of(team, holding(), offer(far)) == 0


def test_a_weapon_network_that_was_asked_before_answers_as_a_new_one_does():
    random = np.random.default_rng(0)
    genes = random.uniform(-1, 1, 15 * 27 + 28 * 10 + 7 * 12 + 13).tolist()
    team = TeamSpec(
        format_version=1, name="t", weapons="network", comms="on", members=[{"weapons": genes}]
    )

    def scores(chooser, health, signal):
        memory = BotMemory(health_at_choice=health)
        choose_weapon(chooser, holding(health=health), memory, Channel(signals=[signal] * 6))
        return tuple(memory.weapons.scores)

    questions, used = [(0, 0), (0, 0), (50, 0), (50, 0), (50, 1), (0, 0)], team.decisions(0).weapons
    fresh = [scores(team.decisions(0).weapons, *question) for question in questions]
    assert [scores(used, *question) for question in questions] == fresh
    assert len(set(fresh)) == 3
