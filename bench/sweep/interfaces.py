"""Each command, and each run on workers and on an executor, beside the call in this process.

All have one core's worth of threads or workers. A command's peer also starts Python and imports
NumPy, which no command can avoid.
"""

import functools
import itertools
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import playout
from bench.sweep.case import GAMES, Case, Pair, lazily, spec_of

PLAIN, COMPILED, READING = map(spec_of, ("plain", "compiled", "reading"))
HERE = {"workers": 0}
ONE_THREAD = {"threads": 1}


@dataclass(frozen=True)
class Run:
    command: str
    arguments: tuple[Any, ...]  # after the game
    here: dict[str, int]  # the options by which it plays on one core of this process
    options: dict[str, Any] = field(default_factory=dict)
    takes_workers: bool = True
    small: int = 24
    words: tuple[str, ...] | None = None  # if the command's arguments differ from the function's

    def call(self, spec: str, size: int, **where: Any) -> int:
        with tempfile.TemporaryDirectory() as folder:
            options = self._options(size, folder) | (where or self.here)
            getattr(playout, self.command)(spec, *self.arguments, **options)
        return size

    def as_command(self, spec: str, size: int) -> int:
        with tempfile.TemporaryDirectory() as folder:
            options = self._options(size, folder) | self.here
            words = [spec, *(self.arguments if self.words is None else self.words)]
            if self.command == "tournament":
                words = [Path(folder, "cup.toml")]
                words[0].write_text(f"game = {spec!r}\nbots = {self.arguments[0]!r}")
            flags = [f"--{name}={value}" for name, value in options.items()]
            python("-m", "playout", self.command, *words, *flags)
        return size

    def _options(self, size: int, folder: str) -> dict[str, Any]:
        out = {"out": f"{folder}/out"} if self.command in ("collect", "train") else {}
        sized = {name: size if value is None else value for name, value in self.options.items()}
        return {"games": size, "seed": 1} | out | sized


RUNS = {
    "simulate": Run("simulate", ("random",), ONE_THREAD),
    "simulate, a plain bot": Run("simulate", (PLAIN,), ONE_THREAD),
    "simulate, a compiled bot": Run("simulate", (COMPILED,), ONE_THREAD),
    "collect": Run("collect", (PLAIN,), ONE_THREAD),
    "compare": Run("compare", (PLAIN, "random"), HERE),
    "compare, a compiled bot": Run("compare", (COMPILED, "random"), HERE),
    "compare, two plain bots": Run("compare", (PLAIN, READING), HERE),
    "tournament": Run("tournament", ([PLAIN, READING, "random"],), HERE),
    "review": Run("review", (PLAIN,), ONE_THREAD, {"judge": "flat:playouts=8"}, small=6),
    "tune": Run("tune", (READING, {"above": 1.0}), HERE, small=2000, words=(READING, "above=1.0")),
    "train": Run("train", (), ONE_THREAD, takes_workers=False),
    "exploit": Run("exploit", ("random",), ONE_THREAD, {"positions": 1}, False, small=200),
    "balance": Run("balance", (), HERE, {"training": None}, small=200),
    "check": Run("check", (PLAIN,), {}, takes_workers=False),
}


def python(*arguments: Any) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def as_command(run: Run, spec: str) -> Pair:
    def peer(size: int) -> int:
        python("-c", "import numpy")
        return run.call(spec, size)

    return functools.partial(run.as_command, spec), peer


def elsewhere(run: Run, spec: str, **where: Any) -> Pair:
    return functools.partial(run.call, spec, **where), functools.partial(run.call, spec)


@contextmanager
def on_an_executor(run: Run, spec: str) -> Iterator[Pair]:
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        yield elsewhere(run, spec, executor=executor, workers=1)


def cases() -> Iterator[Case]:
    """Each run and interface has one of the games, since these cases take seconds."""
    games = itertools.cycle(GAMES.items())
    for name, run in RUNS.items():
        ways: dict[str, Callable[[str], Any]] = {
            "command": functools.partial(lazily, as_command, run)
        }
        if run.takes_workers:
            ways["workers"] = functools.partial(
                lazily, functools.partial(elsewhere, workers=1), run
            )
            ways["executor"] = functools.partial(functools.partial, on_an_executor, run)
        for (way, prepared), (short, spec) in zip(ways.items(), games, strict=False):
            label, peer = f"{way}: {name}, {short}", "the call in this process"
            yield Case(label, peer, prepared(spec), "games", run.small, 0.8, is_sized_by_peer=True)
