"""Refuses a solve that would run out of memory or disk, before it starts."""

from __future__ import annotations

import shutil
from pathlib import Path

from playout._base.machine import free_memory
from playout._base.text import size_text
from playout.errors import InputError
from playout.gops import _native

_BYTES_PER_STATE = 8


def check_memory(plan: _native.Plan, to_file: bool) -> None:
    with_file = plan.most_states_held * _BYTES_PER_STATE
    needed = with_file if to_file else plan.states * _BYTES_PER_STATE
    if needed <= (free := free_memory()):
        return
    advice = "solve fewer cards"
    if with_file <= free:
        advice = f"solve to a file (out=, or --out), which needs {size_text(with_file)}"
    raise InputError(
        f"this solve needs {size_text(needed)} of memory, and {size_text(free)} is free: {advice}"
    )


def check_disk(path: Path, needed: int) -> None:
    folder = path.absolute().parent
    if not folder.is_dir():
        raise InputError(f"cannot write {path}: the folder {folder} does not exist")
    if needed > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"{path} needs {size_text(needed)} more of disk, and {size_text(free)} is free: "
            "choose another disk, or solve fewer cards"
        )


def check_resources(plan: _native.Plan, path: Path | None) -> None:
    if path is not None:
        if path.is_dir():
            raise InputError(f"{path} is a folder: give the name of a file")
        if path.exists():
            return  # it is opened or refused, and nothing is solved
        partial = _native.partial_path(path)
        check_disk(path, plan.file_size - (partial.stat().st_size if partial.exists() else 0))
    check_memory(plan, to_file=path is not None)
