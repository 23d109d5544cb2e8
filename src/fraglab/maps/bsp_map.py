"""Turns a Quake III map into a blueprint for one mode."""

from fraglab.game.items import ITEM_KINDS
from fraglab.game.limits import MAX_MOVERS
from fraglab.game.modes import MODES, ModeName
from fraglab.game.rules import GRAVITY, Side
from fraglab.maps.blueprint import MAX_BOT_SPOTS, Blueprint, BotSpot, ItemSpot, SpawnSpot
from fraglab.maps.bsp import Bsp
from fraglab.maps.bsp_movers import add_mover, is_mover
from fraglab.maps.bsp_triggers import Wiring
from fraglab.maps.entities import Entity, read_entities
from fraglab.physics import surfaces
from fraglab.physics.brushes import join

SUSPENDED = 1  # a spawn flag
SPECS = ("func_static", "func_rotating")  # the arena turns nothing
FREE_SPAWNS = ("info_player_deathmatch", "info_player_start")  # only these heed `nobots`


def outline_of(name: str, entities: list[Entity], mode: ModeName) -> Blueprint:
    """The items alone. The entities soon tell whether the map can host the mode."""
    has_flags = MODES[mode].rules.has_flags
    items = [_item(e) for e in entities if e.classname in ITEM_KINDS and not e.text("targetname")]
    items = [item for item in items if has_flags or item.kind >= len(Side)]
    blueprint = Blueprint(name=name, has_flags=has_flags, items=items)
    blueprint.check_mode(has_free_spawns=any(map(_is_free_spawn, entities)))
    blueprint.check_limits()
    return blueprint


def blueprint_of(bsp: Bsp, mode: ModeName = "ctf") -> Blueprint:
    world, *entities = read_entities(bsp, mode)
    blueprint = outline_of(bsp.name, entities, mode)  # before the brushes, which are slow
    blueprint.gravity = max(world.number("gravity", GRAVITY), 1.0)

    wiring = Wiring(blueprint, _add_movers(blueprint, entities))
    wiring.wire_movers()
    team_spawns = {
        "team_CTF_redplayer": blueprint.opening_spawns[Side.RED],
        "team_CTF_blueplayer": blueprint.opening_spawns[Side.BLUE],
        "team_CTF_redspawn": blueprint.spawns[Side.RED],
        "team_CTF_bluespawn": blueprint.spawns[Side.BLUE],
    }
    for entity in entities:
        if _is_free_spawn(entity):
            blueprint.free_spawns.append(_spawn(entity, wiring))
        elif entity.classname in team_spawns and blueprint.has_flags:
            team_spawns[entity.classname].append(_spawn(entity, wiring))
        elif entity.classname.startswith("trigger_"):
            wiring.add_zone(entity)
    blueprint.roam_spots = _bot_spots(entities, "item_botroam")
    blueprint.camp_spots = _bot_spots(entities, "info_camp")
    blueprint.check_limits()
    specs = [entity.brushes() for entity in entities if entity.classname in SPECS]
    blueprint.brushes = join([bsp.model(0), *specs])
    return blueprint


def _is_free_spawn(entity: Entity) -> bool:
    return entity.classname in FREE_SPAWNS and not entity.integer("nobots")


def _spawn(entity: Entity, wiring: Wiring) -> SpawnSpot:
    return SpawnSpot(entity.origin, entity.yaw, wiring.add_targets(entity))


def _bot_spots(entities: list[Entity], classname: str) -> list[BotSpot]:
    return [
        BotSpot(entity.origin, entity.has_flag(SUSPENDED), entity.number("weight"))
        for entity in entities
        if entity.classname == classname and not entity.integer("notbot")
    ][:MAX_BOT_SPOTS]


def _add_movers(blueprint: Blueprint, entities: list[Entity]) -> list[Entity]:
    added: list[Entity] = []
    for entity in entities:
        if is_mover(entity) and len(added) <= MAX_MOVERS:
            brushes = entity.brushes()
            if len(brushes.made_of(surfaces.STOPS_BOTS)):  # any other is an ornament
                add_mover(blueprint, entity, brushes)
                added.append(entity)
    return added


def _item(entity: Entity) -> ItemSpot:
    wait = entity.number("wait")
    return ItemSpot(
        kind=ITEM_KINDS[entity.classname],
        origin=entity.origin,
        suspended=entity.has_flag(SUSPENDED),
        count=entity.integer("count"),
        wait=wait and (int(wait) or -1),  # the game counts whole seconds, and takes none for never
        random=entity.number("random"),
        chain=entity.text("team"),
        for_bots=not entity.integer("notbot"),
    )
