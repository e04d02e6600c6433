"""Tables and pictures for Jupyter. They bring no style sheet, which would restyle the notebook."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from playout._base.text import duration, rating_with_interval, with_interval
from playout._games import scenes
from playout._model.advice import Advice, table_of
from playout._model.record import Record, outcome_of, place_of
from playout._model.result import Result
from playout._model.state import State
from playout.arena import Comparison, Review, Tournament, _wording
from playout.report._pages import rendered
from playout.report._viewer import viewer_page

MOST_MOVES = 10  # of advice
MOST_FOR_HEAD_TO_HEAD = 12  # bots


class _Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[Any]]  # a cell is text, or a _Bar
    left: int = 1  # columns of names, which come first


class _Bar(NamedTuple):
    """A share from 0 to 1, with its interval."""

    share: float
    low: float
    high: float


def _html(title: str, *tables: _Table, notes: Iterable[str] = (), **more: object) -> str:
    return rendered("notebook.html", title=title, tables=tables, notes=notes, **more)


def _share(share: float, interval: Iterable[float]) -> list[object]:
    return [*with_interval(share, interval, percent=True), _Bar(share, *interval)]


_SHARE = ["win share", "95 % interval", ""]


@functools.singledispatch
def html_of(shown: object) -> str:
    raise NotImplementedError


@html_of.register
def _result(result: Result) -> str:
    rows = [
        [
            seat,
            bot,
            *_share(result.win_share[seat], result.win_share_interval[seat]),
            *with_interval(result.mean_score[seat], result.mean_score_interval[seat]),
        ]
        for seat, bot in enumerate(result.bots)
    ]
    origin = "" if result.start is None else ", from a position"
    return _html(
        f"{result.game}, {result.games:,} games, seed {result.seed}{origin}",
        _Table(["seat", "bot", *_SHARE, "mean score", "95 % interval"], rows, left=2),
        notes=[f"draws {result.draw_rate * 100:.2f} %, mean length {result.mean_length:.2f}"],
    )


@html_of.register
def _comparison(found: Comparison) -> str:
    headers, rows = _wording.comparison_table(found)
    bars = ["" if found.against else _Bar(found.win_share, *found.interval), "", ""]
    notes = [*_wording.pool_results(found), _wording.comparison_verdict(found)]
    for bot, forfeits, problems in zip(
        found.bots, found.forfeit_counts, found.problems, strict=True
    ):
        notes += _warnings(bot, forfeits, problems)
    table = _Table([*headers, ""], [[*row, bar] for row, bar in zip(rows, bars, strict=False)])
    return _html(_wording.comparison_title(found), table, notes=notes)


@html_of.register
def _review(found: Review) -> str:
    tables = [_Table(*_wording.loss_table(found, split)) for split in _wording.useful_splits(found)]
    tables += [_Table(*_wording.worst_table(found), left=2)] if found.worst else []
    return _html(_wording.review_title(found), *tables, notes=[_wording.review_summary(found)])


def _warnings(bot: str, forfeits: int, problems: Iterable[str]) -> list[str]:
    faults = [f"forfeited {forfeits:,} games"] if forfeits else []
    return [f"Warning: {bot} {problem}." for problem in (*faults, *problems)]


@html_of.register
def _tournament(found: Tournament) -> str:
    rows = [
        [
            one.rank,
            one.bot,
            *rating_with_interval(one.rating, one.rating_interval),
            *_share(one.win_share, one.win_share_interval),
            duration(one.seconds_per_move),
        ]
        for one in found.standings
    ]
    tables = [_Table(["#", "bot", "rating", "95 % interval", *_SHARE, "a move"], rows, left=2)]
    if 2 < len(found.bots) <= MOST_FOR_HEAD_TO_HEAD:
        cells = [
            [bot, *(f"{shares[b] * 100:.1f} %" if b in shares else "" for b in found.bots)]
            for bot, shares in found.head_to_head.items()
        ]
        corner = "finished ahead of" if found.tables == "mixed" else "win share against"
        tables.append(_Table([corner, *found.bots], cells))
    notes = [f"{bot} was set aside: {why.splitlines()[0]}" for bot, why in found.set_aside.items()]
    notes += [f"A cycle: {' beats '.join([*cycle, cycle[0]])}." for cycle in found.cycles]
    for one in found.standings:
        notes += _warnings(one.bot, one.forfeits, one.problems)
    title = f"{found.game}, {found._size}, seed {found.seed}"
    return _html(title, *tables, notes=notes)


@html_of.register
def _advice(advice: Advice) -> str:
    headers, rows = table_of(advice, MOST_MOVES)
    return _html(
        f"{advice.bot} for seat {advice.seat}, seed {advice.seed}",
        _Table(headers, rows),
        notes=[f"and {len(advice) - len(rows):,} more"] if len(advice) > len(rows) else [],
    )


def _captions(names: Iterable[str], scores: Iterable[int]) -> list[str]:
    return [f"{name}: {score}" for name, score in zip(names, scores, strict=True)]


@html_of.register
def _state(state: State) -> str:
    (scene,) = scenes(state.game, [state])
    heading = "Game over" if state.is_over else scene.heading
    names = [f"seat {seat}" for seat in range(state.game.players)]
    title = ": ".join(filter(None, [str(state.game), heading]))
    return _html(title, scene=scene, captions=_captions(names, state.scores))


@html_of.register
def _record(record: Record) -> str:
    drawn = list(scenes(record.game, record.states()))
    names = [f"seat {seat}, {bot}" for seat, bot in enumerate(record.bots)]
    return _html(
        f"{record.game}, {place_of(record)}: {outcome_of(record)} after {len(record.moves)} moves",
        scene=drawn[-1],
        captions=_captions(names, record.scores),
        viewer=viewer_page(record, drawn),
    )
