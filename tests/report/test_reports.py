import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from fraglab.errors import UserError
from fraglab.papers.parker.settings import ParkerSettings
from fraglab.report.charts import Series, draw_chart, style_of
from fraglab.report.reports import write_report
from fraglab.report.story import Chart, Curve, share_curve
from fraglab.runs.folder import RunFolder
from fraglab.training.vision.settings import VisionSettings
from tests.support.commands import fraglab, fraglab_json, refusal
from tests.support.plots import BLUE, breadth_of

NAME = "<img src=x> & $a^$"
SMALL = "--map", "field", "--size", 2, "--minutes", 2


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / NAME
    options = "--generations", 3, "--runs", 2, "--test-captures", 20, "--mutation", 0.2, "--comms"
    return folder, fraglab_json("evolve", "ctf", *SMALL, *options, "--out", folder)


def test_a_run_ends_with_a_report_that_opens_with_its_result(run, open_page):
    folder, result = run
    assert result["report"] == str(folder / "report.html")
    page = open_page(folder / "report.html", width=360)
    first, second = (test["share"] for test in result["runs"])
    assert page.inner_text("h1") == NAME
    assert f"2 runs takes {(first + second) / 2:.0%} of the" in page.inner_text(".sentence")
    assert "95% interval" in page.inner_text(".sentence")
    assert (
        page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 2
    )
    assert "Weapons, best first" in page.inner_text("main")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert breadth_of(BLUE, folder / "report-plots/captures.png") > 0
    assert "<svg" in (folder / "report-plots/captures.svg").read_text()


def test_its_charts_show_the_shares_in_its_log(run, monkeypatch, tmp_path):
    """Each generation is a point: the mean of the two runs."""
    figures = {}
    monkeypatch.setattr(
        "fraglab.report.reports.draw_chart",
        lambda chart, curves: figures.setdefault(chart.name, draw_chart(chart, curves)),
    )
    write_report(tmp_path / "page.html", [run[0]])
    log = np.genfromtxt(run[0] / "generations.csv", delimiter=",", names=True)
    for name in ("captures", "frags"):
        ours, theirs = (log[f"{name}_{whose}"].reshape(3, 2) for whose in ("for", "against"))
        heights = figures[name].axes[0].lines[0].get_ydata()
        assert heights == pytest.approx(np.mean(100 * ours / (ours + theirs), axis=1))
        assert figures[name].axes[0].get_ylim() == (0, 100)


def test_its_command_repeats_the_run(run, open_page, tmp_path):
    folder, result = run
    _, *words = shlex.split(open_page(folder / "report.html").inner_text("code"))
    assert fraglab_json(*words, "--out", tmp_path)["runs"] == result["runs"]


def test_runs_of_any_kind_are_compared_finished_or_not(run, open_page, tmp_path):
    going = shutil.copytree(run[0], tmp_path / "going")
    (going / "result.json").unlink()
    with (going / "generations.csv").open("a") as log:
        log.write("1,4,72")
    fraglab_json("adapt", *SMALL, "--points", 10, "--out", tmp_path / "adapt")
    for name, settings in (("parker", ParkerSettings()), ("parker/blind", VisionSettings())):
        with RunFolder(tmp_path / name).create(settings):
            pass
    done = fraglab("report", run[0], "going", "adapt", "parker", cwd=tmp_path)
    assert done.stdout == "Wrote report.html\n", done.stderr
    page = open_page(tmp_path / "report.html")
    _, so_far, adapted, study, begun = page.locator(".sentence").all_inner_texts()
    assert "3 generations so far" in so_far and "of the points" in adapted
    assert "begun 1 part" in study and "No generation" in begun
    assert page.locator("mark").count() == 3
    plots = {path.name for path in (tmp_path / "report-plots").glob("*.svg")}
    assert plots == {"captures.svg", "frags.svg", "points.svg"}


def test_a_report_says_which_rules_each_run_was_played_under(run, open_page, tmp_path):
    first = Path(__file__).parents[1] / "files/stored/version-1/ctf"
    mixed = shutil.copytree(run[0], tmp_path / "mixed")
    result = json.loads((mixed / "result.json").read_text()) | {"rules_versions": [1, 2]}
    (mixed / "result.json").write_text(json.dumps(result))
    write_report(tmp_path / "page.html", [first, mixed])
    page = open_page(tmp_path / "page.html")
    cells = page.locator("tr", has_text="arena_rules").locator("th, td").all_inner_texts()
    assert cells == ["arena_rules", "1", "1, 2"]
    assert "versions 1 and 2 of the arena's rules" in page.text_content("main")


def test_a_curve_is_the_mean_of_the_runs_while_all_go_on():
    short = share_curve([1, 2, 3, 4], [1, 3, 0, 2], [2, 6, 0, 8], least=2)
    assert np.array_equal(short[:2], [[1.5, 3.5], [50, 25]])
    assert short.band[:, 0] == pytest.approx([21.5, 78.5], abs=0.1)  # Wilson's, for 4 of 8
    long = Curve(np.array([1.5, 3.5, 9]), np.array([70, 75, 100]))
    series = Series("_one", [short, long], *style_of(0)), Series("two", [long], *style_of(1))
    figure = draw_chart(Chart("a", "b", "x", "y"), series)
    first, second = figure.axes[0].lines
    assert first.get_xydata().tolist() == [[1.5, 60], [3.5, 50]]
    assert first.get_color() != second.get_color()
    assert len(figure.legends[0].get_texts()) == 2


def test_a_damaged_result_or_a_folder_that_is_no_run_is_refused(run, tmp_path):
    assert "is not a run" in refusal("report", tmp_path)
    folder = shutil.copytree(run[0], tmp_path / "run")
    (folder / "result.json").write_text(json.dumps({"runs": 3}))
    with pytest.raises(UserError, match=r"result\.json is damaged"):
        write_report(tmp_path / "page.html", [folder])
