"""Asks a bot what it thinks of each move in one position."""

from playout._base import _core, numbers
from playout._base.messages import shown
from playout._bots import generators
from playout._bots.players import MoveError, Player
from playout._bots.resolve import BotLike, failure, kept_player_for
from playout._model.advice import Advice, opinion_of
from playout._model.game import Game
from playout.errors import InputError, InputTypeError


def advise(view: _core.View, bot: BotLike | None = None, *, seed: int | None = None) -> Advice:
    """Ranks `view.legal`, best first, with all that a built-in bot can tell of each move.

    The bot is the game's strongest unless given. The seed is drawn and reported if none is given.
    """
    if not isinstance(view, _core.View):
        raise InputTypeError(f"advise needs a View, such as state.view(seat), not {shown(view)}")
    if not view.legal:
        waiting = view.sample(_core.Rng(0)).to_act
        why = f"seat {waiting[0]} is to act" if waiting else "the game is over"
        raise InputError(f"seat {view.seat} has no move to advise on: {why}")
    return advice_of(adviser(bot, view.game), view, numbers.seed_or_new(seed))


def given_or_strongest(bot: BotLike | None, game: Game) -> BotLike:
    strongest = "expert" if "expert" in game.bots else "mcts"
    return strongest if bot is None else bot


def adviser(bot: BotLike | None, game: Game) -> Player:
    player = kept_player_for(given_or_strongest(bot, game), game)
    if not player.advises:
        able = ", ".join(info["name"] for info in game._info["bots"] if info["advises"])
        raise InputError(
            f"the bot {player.name!r} has no opinion of moves; choose from {able}, "
            "or give lookahead or mcts a value function of your own"
        )
    return player


def advice_of(player: Player, view: _core.View, seed: int) -> Advice:
    rng = _core.Rng(seed)
    try:
        with generators.seeded(rng._seed_for_others(), is_needed=player.is_python):
            found = player.advice(view, rng)
    except MoveError as error:
        raise failure(player.name, error.problem, view) from error.cause
    opinions = tuple(opinion_of(view.game, one) for one in found)
    return Advice(game=view.game, seat=view.seat, bot=player.name, seed=seed, opinions=opinions)
