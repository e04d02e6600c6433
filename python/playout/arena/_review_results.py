"""What a review has found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from playout._base.paths import PathLike
from playout._base.pickling import pickled_as
from playout._base.text import with_interval
from playout._model.game import Game
from playout._model.notebooks import HtmlTable, notebook_html
from playout._model.record import Record
from playout.arena import _wording
from playout.arena._losses import Loss, Split
from playout.arena._plain_data import plain, plain_result


@pickled_as("playout:Mistake")
@dataclass(frozen=True, kw_only=True)
class Mistake:
    """A costly move. `record.states()[step].view(seat)` is what the bot saw."""

    record: Record  # its whole game
    step: int  # the moves before it
    seat: int  # the bot's
    action: int  # that the bot played
    name: str  # of that action
    kind: str  # of that action, as in `Review.by_kind`
    better_action: int  # that the judge would have played
    better_name: str  # of the better action
    win_share: float  # after the better move, when it was played out
    loss: float  # the win share after the better move, less that after this one
    interval: tuple[float, float]  # 95 %, of the loss
    # The fields of a Verdict on each of the bot's moves in this game, for the page.
    _verdicts: tuple[tuple[Any, ...], ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, with what `playout.replay` needs in place of the record."""
        place = {key: getattr(self.record, key) for key in ("bots", "seed", "index", "rotation")}
        own = {key: one for key, one in vars(self).items() if key not in ("record", "_verdicts")}
        return {key: plain(value) for key, value in (place | own).items()}


@pickled_as("playout:Review")
@dataclass(frozen=True, repr=False, kw_only=True)
class Review:
    """Where a bot loses, by a judge's lights. Get one from `playout.review`.

    Losses are in win share, so 0.01 is one point. Intervals are 95 %.
    """

    game: Game  # with its options
    bot: str  # the name of the one that was reviewed
    against: tuple[str, ...]  # the names of its opponents
    judge: str  # the name of the bot that valued its moves
    seed: int  # the same seed gives the same games
    games: int  # how many were judged
    moves: int  # that were judged; a forced one is not
    win_share: float  # of the bot in these games
    win_share_interval: tuple[float, float]  # of `win_share`
    loss_per_game: float  # the win share that its moves give away in a mean game
    loss_interval: tuple[float, float]  # of `loss_per_game`
    losses: list[Loss]  # those of each split add up to `loss_per_game`
    worst: list[Mistake]  # the costliest first

    @property
    def by_kind(self) -> dict[str, float]:
        """The loss per game by the kind of move that the bot played, the costliest first."""
        return self._by("kind")

    @property
    def by_better_kind(self) -> dict[str, float]:
        """The same by the kind of the judge's move: what the bot should have done."""
        return self._by("better kind")

    @property
    def by_stage(self) -> dict[str, float]:
        """The same for the "early", "middle" and "late" third of a game's moves."""
        return self._by("stage")

    def report(self, path: PathLike) -> None:
        """Writes one self-contained HTML page, with a replay of each of the worst moves."""
        from playout.report._review import write_review  # a later layer

        write_review(self, path)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, which `playout review --json` prints."""
        splits = "by_kind", "by_better_kind", "by_stage"
        own = plain_result(self, without=["worst"], properties=splits)
        return own | {"worst": [one.to_dict() for one in self.worst]}

    def _by(self, split: Split) -> dict[str, float]:
        return {one.name: one.loss_per_game for one in self.losses if one.split == split}

    def _repr_html_(self) -> str:
        tables = [
            HtmlTable(*_wording.loss_table(self, one)) for one in _wording.useful_splits(self)
        ]
        tables += [HtmlTable(*_wording.worst_table(self), left=2)] if self.worst else []
        notes = [_wording.review_summary(self)]
        return notebook_html(_wording.review_title(self), *tables, notes=notes)

    def __repr__(self) -> str:
        loss, interval = with_interval(self.loss_per_game, self.loss_interval, percent=True)
        return (
            f"<playout.Review of {self.bot} by {self.judge}: loses {loss} a game "
            f"({interval}), {self.games:,} games of {self.game}, seed {self.seed}>"
        )
