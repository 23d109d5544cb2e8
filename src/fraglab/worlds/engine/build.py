"""Compiles the shim into the user's cache, the first time that it is needed."""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

from fraglab.errors import UserError
from fraglab.files import atomic_write
from fraglab.files.cache import cache_folder
from fraglab.worlds.engine.install import APT, find_compiler
from fraglab.worlds.engine.protocol import SHIM_SIZES

SOURCES = Path(__file__).parent / "shim"
LIBRARIES = {
    "shim": ("shim.c", "clients.c", "link.c", "items.c", "posts.c", "entities.c"),
    "clock": ("clock.c",),
}
FLAGS = ("-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "-fvisibility=hidden")
DEFINITIONS = [f"-D{name}={size}" for name, size in SHIM_SIZES.items()]


def library(name: str) -> Path:
    sources = b"".join(path.read_bytes() for path in sorted(SOURCES.glob("*.[ch]")))
    version = hashlib.sha256(
        sources + repr((DEFINITIONS, os.uname().machine)).encode()
    ).hexdigest()[:16]
    path = cache_folder().absolute() / "shim" / version / f"{name}.so"
    if not path.exists():
        code = compile_library(name)
        with atomic_write(path, make_folder=True) as file:
            file.write(code)
    return path


def compile_library(name: str, *more_flags: str) -> bytes:
    compiler = find_compiler()
    with tempfile.TemporaryDirectory() as folder:
        output, sources = Path(folder, "out.so"), [SOURCES / file for file in LIBRARIES[name]]
        done = subprocess.run(
            [compiler, *FLAGS, *DEFINITIONS, *more_flags, *sources, "-ldl", "-o", output],
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode or not output.exists():
            raise UserError(
                f"{compiler} could not build fraglab's engine shim. If the C library's headers "
                f"are missing, install them with '{APT} libc6-dev'.\n{done.stderr.strip()}"
            )
        return output.read_bytes()
