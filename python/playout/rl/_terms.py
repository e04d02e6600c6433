"""What all environments agree on: spaces, rewards, illegal actions and rendering."""

from __future__ import annotations

import difflib
import functools
import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from playout._base.messages import shown, unknown
from playout._base.pickling import pickled_as
from playout._execution.own_rules import may_score_secrets
from playout._model.game import Game
from playout._model.loading import GameLike, load
from playout._run.simulate import simulate
from playout.errors import InputError, InputTypeError

Reward: TypeAlias = Literal["win", "score"]
OnIllegal: TypeAlias = Literal["forfeit", "raise"]
RenderMode: TypeAlias = Literal["ansi", "human", "rgb_array"] | None

RENDER_MODES = ("ansi", "human", "rgb_array")
_GAMES_FOR_THE_WORST_SCORE = 1000


@pickled_as("playout.rl:_Terms")
@dataclass(frozen=True)
class Terms:
    game: Game
    reward: Reward
    on_illegal: OnIllegal
    render_mode: RenderMode

    def __post_init__(self) -> None:
        _require_among("reward", self.reward, ["win", "score"])
        _require_among("on_illegal", self.on_illegal, ["forfeit", "raise"])
        if self.render_mode is not None:
            _require_among("render_mode", self.render_mode, RENDER_MODES)

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(-1, 1, (tensor_size(self.game),), np.float32)

    def action_space(self) -> spaces.Discrete[np.int64]:
        return spaces.Discrete(len(self.game.actions))

    def told(self, scores: NDArray[np.int64], over: NDArray[np.bool_]) -> NDArray[np.int64]:
        """The scores as a learner may know them: 0 until the end, if they could betray a secret."""
        return scores * over if may_score_secrets(self.game) else scores

    def earned(
        self,
        scores: NDArray[np.int64],
        win_shares: NDArray[np.float64],
        over: NDArray[np.bool_],
        forfeited: NDArray[np.bool_],
    ) -> NDArray[np.float64]:
        """The sum of a seat's rewards so far. A step's reward is the change in it."""
        if self.reward == "score":
            if forfeited.any():
                scores = np.where(forfeited, np.minimum(scores, _worst_score(self.game)), scores)
            return scores.astype(np.float64)
        players = self.game.players
        if players == 1:
            return 2 * win_shares - over
        return (players * win_shares - over) / (players - 1)

    def render(self, *boards: object) -> tuple[Any, ...] | None:
        if self.render_mode == "ansi":
            return tuple(map(str, boards))
        if self.render_mode == "rgb_array":
            from playout.rl._picture import picture_of  # Matplotlib is slow to import

            return tuple(picture_of(str(board)) for board in boards)
        if self.render_mode == "human":
            print(*boards, sep="\n")
        else:
            warnings.warn("to render, make the environment with a render_mode", stacklevel=3)
        return None

    def render_one(self, board: object) -> Any:
        frames = self.render(board)
        return frames[0] if frames else None


@functools.lru_cache(maxsize=64)
def _worst_score(game: Game) -> int:
    """Where a loss costs points, a learner would otherwise forfeit to escape it."""
    scores = simulate(game, "random", _GAMES_FOR_THE_WORST_SCORE, seed=0, per_game=True).scores
    assert scores is not None
    return int(scores.min(initial=0))


def game_for(maker: Callable[..., object], game: GameLike, options: Mapping[str, Any]) -> Game:
    """Loads the game. A misspelt argument of `maker` arrives among the options, so say so."""
    try:
        return load(game, **options)
    except InputError as error:
        arguments = [name for name in inspect.signature(maker).parameters if name != "options"]
        for key in options:
            nearest = difflib.get_close_matches(key, arguments, n=1)
            if nearest and f"no option {key!r}" in str(error):
                raise InputError(f"{error} (did you mean the argument {nearest[0]!r}?)") from None
        raise


def refusal(illegal: InputError) -> InputError:
    """The error for an illegal action, with both ways out."""
    return InputError(
        f"{illegal}\nChoose among the actions that the mask marks: it is action_masks(), or "
        "'action_mask' in the info or PettingZoo's observation. With Stable-Baselines3, train "
        "sb3-contrib's MaskablePPO, and evaluate with the evaluate_policy or MaskableEvalCallback "
        "of sb3_contrib.common.maskable, since its own ignore masks. For a learner without masks, "
        'make the environment with on_illegal="forfeit": an illegal action then loses the game'
    )


def tensor_size(game: Game) -> int:
    return max(int(part.stop) for part in game.tensor_layout.values())


def checked_action(action: Any) -> int:
    """An int, which may or may not be legal."""
    if isinstance(action, np.ndarray) and action.ndim == 0:
        action = action[()]
    if isinstance(action, bool) or not isinstance(action, int | np.integer):
        raise InputTypeError(f"an action must be an int, not {shown(action)}")
    if not -(2**63) <= int(action) < 2**63:
        raise InputError(f"an action must fit in 64 bits, unlike {shown(action)}")
    return int(action)


def _require_among(name: str, value: object, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise unknown(name, value, choices)
