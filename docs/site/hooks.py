"""MkDocs hooks. The site is laid out as the repository is, so one link works in both."""

import csv
import json
import posixpath
import re
from pathlib import Path

from mkdocs.structure.files import File, Files, InclusionLevel

ROOT = Path(__file__).parents[2]
LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+")
LINE_BEFORE_A_LIST = re.compile(r"^[^-\s].*\n(?=- )", re.MULTILINE)  # only GitHub needs no gap
SERVED_AS_THEY_ARE = (".md", ".png", ".gif", ".svg")

# A page that is opened from the disk may not start a worker from a file, but may from a blob.
# Material's own cure, in its `offline` plugin, is a script from another host.
WORKER_SCRIPT = "assets/search-worker.js"
WORKER_FROM_BLOB = """
if (location.protocol === "file:") {
  const source = URL.createObjectURL(new Blob([%s]));
  window.Worker = class extends Worker { constructor() { super(source); } };
}
"""


def on_config(config):
    config.extra["polyfills"] = [WORKER_SCRIPT]


def on_files(files, config):
    """Moves the manual to docs/, and adds the top pages and a page for each linked file."""

    def from_repository(path):
        return File(path, str(ROOT), config.site_dir, config.use_directory_urls)

    site = Files([from_repository(page.name) for page in ROOT.glob("*.md")])
    for file in files:
        if file.src_dir != config.docs_dir:  # the theme's
            site.append(file)
        elif file.inclusion.is_included():
            site.append(from_repository(f"docs/{file.src_uri}"))

    linked = {
        _target(page, link)
        for page in site.documentation_pages()
        for link in LINK.findall(page.content_string)
    }
    for path in sorted(filter(_needs_a_page, linked)):
        page = f"---\nsearch: {{exclude: true}}\n---\n# {path}\n\n{_shown(ROOT / path)}"
        unlisted = InclusionLevel.NOT_IN_NAV
        site.append(File.generated(config, f"{path}.md", content=page, inclusion=unlisted))
    return site


def on_page_markdown(markdown, page, **_):
    def to_its_page(link):
        return f"{link[0]}.md" if _needs_a_page(_target(page.file, link[0])) else link[0]

    return LINK.sub(to_its_page, LINE_BEFORE_A_LIST.sub(r"\g<0>\n", markdown))


def on_post_build(config):
    """Lets the search work without a server."""
    site = Path(config.site_dir)
    index = (site / "search/search_index.json").read_text("utf-8")
    (site / "search/search_index.js").write_text(f"var __index = {index}", "utf-8")
    [worker] = site.glob("assets/javascripts/workers/search.*.js")
    script = WORKER_FROM_BLOB % json.dumps(worker.read_text("utf-8"))
    (site / WORKER_SCRIPT).write_text(script, "utf-8")


def _target(page, link):
    return posixpath.normpath(posixpath.join(posixpath.dirname(page.src_uri), link))


def _needs_a_page(path):
    """A link to a missing file is left for MkDocs to refuse."""
    return not path.endswith(SERVED_AS_THEY_ARE) and (ROOT / path).exists()


def _shown(path):
    if path.is_dir():
        names = sorted(file.relative_to(path) for file in path.rglob("*") if file.is_file())
        return "\n".join(f"- `{name}`" for name in names)
    text = path.read_text("utf-8")
    if path.suffix == ".csv":
        header, *rows = csv.reader(text.splitlines())
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
    return f"`````{path.suffix.lstrip('.') or 'text'}\n{text}\n`````"
