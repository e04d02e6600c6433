"""The page of a review."""

from playout._base.paths import PathLike
from playout._run.judging import Verdict
from playout.arena import _wording
from playout.arena._review_results import Mistake, Review
from playout.report._pages import write_page
from playout.report._viewer import Film, Judged, film_of


def write_review(review: Review, path: PathLike) -> None:
    games: dict[tuple[int, int], list[Mistake]] = {}  # one game may hold several
    for one in review.worst:
        games.setdefault((one.record.index, one.seat), []).append(one)
    write_page(
        path,
        "review.html",
        r=review,
        words=_wording,
        widest=max((one.loss_per_game for one in review.losses), default=0),
        film_numbers={place: number for number, place in enumerate(games)},
        films=[_film(review, mistakes) for mistakes in games.values()],
    )


def _film(review: Review, mistakes: list[Mistake]) -> Film:
    first = mistakes[0]
    verdicts = [Verdict(*one) for one in first._verdicts]
    judged = Judged(review.judge, verdicts, {one.step for one in mistakes})
    scores = ", ".join(map("{} {}".format, first.record.bots, first.record.scores))
    title = f"Deal {first.record.index}, {review.bot} in seat {first.seat} ({scores})"
    return film_of(first.record, title, judged=judged)
