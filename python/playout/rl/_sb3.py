"""The way to Stable-Baselines3, which brings PyTorch and so is imported only on demand."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from playout._bots.resolve import Bots
from playout._model.game import GameLike
from playout.rl._learner import Learner, Seat
from playout.rl._terms import OnIllegal, RenderMode, Reward, Terms, game_for

if TYPE_CHECKING:
    from playout.rl._sb3_vec_env import SB3Env


def sb3_env(
    game: GameLike,
    opponents: Bots = "random",
    num_envs: int = 64,
    *,
    seat: Seat = "random",
    reward: Reward = "win",
    on_illegal: OnIllegal = "forfeit",
    render_mode: RenderMode = None,
    threads: int | None = None,
    **options: Any,
) -> SB3Env:
    """A Stable-Baselines3 `VecEnv` with action masks, ready for sb3-contrib's MaskablePPO."""
    try:
        from playout.rl._sb3_vec_env import SB3Env
    except ModuleNotFoundError as error:
        raise ImportError(
            "sb3_env needs Stable-Baselines3: run `pip install sb3-contrib`, "
            'or `pip install ".[sb3]"` in playout\'s folder'
        ) from error
    terms = Terms(game_for(sb3_env, game, options), reward, on_illegal, render_mode)
    return SB3Env(Learner(terms, opponents, seat, num_envs, threads))
