"""A Stable-Baselines3 policy, as `policy_bot` calls it and as it travels to other processes."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from playout._base.pickling import PublicName, pickled_as
from playout._model.game import Game
from playout.errors import InputError
from playout.rl._terms import tensor_size


@dataclass(eq=False)
class _Weights:
    """Is pickled as an array, and comes back as a tensor."""

    array: NDArray[Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return torch.from_numpy, (self.array,)


@pickled_as("playout.rl:_Statistics")
@dataclass(eq=False)
class _Statistics:
    """All that a VecNormalize does to an observation, without its environment or its rewards."""

    mean: NDArray[np.float64]
    deviation: NDArray[np.float64]
    limit: float

    @classmethod
    def of(cls, normalizer: Any) -> _Statistics:
        if isinstance(normalizer, cls):
            return normalizer
        moments = normalizer.obs_rms
        deviation = np.sqrt(moments.var + normalizer.epsilon)
        return cls(moments.mean.copy(), deviation, normalizer.clip_obs)

    def normalize_obs(self, observations: NDArray[np.float32]) -> NDArray[np.float32]:
        scaled = (observations - self.mean) / self.deviation
        return np.clip(scaled, -self.limit, self.limit).astype(np.float32)


@dataclass
class Network:
    """The logits of a Stable-Baselines3 actor-critic policy."""

    policy: Any
    normalizer: Any = None  # a VecNormalize, or its _Statistics

    def __call__(self, observations: NDArray[np.float32], mask: NDArray[np.bool_]) -> Any:
        if self.normalizer is not None:
            observations = self.normalizer.normalize_obs(observations)
        was_training = self.policy.training
        self.policy.set_training_mode(False)
        try:
            with torch.no_grad():
                inputs = torch.as_tensor(observations, device=self.policy.device)
                return self.policy.get_distribution(inputs).distribution.logits.cpu().numpy()
        finally:
            self.policy.set_training_mode(was_training)

    def require_fit(self, game: Game) -> None:
        ours = self.policy.observation_space.shape, int(self.policy.action_space.n)
        theirs = (tensor_size(game),), len(game.actions)
        if ours != theirs:
            raise InputError(
                f"the policy is for observations of shape {ours[0]} and {ours[1]} actions, "
                f"but {game} has {theirs[0]} and {theirs[1]}; was it trained on another game, "
                "with other options, or under a wrapper such as VecFrameStack?"
            )

    def __reduce__(self) -> tuple[Any, ...]:
        """Keeps only what decides moves, so that a tournament knows the same weights again.

        A tensor's own pickle holds its address, and a policy also remembers its training.
        """
        policy = self.policy
        stand_ins: dict[int, Any] = {
            id(tensor): _Weights(tensor.detach().cpu().numpy().copy())
            for tensor in (*policy.parameters(), *policy.buffers())
        }
        for passing in policy.optimizer, getattr(policy.action_dist, "distribution", None):
            stand_ins[id(passing)] = None
        bare = copy.deepcopy(policy, stand_ins)
        bare.set_training_mode(False)
        bare.action_dist.distribution = None
        for space in bare.observation_space, bare.action_space:
            space._np_random = None
        statistics = () if self.normalizer is None else (_Statistics.of(self.normalizer),)
        return PublicName("playout.rl:_Network"), (bare, *statistics)
