"""How near the arena's matches come to the real game's, and what counts as near enough."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.game.events import EventKind
from fraglab.game.modes import MODES
from fraglab.game.result import MatchResult
from fraglab.game.rules import NOBODY
from fraglab.game.statistics import Tally, wilson_interval
from fraglab.game.weapons import Weapon
from fraglab.matches.inference import mean_interval
from fraglab.matches.settings import HOUR_MS

FRAG_TOLERANCE, FLAG_TOLERANCES = 0.2, {"flag_grabs": 0.2, "captures": 0.35}
NEAR_TOLERANCE = 0.25  # looser, for a survey of many maps with few real hours each
SHARE_TOLERANCE, PROBE_TOLERANCE = 0.10, 0.12

Results = Sequence[MatchResult]


def compare_rates(arena: Results, real: Results) -> dict[str, Any]:
    """Per game hour, both teams together. The intervals are Student's, over the matches."""
    rates, of_flags = {}, FLAG_TOLERANCES if MODES[real[0].mode].rules.has_flags else {}
    for name, tolerance in {"frags": FRAG_TOLERANCE, **of_flags}.items():
        ours, theirs = _rate(arena, name), _rate(real, name)
        agrees = abs(ours["mean"] - theirs["mean"]) <= tolerance * theirs["mean"]
        rates[name] = {"arena": ours, "real": theirs, "agrees": agrees}
    return rates


def are_near(rates: Mapping[str, Any]) -> bool:
    """Whether the frags are, and any flag grabs. Captures are too few to tell."""
    means = ((r["arena"]["mean"], r["real"]["mean"]) for k, r in rates.items() if k != "captures")
    return all(abs(ours - theirs) <= NEAR_TOLERANCE * theirs for ours, theirs in means)


def compare_weapons(arena: Results, real: Results) -> dict[str, Any]:
    """Each weapon's share of the frags."""
    ours, theirs = (np.concatenate([r.frags["detail"] for r in world]) for world in (arena, real))
    return {w.name.lower(): _compare_shares(ours == w, theirs == w) for w in Weapon}


def compare_suicides(arena: Results, real: Results) -> dict[str, Any]:
    """The share of deaths that were by the player's own hand, or by the map's."""
    return _compare_shares(_are_suicides(arena), _are_suicides(real))


def compare_probe(arena: Results, real: Results) -> dict[str, Any]:
    """The first team's share of the points. Only a clear result in the real game is judged."""
    ours, theirs = _share_of_points(arena), _share_of_points(real)
    agrees = ours["verdict"] == theirs["verdict"] and (
        abs((ours["share"] or 0) - (theirs["share"] or 0)) <= PROBE_TOLERANCE
    )
    return {"arena": ours, "real": theirs, "agrees": agrees if theirs["verdict"] else None}


def _count(result: MatchResult, name: str) -> int:
    kinds = {"flag_grabs": EventKind.FLAG_GRAB, "captures": EventKind.CAPTURE}
    return len(result.frags if name == "frags" else result.of_kind(kinds[name]))


def _rate(results: Results, name: str) -> dict[str, Any]:
    return mean_interval([_count(r, name) * HOUR_MS / r.duration_ms for r in results])


def _are_suicides(results: Results) -> NDArray[np.bool_]:
    deaths = np.concatenate([result.of_kind(EventKind.DEATH) for result in results])
    return np.asarray((deaths["actor"] == NOBODY) | (deaths["actor"] == deaths["subject"]))


def _compare_shares(arena: NDArray[np.bool_], real: NDArray[np.bool_]) -> dict[str, Any]:
    ours, theirs = _share_of(arena), _share_of(real)
    agrees = abs(ours["share"] - theirs["share"]) <= SHARE_TOLERANCE
    return {"arena": ours, "real": theirs, "agrees": agrees}


def _share_of(cases: NDArray[np.bool_]) -> dict[str, Any]:
    count = int(cases.sum())
    interval = list(wilson_interval(count, len(cases)))
    return {"share": count / max(len(cases), 1), "share_ci95": interval}


def _share_of_points(results: Results) -> dict[str, Any]:
    tally = Tally(("probe", "stock"), results[0].sizes[0])
    for result in results:
        tally.add(result)
    summary = tally.summary()
    low, high = summary["share_ci95"]
    return {
        MODES[tally.mode].points: tally.points.tolist(),
        "share": summary["share"],
        "share_ci95": [low, high],
        "verdict": "wins" if low > 0.5 else "loses" if high < 0.5 else None,
    }
