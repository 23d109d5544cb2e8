"""The protocol of Gerrits (2009), chapter 4, with two controls. Each arm is an ordinary run."""

from pathlib import Path
from typing import Any

from fraglab.experiments import ctf_run
from fraglab.experiments.gerrits_findings import ARMS, findings
from fraglab.experiments.progress import Progress, labelled
from fraglab.experiments.run_folder import RESULT, SETTINGS, RunFolder
from fraglab.experiments.series import play_test
from fraglab.experiments.settings import CtfSettings, GerritsSettings
from fraglab.experiments.venue import REPLAYS, Venue
from fraglab.teams.catalogue import find_team, read_team

OPPONENT = "quake3"  # so both teams have Quake III's leader
QUICK = {"runs": 3, "captures": 600, "test_captures": 100}


def start(
    settings: GerritsSettings, path: Path, workers: int | None, progress: Progress
) -> dict[str, Any]:
    folder = RunFolder(path)
    with folder.begin(settings, Venue(settings, settings.maps, workers)) as kept:
        return _carry_on(folder, kept, workers, progress)


def resume(path: Path, workers: int | None, progress: Progress) -> dict[str, Any]:
    folder = RunFolder(path)
    with folder.reopen(GerritsSettings) as settings:
        return _carry_on(folder, settings, workers, progress)


def _carry_on(
    folder: RunFolder, settings: GerritsSettings, workers: int | None, progress: Progress
) -> dict[str, Any]:
    for name, arm in ARMS.items():
        path = folder.path / name
        if not (path / SETTINGS).exists():
            with RunFolder(path).create(_arm_settings(settings, arm.method, arm.comms)):
                pass
        if not (path / RESULT).exists():
            ctf_run.resume(path, None, workers, labelled(progress, name))
    muted = _test_muted(settings, folder.path / "ga-comms", workers, labelled(progress, "muted"))
    result = findings(folder.path, settings.captures, muted)
    folder.save_result(result)
    return result


def _arm_settings(settings: GerritsSettings, method: str, comms: bool) -> CtfSettings:
    own = {"method": method, "comms": comms, "opponent": OPPONENT}
    # A map with under a capture an hour would never end.
    own["generations"] = settings.captures
    return CtfSettings.model_validate(settings.model_dump(exclude={"experiment"}) | own)


def _test_muted(
    settings: GerritsSettings, path: Path, workers: int | None, progress: Progress
) -> list[dict[str, Any]]:
    """Each run's last team, on the seeds of the test that it took while it could talk."""
    tests = []
    with Venue(settings, settings.maps, workers, REPLAYS) as venue:
        for run in range(settings.runs):
            team = read_team(ctf_run.team_file(path, run)).model_copy(update={"comms": "muted"})
            teams = team, find_team(OPPONENT)
            tests.append(play_test(venue, teams, run, settings.test_captures, progress))
    return tests
