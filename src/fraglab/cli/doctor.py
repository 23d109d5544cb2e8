from dataclasses import asdict

from fraglab.cli import options
from fraglab.cli.output import print_json, print_table


def doctor(game_dirs: options.GameDirs = None, as_json: options.Json = False) -> None:
    """Show what the real game needs, what was found, and how to get the rest."""
    from fraglab.experiments.checkup import check_machine

    findings = list(check_machine(game_dirs or []))
    if as_json:
        print_json([asdict(finding) for finding in findings])
    else:
        print_table(
            ("Part", "State", "Detail"),
            [(f.name, "ok" if f.ok else "MISSING", f.detail) for f in findings],
        )
