"""Tells LLVM the functions of the core that machine code calls, as `playout_NAME`."""

import functools

import llvmlite.binding

from playout._base import _core


@functools.cache
def register() -> None:
    for_bots = *_core.compiled_rules(), *_core.callee_functions()
    for name, address in *_core.guard_functions(), *_core.foreign_functions().items(), *for_bots:
        llvmlite.binding.add_symbol(f"playout_{name}", address)
