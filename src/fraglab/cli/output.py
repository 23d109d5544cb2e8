"""Results go to stdout; progress and notices go to stderr."""

import json
import logging
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

SIGNIFICANT = 0.05


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


def show_log_messages() -> None:
    logger = logging.getLogger("fraglab")
    logger.handlers = [_Notices()]
    logger.setLevel(logging.INFO)


def notice(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain columns that survive a pipe. Numbers go to the right."""
    table = [headings, *rows]
    widths = [max(len(str(cell)) for cell in column) for column in zip(*table, strict=True)]
    aligns = [">" if isinstance(cell, int) else "<" for cell in table[-1]]
    for row in table:
        cells = (
            f"{cell!s:{align}{width}}"
            for cell, align, width in zip(row, aligns, widths, strict=True)
        )
        print("  ".join(cells).rstrip())


def clock(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def map_label(report: Mapping[str, Any]) -> str:
    return str(report["name"]) + " (drawn)" * bool(report["drawn"])


def percent(measure: Mapping[str, Any], places: int = 0) -> str:
    """A share, with its interval."""
    if measure["share"] is None:
        return "-"
    low, high = (f"{100 * end:.{places}f}" for end in measure["share_ci95"])
    return f"{measure['share']:.{places}%} ({low}-{high})"


def mean_in_words(measure: Mapping[str, Any], places: int = 1) -> str:
    return "{:.{n}f} ({:.{n}f} to {:.{n}f})".format(measure["mean"], *measure["ci95"], n=places)


def difference_in_words(test: Mapping[str, Any], scale: float = 100) -> str:
    """By default between two shares, in points."""
    low, high = (scale * end for end in test["ci95"])
    verdict = "a real difference" if test["p_holm"] < SIGNIFICANT else "no difference shown"
    size = f"{scale * test['mean']:+.1f} ({low:+.1f} to {high:+.1f})"
    return f"{size}, p = {test['p_holm']:.2g}: {verdict}"


def share_in_words(summary: Mapping[str, Any]) -> str:
    first, second = summary["teams"]
    minutes = summary["game_seconds"] / 60
    played = f"{minutes:.3g} game minutes" if minutes < 120 else f"{minutes / 60:,.1f} game hours"
    if summary["share"] is None:
        return f"Neither {first['name']} nor {second['name']} captured in {played}."
    low, high = summary["share_ci95"]
    return (
        f"{first['name']} took {summary['share']:.0%} of the captures against {second['name']}: "
        f"{first['captures']} to {second['captures']} in {played} "
        f"(95% interval {low:.0%} to {high:.0%})."
    )
