"""Prepared maps, kept on disk because preparing one takes seconds."""

import hashlib
import logging
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from fraglab.compiled.sources import source_digest
from fraglab.errors import UserError
from fraglab.files import atomic_write, write_text
from fraglab.files.cache import cache_folder
from fraglab.maps.aas import find_aas
from fraglab.maps.archives import archives_in
from fraglab.maps.blueprint import UnplayableMapError
from fraglab.maps.catalogue import MapSource
from fraglab.worlds.arena.level import Level

log = logging.getLogger(__name__)


def load_level(source: MapSource, cache: Path | None = None) -> Level:
    aas = aas_of(source)
    path = _cache_path(source.read() + (aas or b""), ".npz", cache)
    # A missing or damaged copy is simply made again.
    with (
        suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
        np.load(path) as arrays,
    ):
        return Level.from_arrays(arrays)

    from fraglab.worlds.arena.level_builder import build_level, lay_out  # SciPy is slow to import

    blueprint = source.blueprint()
    log.info("Preparing %s. This happens once.", source.name)
    level = build_level(lay_out(blueprint), aas)
    with atomic_write(path, make_folder=True) as file:
        np.savez(file, allow_pickle=False, **level.to_arrays())
    return level


def why_unplayable(source: MapSource) -> str | None:
    path = _cache_path(source.read(), ".txt")
    if not path.exists():
        from fraglab.worlds.arena.level_builder import lay_out

        try:
            lay_out(source.blueprint())
            reason = ""
        except UnplayableMapError as error:
            reason = error.reason
        write_text(path, reason, make_folder=True)
    return path.read_text(encoding="utf-8") or None


def aas_of(source: MapSource) -> bytes | None:
    try:
        return find_aas(source, archives_in(source.path.parent) if source.member else [])
    except UserError as error:
        log.warning("Passing over the .aas file of %s: %s", source.name, error)
        return None


def _cache_path(data: bytes, suffix: str, cache: Path | None = None) -> Path:
    folder = (cache or cache_folder()) / "maps" / source_digest(__name__)
    return folder / (hashlib.sha256(data).hexdigest()[:32] + suffix)
