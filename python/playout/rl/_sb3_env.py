"""The way to Stable-Baselines3, which brings PyTorch and so is imported only on demand."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from playout._bots.resolve import Bots
from playout._model.loading import GameLike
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
    on_illegal: OnIllegal = "raise",
    render_mode: RenderMode = None,
    threads: int | None = None,
    **options: Any,
) -> SB3Env:
    """A Stable-Baselines3 `VecEnv` with action masks, ready for sb3-contrib's MaskablePPO.

    It plays the same games as `make_vec_env` of `gym_env`, but steps them natively. It reports
    returns as a `Monitor` does, so it needs none. It needs the extra `sb3`.

    Args:
        game: A name or spec, such as "gops:cards=5", or a `playout.Game`.
        opponents: Any bot, for all other seats, or a list with one for each.
        num_envs: How many games run at once, from 1 to 131,072.
        seat: The learner's seat, or "random" to draw one for each game.
        reward: "win" pays only at the end, 1 for a sole win; "score" pays each change in score.
        on_illegal: "raise" raises `playout.InputError`; "forfeit" ends the game as a loss.
        render_mode: "ansi" for text, "rgb_array" for a picture of it, "human" to print each step.
        threads: For built-in and compiled opponents; all cores by default. It changes no game.
        **options: The game's options, such as `players=3`.
    """
    try:
        from playout.rl._sb3_vec_env import SB3Env
    except ModuleNotFoundError as error:
        raise ImportError(
            "sb3_env needs Stable-Baselines3: run `pip install sb3-contrib`, "
            'or `pip install ".[sb3]"` in playout\'s folder'
        ) from error
    terms = Terms(game_for(sb3_env, game, options), reward, on_illegal, render_mode)
    return SB3Env(Learner(terms, opponents, seat, num_envs, threads))
