import subprocess
import sys
from pathlib import Path

import pytest

import fraglab

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_site_builds_strictly_and_works_from_the_disk(browser, tmp_path):
    build = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    done = subprocess.run(build, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    page, faults, site = browser.new_context(offline=True).new_page(), [], tmp_path.as_uri()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda sent: faults.append(sent.url))
    page.goto(f"{site}/index.html")
    page.get_by_placeholder("Search").press_sequentially("Bradley")
    page.locator(".md-search-result a[href*='teams.html']").first.click()
    page.wait_for_url("**/teams.html*")

    page.goto(f"{site}/docs/rl.html")
    page.get_by_role("link", name="this short script").click()
    page.get_by_text("import gymnasium").wait_for()

    page.goto(f"{site}/docs/reference.html")
    headings = {text.strip("¶ \n") for text in page.locator("h3").all_inner_texts()}
    assert headings >= set(fraglab.__all__)
    assert page.locator("tr", has_text="How long to evolve").count()  # a keyword from `@takes`
    assert not faults
