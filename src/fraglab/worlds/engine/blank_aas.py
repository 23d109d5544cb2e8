"""An .aas file with no routes. The game seats no bot on a map that has none at all."""

import struct
from itertools import accumulate

from fraglab.maps.aas import HEADER_SIZE

UNSCRAMBLED_VERSION, LUMP_COUNT = 4, 14
ANY_POSTURE = 6
# By their places in the header. Each but the planes begins with a dummy.
_LUMPS = {
    2: struct.pack("<4fi4fi", 0, 0, 1, 0, 2, 0, 0, -1, 0, 2),  # a plane, and its back
    7: bytes(48) + struct.pack("<i44x", 1),  # one area
    8: bytes(28) + struct.pack("<8x2i12x", ANY_POSTURE, 1),  # its settings
    9: bytes(44),  # without links, the game would set about finding some
    10: bytes(12) + struct.pack("<3i", 0, -1, -1),  # both sides of the plane are that area
    11: bytes(20),  # portals
    13: bytes(16) + struct.pack("<i12x", 1),  # one cluster
}


def blank_aas(map_checksum: int) -> bytes:
    lumps = [_LUMPS.get(place, b"") for place in range(LUMP_COUNT)]
    starts = accumulate(map(len, lumps), initial=HEADER_SIZE)
    places = (struct.pack("<2i", at, len(lump)) for at, lump in zip(starts, lumps, strict=False))
    return b"".join(
        [b"EAAS", struct.pack("<2i", UNSCRAMBLED_VERSION, map_checksum), *places, *lumps]
    )
