"""Pickles users' helpers for a worker, as parts of the pickle that holds the bot.

numba would pickle each apart: with globals of its own, and without the @overloads that it uses.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numba

from playout._base.forms import Compiled
from playout._jit.declared import DeclaredLater
from playout._jit.helpers import JitClass, Jitted, Overloaded, Vectorized, helper_of


@dataclass(frozen=True)
class Step:
    """A call that is made as it is unpickled, once all else has come, and in order of `stage`."""

    stage: int
    function: Callable[[Any], object]
    argument: object

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, (self.argument,)


def reduced(value: object) -> tuple[Any, list[Step]]:
    """What `__reduce__` should give, or None if it is pickled as usual; and the steps it needs."""
    # A jitclass and the types that name it arrive as one class.
    if isinstance(value, numba.types.ClassInstanceType):
        return (operator.attrgetter("class_type.instance_type"), (value.class_type,)), []
    helper = None if isinstance(value, Compiled) else helper_of(value)
    make = operator.methodcaller("made"), (helper,)
    match helper:
        case Overloaded():
            return None, [Step(0, one.register, value) for one in helper.overloads]
        case Vectorized():
            return make, [Step(1, helper.settle, value)]
        case Jitted():
            return make, [Step(2, DeclaredLater.settle, value)]
        case JitClass() if isinstance(value, type):
            return (operator.itemgetter(0), ([value.class_type],)), []  # type: ignore[attr-defined]
        case JitClass():
            return make, []
    return None, []
