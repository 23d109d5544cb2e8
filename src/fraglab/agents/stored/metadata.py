"""What a policy's file says of it in text. Both formats keep it under the same keys."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import Field

from fraglab.agents.actions import DEFAULT_ACTIONS, ActionsName
from fraglab.agents.limits import LimitsName
from fraglab.agents.observers.catalogue import VECTOR
from fraglab.agents.policy import FrameSkip
from fraglab.files.documents import Document, check_version, validate

FORMAT_VERSION = 2  # which added a network's `outlook`. A file has the lowest that holds it
PREFIX = "fraglab."  # other keys are other programs'
MAX_POLICY_BYTES = 64 << 20


class PolicyMetadata(Document):
    format_version: int = Field(default=1, ge=1, le=FORMAT_VERSION)
    observer: str = VECTOR.name
    actions: ActionsName = DEFAULT_ACTIONS
    limits: LimitsName = "none"
    frame_skip: FrameSkip = 1

    def as_text(self) -> dict[str, str]:
        return {PREFIX + key: _text_of(value) for key, value in self if value not in ([], None)}


def _text_of(value: object) -> str:
    if isinstance(value, Document):
        return value.model_dump_json(exclude_none=True)
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


M = TypeVar("M", bound=PolicyMetadata)


def parse_metadata(model: type[M], text: Mapping[str, str], source: str) -> M:
    ours = {key[len(PREFIX) :].lower(): value for key, value in text.items() if is_ours(key)}
    if (version := ours.get("format_version", "").strip()[:9]).isdecimal():
        check_version({"format_version": int(version)}, FORMAT_VERSION, source)
    return validate(model, ours, f"The metadata of {source}")


def is_ours(key: str) -> bool:
    return key.lower().startswith(PREFIX)
