"""A trained model: a network, and what it was trained on."""

from __future__ import annotations

import contextlib
import copy
import functools
import hashlib
import itertools
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from playout._base import _core, numbers, specs
from playout._base.messages import shown
from playout._base.paths import PathLike, path_of
from playout._base.pickling import PublicName
from playout._base.reading import read_bytes
from playout._base.writing import replacing
from playout._model import model_file
from playout._model.game import Game
from playout._model.game_in_play import game_in_play
from playout._model.loading import GameLike, given_type, load
from playout._model.registry import (
    built_in_games,
    check_rules_version,
    game_type,
    is_built_in,
    stored_type,
)
from playout.errors import InputError, InputTypeError, ModelWarning

if TYPE_CHECKING:
    from playout._bots.resolve import Bot

Views: TypeAlias = NDArray[np.void] | np.void | Sequence[_core.View]
_Numbers: TypeAlias = NDArray[np.float64]
_Ask: TypeAlias = Callable[[NDArray[np.void], Game, bool], _Numbers]

MAX_GAME_VARIANTS = 1000
OBJECTIVES = ("win", "points")
NAME_IN_FOLDER = "trained.model"
_SHAPE = ("inputs", "units", "policy_inputs", "policy_outputs")


class Model:
    """A value function and a prior that were learned, from `playout.train` or `load_model`.

    It never changes. Give it to `learned`, `expert`, `lookahead` or `mcts` as `value`.
    """

    def __init__(self, data: bytes, name: str | None = None) -> None:
        source = self._source = name or "the model"
        self._data = data
        self._digest = hashlib.sha256(data).hexdigest()
        self.__name__ = name or f"model-{self._digest[:8]}"
        self._facts, values = model_file.unpacked(data, source)
        facts = self._facts
        with self._reading_facts():
            self._check_facts()
            weights = values[: numbers.whole(facts["weights"], "weights", 1, len(values))]
            inputs, units, *policy = (
                numbers.whole(facts.get(key, 0), key, 0, 2**30) for key in _SHAPE
            )
            self._network = _core.network(inputs, units, policy[0], policy[1], weights)
            if self.against:
                self._network = self._network.aimed(True, self.objective == "points")
        self._mean_squares = values[len(weights) :]  # only a checkpoint has any
        # A bot's spec may name the model of a user's game before that game is loaded.
        if not self._is_of_own_game:
            self._bind(None)

    @property
    def _is_of_own_game(self) -> bool:
        return "rules_version" in self._facts

    @functools.cached_property
    def _variants(self) -> tuple[Game, ...]:
        return self._read_variants(None)

    def _bind(self, given: GameLike | None) -> None:
        """Finds its game now, and not when it is first used."""
        self._variants = self._read_variants(given)

    def _read_variants(self, given: GameLike | None) -> tuple[Game, ...]:
        facts, name = self._facts, self._facts["game"]
        if self._is_of_own_game:
            version = facts["rules_version"]
        elif name in built_in_games():
            version = game_type(name).info["version"]
        else:
            raise InputError(
                f"{self._source} is for {shown(name)}, which is no game of this playout"
            )
        kind = stored_type(name, version, self._source, given_type(given))
        with self._reading_facts():
            variants = tuple(Game(kind, one) for one in facts["trained_on"])
        if (known := _core.features_version(variants[0]._engine)) != facts["features"]:
            raise InputError(
                f"{self._source} reads version {facts['features']} of {name}'s features, but this "
                f"playout has version {known}"
            )
        return variants

    @contextlib.contextmanager
    def _reading_facts(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise model_file.damaged(self._source, str(error)) from None
        except (KeyError, TypeError):
            raise model_file.damaged(self._source, "it does not say what it is for") from None

    def _check_facts(self) -> None:
        if not isinstance(self._facts["game"], str):
            raise InputError("it names no game")
        if not 1 <= len(self._facts["trained_on"]) <= MAX_GAME_VARIANTS:
            raise InputError("it names no options, or too many")
        for key in "games", "seed", "features":
            numbers.whole(self._facts[key], key, 0, numbers.MAX_SEED)
        rows = self._facts["history"]
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise InputError("its history is not a list of rows")
        names = self._facts.get("against", [])
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise InputError("its opponents are not a list of names")
        if self.objective not in OBJECTIVES:
            raise InputError("its objective is unknown")

    @property
    def game(self) -> Game:
        """The first of `trained_on`."""
        return self._variants[0]

    @property
    def trained_on(self) -> list[Game]:
        """The game, under each set of options that it was trained on."""
        return list(self._variants)

    @property
    def games(self) -> int:
        """How many games it has learned from, with those of the model that it went on from."""
        return int(self._facts["games"])

    @property
    def seed(self) -> int:
        """Of its last training."""
        return int(self._facts["seed"])

    @property
    def against(self) -> list[str]:
        """The names of the bots that it was last trained to beat. Self-play has none."""
        return list(self._facts.get("against", ()))

    @property
    def objective(self) -> str:
        """What it plays for: `win` or `points`."""
        return str(self._facts.get("objective", "win"))

    @property
    def history(self) -> list[dict[str, Any]]:
        """A row for each check of its progress: games, opponent, win_share, low, high and error."""
        return copy.deepcopy(list(self._facts["history"]))

    @functools.cached_property
    def bot(self) -> Bot:
        """The bot that it was trained as: `learned`, with this model."""
        from playout._bots.resolve import bot  # which imports this module

        return bot("learned", value=self)

    @overload
    def __call__(self, views: _core.View, game: GameLike | None = None) -> float: ...
    @overload
    def __call__(self, views: Views, game: GameLike | None = None) -> NDArray[np.float64]: ...
    def __call__(self, views: Any, game: GameLike | None = None) -> Any:
        """The viewer's expected final lead over the best rival, in points.

        A View gives a number, and rows of views an array. Rows do not say under which options they
        were made. In a bot or a value function they count as those of the game in play. Elsewhere
        give `game`: without it, rows are refused if the options that the model knows disagree.
        """
        return self._asked(functools.partial(self._worths, column=0), views, game)

    @overload
    def win_share(self, views: _core.View, game: GameLike | None = None) -> float: ...
    @overload
    def win_share(self, views: Views, game: GameLike | None = None) -> NDArray[np.float64]: ...
    def win_share(self, views: Any, game: GameLike | None = None) -> Any:
        """The viewer's expected share of the win, if all seats go on as the model would."""
        return self._asked(functools.partial(self._worths, column=1), views, game)

    def policy(
        self, views: _core.View | Views, game: GameLike | None = None
    ) -> NDArray[np.float64]:
        """Its prior: how likely each action is the best, by action id, with a row for each view.

        It is 0 for actions that are not legal, and so for all if the viewer is not to act.
        """
        self._require_policy()
        policies: NDArray[np.float64] = self._asked(self._policies, views, game)
        return policies

    def _require_policy(self) -> None:
        if not self._network.policy_outputs:
            raise InputError(
                f"{self.__name__} has no policy, since an earlier playout made it; `playout train` "
                "adds one, if it goes on from this model"
            )

    def _worths(self, rows: NDArray[np.void], game: Game, is_strict: bool, column: int) -> _Numbers:
        return _core.appraise(game._engine, self._network, rows, is_strict)[:, column].copy()

    def _policies(self, rows: NDArray[np.void], game: Game, is_strict: bool) -> _Numbers:
        policies = np.zeros((len(rows), len(game.actions)))
        _core.write_policies(game._engine, self._network, rows, is_strict, policies)
        return policies

    def _asked(self, ask: _Ask, views: Any, given: GameLike | None) -> Any:
        if isinstance(views, _core.View):
            self._check_fit(views.game)
            [found] = ask(views._array(), views.game, False)
            return found if found.ndim else float(found)
        if isinstance(views, list | tuple) and all(isinstance(one, _core.View) for one in views):
            return np.array([self._asked(ask, one, None) for one in views], np.float64)
        game = self._game_in_play() if given is None else load(given)
        if game is None:
            rows = self.game._packed(views, ", or Views")
            try:
                found = self._under_any_options(ask, rows, is_strict=False)
            except InputError:  # the quick check lets rows pass under more options than they fit
                found = self._under_any_options(ask, rows, is_strict=True)
        else:
            self._check_fit(game)
            found = ask(game._packed(views, ", or Views"), game, False)
        return found.reshape(np.shape(views) + found.shape[1:])[()]

    def _game_in_play(self) -> Game | None:
        game = game_in_play()
        return game if game is not None and game.name == self._facts["game"] else None

    def _under_any_options(self, ask: _Ask, rows: NDArray[np.void], is_strict: bool) -> _Numbers:
        """What all the options say that the model knows, and from which the rows may have come."""
        refusals: list[InputError] = []

        def readings(games: Iterable[Game]) -> Iterator[tuple[Game, NDArray[np.float64]]]:
            for game in games:
                try:
                    yield game, ask(rows, game, is_strict)
                except InputError as error:
                    refusals.append(error)

        trained = readings(self._variants)
        if (first := next(trained, None)) is None:
            raise InputError(
                "the rows are from before a turn's luck, or fit no options that the model was "
                f"trained on, so give their game as game=; in {self.game}, {refusals[0]}"
            )
        game, found = first
        for other, theirs in itertools.chain(trained, readings(_neighbours(game, self._variants))):
            if not np.array_equal(found, theirs):
                raise InputError(
                    "rows do not say under which options they were made, and these have other "
                    f"values in {game} than in {other}: give their game as game="
                )
        return found

    def _check_rules(self, game: Game) -> None:
        if game.name != (name := self._facts["game"]):
            raise InputError(f"{self.__name__} was trained on {name}, not on {game.name}")
        if self._is_of_own_game:
            check_rules_version(game._type, self._facts["rules_version"], self.__name__)

    def _check_fit(self, game: Game) -> None:
        self._check_rules(game)
        if game in self._variants:
            return
        seen = [one.options for one in self._variants]
        new = {k: v for k, v in game.options.items() if all(one[k] != v for one in seen)}
        if new:
            warnings.warn(
                f"{self.__name__} was never trained on {specs.spec_of(game.name, new)}, so it may "
                "judge poorly; `playout train` can go on from it",
                ModelWarning,
                stacklevel=4,
            )

    def save(self, path: PathLike) -> None:
        """Writes the file that `playout.load_model` reads. The same model gives the same bytes."""
        with replacing(file_at(path)) as temporary:
            temporary.write_bytes(self._data)

    def to_dict(self) -> dict[str, Any]:
        """What it was trained on, as plain data, which `playout train --json` prints."""
        return {
            **rules_facts(self.game),
            "trained_on": [one.options for one in self._variants],
            "games": self.games,
            "seed": self.seed,
            "units": self._network.units,
            "against": self.against,
            "objective": self.objective,
            "history": self.history,
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def __reduce__(self) -> tuple[Any, ...]:
        reduced = PublicName("playout:Model"), (self._data, self.__name__)
        # A user's game goes along, as it does with a state.
        known = self._is_of_own_game and vars(self).get("_variants")
        return (*reduced, {"_variants": known}) if known else reduced

    def __repr__(self) -> str:
        others = len(self._variants) - 1
        more = f" and {others} more" if others else ""
        more += f" against {', '.join(self.against)}" if self.against else ""
        return f"<playout.Model of {self.game}{more}: {self.games:,} games, seed {self.seed}>"


@functools.lru_cache(maxsize=64)
def _neighbours(game: Game, variants: tuple[Game, ...]) -> list[Game]:
    """`game` with one option as in one of the variants, which seldom hold every combination."""
    found: dict[Game, None] = {}
    for variant in variants:
        for key, value in variant.options.items():
            with contextlib.suppress(InputError):  # not all values go together
                found[Game(game._type, game.options | {key: value})] = None
    known = set(variants)
    return [one for one in found if one not in known]


def rules_facts(game: Game) -> dict[str, Any]:
    """Of a built-in game, the version of the features says enough."""
    version = {} if is_built_in(game._type) else {"rules_version": game.rules_version}
    return {"game": game.name, **version}


def model_of(
    network: _core.Network,
    variants: Sequence[Game],
    facts: dict[str, Any],
    mean_squares: NDArray[np.float32] | None = None,
) -> Model:
    weights = network.weights().reshape(-1)
    about = {
        **rules_facts(variants[0]),
        "trained_on": [one.options for one in dict.fromkeys(variants)],
        "features": _core.features_version(variants[0]._engine),
        **{key: getattr(network, key) for key in _SHAPE},
        "weights": len(weights),
    }
    values = weights if mean_squares is None else np.concatenate([weights, mean_squares])
    return Model(model_file.packed(about | facts, values))


def file_at(path: PathLike) -> Path:
    """A folder stands for the model in it."""
    found = path_of(path)
    return found / NAME_IN_FOLDER if os.path.isdir(found) else found  # noqa: PTH112 - never raises


def load_model(path: PathLike, *, game: GameLike | None = None) -> Model:
    """Reads a model that `save` or `train` wrote. A game's name gives the one that ships.

    A file never gets code imported, so give a game of your own as `game`, unless it is loaded.
    """
    model = read_model(path)
    if model._is_of_own_game or game is not None:
        model._bind(game)
    return model


def read_model(path: PathLike) -> Model:
    """If it is of a user's game, that need not be loaded until the model is used."""
    if isinstance(path, str) and path in built_in_games() and not file_at(path).is_file():
        return shipped_model(path)
    return Model(read_bytes(file_at(path), model_file.MAX_BYTES), str(os.fspath(path)))


def as_model(given: object, name: str) -> Model:
    if isinstance(given, Model):
        return given
    if not isinstance(given, str | os.PathLike):
        raise InputTypeError(f"{name} must be a model or the path of one, not {shown(given)}")
    return read_model(given)


@functools.cache
def shipped_model(game: str) -> Model:
    if (path := game_type(game).model_path) is None:
        raise InputError(f"no model ships for {game}: train one, and give it as value=FILE")
    return Model(path.read_bytes(), f"the model that ships for {game}")
