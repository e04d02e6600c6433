"""The way back: a trained policy as a batched bot."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.choice import Choice
from playout._base.forms import Batched, Factory, name_of
from playout._base.messages import shown
from playout._base.pickling import pickled_as
from playout._model.game import Game
from playout.errors import InputError, InputTypeError


@pickled_as("playout.rl:_PolicyBot")
@dataclass
class _PolicyBot:
    policy: Callable[..., Any]
    deterministic: bool
    __name__: str

    def __call__(self, game: Game) -> Batched:
        if hasattr(self.policy, "require_fit"):
            self.policy.require_fit(game)

        def move(views: NDArray[np.void], mask: NDArray[np.bool_], rng: _core.BatchRng) -> Any:
            answer = np.asarray(self.policy(game.tensor(views), mask))
            return answer if answer.ndim < 2 else self._choose(answer, mask, rng)

        return Batched(move)

    def _choose(
        self, logits: NDArray[Any], mask: NDArray[np.bool_], rng: _core.BatchRng
    ) -> NDArray[np.intp] | Choice:
        if logits.shape != mask.shape:
            raise InputError(f"the logits must have shape {mask.shape}, not {logits.shape}")
        logits = np.where(mask, logits, -np.inf)
        best = logits.max(axis=1, keepdims=True)
        if not np.isfinite(best).all():
            raise InputError("the best logit of the legal actions is NaN or infinite")
        if self.deterministic:
            return np.asarray(logits.argmax(axis=1))
        weights = np.exp(logits - best)
        running = weights.cumsum(axis=1, dtype=np.float64)
        return Choice((running > rng.random()[:, None] * running[:, -1:]).argmax(axis=1), weights)


def policy_bot(
    policy: Any, *, deterministic: bool = True, name: str | None = None, normalize: Any = None
) -> Factory:
    """A batched bot from a trained policy, for `simulate`, `compare`, tournaments or `opponents`.

    The bot follows a model's current weights. Models that remember earlier moves, such as
    RecurrentPPO, are refused.

    Args:
        policy: A Stable-Baselines3 actor-critic model, such as MaskablePPO, PPO or A2C. Or a
            function `(observations, mask)` of a batch, which returns an action for each row, or a
            logit for each row and action.
        deterministic: Whether to play the legal action with the highest logit. Otherwise the bot
            draws from the softmax with its own generator, so seeds still hold.
        name: The bot's name in results.
        normalize: For a model that was trained under `VecNormalize`: that wrapper, or the file
            that it saved, which is a pickle. By default the bot uses the model's own, which a
            loaded model no longer has. False says that the model takes raw observations. Where
            that is in doubt, as for a bare `model.policy`, the model is refused without it.
    """
    name = name or name_of(policy)
    if hasattr(getattr(policy, "policy", policy), "get_distribution"):
        from playout.rl._sb3_model import network_of  # it needs PyTorch

        return Factory(_PolicyBot(network_of(policy, normalize), deterministic, name))
    if not callable(policy) or hasattr(policy, "predict"):
        raise InputTypeError(
            "a policy is a Stable-Baselines3 actor-critic model, such as MaskablePPO, or a "
            f"function (observations, mask), not {shown(policy)}; for a DQN, give a function that "
            "returns model.q_net(torch.as_tensor(observations)).detach()"
        )
    if normalize is not None:
        raise InputError("normalize is for a model; a function calls normalize_obs by itself")
    return Factory(_PolicyBot(policy, deterministic, name))
