from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from fraglab.cli.options import WORK, Json, with_flags
from fraglab.cli.output import print_json, print_table
from fraglab.diagnostics.comparison.settings import CalibrationSettings
from fraglab.game.modes import MODES
from fraglab.report.words import map_label, percent

Report = Mapping[str, Any]


@with_flags(CalibrationSettings.options(), WORK)
def calibrate(*, as_json: Json = False, **options: Any) -> None:
    """The real matches are kept in the cache, so a stopped or repeated run goes on from there."""
    from fraglab.api.options import settings_among, settings_of, working
    from fraglab.diagnostics.comparison.calibration import Calibration

    settings = settings_of(CalibrationSettings, settings_among(options))
    with working(options | {"progress": True}) as work:
        reports = list(Calibration(settings, *work).run())
    if as_json:
        print_json({**settings.model_dump(include={"mode", "world", "seed"}), "maps": reports})
        return
    print(f"The arena, then {settings.world}. ± and brackets are 95% intervals; ! is a miss.")
    mode = MODES[settings.mode]
    tables = [_hourly_rates if mode.rules.has_flags else _frags_a_minute, _weapons, _suicides]
    tables += [partial(_probes, points=mode.points)] * bool(reports[0]["probes"])
    for table in tables + [_physics] * (not settings.skip_physics):
        print()
        table(reports)


def _hourly_rates(reports: Sequence[Report]) -> None:
    rows = [[map_label(report), *map(_rate, report["rates"].values())] for report in reports]
    print_table(("Per game hour", "Frags", "Flag grabs", "Captures"), rows)
    print(f"All three rates agree on {_agreeing(reports)} of {len(reports)} maps.")
    _count_near("Frags and grabs", reports)


def _frags_a_minute(reports: Sequence[Report]) -> None:
    rows = []
    for report in reports:
        rate = report["rates"]["frags"]
        ours, theirs = rate["arena"]["mean"], rate["real"]["mean"]
        excess = f"{ours / theirs - 1:+.0%}" if theirs else "-"
        rows.append([map_label(report), _rate(rate, 1 / 60, places=1), excess])
    print_table(("Per game minute", "Frags", "The arena is off by"), rows)
    print(f"They agree on {_agreeing(reports)} of {len(reports)} maps.")
    _count_near("They", reports)


def _count_near(rates: str, reports: Sequence[Report]) -> None:
    from fraglab.diagnostics.comparison.agreement import NEAR_TOLERANCE

    far = [report["name"] for report in reports if not report["near"]]
    but = f": all but {', '.join(far)}" * (0 < len(far) < len(reports))
    print(f"{rates} are within {NEAR_TOLERANCE:.0%} on {len(reports) - len(far)}{but}.")


def _rate(rate: Report, hours: float = 1, places: int = 0) -> str:
    def cell(side: Report) -> str:
        mean, error = side["mean"] * hours, (side["ci95"][1] - side["mean"]) * hours
        return f"{mean:.{places}f} ± {error:.{places}f}"

    return _marked(f"{cell(rate['arena'])}, {cell(rate['real'])}", rate)


def _agreeing(reports: Sequence[Report]) -> int:
    return sum(all(rate["agrees"] for rate in report["rates"].values()) for report in reports)


def _weapons(reports: Sequence[Report]) -> None:
    def cell(weapon: Report) -> str:
        shares = (f"{100 * weapon[world]['share']:.0f}" for world in ("arena", "real"))
        return _marked(", ".join(shares), weapon)

    names = list(reports[0]["weapons"])
    rows = [[map_label(r), *(cell(r["weapons"][name]) for name in names)] for r in reports]
    print_table(("Percent of frags", *names), rows)


def _suicides(reports: Sequence[Report]) -> None:
    rows = [[map_label(report), *_shares(report["suicides"])] for report in reports]
    print_table(("Suicides' share of deaths", "Arena", "Real game"), rows)


def _shares(comparison: Report) -> tuple[str, str]:
    return percent(comparison["arena"]), _marked(percent(comparison["real"]), comparison)


def _probes(reports: Sequence[Report], points: str) -> None:
    def cell(side: Report) -> str:
        return "{} {}:{}".format(percent(side), *side[points])

    played = [(r, name, probe) for r in reports for name, probe in r["probes"].items()]
    rows = [
        [map_label(report), name, cell(probe["arena"]), _marked(cell(probe["real"]), probe)]
        for report, name, probe in played
    ]
    print_table((f"Share of {points}", "Against stock", "Arena", "Real game"), rows)
    judged = [probe["agrees"] for *_, probe in played if probe["agrees"] is not None]
    print(f"Of {len(judged)} clear results in the real game, the arena matches {sum(judged)}.")


def _physics(reports: Sequence[Report]) -> None:
    rows = []
    for report in reports:
        checks = (
            report["collision"],
            report["collision"]["hits"],
            report["movement"],
            report["policy_movement"],
        )
        rows.append([map_label(report), *(_marked(percent(check, 1), check) for check in checks)])
    print_table(
        ("Physics that agrees", "Sweeps", "Those that hit", "Bots' seconds", "A policy's"), rows
    )


def _marked(text: str, comparison: Report) -> str:
    return text + " !" * (comparison["agrees"] is False)
