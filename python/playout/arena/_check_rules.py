"""Looks for the mistakes that the author of a game can make, by playing it at random."""

from __future__ import annotations

import contextlib
import functools
import signal
import threading
import time
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from playout._base import _core
from playout._base._core import Rng, View
from playout._base.messages import shown
from playout._model.game import Game
from playout._model.state import State
from playout.errors import RulesError
from playout.rules._freezing import FROZEN_MODULE

_SAMPLES = 4  # of each view that is looked at
# Plain Python and sampling are slow, so each has a number of moves that it may take.
_PLAIN_MOVES, _SAMPLED_MOVES = 3000, 20_000


class _Overdue(BaseException):
    """No handler in the rules, and none for their failures, takes it."""


class RulesChecker:
    """It reports the first problem of each kind, in a sentence that says where it arose."""

    def __init__(self, game: Game, seed: int, time_limit: float | None) -> None:
        self._game, self._seed, self._time_limit = game, seed, time_limit
        own: Any = game._type
        self._plain = (
            Game(own.as_plain, game.options) if getattr(own, "is_compiled", False) else game
        )
        self._rules = own.schema.rules if hasattr(own, "schema") else None
        self._has_secrets = self._rules is None or own.declaration.has_secrets
        self._rater = None
        if self._rules is not None and "greedy" in game.bots:
            self._rater = _core.built_in_bot(game._engine, "greedy", {}, None, None, None)
        self._found: dict[str, str] = {}
        self._index = 0
        self._restart_alarm: Callable[[], object] = _do_nothing
        self.games = 0

    @property
    def problems(self) -> list[str]:
        return list(self._found.values())

    def run(self, games: int, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        steps: list[tuple[Callable[[], int], float]] = [
            (self._compare_modes, _PLAIN_MOVES),
            (self._look_at_views, _SAMPLED_MOVES if self._has_secrets or self._rater else 0),
            (self._play, float("inf")),
        ]
        for step, moves in steps:
            for self._index in range(games):
                if moves <= 0 or (self._index > 0 and time.monotonic() > deadline):
                    break
                self.games = max(self.games, self._index + 1)
                try:
                    with _within(self._time_limit) as self._restart_alarm:
                        moves -= step()
                except RulesError as error:
                    self._note_error(error)
                    return
                except _Overdue as overdue:
                    self._note(
                        "endless",
                        f"{overdue}a move has not ended after {self._time_limit:g} seconds",
                    )
                    return

    def _moves(self, state: State) -> Iterator[tuple[int, int]]:
        """Those of `replay(game, "random", seed=seed, index=index)`. The caller makes them."""
        decisions = [0] * self._game.players
        while seats := state.to_act:
            seat = seats[0]
            rng = Rng._for_decision(self._seed, self._index, 0, seat, decisions[seat])
            decisions[seat] += 1
            self._restart_alarm()
            yield seat, rng.choice(state.legal(seat))

    def _play(self) -> int:
        state = self._game.start(self._seed, self._index)
        for move in self._moves(state):
            state.apply(*move)
        return len(state.ranks)  # which scores it

    def _compare_modes(self) -> int:
        """Plain Python goes first, since it can say where it hangs."""
        states = [
            game.start(self._seed, self._index) for game in (self._plain, self._plain, self._game)
        ]
        made = 0
        for move in self._moves(states[0]):
            if self._differ(states, made) or made == _PLAIN_MOVES:
                return _PLAIN_MOVES
            for state in states:
                state.apply(*move)
            made += 1
        return _PLAIN_MOVES if self._differ(states, made) else made + 1

    def _differ(self, states: list[State], made: int) -> bool:
        first, again, compiled = map(_facts_of, states)
        for name, value in first.items():
            if value != again[name]:
                self._note(
                    "repeat",
                    f"the rules do not repeat: after the same {made} moves, {name} is"
                    f" {shown(value)} and then {shown(again[name])}",
                )
                return True
            if value != compiled[name]:
                self._note(
                    "modes",
                    f"the two modes differ: after {made} moves, {name} is {shown(value)} in plain"
                    f" Python but {shown(compiled[name])} when compiled",
                )
                return True
        return False

    def _look_at_views(self) -> int:
        state, rng, made = self._game.start(self._seed, self._index), Rng(self._index), 0
        for seat, action in self._moves(state):
            view = state.view(seat)
            self._check_decision(view, rng)
            rival = state.view(rng.below(self._game.players))
            self._check_redeal(rival, rival.sample(rng))
            state.apply(seat, action)
            if (made := made + 1) == _SAMPLED_MOVES:
                break
        return made + 1

    def _check_decision(self, view: View, rng: Rng) -> None:
        ratings = set()
        for _ in range(_SAMPLES if self._has_secrets else 1):
            sample = view.sample(rng)
            self._check_redeal(view, sample)
            if differing := set(view.legal) ^ set(sample.legal(view.seat)):
                name = self._game.action_name(min(differing))
                self._note(
                    "legal",
                    f"{self._place('legal')}it reads a secret: whether seat {view.seat} may play"
                    f" {shown(name)} depends on what that seat cannot see",
                )
                return
            if self._rater is not None:
                ratings.add(
                    tuple(sorted((one[0], one[-1]) for one in view._advice(self._rater, rng)))
                )
        if len(ratings) > 1:
            self._note(
                "rate",
                f"{self._place('rate')}it reads a secret: its ratings for seat {view.seat} depend"
                " on what that seat cannot see",
            )
        # The rules must also hold in a guess, in which a number may contradict the cards.
        if self._has_secrets and rng.below(8) == 0:
            try:
                sample.playouts(1, seed=self._seed, threads=1)
            except RulesError as error:
                self._note(
                    "guess",
                    f"a redeal for seat {view.seat} cannot be played on; if seats know more than"
                    f" their views, use `show` or `imagine`: {error.summary}",
                )

    def _check_redeal(self, view: View, sample: State) -> None:
        again = sample.view(view.seat)
        if again._array() != view._array():
            name = next(
                name for name, value in view.to_dict().items() if again.to_dict()[name] != value
            )
            self._note(
                "redeal",
                f"a redeal contradicts the view: it changes {name}, which seat {view.seat} can see",
            )

    def _place(self, hook: str) -> str:
        if self._rules is None:
            return f"{hook}: "
        code = getattr(self._rules, hook).__code__
        return f"{Path(code.co_filename).name}:{code.co_firstlineno}, in {hook}: "

    def _note_error(self, error: RulesError) -> None:
        if error.position is None:
            self._found[error.kind] = error.summary
        else:
            lead = {"redeal": "a redeal contradicts the view: ", "modes": "the two modes differ: "}
            self._note(error.kind, lead.get(error.kind, "") + error.summary)

    def _note(self, kind: str, problem: str) -> None:
        self._found.setdefault(kind, f"{problem} (in game {self._index} of seed {self._seed})")


def _facts_of(state: State) -> dict[str, object]:
    legal = {f"what seat {seat} may play": state.legal(seat) for seat in range(state.game.players)}
    facts = {"who is to act": state.to_act, "the score": state.scores, "the ranking": state.ranks}
    return state.to_dict() | facts | legal


def _line_of_rules(frame: types.FrameType | None) -> str:
    """The innermost one that is running, as the start of a sentence. Compiled rules have none."""
    while frame is not None:
        if frame.f_globals.get("__name__", "").startswith(FROZEN_MODULE):
            code = frame.f_code
            return f"{Path(code.co_filename).name}:{frame.f_lineno}, in {code.co_name}: "
        frame = frame.f_back
    return ""


def _do_nothing() -> None:
    pass


@contextlib.contextmanager
def _within(seconds: float | None) -> Iterator[Callable[[], object]]:
    """Gives what restarts the alarm. Only the main thread has one, and the program's own stays."""
    is_main = threading.current_thread() is threading.main_thread()
    if seconds is None or not is_main or signal.getitimer(signal.ITIMER_VIRTUAL)[0] > 0:
        yield _do_nothing
        return

    def interrupt(_: int, frame: types.FrameType | None) -> None:
        raise _Overdue(_line_of_rules(frame))

    before = signal.signal(signal.SIGVTALRM, interrupt)
    restart = functools.partial(signal.setitimer, signal.ITIMER_VIRTUAL, seconds)
    restart()
    try:
        yield restart
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
