"""The global generators of `random`, NumPy, PyTorch and numba, which are seeded for a decision."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import random
import sys
import types
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias, TypeGuard

import numpy as np

from playout._base import _core
from playout._base.bytecode import dotted_names, enclosed_by
from playout._bots.libraries import is_from_library

_TWISTER_BYTES = 625 * 4  # its words, and its place in them

OwnGenerator: TypeAlias = "random.Random | np.random.Generator | np.random.RandomState"


class Generator(NamedTuple):
    seed: Callable[[int], object]  # with 64 bits
    state: Callable[[], Any]
    restore: Callable[[Any], object]
    mark: Callable[[], object]  # changes with each draw, and is far quicker than `state`


def _pythons() -> Generator:
    one = random.random.__self__  # type: ignore[attr-defined]
    mark = functools.partial(ctypes.string_at, id(one) + object.__basicsize__, _TWISTER_BYTES)
    return Generator(
        functools.partial(_core.seed_twister, one), random.getstate, random.setstate, mark
    )


def _numpys() -> Generator:
    legacy: Any = np.random

    def mark() -> object:
        bits = legacy.get_bit_generator()
        if isinstance(bits, np.random.MT19937):
            return ctypes.string_at(bits.ctypes.state_address, _TWISTER_BYTES)
        return repr(bits.state)

    state = functools.partial(legacy.get_state, legacy=False)
    return Generator(lambda seed: legacy.seed(seed >> 32), state, legacy.set_state, mark)


def _torchs() -> Generator:
    one = sys.modules["torch"].default_generator
    return Generator(
        one.manual_seed, one.get_state, one.set_state, lambda: one.get_state().numpy().tobytes()
    )


def _numbas() -> Generator:
    """Those that an @njit function draws from when Python calls it. Each thread has two."""
    numba = sys.modules["numba"]._helperlib

    def both() -> tuple[int, int]:
        return numba.rnd_get_np_state_ptr(), numba.rnd_get_py_state_ptr()

    return Generator(
        lambda seed: list(map(numba.rnd_seed, both(), divmod(seed, 2**32))),
        lambda: list(map(numba.rnd_get_state, both())),
        lambda states: list(map(numba.rnd_set_state, both(), states)),
        lambda: [ctypes.string_at(one, _TWISTER_BYTES) for one in both()],
    )


_BY_MODULE = {"random": _pythons, "numpy.random": _numpys, "torch": _torchs, "numba": _numbas}


@functools.cache
def _generator(module: str) -> Generator:
    return _BY_MODULE[module]()


def imported() -> list[str]:
    """A generator is known by its module. One that is not imported cannot be drawn from."""
    return [module for module in _BY_MODULE if sys.modules.get(module)]


def seeder(modules: Iterable[str]) -> Callable[[int], object] | None:
    seeds = [_generator(module).seed for module in modules]
    if len(seeds) <= 1:
        return seeds[0] if seeds else None

    def seed_all(seed: int) -> None:
        for one in seeds:
            one(seed)

    return seed_all


def marks() -> dict[str, object]:
    return {module: _generator(module).mark() for module in imported()}


def used_between(before: dict[str, object], after: dict[str, object]) -> set[str]:
    """One that was imported meanwhile counts."""
    return {module for module, mark in after.items() if before.get(module) != mark}


@contextlib.contextmanager
def kept(modules: Collection[str] | None = None) -> Iterator[None]:
    """Leaves these generators, or else all, as they were."""
    generators = map(_generator, imported() if modules is None else modules)
    before = [(one, one.mark(), one.state()) for one in generators]
    try:
        yield
    finally:
        for one, mark, state in before:
            if one.mark() != mark:
                one.restore(state)


def seed_imported(seed: int) -> None:
    for module in imported():
        _generator(module).seed(seed)


@contextlib.contextmanager
def seeded(seed: int, is_needed: bool = True) -> Iterator[None]:
    """For a single piece of the user's code, which may be the first to ask for `np.random`."""
    if not is_needed:
        yield
        return
    _generator("numpy.random")
    with kept():
        seed_imported(seed)
        yield


def is_own_generator(value: object) -> TypeGuard[OwnGenerator]:
    """One that a bot has made for itself, and that can be seeded."""
    if isinstance(value, random.Random):
        is_global = value is random.random.__self__  # type: ignore[attr-defined]
        return not (is_global or isinstance(value, random.SystemRandom))
    if "numpy.random" not in sys.modules or value is np.random.random.__self__:  # type: ignore[attr-defined]
        return False
    return isinstance(value, np.random.Generator | np.random.RandomState)


def seed_own(generator: OwnGenerator, seed: int) -> None:
    if isinstance(generator, np.random.Generator):
        bits = generator.bit_generator
        bits.state = type(bits)(seed).state
    else:
        generator.seed(seed >> 32)


def named_by(bot: object) -> set[str]:
    """The generators that a bot's own code draws from. Only its play shows a library's draws."""
    found: set[str] = set()
    seen: dict[int, object] = {}
    pending = [bot]
    while pending:
        if id(value := pending.pop()) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, types.FunctionType) and not is_from_library(value):
            pending += _named_in(value)
        elif isinstance(value, type) and not is_from_library(value):
            pending += [*value.__bases__, *filter(callable, vars(value).values())]
        elif isinstance(value, functools.partial):
            pending.append(value.func)
        elif module := _module_of_draw(value):
            found.add(module)
        elif isinstance(value, types.MethodType):
            pending += [value.__func__, value.__self__]
        elif not isinstance(value, type):
            pending.append(type(value))
    return found


def _module_of_draw(value: object) -> str | None:
    if not isinstance(value, types.FunctionType | types.MethodType | types.BuiltinMethodType):
        return None
    owner = getattr(value, "__self__", None)
    for module in imported():
        if module == "torch":
            if (value.__module__ or "").partition(".")[0] == module:
                return module
        elif module != "numba" and owner is sys.modules[module].random.__self__:
            return module
    return None


def _named_in(function: types.FunctionType) -> Iterator[object]:
    closed = enclosed_by(function)
    for name, *attributes in dotted_names(function.__code__):
        value = closed.get(name, function.__globals__.get(name))
        for attribute in attributes:
            if value is np and attribute == "random":
                value = np.random  # which imports it
            elif isinstance(value, types.ModuleType):
                value = vars(value).get(attribute)
        yield value
