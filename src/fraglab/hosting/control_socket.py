"""How `fraglab control` reaches a server: a socket in its home, which only its owner can enter."""

import json
import os
import socket
import socketserver
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any

from platformdirs import user_state_path

from fraglab.errors import UserError
from fraglab.files import writing_to

SOCKET = "control.socket"
LONGEST_REQUEST, WAIT_SECONDS = 1 << 16, 120

Answer = dict[str, Any]  # it has a `text`
Answerer = Callable[[Sequence[str], Path], Answer]  # of the words, and the folder that they name


def usual_homes() -> Path:
    return user_state_path("fraglab") / "servers"


@contextmanager
def answering(home: Path, answer: Answerer) -> Iterator[None]:
    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            with suppress(OSError, ValueError):  # whoever asked has gone
                request = json.loads(self.rfile.readline(LONGEST_REQUEST))
                try:
                    reply = answer(request["words"], Path(request["folder"]))
                except UserError as error:
                    reply = {"error": str(error)}
                self.wfile.write(json.dumps(reply).encode())

    with writing_to(home / SOCKET), _short_path(home) as path:
        (home / SOCKET).unlink(missing_ok=True)
        listener = socketserver.ThreadingUnixStreamServer(path, Handler)
        (home / SOCKET).chmod(0o600)
    listener.daemon_threads = True
    Thread(target=listener.serve_forever, args=(0.1,), daemon=True).start()
    try:
        yield
    finally:
        listener.shutdown()
        listener.server_close()
        (home / SOCKET).unlink(missing_ok=True)


def ask(home: Path, words: Sequence[str]) -> Answer:
    try:
        with _connected(home) as peer, peer.makefile("rb") as replies:
            request = {"words": list(words), "folder": str(Path.cwd())}
            peer.sendall(json.dumps(request).encode() + b"\n")
            reply: Answer = json.load(replies)
    except PermissionError as error:
        raise UserError(f"Only its owner can control the server of {home}.") from error
    except (OSError, ValueError) as error:
        raise UserError(f"No server answers in {home}. Is 'fraglab serve' running?") from error
    if "error" in reply:
        raise UserError(reply["error"])
    return reply


def only_running_home() -> Path:
    homes = [path.parent for path in sorted(usual_homes().glob(f"*/{SOCKET}"))]
    homes = list(filter(_answers, homes))
    if not homes:
        raise UserError("No server is running in the usual homes. Name its --home, if it has one.")
    if len(homes) > 1:
        raise UserError(
            f"Several servers are running. Choose a --home: {', '.join(map(str, homes))}"
        )
    return homes[0]


def _answers(home: Path) -> bool:
    with suppress(OSError), _connected(home):
        return True
    return False


@contextmanager
def _connected(home: Path) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX) as peer, _short_path(home) as path:
        peer.settimeout(WAIT_SECONDS)
        peer.connect(path)
        yield peer


@contextmanager
def _short_path(home: Path) -> Iterator[str]:
    """A socket's path may have only 107 bytes."""
    folder = os.open(home, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield f"/proc/self/fd/{folder}/{SOCKET}"
    finally:
        os.close(folder)
