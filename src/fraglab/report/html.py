"""Single-file pages, from the templates in `pages`."""

import base64
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from fraglab.files import encodable, write_text

PAGES = Path(__file__).parent / "pages"


def write_page(path: Path, template: str, **values: object) -> None:
    pages = Environment(loader=FileSystemLoader(PAGES), autoescape=True, undefined=StrictUndefined)
    page = pages.get_template(template).render(source=_source, **values)
    write_text(path, encodable(page))


def data_url(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _source(name: str) -> Markup:
    return Markup((PAGES / name).read_text(encoding="utf-8"))
