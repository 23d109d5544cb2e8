"""What a team prefers, in tables."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from fraglab.game.modes import MODES, ModeName
from fraglab.report.words import Block, TextTable
from fraglab.teams.catalogue import TEAM_FILE, read_team
from fraglab.teams.portrait import portrait
from fraglab.teams.role_tables import ROLE_LETTERS
from fraglab.teams.team import TeamSpec

FLAG_STATES = ("both flags home", "their flag taken", "our flag taken", "both flags taken")


def learned_in(
    folder: Path, decisions: Collection[str], size: int, mode: ModeName = "ctf"
) -> list[Block]:
    if not (folder / TEAM_FILE).exists():
        return []
    team = read_team(folder / TEAM_FILE)
    return preferences(team, portrait(team, size, mode), decisions)


def preferences(
    team: TeamSpec,
    facts: Mapping[str, Any],
    decisions: Collection[str] = ("weapons", "items", "roles"),
) -> list[Block]:
    """`facts` is its portrait."""
    team, mode, blocks = team.for_mode(facts["mode"]), MODES[facts["mode"]], list[Block]()
    if "weapons" in decisions or "items" in decisions:
        when = "with both flags home" if facts["roles"] else f"in {mode.title}"
        blocks.append(f"{team.name}, for a healthy bot without orders, {when}.")
    if "weapons" in decisions:
        blocks.append(_weapons(facts["weapons"]))
    if "items" in decisions:
        blocks.append(_items(facts["items"]))
    if "roles" in decisions and facts["roles"]:
        blocks += _roles(team, facts)
    return blocks + _own_networks(team)


def roles_in_words(word: str) -> str:
    """Such as `3 defend, 1 attack` for DDDA."""
    names = Counter(ROLE_LETTERS[letter].name.lower() for letter in word)
    return ", ".join(f"{n} {name.replace('none', 'with no order')}" for name, n in names.items())


def _weapons(rows: Sequence[Mapping[str, Any]]) -> TextTable:
    merged = []
    for order, alike in groupby(rows, key=itemgetter("order")):
        near, *farther = (row["distance"] for row in alike)
        span = f"{near} to {farther[-1]} units" if farther else f"{near} units"
        merged.append(("any distance" if 1 + len(farther) == len(rows) else span, ", ".join(order)))
    return TextTable(("Enemy at", "Weapons, best first"), merged)


def _items(rows: Sequence[Mapping[str, Any]]) -> TextTable:
    shares = groupby(rows, key=lambda row: f"{row['detour_share']:.0%}")
    merged = [(share, ", ".join(row["item"] for row in alike)) for share, alike in shares]
    return TextTable(("Detours taken", "For a nearby item, best first"), merged)


def _own_networks(team: TeamSpec) -> list[Block]:
    blocks: list[Block] = []
    for decision, own in team.networks.items():
        if team.way_of(decision) == "network":
            shape = team.plan(decision).shape
            sizes = "-".join(map(str, (shape.inputs, *shape.hidden, shape.outputs)))
            lines = [(line,) for formula in own.inputs for line in formula.splitlines()]
            blocks.append(TextTable((f"Inputs of the {sizes} {decision} network",), lines))
    return blocks


def _roles(team: TeamSpec, facts: Mapping[str, Any]) -> list[Block]:
    notes = []
    if isinstance(team.leader, str):
        notes.append("That is its first strategy. After a stalemate it may post more attackers.")
    if team.learning:
        notes.append("That is the best table that its leader knows. It learns on as it plays.")
    if team.leader == "stock":
        notes.append("The leader is stock, so few of these orders are understood.")
    rows = [
        (state, word, roles_in_words(word))
        for state, word in zip(FLAG_STATES, facts["roles"].values(), strict=True)
    ]
    return [TextTable(("With", "Roles", "From nearest home to farthest"), rows), *notes]
