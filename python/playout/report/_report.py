"""The page of a tournament's results."""

from playout._base.paths import PathLike
from playout._execution.play.tally import SAMPLED_DEALS
from playout.arena._results import Tournament
from playout.report import _plots
from playout.report._highlights import films_of
from playout.report._pages import write_page


def write_report(tournament: Tournament, path: PathLike) -> None:
    """Writes standings, head-to-head results, scores and a few games as one HTML file."""
    first_forfeits = {one.bot: one for one in reversed(tournament.forfeits)}
    standings = {one.bot: one for one in tournament.standings}
    films, left_out = films_of(tournament.highlights)
    write_page(
        path,
        "report.html",
        t=tournament,
        is_mixed=tournament.tables == "mixed",
        notes=tournament._notes,
        ladder=[standings[bot] for bot in tournament.entered if bot in standings],
        scale=_plots.Scale([one.rating_interval for one in tournament.standings]),
        heat=_plots.heat,
        histograms=_plots.histograms(tournament.score_histograms),
        first_forfeits=first_forfeits,
        sampled_deals=SAMPLED_DEALS,
        films=films,
        left_out=left_out,
    )
