from dataclasses import replace

import numpy as np
import pytest

from fraglab.diagnostics.comparison import both_worlds
from fraglab.diagnostics.comparison.remembered import RememberedGame
from fraglab.maps.catalogue import find_map
from fraglab.worlds.engine.world import RealGame
from tests.support.commands import fraglab, fraglab_json
from tests.support.scenes import spec_on

pytestmark = pytest.mark.usefixtures("real_game")


@pytest.mark.slow
def test_real_matches_are_kept_apart_by_mode_and_frag_limit():
    game = RealGame("quake3", [])
    remembered = RememberedGame(game, game)
    duel = spec_on(find_map("aggressor", mode="duel"), sizes=(1, 1), minutes=3)
    specs = duel, replace(duel, frag_limit=1), replace(duel, map=replace(duel.map, mode="tdm"))
    played, kept = ([remembered.play(spec) for spec in specs] for _ in range(2))
    assert [result.mode for result in kept] == ["duel", "duel", "tdm"]
    assert kept[1].duration_ms == played[1].duration_ms < kept[0].duration_ms
    for first, again in zip(played, kept, strict=True):
        assert np.array_equal(first.events, again.events)
        assert np.array_equal(first.stats, again.stats)
    assert not np.array_equal(kept[0].events, kept[2].events)


@pytest.mark.slow
def test_calibrate_sets_a_deathmatchs_frags_and_suicides_beside_the_games():
    arguments = ("calibrate", "--mode", "ffa", "--map", "aggressor", "--minutes", 2)
    arguments += ("--hours", 0.06, "--probes", "rail-first", "--probe-hours", 0.06)
    result = fraglab_json(*arguments, "--skip-physics")
    (report,) = result["maps"]
    assert (result["mode"], list(report["rates"])) == ("ffa", ["frags"])
    frags = report["rates"]["frags"]
    assert frags["arena"]["mean"] == pytest.approx(frags["real"]["mean"], rel=0.3)
    assert min(report["probes"]["rail-first"]["real"]["frags"]) > 0
    text = fraglab(*arguments, "--skip-physics").stdout
    assert f", {frags['real']['mean'] / 60:.1f} ± " in text
    grenades = [round(100 * report["weapons"]["grenade"][w]["share"]) for w in ("arena", "real")]
    assert "  {}, {} ".format(*grenades) in text
    assert "Suicides" in text
    assert "captures" not in text.lower()


@pytest.mark.slow
def test_all_maps_are_those_of_the_mode_that_both_worlds_play(monkeypatch):
    names = ("ps37ctf2", "islandctf", "aggressor", "field", "ps37ctf")  # islandctf has no .aas
    monkeypatch.setattr(both_worlds, "list_maps", lambda _: ({n: find_map(n) for n in names}, []))
    arguments = ("--minutes", 1, "--hours", 0.03, "--probes", "", "--skip-physics")
    reports = fraglab_json("calibrate", "--all-maps", *arguments)["maps"]
    assert [report["name"] for report in reports] == ["ps37ctf", "ps37ctf2"]
