"""A Quake III map's entities, read as leniently as the game reads them."""

import re
from collections import defaultdict

from fraglab.compiled import Vec
from fraglab.maps.blueprint import FARTHEST, DamagedMapError
from fraglab.maps.bsp import Bsp
from fraglab.physics.brushes import Brushes, join

MOST_ENTITIES = 8192

_TOKEN = re.compile(r'"([^"]*)"?|//[^\n]*|/\*.*?(?:\*/|\Z)|([^\s"]+)', re.DOTALL)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


class Entity:
    def __init__(self, bsp: Bsp, values: dict[str, str]) -> None:
        self._bsp, self._values = bsp, values
        self.classname = self.text("classname")
        self.targets: list[Entity] = []

    def text(self, key: str) -> str:
        return self._values.get(key, "")

    def numbers(self, key: str) -> list[float]:
        """As in the game, text that is no number reads as nothing."""
        found = _NUMBER.findall(self.text(key)[:100])
        return [min(max(float(number), -FARTHEST), FARTHEST) for number in found]

    def number(self, key: str, default: float = 0.0) -> float:
        return [*self.numbers(key), default][0]

    def has_flag(self, flag: int) -> bool:
        return bool(int(self.number("spawnflags")) & flag)

    def triple(self, key: str) -> Vec:
        return Vec(*[*self.numbers(key), 0.0, 0.0, 0.0][:3])

    @property
    def origin(self) -> Vec:
        return self.triple("origin")

    @property
    def yaw(self) -> float:
        return self.triple("angles").y if self.text("angles") else self.number("angle")

    @property
    def appears_in_ctf(self) -> bool:
        listed = "gametype" not in self._values or "ctf" in self.text("gametype")
        return listed and not self.number("notteam") and not self.number("notq3a")

    def brushes(self) -> Brushes:
        if not self.text("model").startswith("*"):
            return join([])
        return self._bsp.model(int(self.number("model"))).moved(tuple(self.origin))


def read_entities(bsp: Bsp) -> list[Entity]:
    """Those that appear in capture the flag, worldspawn first, each with its targets."""
    entities = [Entity(bsp, values) for values in _blocks(bsp)]
    if not entities or entities[0].classname.lower() != "worldspawn":
        raise DamagedMapError(bsp.name, "its entities do not begin with worldspawn")
    entities[1:] = [entity for entity in entities[1:] if entity.appears_in_ctf]
    named = defaultdict(list)
    for entity in entities:
        named[entity.text("targetname").lower()].append(entity)
    named[""] = []
    for entity in entities:
        entity.targets = named[entity.text("target").lower()]
    return entities


def _blocks(bsp: Bsp) -> list[dict[str, str]]:
    blocks: list[dict[str, str]] = []
    words: list[str] = []
    for token in _TOKEN.finditer(bsp.entity_text):
        quoted, bare = token.groups()
        if bare is None or not set(bare) <= set("{}"):
            words += [word for word in (quoted, bare) if word is not None]
            continue
        if "}" in bare:
            pairs = zip(words[::2], words[1::2], strict=False)
            blocks.append({key.lower(): value for key, value in pairs})
        words = []
        if len(blocks) > MOST_ENTITIES:
            raise DamagedMapError(bsp.name, f"it has more than {MOST_ENTITIES} entities")
    return blocks
