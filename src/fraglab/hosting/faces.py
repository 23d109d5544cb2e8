"""The names and models of a server's bots: the owner's list, and then the installed game's own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from fraglab.agents.skill import EVEN, HIGHEST_SKILL, LOWEST_SKILL, SKILL_OF_LIMITS, AnySkill
from fraglab.errors import UserError, did_you_mean
from fraglab.files.documents import Document, read_toml, validate
from fraglab.game.limits import MAX_PER_REAL_SIDE
from fraglab.maps.packs import GameFile
from fraglab.worlds.engine.calls import TeamPlace
from fraglab.worlds.engine.content import own_files
from fraglab.worlds.engine.quoting import UNSAFE, check_text
from fraglab.worlds.engine.roster import CHARACTER, EVERY_PLACE, plain

MARK = "[BOT] "
LONGEST_NAME = 31 - len(MARK)  # the engine's limit
PLACES = EVERY_PLACE[: 2 * MAX_PER_REAL_SIDE]
BOTS_FILE = "scripts/bots.txt"

_BOT = re.compile(r'\{[^}]*?\bname\s+"?([^"\s]+)[^}]*?\bmodel\s+"?([\w/-]+)', re.IGNORECASE)
_SKIN = re.compile(r"models/players/([\w-]+)/lower_([\w-]+)\.skin", re.ASCII)
_SKILL_WORDS: dict[str, AnySkill] = {**SKILL_OF_LIMITS, EVEN: EVEN}  # type: ignore[dict-item]


def parse_skill(given: Any) -> AnySkill:
    word = str(given).strip().lower()
    if word in _SKILL_WORDS:
        return _SKILL_WORDS[word]
    if re.fullmatch(r"\d+\.?\d*", word, re.ASCII) and LOWEST_SKILL <= float(word) <= HIGHEST_SKILL:
        return float(word)
    scale = f"a number from {LOWEST_SKILL} to {HIGHEST_SKILL}"
    raise ValueError(f"write {scale}, or one of {', '.join(_SKILL_WORDS)}, not {word!r:.40}.")


def _check_name(name: str) -> str:
    """The game would drop spare spaces and black text, and we know a bot by its name."""
    name = " ".join(check_text(name).removeprefix(MARK).split())
    if len(name) > LONGEST_NAME:
        raise ValueError(f"the game has room for {LONGEST_NAME} characters after '{MARK}'.")
    if not plain(name).strip() or re.search(r"\^(?![1-7])|//|/\*", name):
        raise ValueError("write a name with no '//' or '/*', and with '^' only in ^1 to ^7.")
    return name


class BotFace(Document):
    name: Annotated[str, AfterValidator(_check_name)]
    model: str | None = None
    skill: Annotated[AnySkill, BeforeValidator(parse_skill)] | None = None

    @property
    def marked(self) -> str:
        return MARK + self.name


class BotList(Document):
    bots: list[BotFace] = Field(max_length=len(PLACES))


def cast_of(data: Path, own_list: Path | None) -> dict[TeamPlace, BotFace]:
    """`data` is the game's folder. The sides take the faces in turn."""
    files = own_files(data)
    models = _installed_models(files)
    faces = _read_list(own_list, models) if own_list else []
    installed = list(_installed_faces(files.get(BOTS_FILE), models))
    for face in chain(installed, (BotFace(name=f"Number {n:02}") for n in count(1))):
        if len(faces) == len(PLACES):
            break
        # A leader tells its bots whom to follow by a word that is in only one name.
        if not any(_overlap(face.name, other.name) for other in faces):
            faces.append(face)
    looks = [face.model for face in installed] or [CHARACTER]
    return {
        place: face.model_copy(update={"model": face.model or looks[number % len(looks)]})
        for number, (place, face) in enumerate(zip(PLACES, faces, strict=True))
    }


def _overlap(one: str, other: str) -> bool:
    shorter, longer = sorted((plain(one).lower(), plain(other).lower()), key=len)
    return shorter in longer


def _read_list(path: Path, models: set[str]) -> list[BotFace]:
    faces = validate(BotList, read_toml(path), str(path)).bots
    names = [plain(face.name).lower() for face in faces]
    for face, name in zip(faces, names, strict=True):
        if names.count(name) > 1:
            raise UserError(f"{path} has two bots called {face.name}. Rename one.")
        if face.model and face.model.lower() not in models:
            hint = did_you_mean(face.model, models) or f" It has {', '.join(_bodies(models))}."
            raise UserError(f"{path}: the game has no model {face.model!r:.60}.{hint}")
    return faces


def _bodies(models: set[str]) -> list[str]:
    return sorted(model for model in models if "/" not in model)


def _installed_models(files: Iterable[str]) -> set[str]:
    skins = [found for name in files if (found := _SKIN.fullmatch(name))]
    return {f"{s[1]}/{s[2]}" for s in skins} | {s[1] for s in skins if s[2] == "default"}


def _installed_faces(file: GameFile | None, models: set[str]) -> Iterator[BotFace]:
    """Each body comes once before any comes again, since a team's colour hides the skin."""
    bots, seen = _BOT.findall(file.read().decode("latin-1") if file else ""), Counter[str]()

    def turn(bot: tuple[str, str]) -> int:
        seen[body := bot[1].partition("/")[0]] += 1
        return seen[body]

    for name, model in sorted(bots, key=turn):
        if model.lower() in models and not UNSAFE.search(name) and len(name) <= LONGEST_NAME:
            yield BotFace(name=name, model=model)
