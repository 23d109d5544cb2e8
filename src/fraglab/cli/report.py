from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from fraglab.cli import options
from fraglab.cli.options import option
from fraglab.cli.output import notice, print_json, show_page
from fraglab.errors import UserError

Result = Mapping[str, Any]


def report(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Runs, finished or not.")],
    out: Annotated[
        Path | None, option("The page.", default="DIR/report.html; for several, report.html")
    ] = None,
    opens: options.Opens = True,
) -> None:
    """Write a page about a run, or one that compares several."""
    from fraglab.experiments.run_folder import RunFolder
    from fraglab.report.picture_files import PAGE_FORMATS, check_path
    from fraglab.report.reports import REPORT_FILE, write_report

    for folder in folders:
        RunFolder(folder).experiment  # noqa: B018, for it refuses what is not a run
    out = out or (folders[0] if len(folders) == 1 else Path()) / REPORT_FILE
    check_path(out, PAGE_FORMATS)
    write_report(out, folders)
    show_page(out, opens)


def conclude(
    folder: Path, result: Result, as_json: bool, show: Callable[[Path, Result], None]
) -> None:
    """How every run ends."""
    from fraglab.report.reports import REPORT_FILE, write_report

    page = None
    try:
        write_report(folder / REPORT_FILE, [folder])
        page = str(folder / REPORT_FILE)
        notice(f"Wrote {page}")
    except UserError as error:
        notice(f"There is no report. {error}")
    finally:  # the result matters more than its page
        if as_json:
            print_json({"folder": str(folder), "report": page, **result})
        else:
            show(folder, result)
