"""Intervals and tests over independent samples, such as matches or runs."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist, fmean, stdev, variance
from typing import Any, NamedTuple

import numpy as np
import scipy  # which loads its slow parts only when they are used
from numpy.typing import NDArray

from fraglab.game.statistics import Z_95, wilson_interval


class Estimate(NamedTuple):
    value: float
    low: float  # these two are its 95% interval
    high: float
    runs: tuple[float, ...] = ()  # the value of each, if it is their mean


def mean_estimate(measure: Mapping[str, Any], runs: Sequence[float] = ()) -> Estimate:
    """Of what `mean_interval` gave."""
    low, high = measure["ci95"]
    return Estimate(measure["mean"], low, high, tuple(runs))


def share_estimate(summaries: Sequence[Mapping[str, Any]]) -> Estimate | None:
    """Of one run's test, or the mean of several."""
    known = [summary for summary in summaries if summary["share"] is not None]
    shares = tuple(summary["share"] for summary in known)
    if not known:
        return None
    low, high = mean_interval(shares)["ci95"] or known[0]["share_ci95"]
    return Estimate(fmean(shares), max(low, 0), min(high, 1), shares)


def mean_interval(values: Sequence[float]) -> dict[str, Any]:
    """The mean, and Student's 95% interval for it. Either is None if there are too few values."""
    if len(values) < 2:
        return {"mean": fmean(values) if values else None, "ci95": None}
    half = float(scipy.stats.t.ppf(0.975, len(values) - 1)) * _standard_error(values)
    return {"mean": fmean(values), "ci95": [fmean(values) - half, fmean(values) + half]}


def mean_share(summaries: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The mean of those shares that exist. Its interval joins theirs (Zou and Donner 2008)."""
    known = [summary for summary in summaries if summary["share"] is not None]
    if not known:
        return {"share": None, "share_ci95": [0.0, 1.0]}
    mean = fmean(summary["share"] for summary in known)
    below, above = (
        math.hypot(*(summary["share"] - summary["share_ci95"][end] for summary in known))
        for end in (0, 1)
    )
    return {"share": mean, "share_ci95": [mean - below / len(known), mean + above / len(known)]}


def share_over_runs(runs: Sequence[NDArray[np.bool_]]) -> dict[str, Any]:
    """The share of wins. Learning ties a run's points together, so its interval spans Wilson's
    for all the points and Student's for the runs."""
    wins, total = sum(int(run.sum()) for run in runs), sum(run.size for run in runs)
    ends = [*wilson_interval(wins, total)]
    ends += mean_interval([float(run.mean()) for run in runs if run.size])["ci95"] or []
    interval = [max(min(ends), 0.0), min(max(ends), 1.0)]
    return {"share": wins / total if total else None, "share_ci95": interval}


def paired_test(first: Sequence[float], second: Sequence[float]) -> dict[str, Any]:
    """The mean difference, with its interval and the two-sided p of Student's paired test."""
    differences = [one - other for one, other in zip(first, second, strict=True)]
    size, error = abs(fmean(differences)), _standard_error(differences)
    if error:
        p = 2 * float(scipy.stats.t.sf(size / error, len(differences) - 1))
    else:  # equal differences leave only the sign test
        p = 2.0 ** (1 - len(differences)) if size else 1.0
    return {**mean_interval(differences), "p": p}


def welch_test(first: Sequence[float], second: Sequence[float]) -> dict[str, Any] | None:
    """Likewise for independent samples, if there is any spread to judge it by."""
    if min(len(first), len(second)) < 2:
        return None
    parts = [(variance(sample) / len(sample), len(sample) - 1) for sample in (first, second)]
    if not (spread := sum(part for part, _ in parts)):
        return None
    student = scipy.stats.t(spread**2 / sum(part**2 / count for part, count in parts))
    mean, error = fmean(first) - fmean(second), math.sqrt(spread)
    half = float(student.ppf(0.975)) * error
    p = 2 * float(student.sf(abs(mean) / error))
    return {"mean": mean, "ci95": [mean - half, mean + half], "p": p}


def difference_test(first: Estimate, second: Estimate, is_paired: bool) -> dict[str, Any]:
    """By their runs if both have several. Else their intervals are joined (Newcombe 1998)."""
    if is_paired and len(first.runs) == len(second.runs) > 1:
        return paired_test(first.runs, second.runs)
    if test := welch_test(first.runs, second.runs):
        return test
    mean = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    error = (below if mean > 0 else above) / Z_95
    p = 2 * NormalDist().cdf(-abs(mean) / error) if error else float(not mean)
    return {"mean": mean, "ci95": [mean - below, mean + above], "p": p}


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for making several tests."""
    corrected, floor = list(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[place] = floor = max(floor, min((len(p_values) - rank) * p_values[place], 1.0))
    return corrected


def with_holm(tests: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    corrected = holm([test["p"] for test in tests])
    return [{**test, "p_holm": p} for test, p in zip(tests, corrected, strict=True)]


def _standard_error(values: Sequence[float]) -> float:
    return stdev(values) / math.sqrt(len(values))
