"""Libraries that come only with one of the package's extras."""

from importlib import import_module
from types import ModuleType

from fraglab.errors import UserError


def from_extra(extra: str, module: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise UserError(
            f"{purpose} needs the extra '{extra}' ({error}). "
            f"In your copy of fraglab's repository, run: pip install '.[{extra}]'"
        ) from error
