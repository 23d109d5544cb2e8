"""Fingerprints of our own source, which key everything that is cached."""

import hashlib
import re
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_TELLING_SUFFIXES = {".py", ".c", ".h", ".json", ".toml"}
_IMPORT = re.compile(r"^\s*from (fraglab[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def source_digest(module: str, without: tuple[str, ...] = ()) -> str:
    """A hash that changes with `module`, and with any of our modules that it leans on."""
    reached, waiting = set(), [module]
    while waiting:
        name = waiting.pop()
        if name not in reached and not name.startswith(without) and _source(name):
            reached.add(name)
            waiting += _imports(name)
    text = "".join(_source(name) for name in sorted(reached))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def kernel_digest(module: str) -> str:
    """Reading files and refusing them leave no trace in compiled code."""
    without = ("fraglab.files", "fraglab.errors")
    return source_digest(module, without) + source_digest("fraglab.compiled", without)


@cache
def package_digest() -> str:
    """A hash that changes with anything in the package that could change a result."""
    files = (_ROOT / "fraglab").rglob("*")
    paths = sorted((p for p in files if p.suffix in _TELLING_SUFFIXES), key=Path.as_posix)
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def _source(module: str) -> str:
    stem = _ROOT.joinpath(*module.split("."))
    for path in (stem.with_suffix(".py"), stem / "__init__.py"):
        if path.is_file():
            return path.read_text(encoding="utf-8")
    return ""


@cache
def _imports(module: str) -> list[str]:
    """Every module that `module` might import: `from a import b` may mean the module a.b."""
    found = []
    for package, names in _IMPORT.findall(_source(module)):
        found += [package, *(f"{package}.{name}" for name in re.findall(r"\b[a-z_]\w*", names))]
    return found
