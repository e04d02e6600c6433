"""Which highlighted games a page shows, and under what titles."""

from playout.arena._results import Highlight
from playout.report._viewer import Film, film_of

MAX_FILMS = 40
LONGEST_FILM = 1500  # moves
MAX_FILM_BYTES = 1_500_000  # no game is added once those in the page are this large together


def films_of(highlights: list[Highlight]) -> tuple[list[Film], int]:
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
