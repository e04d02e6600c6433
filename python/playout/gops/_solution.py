"""Solving, and the solutions that come of it."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base import numbers
from playout._base._core import View
from playout._base.messages import check_progress, shown
from playout._base.paths import PathLike, out_path, path_of
from playout._base.pickling import PublicName
from playout._base.writing import replacing
from playout._model.game import Game
from playout._model.loading import GameLike, load
from playout.errors import InputError, InputTypeError
from playout.gops import _native
from playout.gops._resources import check_disk, check_resources


class Solution:
    """The value of every position of a game or an endgame, and so the best play in each."""

    def __init__(self, native: _native.Solution, source: Path | View | None) -> None:
        if not isinstance(native, _native.Solution):
            raise InputTypeError("get a Solution from solve or load_solution")
        self._native = native
        self._source = source  # for pickle: its file, or else the view that it starts from

    @cached_property
    def game(self) -> Game:
        """The game that it solves, with its options."""
        return load(self._native.plan.spec)

    @property
    def objective(self) -> str:
        """`points` or `win`."""
        return self._native.plan.objective

    @property
    def states(self) -> int:
        """The number of values that it holds."""
        return self._native.plan.states

    @property
    def opening(self) -> NDArray[np.float64]:
        """The chance of each first bid: `opening[first prize - 1, card - 1]`.

        With prizes in a fixed order, the rows of those that cannot come first are zero.
        """
        if not self._native.plan.is_whole_game:
            raise InputError("the solution of an endgame has no opening: use policy(view)")
        cards, order = self.game.options["cards"], self.game.options["prizes"]
        table = np.zeros((cards, cards))
        for prize in {"ascending": [1], "descending": [cards]}.get(order, range(1, cards + 1)):
            table[prize - 1] = self.policy(self.game.from_dict({"prize": prize}).view(0))
        return table

    def value(self, view: View) -> float:
        """For the viewer, with best play by both: the margin still to come, or the win share."""
        return self._native.advise(_checked(view))[0]

    def policy(self, view: View) -> NDArray[np.float64]:
        """The probability of each action id. All are zero once the game is over."""
        return self._native.advise(_checked(view))[1]

    def save(self, path: PathLike) -> None:
        """Writes a file for `load_solution` and for the bot `nash`."""
        check_disk(path_of(path), self._native.plan.file_size)
        with replacing(path) as temporary:
            self._native.save(temporary)

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self._source, Path):
            return PublicName("playout.gops:load_solution"), (self._source,), self._problem
        return PublicName("playout.gops:solve"), (self._source or self.game, self.objective)

    def __setstate__(self, problem: tuple[object, ...]) -> None:
        if problem != self._problem:
            raise InputError(f"{self._source} no longer holds the solution that was pickled")

    def __copy__(self) -> Solution:
        return self  # it never changes, and its file may have

    def __deepcopy__(self, memo: object) -> Solution:
        return self

    @property
    def _problem(self) -> tuple[object, ...]:
        return self._native.plan.spec, self.objective, self._native.plan.start

    def __repr__(self) -> str:
        part = "" if self._native.plan.is_whole_game else "an endgame of "
        return f"<playout.gops.Solution of {part}{self.game}, objective {self.objective}>"


def _checked(view: object) -> View:
    if not isinstance(view, View):
        raise InputTypeError(f"expected a view, such as state.view(0), not {shown(view)}")
    return view


def solve(
    game: GameLike | View,
    objective: str = "points",
    *,
    view: View | None = None,
    out: PathLike | None = None,
    threads: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Solution:
    """Solves one deal of two-player GOPS, for the margin of `points` or for the share of the `win`.

    Given a view, as `view` or in place of the game, it solves only the cards that remain. With
    `out` it writes that file as it goes, in less memory, and goes on from where an interrupted
    call stopped. `progress` is called now and then with the matrix games done and their total.
    """
    if isinstance(game, View):
        view = game if view is None else view
        game = game.game
    check_progress(progress)
    thread_count = numbers.threads_or_all(threads)
    path = None if out is None else out_path(out)
    if path is not None and path.is_symlink():  # or the finished file would take the link's place
        path = Path(os.path.realpath(path))
    plan = _native.plan(load(game), objective, None if view is None else _checked(view))
    check_resources(plan, path)
    native = plan.solve(path, thread_count, progress)
    if progress is not None:
        progress(plan.matrix_games, plan.matrix_games)
    return Solution(native, view if path is None else path)


def load_solution(path: PathLike, *, verify: bool = True) -> Solution:
    """Opens a saved solution. One of over 64 MB stays on disk, and is read as it is needed.

    It reads the file through once, for its checksums. `verify=False` skips that, and checks only
    the header and the length.
    """
    file = path_of(path)
    try:
        return Solution(_native.load(file, bool(verify)), file.absolute())
    except OSError as error:
        hint = ""
        if _native.partial_path(file).exists():
            hint = "; its solve is unfinished, and goes on if it is run again"
        raise InputError(f"cannot read {file}: {error.strerror}{hint}") from None
