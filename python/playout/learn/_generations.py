"""The generations of a tuning run that are done: a line for each in its folder, if it has one."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping

import numpy as np

from playout._bots.ref import BotRef
from playout._execution.executor import TaskExecutor
from playout._storage.journal import Entry
from playout._storage.resuming import Evidence, PastPlay
from playout._storage.run_folder import RunFolder
from playout.learn._cma import Numbers
from playout.learn._space import Space
from playout.learn._trials import Score, Trials


class Generations(PastPlay):
    def __init__(
        self,
        folder: RunFolder | None,
        space: Space,
        trials: Trials,
        deals_of: Callable[[int], range],
    ) -> None:
        self._journal = folder.journal if folder else None
        self._space = space
        self._trials = trials
        self._deals_of = deals_of
        stored = {one["generation"]: one for one in (folder.journal.entries() if folder else ())}
        # What came after a damaged line was drawn from another past.
        whole = itertools.takewhile(stored.__contains__, itertools.count())
        self._done: list[Entry] = [stored[generation] for generation in whole]
        self._has_strays = len(stored) > len(self._done)

    def scored(self, generation: int, points: Numbers) -> tuple[Numbers, list[Score]]:
        """These points and their scores, or those that the folder has of this generation."""
        if generation < len(self._done):
            entry = self._done[generation]
            return np.array(entry["points"]), [Score(*one) for one in entry["scores"]]
        games = self._space.options_at(points), self._deals_of(generation)
        scores = self._trials.scores(*games)
        if self._journal:
            if self._has_strays:
                self._journal.keep_only(lambda entry: entry["generation"] < generation)
                self._has_strays = False
            entry = {"generation": generation, "points": points.tolist(), "scores": scores}
            self._journal.add(entry | ({} if generation else {"moves": self._trials.moves(*games)}))
        return points, scores

    def has_played(self, bot: str) -> bool:
        return bool(self._done)

    def evidence(self, executor: TaskExecutor, bots: Mapping[str, BotRef]) -> Evidence:
        first = self._done[0]
        games = self._space.options_at(np.array(first["points"])), self._deals_of(0)
        if "moves" in first:
            return Evidence(self._trials.scripts(*games, first["moves"]))
        if self._trials.scores(*games) == [Score(*one) for one in first["scores"]]:
            return Evidence()
        scripts = self._trials.scripts(*games, self._trials.moves(*games))
        return Evidence(scripts, is_of_other_games=True)
