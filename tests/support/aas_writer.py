"""Writes the .aas file of a flat floor, cut across into three areas."""

import struct

DOORWAYS = ((-300, -400, 24), (300, -400, 24))  # between areas 1 and 2, and 2 and 3


def aas_bytes(link_type=2, fork=(2, -1), depth=0):
    """`fork` is the children of the first fork. `depth` more follow, which all go one way."""
    lumps = [b""] * 14
    lumps[2] = b"".join(struct.pack("<4fi", 1, 0, 0, door[0], 0) for door in DOORWAYS)
    lumps[7] = b"".join(struct.pack("<36x3f", x, 0, 60) for x in (0, -600, 0, 600))
    spans = ((0, 0), (1, 1), (2, 2), (1, 4))
    lumps[8] = b"".join(struct.pack("<8xii4xii", 2, 1, *span) for span in spans)
    lumps[9] = bytes(44)
    for target, door, way in ((2, 0, 1), (1, 0, -1), (3, 1, 1), (2, 1, -1)):
        x, y, z = DOORWAYS[door]
        ends = (x - way, y, z, x + 5 * way, y, z)
        lumps[9] += struct.pack("<i8x6fiH2x", target, *ends, link_type, 1)
    lumps[10] = (
        bytes(12)
        + struct.pack("<3i", 0, *fork)
        + b"".join(struct.pack("<3i", 0, 3 + n, 0) for n in range(depth))
    )
    lumps[10] += struct.pack("<3i", 1, -3, -2)
    header, offset = b"EAAS" + struct.pack("<ii", 4, 0), 124
    for lump in lumps:
        header += struct.pack("<ii", offset, len(lump))
        offset += len(lump)
    return header + b"".join(lumps)
