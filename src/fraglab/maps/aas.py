"""The .aas file beside a Quake III map: the areas that the game's bots know, and their links."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fraglab.maps.blueprint import FARTHEST
from fraglab.maps.bsp import record

HEADER_SIZE = 124
MAX_RECORDS, MAX_DEPTH = 500_000, 1000  # of any lump, and of the tree of forks
SCRAMBLED_VERSION, SCRAMBLE = 5, 119

_VEC = ("<f4", 3)
_LUMPS = {
    "planes": (2, record(20, plane=(0, ("<f4", 4)))),
    "areas": (7, record(48, centre=(36, _VEC))),
    "settings": (
        8,
        record(
            28,
            contents=(0, "<i4"),
            presence=(8, "<i4"),
            cluster=(12, "<i4"),
            link_count=(20, "<i4"),
            first_link=(24, "<i4"),
        ),
    ),
    "links": (
        9,
        record(
            44,
            target=(0, "<i4"),
            launch=(4, ("<i4", 2)),  # of a jump pad: the upward speed, and the level speed
            start=(12, _VEC),
            end=(24, _VEC),
            type=(36, "<i4"),
            time=(40, "<u2"),
        ),
    ),
    "forks": (10, record(12, plane=(0, "<i4"), children=(4, ("<i4", 2)))),
    "portals": (11, record(20, clusters=(4, ("<i4", 2)))),
}


class UnusableAasError(Exception):
    pass


@dataclass(frozen=True)
class Aas:
    """Every index is in range. The first area, link, fork and portal are dummies."""

    planes: NDArray[Any]
    areas: NDArray[Any]
    settings: NDArray[Any]  # by area
    links: NDArray[Any]
    forks: NDArray[Any]  # a child is a later fork, minus an area, or 0 for solid
    portals: NDArray[Any]  # an area's cluster is minus one of these, if it joins two clusters


def map_checksum(data: bytes) -> int:
    """That of the .bsp file which these routes were made for."""
    return int(_header(data)[:4].view("<i4")[0])


def read_aas(data: bytes) -> Aas:
    places = _header(data)[4:].view("<u4").reshape(-1, 2).tolist()
    if max(map(sum, places)) > len(data):
        raise UnusableAasError("it is cut short")
    lumps = {}
    for name, (number, layout) in _LUMPS.items():
        offset, size = places[number]
        lumps[name] = np.frombuffer(data, layout, size // layout.itemsize, offset)
    if max(map(len, lumps.values())) > MAX_RECORDS:
        raise UnusableAasError(f"it has over {MAX_RECORDS:,} records of one kind")
    aas = Aas(**lumps)
    _check(aas)
    _check_depth(aas.forks["children"])
    return aas


def _header(data: bytes) -> NDArray[np.uint8]:
    if (
        len(data) < HEADER_SIZE
        or data[:4] != b"EAAS"
        or data[4:8] not in (b"\4\0\0\0", b"\5\0\0\0")
    ):
        raise UnusableAasError("it has no header of version 4 or 5")
    header = np.frombuffer(data, np.uint8, HEADER_SIZE - 8, offset=8)
    if data[4] == SCRAMBLED_VERSION:
        return header ^ (SCRAMBLE * np.arange(len(header))).astype(np.uint8)
    return header


def _check(aas: Aas) -> None:
    def between(values: NDArray[Any], low: Any, high: Any) -> bool:
        with np.errstate(invalid="ignore"):
            return bool(((low <= values) & (values <= high)).all())

    last_area, forks = len(aas.areas) - 1, aas.forks[1:]
    counts, firsts = (aas.settings[key].astype(np.int64) for key in ("link_count", "first_link"))
    children, numbers = forks["children"], np.arange(1, len(aas.forks))[:, None]
    if not (
        len(forks)
        and len(aas.settings) == len(aas.areas) > 1
        and between(counts, 0, len(aas.links) - firsts)
        and between(firsts, 0, len(aas.links))
        and counts.sum() <= len(aas.links)
        and between(aas.links["target"], 0, last_area)
        and between(aas.settings["cluster"], min(1 - len(aas.portals), 0), MAX_RECORDS)
        and between(aas.portals["clusters"], 0, MAX_RECORDS)
        and between(forks["plane"], 0, len(aas.planes) - 1)
        and between(children, -last_area, len(forks))
        and ((children <= 0) | (children > numbers)).all()  # so that every descent ends
    ):
        raise UnusableAasError("an index is out of range")
    points = (aas.planes["plane"], aas.areas["centre"], aas.links["start"], aas.links["end"])
    if not all(between(values, -2 * FARTHEST, 2 * FARTHEST) for values in points):
        raise UnusableAasError("a coordinate is out of range")


def _check_depth(children: NDArray[Any]) -> None:
    forks = np.array([1])
    for _ in range(MAX_DEPTH):
        below = np.unique(children[forks])
        forks = below[below > 0]
        if not len(forks):
            return
    raise UnusableAasError(f"its tree is over {MAX_DEPTH:,} deep")
