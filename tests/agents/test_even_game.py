import numpy as np
import pytest

import fraglab
from fraglab.agents.actions import PlayerInput, turn_keys
from fraglab.agents.even_game import EvenGame, Staircase
from fraglab.agents.limits import LIMITS
from fraglab.agents.skill import limits_at
from fraglab.compiled import Vec
from fraglab.game.events import Event, EventKind
from fraglab.game.rules import Side
from fraglab.maps.catalogue import find_map
from fraglab.matches.settings import MatchSettings
from fraglab.state.level_cache import load_level
from fraglab.teams.catalogue import find_team
from fraglab.worlds.arena.world import ArenaMatch
from fraglab.worlds.world import MatchSpec
from tests.support.commands import refusal

TEAMS = find_team("learned"), find_team("stock")


def match_of(mode, size, minutes=1):
    source = find_map("quarry", mode=mode)
    entries = MatchSettings(mode=mode, size=size, goal="even").entries(TEAMS, Side.RED)
    return ArenaMatch(load_level(source), MatchSpec(source, entries, minutes * 60_000, (1,)))


def frags(*pairs):
    return np.array([(0, EventKind.DEATH, *pair, 0, 0) for pair in pairs], Event.dtype)


@pytest.mark.parametrize(("skill", "name"), [(2, "beginner"), (4, "average"), (5, "expert")])
def test_the_named_limits_are_rungs_of_the_ladder(skill, name):
    assert limits_at(skill).memory.tobytes() == LIMITS[name].memory.tobytes()


@pytest.mark.parametrize("equal", [0.5, 2, 4.5])
def test_a_staircase_finds_the_skill_that_wins_half(equal):
    random, staircase, skills = np.random.default_rng(1), Staircase(skill=1), []
    for _ in range(400):
        has_won = random.random() < 1 / (1 + np.exp(2 * (equal - staircase.skill)))
        skills.append((staircase := staircase.after(1 if has_won else -1)).skill)
    assert np.mean(skills[20:]) == pytest.approx(equal, abs=0.25)


def test_each_person_meets_a_skill_of_their_own_and_it_changes_smoothly():
    match, staircases = match_of("ffa", 2), {}
    game, names = EvenGame(match.game_state, match.agents, staircases), {2: "weak", 3: "strong"}
    game.adjust(names)
    game.count(frags((0, 2), (1, 2), (3, 0), (0, 1), (3, 2), (2, 2)), names)
    assert {name: own.points for name, own in staircases.items()} == {"weak": 2, "strong": 1}
    match.game_state.time_ms += 1000
    game.adjust(names)
    assert game.skills == pytest.approx({"weak": 0.8, "strong": 1.2})
    for group, target in zip(match.agents.groups, names, strict=True):
        group._minds.minds[0].target = target
    match.game_state.time_ms += 60_000
    game.adjust(names)
    against_weak, against_strong = (group.batch.limits for group in match.agents.groups)
    assert against_weak.wander > 0 == against_strong.wander
    assert against_weak.delay_frames > against_strong.delay_frames


def test_a_wandering_aim_does_not_lead_the_feet_astray():
    held = PlayerInput(keys=Vec(100, 0, 127))
    turn_keys(held, 90)  # it thinks that it faces a quarter turn to the left
    assert tuple(held.keys) == (0, -100, 127)
    turn_keys(held, 45)
    assert tuple(held.keys) == (-100, -100, 127)


def test_pauses_do_not_change_an_even_match():
    whole, paused = match_of("tdm", 3), match_of("tdm", 3)
    whole.advance()
    while not paused.is_over:
        paused.advance(paused.state.time_ms + 350)
    assert len(whole.result().frags) > 0
    assert whole.result().events.tolist() == paused.result().events.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("skill", [2, 5])
def test_an_even_duel_is_close_against_weak_and_strong(skill):
    options = {"mode": "duel", "skill": skill, "minutes": 30, "matches": 4}
    assert 0.4 < fraglab.match("learned", "stock", goal="even", **options)["share"] < 0.6


def test_an_even_game_needs_a_network_without_limits():
    for more in (("rush", "stock"), ("learned", "stock", "--limits", "expert")):
        assert "--goal even moves the limits of a network" in refusal(
            "match", *more, "--goal", "even"
        )
