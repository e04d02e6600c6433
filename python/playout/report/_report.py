"""The page of a tournament's results."""

from playout._base.errors import InputTypeError, shown
from playout._base.files import PathLike
from playout._run.tally import SAMPLED_DEALS
from playout.arena import Highlight, Tournament
from playout.report._pages import write_page
from playout.report._viewer import Film, film_of

MAX_FILMS = 40
MAX_FILM_BYTES = 1_500_000  # no game is added once those in the page are this large together


def write_report(tournament: Tournament, path: PathLike) -> None:
    """Writes standings, head-to-head results, scores and a few games as one HTML file."""
    # Matplotlib is slow to import, and a page of one game does not need it.
    from playout.report import _plots

    if not isinstance(tournament, Tournament):
        raise InputTypeError(f"expected a playout.Tournament, not {shown(tournament)}")
    first_forfeits = {one.bot: one for one in reversed(tournament.forfeits)}
    films, left_out = _films(tournament.highlights)
    write_page(
        path,
        "report.html",
        t=tournament,
        scale=_plots.Scale([one.rating_interval for one in tournament.standings]),
        heat=_plots.heat,
        histograms=_plots.histograms(tournament.score_histograms),
        first_forfeits=first_forfeits,
        sampled_deals=SAMPLED_DEALS,
        films=films,
        left_out=left_out,
    )


def _films(highlights: list[Highlight]) -> tuple[list[Film], int]:
    """The games that fit, the worst of each bot before the best, and how many did not."""
    games: dict[object, list[Highlight]] = {}  # one bot's worst loss is often another's best win
    for one in sorted(highlights, key=lambda one: not one.title.startswith("worst")):
        games.setdefault((one.record.bots, one.record.index, one.record.rotation), []).append(one)
    films: list[Film] = []
    for same in games.values():
        if len(films) == MAX_FILMS or sum(len(film.data) for film in films) > MAX_FILM_BYTES:
            break
        record = same[0].record
        titles = "; ".join(f"{one.title} of {one.bot}" for one in same)
        scores = ", ".join(map("{} {}".format, record.bots, record.scores))
        films.append(film_of(record, f"{titles[0].upper()}{titles[1:]} ({scores})"))
    return films, len(games) - len(films)
