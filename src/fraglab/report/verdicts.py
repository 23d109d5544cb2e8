"""Whether it worked, in plain words."""

from typing import NamedTuple

from fraglab.matches.inference import Estimate, difference_test
from fraglab.report.story import Measure
from fraglab.report.words import SIGNIFICANT

LINES = "Each bar is a 95% interval: where the true figure most likely lies."
TOO_WIDE = 0.3  # an interval of shares that tells next to nothing
MORE = "It was too small to tell: more --runs would narrow the intervals."
ZERO = "A difference whose interval includes 0 may be only luck."


class Change(NamedTuple):
    sign: int
    words: str


def sign_of(difference: float, p: float) -> int:
    """0 unless it is more than luck."""
    return (1 if difference > 0 else -1) * (p < SIGNIFICANT)


def change(measure: Measure, before: Estimate, after: Estimate) -> Change:
    """Of the same runs, on the same seeds."""
    test = difference_test(after, before, is_paired=True)
    size, low, high = (measure.gap_in_words(x, "+") for x in (test["mean"], *test["ci95"]))
    return Change(
        sign_of(test["mean"], test["p"]), f"{size} {measure.unit} (95% interval {low} to {high})"
    )


def progress_in_words(sign: int) -> str:
    return {1: "It got better.", 0: "No gain was shown.", -1: "It got worse."}[sign]


def standing_in_words(share: Estimate, opponent: str) -> str:
    if share.low > 0.5:
        return f"It beats {opponent}."
    if share.high < 0.5:
        return f"It loses to {opponent}."
    return "" if is_vague(share) else f"It is about level with {opponent}."


def is_vague(*shares: Estimate | None) -> bool:
    return any(share and share.high - share.low > TOO_WIDE for share in shares)


def share_key(opponent: str) -> str:
    return f"At 50%, the dotted line, it would be level with {opponent}. {LINES} {ZERO}"
