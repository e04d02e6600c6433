"""Tells from a failure that a function lacks `@playout.batched`, or should not have it.

Each hint is the end of a message, and is empty where there is no such sign.
"""

import inspect
import re
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.messages import PACKAGE_FOLDER

ADD_BATCHED = "; if it is written for a batch of views, mark it with @playout.batched"
_REMOVE_BATCHED = "; if it is written for one view, remove @playout.batched"
_USED_AS_A_BATCH = re.compile(
    r"View' has no len|^axis 1 is out of bounds|^too many indices|^list indices .* not tuple"
)
_USED_AS_ONE = re.compile(r"^The truth value of an array|^only .* arrays can be converted")


def hint_at_single_answer(answer: object) -> str:
    return ADD_BATCHED if isinstance(answer, np.ndarray) and answer.ndim else ""


def hint_at_batched_answer(answer: NDArray[Any]) -> str:
    """A bot that takes its mask for the list of legal actions returns one row of bools."""
    is_number = answer.ndim == 0 and answer.dtype.kind in "biuf"
    return _REMOVE_BATCHED if is_number or answer.dtype == np.bool_ else ""


def hint_at_error(error: BaseException) -> str:
    arguments = _arguments_in(error)
    for name, value in arguments.items():
        if isinstance(value, _core.View):
            lacked = _attribute_lacked(error, arguments.values())
            is_used_as_many = hasattr(np.ndarray, lacked) or _USED_AS_A_BATCH.search(str(error))
            is_named_so = name == "views" or "mask" in arguments
            return ADD_BATCHED if is_named_so or (is_used_as_many and name != "view") else ""
        if isinstance(value, np.ndarray) and value.dtype.names and name != "views":
            is_used_as_one = _attribute_lacked(error, [value]) or _USED_AS_ONE.search(str(error))
            return _REMOVE_BATCHED if name == "view" or is_used_as_one else ""
    return ""


def _attribute_lacked(error: BaseException, owners: Iterable[object]) -> str:
    if isinstance(error, AttributeError) and any(error.obj is one for one in owners):
        return error.name or ""
    return ""


def _arguments_in(error: BaseException) -> dict[str, object]:
    """Those of the user's outermost function, behind any decorators, by name."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        # Reading the locals of the frame that has caught the error would tie it into a cycle.
        if Path(frame.f_code.co_filename).is_relative_to(PACKAGE_FOLDER):
            continue
        if not (found := inspect.getargvalues(frame)).varargs:
            return {name: found.locals[name] for name in found.args if name in found.locals}
    return {}
