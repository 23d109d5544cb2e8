"""Where an engine listens. It starts with no network, and is given one when all is ready."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address

from fraglab.errors import UserError
from fraglab.worlds.engine import calls
from fraglab.worlds.engine.console import run_to_the_end
from fraglab.worlds.engine.link import Link


@dataclass(frozen=True)
class Address:
    ip: IPv4Address | IPv6Address
    port: int

    def __str__(self) -> str:
        return f"{self.ip}:{self.port}" if self.ip.version == 4 else f"[{self.ip}]:{self.port}"

    @property
    def network(self) -> dict[str, object]:
        if self.ip.version == 4:
            return {"net_enabled": 1, "net_ip": self.ip, "net_port": self.port}
        return {"net_enabled": 2, "net_ip6": self.ip, "net_port6": self.port}

    def checked(self) -> "Address":
        """With a free port in place of 0. The engine would quietly take another, or none."""
        family = socket.AF_INET if self.ip.version == 4 else socket.AF_INET6
        try:
            with socket.socket(family, socket.SOCK_DGRAM) as trial:
                trial.bind((str(self.ip), self.port))
                return Address(self.ip, trial.getsockname()[1])
        except OSError as error:
            raise self.refusal(str(error.strerror)) from error

    def refusal(self, reason: str) -> UserError:
        return UserError(f"Cannot listen on {self}: {reason}. Choose another --port or --listen.")


def listen_on(link: Link, address: Address) -> None:
    calls.force_settings(link, address.network)
    said = run_to_the_end(link, ["net_restart", "heartbeat"]).said
    if calls.differing(link, address.network) or "Couldn't bind" in said:
        raise address.refusal("another program has just taken it")
