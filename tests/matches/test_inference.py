import numpy as np
import pytest
from scipy import stats

from fraglab.game.statistics import wilson_interval
from fraglab.matches.inference import Estimate, difference_test, share_estimate, welch_test


def share(won, total):
    return Estimate(won / total, *wilson_interval(won, total))


def test_welchs_test_is_scipys():
    these, those = [3, 4, 5, 9], [2, 3, 4]
    expected, test = stats.ttest_ind(these, those, equal_var=False), welch_test(these, those)
    assert [*test["ci95"], test["p"]] == pytest.approx(
        [*expected.confidence_interval(), expected.pvalue]
    )


def test_two_single_shares_give_newcombes_interval():
    """His first example: 56 of 70 against 48 of 80."""
    test = difference_test(share(56, 70), share(48, 80), is_paired=False)
    assert test["ci95"] == pytest.approx([0.0524, 0.3339], abs=1e-4)


def test_equal_shares_are_called_different_once_in_twenty():
    counts = np.random.default_rng(1).binomial(300, 0.7, (2000, 2))
    tests = [difference_test(share(one, 300), share(other, 300), False) for one, other in counts]
    assert np.mean([test["p"] < 0.05 for test in tests]) == pytest.approx(0.05, abs=0.015)


def test_pairs_show_a_steady_gain_that_the_spread_of_runs_would_hide():
    before, after = (
        share_estimate([{"share": value} for value in values])
        for values in ((0.3, 0.5, 0.7), (0.35, 0.56, 0.74))
    )
    assert (
        difference_test(after, before, True)["p"]
        < 0.05
        < difference_test(after, before, False)["p"]
    )
