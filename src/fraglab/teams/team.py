"""A team as it is written down, and the compiled decisions that it stands for."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr, model_validator

from fraglab.agents.policy import PolicySpec
from fraglab.errors import did_you_mean
from fraglab.files.documents import Document
from fraglab.game.modes import MODES, ModeName
from fraglab.game.weapons import Weapon
from fraglab.optimizers.online.adapter import Memory
from fraglab.teams.brain import Brain
from fraglab.teams.decisions import Decisions
from fraglab.teams.inputs import ARGUMENTS, NetworkSpec, is_default
from fraglab.teams.item_choice import ItemChooser, ItemRule
from fraglab.teams.leader import Leader
from fraglab.teams.learning import Learning
from fraglab.teams.online_leader import ImpatientLeader, LearningLeader, OnlineLeader
from fraglab.teams.plans import NETWORKS, BrainPlan
from fraglab.teams.role_tables import (
    TABLE_IN_WORDS,
    check_table,
    has_posts,
    quake3_leader,
    script_leader,
    stock_leader,
    table_leader,
    words_of,
)
from fraglab.teams.scripts import Script
from fraglab.teams.situation import Scope
from fraglab.teams.weapon_choice import WeaponChooser, WeaponRule

FORMAT_VERSION = 1
MAX_MEMBERS, MAX_GENES, LARGEST_GENE = 1000, 50_000, 1e6
NETWORK_DECISIONS = tuple(ARGUMENTS)
FLAG_DECISIONS = ("items", "combat")  # their networks can keep a bot from the flag

_CONTROLS = ("Cc", "Cs", "Zl", "Zp")  # with half pairs, and line and paragraph breaks
_REORDERING = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"  # the text after the name
_WEAPON_NAMES = {weapon.name.lower(): weapon for weapon in Weapon}
_ITEM_RULES = {
    "stock": ItemRule.STOCK,
    "no-detours": ItemRule.NO_DETOURS,
    "network": ItemRule.NETWORK,
}
_USUAL_NETWORK = NetworkSpec()
_IDENTITY = ("format_version", "name", "description")  # the same in every mode
_NAMED_LEADERS = {"stock": stock_leader, "quake3": quake3_leader, "impatient": quake3_leader}


def _not(value: Any) -> str:
    return f", not {value!r:.60}" if isinstance(value, str) else ""


def _has_flags(modes: Sequence[ModeName]) -> bool:
    return any(MODES[mode].rules.has_flags for mode in modes)


def _check_weapons(value: Any) -> Any:
    if value in ("stock", "network"):
        return value
    if not isinstance(value, list | tuple) or not value:
        raise ValueError(
            f"write 'stock', 'network', or a list of weapons, best first{_not(value)}."
        )
    value = [(each.name if isinstance(each, Weapon) else str(each)).lower() for each in value]
    for name in value:
        if name not in _WEAPON_NAMES:
            hint = did_you_mean(name, _WEAPON_NAMES) or f" They are {', '.join(_WEAPON_NAMES)}."
            raise ValueError(f"there is no weapon '{name}'.{hint}")
    return value


def _check_leader(value: Any) -> Any:
    try:
        return value if value in tuple(_NAMED_LEADERS) else check_table(value)
    except ValueError:
        names = ", ".join(map(repr, _NAMED_LEADERS))
        raise ValueError(f"write {names}, or {TABLE_IN_WORDS}{_not(value)}.") from None


def _check_decision(name: str) -> str:
    if name.lower() not in NETWORK_DECISIONS:
        raise ValueError(f"only {', '.join(NETWORK_DECISIONS)} have networks.")
    return name.lower()


def _check_name(name: str) -> str:
    """Not `isprintable`, which refuses the joiners in emoji and Persian, and newer letters."""
    for letter in name:
        if unicodedata.category(letter) in _CONTROLS or letter in _REORDERING:
            raise ValueError(f"it holds {letter!a}, which cannot be printed.")
    return unicodedata.normalize("NFC", name)


Observation = Literal["gerrits", "rich"]
Modes = Annotated[list[ModeName], Field(min_length=1, max_length=len(MODES))]
Genes = Annotated[
    list[Annotated[float, Field(ge=-LARGEST_GENE, le=LARGEST_GENE)]], Field(fail_fast=True)
]


class Member(Document):
    weapons: Genes = Field(default=[])
    items: Genes = Field(default=[])
    combat: Genes = Field(default=[])


class TeamFields(Document):
    format_version: Literal[1]
    name: Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_check_name)]
    description: str = ""
    modes: Modes | None = None  # those that it was made for, if not for any
    weapons: Annotated[
        Literal["stock", "network"] | tuple[str, ...], BeforeValidator(_check_weapons)
    ] = "stock"
    items: Literal["stock", "no-detours", "network"] = "stock"
    combat: Literal["stock", "network"] = "stock"
    leader: Annotated[
        Literal["stock", "quake3", "impatient"] | tuple[str, ...], BeforeValidator(_check_leader)
    ] = "stock"
    learning: Learning | None = None  # from the leader's table
    observation: Observation = "gerrits"
    comms: Literal["off", "on", "muted"] = "off"
    networks: dict[Annotated[str, AfterValidator(_check_decision)], NetworkSpec] = Field(default={})
    members: list[Member] = Field(default=[], max_length=MAX_MEMBERS)  # repeated, if too few

    @model_validator(mode="after")
    def _networks_are_whole(self) -> Self:
        if self.combat == "network" and any(map(is_default, self._spec("combat").inputs)):
            raise ValueError("'combat' is 'network', so 'networks' must spell out its inputs.")
        for decision in self.networks:
            try:
                self.plan(decision)
            except ValueError as error:
                raise ValueError(f"'networks.{decision}': {error}") from None
        for decision in NETWORK_DECISIONS:
            wanted = self.plan(decision).gene_count if getattr(self, decision) == "network" else 0
            if wanted and not self.members:
                raise ValueError(f"'{decision}' is 'network', but 'members' lists nobody.")
            for number, member in enumerate(self.members, 1):
                if (count := len(getattr(member, decision))) != wanted:
                    raise ValueError(
                        f"member #{number} has {count} genes for '{decision}', not {wanted}."
                    )
        return self

    @model_validator(mode="after")
    def _learns_from_a_table(self) -> Self:
        if self.learning and isinstance(self.leader, str):
            raise ValueError(f"'learning' starts from 'leader', which must be {TABLE_IN_WORDS}.")
        return self

    def plan(self, decision: str) -> BrainPlan:
        """What the decision's networks are like, if it has any."""
        spec, talks = self._spec(decision), self.comms != "off"
        layers = None if spec.layers is None else tuple(spec.layers)
        plan = BrainPlan.of(decision, self.observation, talks, tuple(spec.inputs), layers)
        if plan.gene_count > MAX_GENES:
            raise ValueError(f"a network may have {MAX_GENES:,} genes, not {plan.gene_count:,}.")
        return plan

    def _spec(self, decision: str) -> NetworkSpec:
        return self.networks.get(decision, _USUAL_NETWORK)


class Variant(TeamFields):
    """How a team plays some of the modes without flags. A run's team.json is one as it stands."""

    format_version: Literal[1, 2] = 1  # type: ignore[assignment]
    name: str = ""
    modes: Modes

    @model_validator(mode="after")
    def _has_no_flags(self) -> Self:
        if _has_flags(self.modes):
            raise ValueError("a variant is for modes without flags. The team itself plays 'ctf'.")
        return self


class TeamSpec(TeamFields):
    variants: list[Variant] | None = Field(default=None, max_length=len(MODES))
    bots: Literal["hard"] | None = None  # on the real game's challenge setting
    _scripts: dict[str, Script] = PrivateAttr(default={})  # by the decision that each takes over
    _policies: tuple[PolicySpec | None, ...] = PrivateAttr(default=())  # by seat; None for a bot

    @model_validator(mode="after")
    def _has_one_variant_for_a_mode(self) -> Self:
        modes = [mode for variant in self.variants or () for mode in variant.modes]
        if twice := next((mode for mode in modes if modes.count(mode) > 1), None):
            raise ValueError(f"'variants' names the mode '{twice}' twice.")
        return self

    def for_mode(self, mode: ModeName) -> Self:
        """The team as it plays that mode."""
        fields: dict[str, Any] = {}
        if variant := next((each for each in self.variants or () if mode in each.modes), None):
            fields = {key: value for key, value in variant if key not in _IDENTITY}
        elif self.modes and _has_flags([mode]) and not _has_flags(self.modes):
            fields = self._without_networks(FLAG_DECISIONS)
        return self.model_copy(update=fields | {"modes": None, "variants": None})

    @property
    def is_hard(self) -> bool:
        return self.bots == "hard"

    @property
    def scripts(self) -> Mapping[str, Script]:
        return self._scripts

    def with_scripts(self, scripts: Mapping[str, Script]) -> Self:
        team = self.model_copy()
        team._scripts = dict(scripts)
        return team

    @property
    def policies(self) -> tuple[PolicySpec | None, ...]:
        return self._policies

    def with_policies(self, policies: Sequence[PolicySpec | None]) -> Self:
        team = self.model_copy()
        team._policies = tuple(policies)
        return team

    def way_of(self, decision: str) -> str:
        """How it makes the decision, in a word."""
        if decision in self.scripts:
            return "script"
        written = getattr(self, decision)
        return written if isinstance(written, str) else "ranking"

    @property
    def has_posts(self) -> bool:
        if isinstance(self.leader, str):
            return "leader" in self.scripts
        return has_posts([*self.leader, *(self.learning.offered_roles if self.learning else ())])

    @property
    def perceives(self) -> bool:
        """Whether its bots' decisions read what they see, which takes the map."""
        return self.combat == "network" or Scope.SIGHT in map(self._scope, NETWORKS)

    def member(self, seat: int) -> Member:
        return self.members[seat % len(self.members)] if self.members else Member()

    def decisions(self, seat: int) -> Decisions:
        decisions = Decisions(weapons=self._weapon_chooser(seat), items=self._item_chooser(seat))
        if self.combat == "network":
            decisions.has_combat, decisions.combat = True, self._brain("combat", seat)
        return decisions

    @property
    def leader_script(self) -> int:
        """Its address, or 0."""
        return script.address if (script := self.scripts.get("leader")) else 0

    def new_leader(self, size: int) -> Leader:
        if self.leader_script:
            return script_leader()
        if isinstance(self.leader, str):
            return _NAMED_LEADERS[self.leader](size)
        leader = table_leader(self.leader, size)
        leader.has_posts = self.has_posts
        return leader

    def new_online_leader(
        self, seed: Sequence[int], map_name: str | None = None
    ) -> OnlineLeader | None:
        if self.learning:
            adapter = self.learning.adapter(self.leader, np.random.default_rng(seed), map_name)
            return LearningLeader(adapter, self.learning, map_name)
        return ImpatientLeader() if self.leader == "impatient" else None

    def best_table(self, size: int) -> list[str]:
        """Its first strategy, or what its leader has learned."""
        if isinstance(online_leader := self.new_online_leader((0,)), LearningLeader):
            return online_leader.beliefs(size).table
        return words_of(self.new_leader(size).strategies[0], size)

    def remembering(self, memory: Memory) -> Self:
        """The same team, with what its leader has learned."""
        assert self.learning
        learning = self.learning.model_copy(update={"memory": memory})
        return self.model_copy(update={"learning": learning})

    def _without_networks(self, decisions: Sequence[str]) -> dict[str, Any]:
        """The fields that leave those decisions to the game's bot."""
        dropped = [decision for decision in decisions if getattr(self, decision) == "network"]
        no_genes: dict[str, list[float]] = {decision: [] for decision in dropped}
        return dict.fromkeys(dropped, "stock") | {
            "members": [member.model_copy(update=no_genes) for member in self.members],
            "networks": {key: spec for key, spec in self.networks.items() if key not in dropped},
        }

    def _weapon_chooser(self, seat: int) -> WeaponChooser:
        chooser = WeaponChooser(rule=WeaponRule.STOCK, scope=self._scope("weapons"))
        if script := self.scripts.get("weapons"):
            chooser.rule, chooser.script = WeaponRule.SCRIPT, script.address
        elif self.weapons == "network":
            chooser.rule, chooser.brain = WeaponRule.NETWORK, self._brain("weapons", seat)
        elif self.weapons != "stock":
            chooser.rule = WeaponRule.RANKING
            for preference, name in enumerate(reversed(self.weapons), 1):
                chooser.preference[_WEAPON_NAMES[name]] = preference
        return chooser

    def _item_chooser(self, seat: int) -> ItemChooser:
        chooser = ItemChooser(rule=_ITEM_RULES[self.items], scope=self._scope("items"))
        if script := self.scripts.get("items"):
            chooser.rule, chooser.script = ItemRule.SCRIPT, script.address
        elif self.items == "network":
            chooser.brain = self._brain("items", seat)
        return chooser

    def _scope(self, decision: str) -> Scope:
        if script := self.scripts.get(decision):
            return script.scope
        return self.plan(decision).scope if getattr(self, decision) == "network" else Scope.OWN

    def _brain(self, decision: str, seat: int) -> Brain:
        genes = getattr(self.member(seat), decision)
        return self.plan(decision).brain(genes, seat, is_muted=self.comms == "muted")
