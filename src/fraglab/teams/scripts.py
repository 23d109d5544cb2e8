"""Decisions that users write as Python functions. Either world calls one by its address."""

import ctypes
import inspect
import math
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.errors import NumbaError
from numba.extending import is_jitted

from fraglab.compiled import Struct
from fraglab.compiled.lowering import numba_type
from fraglab.compiled.pointers import call_at
from fraglab.errors import UserError
from fraglab.game.weapons import Weapon
from fraglab.teams.observation import Item, Role, Situation, Squad, Teammate

LARGEST = sys.float_info.max


class Question(NamedTuple):
    arguments: tuple[type[Struct], ...]
    answer: str
    least: float
    most: float
    is_whole: bool = True


QUESTIONS = {
    "weapons": Question((Situation,), "a Weapon", min(Weapon).value, max(Weapon).value),
    "items": Question((Situation, Item), "a finite score", -LARGEST, LARGEST, is_whole=False),
    "leader": Question((Teammate, Squad), "a Role", min(Role).value, max(Role).value),
}
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p)


class _Failure(threading.local):
    """An exception cannot pass through compiled code, so it waits here."""

    error: BaseException | None = None


_failure = _Failure()


def raise_any_failure() -> None:
    """Call this after compiled code that may have asked a script."""
    if error := _failure.error:
        _failure.error = None
        raise error


class Script:
    def __init__(self, decision: str, function: Callable[..., Any]) -> None:
        self._decision, self._function = decision, function
        _check_arguments(QUESTIONS[decision], function)
        make: Callable[..., tuple[int, object]] = _compiled if is_jitted(function) else _interpreted
        self.address, self._code = make(QUESTIONS[decision], function)

    def __reduce__(self) -> tuple[Any, ...]:
        return Script, (self._decision, self._function)  # an address means nothing elsewhere


def _check_arguments(question: Question, function: Callable[..., Any]) -> None:
    try:
        inspect.signature(function).bind(*question.arguments)
    except TypeError:
        wanted = ", ".join(kind.__name__ for kind in question.arguments)
        raise UserError(f"{_name(function)} must take the arguments ({wanted}).") from None
    except ValueError:  # it has no signature to check
        pass


def _interpreted(question: Question, function: Callable[..., Any]) -> tuple[int, object]:
    """An address, and what must be kept for it to stay good."""

    def answer(*addresses: int) -> float:
        try:
            return 0.0 if _failure.error else _ask(question, function, addresses)
        except BaseException as error:
            _failure.error = error
            return 0.0

    callback = _CALLBACK(answer)
    return ctypes.cast(callback, ctypes.c_void_p).value or 0, callback


def _ask(question: Question, function: Callable[..., Any], addresses: tuple[int, ...]) -> float:
    copies = (
        kind.view(np.frombuffer(ctypes.string_at(address, kind.dtype.itemsize), kind.dtype), {})
        for kind, address in zip(question.arguments, addresses, strict=False)
    )
    answer = function(*copies)
    is_number = isinstance(answer, int | float | np.number | np.bool_)
    is_in_range = is_number and question.least <= float(answer) <= question.most
    if not is_in_range or (question.is_whole and answer % 1):
        raise UserError(f"{_name(function)} returned {answer!r}. It must give {question.answer}.")
    return float(answer)


@cache
def _compiled(question: Question, function: Any) -> tuple[int, object]:
    """What goes wrong in it is asked again of plain Python, which can say why."""
    plain_address, plain = _interpreted(question, function.py_func)
    arguments, _, least, most, is_whole = question
    kinds = list(map(numba_type, arguments))
    ask = function if len(kinds) == 2 else numba.njit(lambda first, second: function(first))

    def answer(first: Struct, second: Struct) -> float:
        try:
            value = (ask(first, second) + 0) * 1.0  # Numba turns no enum straight into a float
        except Exception:
            value = math.nan
        is_sound = least <= value <= most and not (is_whole and value % 1)
        return value if is_sound else call_at(plain_address, first, second)

    try:
        function.compile(tuple(kinds))
        compiled = numba.cfunc(numba.float64(kinds[0], kinds[-1]))(answer)
    except (NumbaError, TypeError) as error:
        raise UserError(
            f"Numba cannot compile {_name(function)} as a function that gives {question.answer}. "
            f"Mend it, or leave out @njit.\n{error}"
        ) from error
    return compiled.address, (compiled, plain)


def _name(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", repr(function))
