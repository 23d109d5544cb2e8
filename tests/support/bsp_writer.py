"""Writes small Quake III maps, so that the reader can be tested without the game."""

import struct

import numpy as np

ENTITIES = """
{ "classname" "worldspawn" }
{ "classname" "team_CTF_redflag" "origin" "-400 0 24" }
{ "classname" "team_CTF_blueflag" "origin" "400 0 24" }
{ "classname" "info_player_deathmatch" "origin" "0 200 24" }
{ "classname" "info_player_deathmatch" "origin" "0 -200 24" }
"""
FLOOR = ((-512, -512, -32), (512, 512, 0))


def bsp_bytes(entities=ENTITIES, models=(FLOOR,), patch=None):
    """Each model is one solid box. `patch` is a grid of control points, added to the world."""
    lumps = [b""] * 17
    lumps[0] = entities.encode("latin-1") + b"\0"
    lumps[1] = struct.pack("<64sii", b"wall", 0, 1)
    for number, (low, high) in enumerate(models):
        for axis in range(3):
            for sign, distance in ((-1, -low[axis]), (1, high[axis])):
                lumps[9] += struct.pack("<ii", len(lumps[2]) // 16, 0)
                lumps[2] += struct.pack("<4f", *(np.eye(3)[axis] * sign), distance)
        lumps[8] += struct.pack("<iii", 6 * number, 6, 0)
        lumps[7] += struct.pack(
            "<6f4i", *low, *high, 0, patch is not None and not number, number, 1
        )
    if patch is not None:
        height, width, _ = np.shape(patch)
        lumps[10] = b"".join(struct.pack("<3f32x", *point) for point in np.reshape(patch, (-1, 3)))
        lumps[13] = struct.pack("<5i76x2i", 0, -1, 2, 0, width * height, width, height)
    header, offset = b"IBSP" + struct.pack("<i", 46), 144
    for lump in lumps:
        header += struct.pack("<ii", offset, len(lump))
        offset += len(lump)
    return header + b"".join(lumps)
