"""Turns a Quake III map's entities into a blueprint for capture the flag."""

import re

import numpy as np

from fraglab.compiled import Vec
from fraglab.game.items import ITEM_KINDS
from fraglab.game.rules import GRAVITY, Side
from fraglab.maps.blueprint import (
    FARTHEST,
    Blueprint,
    DamagedMapError,
    ItemSpot,
    SpawnSpot,
    push_to_apex,
)
from fraglab.maps.bsp import Bsp
from fraglab.physics.brushes import Brushes, join
from fraglab.physics.terrain import Effect, Trigger

_BLOCK = re.compile(r'\{((?:\s*"[^"]*")*)\s*\}')
_PAIR = re.compile(r'"([^"]*)"\s*"([^"]*)"')
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")

# Spawn flags
SUSPENDED = SPECTATORS_ONLY = STARTS_OFF = 1
ONCE_A_SECOND = 16


class Entity:
    def __init__(self, block: str) -> None:
        self._values = {key.lower(): value for key, value in _PAIR.findall(block)}

    def text(self, key: str) -> str:
        return str(self._values.get(key, ""))

    def numbers(self, key: str) -> list[float]:
        """As in the game, text that is no number reads as nothing."""
        found = _NUMBER.findall(self.text(key))
        return [float(np.clip(float(number), -FARTHEST, FARTHEST)) for number in found]

    def number(self, key: str, default: float = 0.0) -> float:
        return [*self.numbers(key), default][0]

    def has_flag(self, flag: int) -> bool:
        return bool(int(self.number("spawnflags")) & flag)

    @property
    def origin(self) -> Vec:
        return Vec(*[*self.numbers("origin"), 0.0, 0.0, 0.0][:3])

    @property
    def yaw(self) -> float:
        angles = self.numbers("angles")
        return angles[1] if len(angles) > 1 else self.number("angle")

    @property
    def appears_in_ctf(self) -> bool:
        listed = "gametype" not in self._values or "ctf" in self.text("gametype")
        return listed and not self.number("notteam") and not self.number("notq3a")


def blueprint_of(bsp: Bsp) -> Blueprint:
    entities = [Entity(block) for block in _BLOCK.findall(bsp.entity_text)]
    if not entities or entities[0].text("classname").lower() != "worldspawn":
        raise DamagedMapError(bsp.name, "its entities do not begin with worldspawn")
    gravity = max(entities[0].number("gravity", GRAVITY), 1.0)
    entities = [entity for entity in entities if entity.appears_in_ctf]
    targets = {entity.text("targetname").lower(): entity for entity in reversed(entities)}
    targets.pop("", None)

    blueprint = Blueprint(bsp.name, join([]), gravity)
    spawn_lists = {
        "team_CTF_redplayer": blueprint.opening_spawns[Side.RED],
        "team_CTF_blueplayer": blueprint.opening_spawns[Side.BLUE],
        "team_CTF_redspawn": blueprint.spawns[Side.RED],
        "team_CTF_bluespawn": blueprint.spawns[Side.BLUE],
        "info_player_deathmatch": blueprint.free_spawns,
        "info_player_start": blueprint.free_spawns,
    }
    solids = []
    for entity in entities:
        classname = entity.text("classname")
        if classname in ITEM_KINDS and not entity.text("targetname"):
            blueprint.items.append(_item(entity))
        elif classname in spawn_lists and not entity.number("nobots"):
            spawn_lists[classname].append(SpawnSpot(entity.origin, entity.yaw))
        elif classname == "func_static":
            solids.append(_model(bsp, entity))
        elif classname.startswith("trigger_") and len(zone := _model(bsp, entity)):
            trigger = _trigger(entity, zone, targets.get(entity.text("target").lower()), gravity)
            if trigger is not None:
                blueprint.triggers.append((trigger, zone))
    blueprint.check_playable()  # before the world's patches, which are the slow part
    blueprint.brushes = join([bsp.model(0), *solids])
    return blueprint


def _item(entity: Entity) -> ItemSpot:
    return ItemSpot(
        kind=ITEM_KINDS[entity.text("classname")],
        origin=entity.origin,
        suspended=entity.has_flag(SUSPENDED),
        count=int(entity.number("count")),
        wait=entity.number("wait"),
        random=entity.number("random"),
        chain=entity.text("team"),
        for_bots=not entity.number("notbot"),
    )


def _model(bsp: Bsp, entity: Entity) -> Brushes:
    if not entity.text("model").startswith("*"):
        return join([])
    return bsp.model(int(entity.number("model"))).moved(tuple(entity.origin))


def _trigger(
    entity: Entity, zone: Brushes, target: Entity | None, gravity: float
) -> Trigger | None:
    match entity.text("classname"):
        case "trigger_push" if target:
            return push_to_apex(zone, target.origin, gravity)
        case "trigger_teleport" if target and not entity.has_flag(SPECTATORS_ONLY):
            destination = target.origin + Vec(0, 0, 1)
            return Trigger(effect=Effect.TELEPORT, destination=destination, yaw=target.yaw)
        case "trigger_hurt" if not entity.has_flag(STARTS_OFF):
            return Trigger(
                effect=Effect.HURT,
                damage=int(entity.number("dmg")) or 5,
                interval_ms=1000 if entity.has_flag(ONCE_A_SECOND) else 100,
            )
    return None
