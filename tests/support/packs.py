"""Writes maps as people pack them, with .aas files that fit."""

import struct
import zipfile

from fraglab.maps.bsp import checksum_of

SCRAMBLE = bytes(119 * place % 256 for place in range(4))  # of an .aas file of version 5


def write_zip(path, members, compression=zipfile.ZIP_DEFLATED):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def write_tree(folder, files):
    """An archive's contents are a dict in their turn."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(data, dict):
            write_zip(folder / name, data)
        else:
            (folder / name).write_bytes(data)
    return folder


def made_for(bsp, aas):
    checksum = struct.pack("<i", checksum_of(bsp))
    if aas[4] == 5:
        checksum = bytes(a ^ b for a, b in zip(checksum, SCRAMBLE, strict=True))
    return aas[:8] + checksum + aas[12:]


def damaged(data):
    """As a full disk, or a crash, leaves a file."""
    middle = len(data) // 2
    return [data[:middle], b"", data[:middle] + bytes(len(data) - middle)]
