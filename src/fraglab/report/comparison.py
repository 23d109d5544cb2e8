"""Whether runs really differ: a test for each pair that measured the same thing."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

from fraglab.matches.inference import Estimate, difference_test, with_holm
from fraglab.report.story import Measure, Story
from fraglab.report.words import SIGNIFICANT, TextTable, listed_in_words
from fraglab.runs.settings import FolderSettings

MOST_IN_ALL_PAIRS = 4  # folders. With more, each meets only the first
MOST_IN_A_VERDICT = 3
NO_PART_OF_THE_METHOD = {"seed", "runs", "derived", "format_version"}
HEADINGS = ("Compared", "Difference (95% interval)", "p", "Verdict")


class Contender(NamedTuple):
    name: str
    story: Story
    settings: FolderSettings


class Pairing(NamedTuple):
    measure: Measure
    first: Contender
    second: Contender

    @property
    def estimates(self) -> tuple[Estimate, Estimate]:
        return self.first.story.outcomes[self.measure], self.second.story.outcomes[self.measure]

    @property
    def is_paired(self) -> bool:
        """Runs of one number then met the same seeds."""
        one, other = self.estimates
        seeds = {dict(each.settings).get("seed") for each in (self.first, self.second)}
        return len(seeds) == 1 and len(one.runs) == len(other.runs) > 1

    @property
    def is_one_method(self) -> bool:
        one, other = (
            each.settings.model_dump(exclude=NO_PART_OF_THE_METHOD)
            for each in (self.first, self.second)
        )
        return one == other


class Comparison(NamedTuple):
    verdict: str
    table: TextTable
    notes: list[str]


def compare(contenders: Sequence[Contender]) -> Comparison | None:
    pairings = [p for m in _measures(contenders) for p in _pairings(m, contenders)]
    if not pairings:
        return None
    tests = with_holm([difference_test(*p.estimates, p.is_paired) for p in pairings])
    verdicts = [_verdict(pairing, test) for pairing, test in zip(pairings, tests, strict=True)]
    has_measures = len({pairing.measure for pairing in pairings}) > 1
    rows = [
        (
            f"{p.first.name} minus {p.second.name}" + f", in {p.measure.name}" * has_measures,
            "{} ({} to {})".format(
                *(p.measure.gap_in_words(x, "+") for x in (t["mean"], *t["ci95"]))
            ),
            "under 0.001" if t["p_holm"] < 0.001 else f"{t['p_holm']:.2g}",
            verdict,
        )
        for p, t, verdict in zip(pairings, tests, verdicts, strict=True)
    ]
    real = [(p, t) for p, t in zip(pairings, tests, strict=True) if _is_real(p, t)]
    gaps = ["{} is above {}".format(*_by_height(*each)) for each in real]
    overall = f"There is a real difference in {len(real)} of {len(rows)} comparisons."
    if len(real) <= MOST_IN_A_VERDICT and not has_measures:
        overall = f"A real difference: {listed_in_words(gaps)}."
    overall = overall if real else "No difference was shown."
    verdict = f"{verdicts[0][0].upper()}{verdicts[0][1:]}." if len(rows) == 1 else overall
    return Comparison(verdict, TextTable(HEADINGS, rows), _notes(pairings))


def _measures(contenders: Sequence[Contender]) -> list[Measure]:
    return list(dict.fromkeys(m for each in contenders for m in each.story.outcomes))


def _pairings(measure: Measure, contenders: Sequence[Contender]) -> list[Pairing]:
    able = [each for each in contenders if measure in each.story.outcomes]
    pairs = list(combinations(able, 2))
    return [
        Pairing(measure, *p)
        for p in (pairs[: len(able) - 1] if len(able) > MOST_IN_ALL_PAIRS else pairs)
    ]


def _is_real(pairing: Pairing, test: dict[str, Any]) -> bool:
    return test["p_holm"] < SIGNIFICANT and not pairing.is_one_method


def _by_height(pairing: Pairing, test: dict[str, Any]) -> tuple[str, str]:
    one, other = pairing.first.name, pairing.second.name
    return (one, other) if test["mean"] > 0 else (other, one)


def _verdict(pairing: Pairing, test: dict[str, Any]) -> str:
    if _is_real(pairing, test):
        return f"a real difference: {_by_height(pairing, test)[0]} is higher"
    if test["p_holm"] < SIGNIFICANT:
        return "no difference in method: only the seeds differ, so runs vary by this much"
    return "no difference shown"


def _notes(pairings: Sequence[Pairing]) -> list[str]:
    units = " or ".join(dict.fromkeys(pairing.measure.unit for pairing in pairings))
    corrected = f", corrected for making {len(pairings)} comparisons" * (len(pairings) > 1)
    notes = ["At 50%, the dotted line, a team is level with its opponent."]
    notes *= any(pairing.measure.is_share for pairing in pairings)
    notes += [
        f"Differences are in {units}. p is the chance that luck alone gives such a gap{corrected}; "
        f"under {SIGNIFICANT}, it counts as real."
    ]
    if any(len(estimate.runs) < 2 for pairing in pairings for estimate in pairing.estimates):
        notes.append(
            "A single run shows only what that run reached. To compare methods, give each --runs 5."
        )
    if any(pairing.is_paired for pairing in pairings):
        notes.append("Runs that had the same seeds are compared in pairs.")
    return notes
