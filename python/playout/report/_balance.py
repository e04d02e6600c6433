"""The page of a balance study: a plot for each measure, with the variants across."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from playout._balance import wording
from playout._balance.experiments import kinds_in
from playout._balance.figures import QUANTILES, Figures
from playout._balance.grid import label_of
from playout._balance.ladder import RANDOM
from playout._balance.study import Study
from playout._base.paths import PathLike
from playout._base.text import with_interval
from playout.report._highlights import LONGEST_FILM, MAX_FILM_BYTES
from playout.report._pages import write_page
from playout.report._plots import Scale
from playout.report._viewer import Film, film_of

MOST_ACTIONS = 24  # of one kind
MOST_ACTION_CELLS = 6000
# The games that show a kind of finding best, and else the first.
TITLES_OF_FINDINGS = {"stall": "longest game", "runaway": "widest margin"}


class Mark(NamedTuple):
    side: str  # "weak" or "strong"
    slot: int
    value: float
    low: float
    high: float
    text: str
    box: tuple[float, float] | None = None  # the quartiles of a spread


class Cell(NamedTuple):
    """One variant's part of a plot. It has no marks if its rules fail."""

    slots: Sequence[str]
    marks: list[Mark]
    fair: float | None = None


class Plot(NamedTuple):
    name: str
    title: str
    note: str
    cells: list[Cell]
    scale: Scale
    unit: str = "%"
    is_joined: bool = False  # the marks of each side make a line


class Rows(NamedTuple):
    """A plot that lies on its side: a row for each kind or action, and a cell for each variant."""

    name: str
    title: str
    note: str
    rows: dict[str, list[list[Mark]]]
    scale: Scale
    unit: str


def write_study(study: Study, path: PathLike) -> None:
    films, links = _films(study)
    findings = []
    for finding, text in wording.grouped(study):
        own = links[study.variants.index(finding.options)]
        title = TITLES_OF_FINDINGS.get(finding.kind, "first game")
        findings.append((finding, text, own.get(title, next(iter(own.values()), None))))
    page = _Page(study)
    write_page(
        path,
        "balance.html",
        s=study,
        words=wording,
        labels=[[label_of({name: one[name]}) for name in one] for one in study.variants],
        findings=findings,
        sections=page.sections(),
        kinds=page.kinds(),
        actions=page.actions(),
        films=films,
        links=links,
    )


def _films(study: Study) -> tuple[list[Film], list[dict[str, int]]]:
    """Those that fit, and by variant and title their numbers. Each variant's first comes first."""
    places = {game: place for place, game in enumerate(study._games)}
    titles = list(dict.fromkeys(one.title for one in study.highlights))
    films: list[Film] = []
    links: list[dict[str, int]] = [{} for _ in places]
    size = 0
    for one in sorted(study.highlights, key=lambda one: titles.index(one.title)):
        record, place = one.record, places[one.record.game]
        if size < MAX_FILM_BYTES and len(record.moves) <= LONGEST_FILM:
            links[place][one.title] = len(films)
            name = ": ".join(filter(None, [label_of(study.variants[place]), one.title]))
            films.append(film_of(record, f"{name} ({', '.join(map(str, record.scores))})"))
            size += len(films[-1].data)
    return films, links


class _Page:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._sides = {"weak": study.weak, "strong": study.strong}
        self._variants = list(zip(study._games, study._figures, strict=True))

    def sections(self) -> dict[str, list[Plot]]:
        if not any(self._study._figures):
            return {}
        endings = [self._seats(), *map(self._spread, ("length", "margin")), self._draws()]
        tension = [plot for plot in [self._tension()] if any(cell.marks for cell in plot.cells)]
        return {"Seats and endings": endings, "Skill, luck and tension": self._ladder() + tension}

    def kinds(self) -> list[Rows]:
        names = dict.fromkeys(name for game, _ in self._variants for name in kinds_in(game).names)
        shown = (figures.items() for figures in self._study._figures)
        if not any(key[0] == "kind_offered" and one[0] for some in shown for key, one in some):
            return []  # no kind is ever offered beside another
        offered = "Times in a game, beside another kind."
        taken = "Of the times that it was offered."
        lost = "The win share that one seat loses if it may not take the kind, unless it must."
        found = [
            self._rows("kind_offered", "Offered", offered, names, unit=""),
            self._rows("kind_taken", "Taken", taken, names),
            self._rows("loss_if_forbidden", "Missed if it is forbidden", lost, names),
        ]
        return [one for one in found if one.rows]

    def actions(self) -> dict[str, list[Rows]]:
        """By a title, for each kind that has several. Of a large kind, the most offered."""
        offers: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for game, figures in self._variants:
            kinds = kinds_in(game)
            for action, number in enumerate(kinds.of_action):
                name = game.action_name(action)
                if figure := figures.get(("action_offered", self._study.strong, name)):
                    offers[kinds.names[number]][name] += round(figure[0] * self._study.games)
        most = min(MOST_ACTIONS, MOST_ACTION_CELLS // (len(self._variants) * max(1, len(offers))))
        found = {}
        for kind, counts in offers.items():
            common = {name for name, times in counts.most_common(most) if times}
            names = [name for name in counts if name in common]
            part = f"the {len(names)} most offered of " * (len(names) < len(counts))
            if len(names) > 1:
                found[f"{kind}: {part}{len(counts):,} actions"] = [
                    self._rows("action_offered", "Offered", "Times in a game.", names, unit=""),
                    self._rows("action_taken", "Taken", "Of those times.", names),
                ]
        return found

    def _seats(self) -> Plot:
        cells = [
            Cell(
                [str(seat) for seat in range(game.players)],
                self._marks(figures, "seat", range(game.players), "seat {}"),
                100 / game.players,
            )
            for game, figures in self._variants
        ]
        return _plot("seats", "Wins by seat", "The dashed line is a fair share.", cells, [])

    def _draws(self) -> Plot:
        cells = [Cell([""], self._marks(one, "draws", [None])) for _, one in self._variants]
        return _plot("draws", "Draws", "Games in which the win is shared.", cells, [0, 5])

    def _spread(self, measure: str) -> Plot:
        def mark(figures: Figures, side: str, bot: str) -> Mark:
            low, lower, middle, upper, high = (
                figures[f"{measure}_quantile", bot, part][0] for part in QUANTILES
            )
            mean, *ends = figures[measure, bot, None]
            text = "{}: median {:,}, mean {} ({})".format(bot, middle, *with_interval(mean, ends))
            return Mark(side, 0, middle, low, high, text, (lower, upper))

        cells = [
            Cell([""], [mark(figures, *side) for side in self._sides.items() if figures])
            for _, figures in self._variants
        ]
        title = "Length" if measure == "length" else "Winning margin"
        note = "The median, half of the games, and nine in ten."
        return _plot(measure, title, note, cells, [0])._replace(unit="")

    def _ladder(self) -> list[Plot]:
        study = self._study
        *lower, strong = study.bots
        above = [bot for bot in study.bots if bot != RANDOM]

        def marks(figures: Figures, measure: str, pairs: Iterable[tuple[str, str]]) -> list[Mark]:
            sides = {bot: side for side, bot in self._sides.items()}
            return [
                _mark(sides.get(bot, "other"), slot, f"{bot} among {rival}", found)
                for slot, (bot, rival) in enumerate(pairs)
                if (found := figures.get((measure, bot, rival)))
            ]

        skill, luck = [], []
        for game, figures in self._variants:
            fair = 100 / game.players
            won = marks(figures, "ladder", ((bot, RANDOM) for bot in above))
            lost = marks(figures, "weaker_wins", ((strong, bot) for bot in lower))
            skill.append(Cell(above, won, fair))
            luck.append(Cell(lower, lost, 100 - fair))
        alone = "One seat of each bot, among random ones. Without skill, all lie on the line."
        weaker = "All other seats together, against one seat of the strong bot."
        return [
            _plot("skill", "Skill: wins against random", alone, skill, [100]),
            _plot("upsets", "Luck: the weaker bot still wins", weaker, luck, [0]),
        ]

    def _tension(self) -> Plot:
        cells = []
        for game, figures in self._variants:
            stages = sorted({of for measure, _, of in figures if measure == "favourite"})
            slots = [{0: "0", 0.5: "½"}.get(stage, "") for stage in stages]
            marks = self._marks(figures, "favourite", stages, "after {:.0%} of a game")
            cells.append(Cell(slots, marks, 100 / game.players))
        note = "From the first move to nine tenths of a game. A model says who the favourite is."
        plot = _plot("tension", "Tension: the favourite wins", note, cells, [100])
        return plot._replace(is_joined=True)

    def _marks(
        self, figures: Figures, measure: str, of: Iterable[Any], label: str = "", scale: int = 100
    ) -> list[Mark]:
        return [
            _mark(side, slot, ", ".join(filter(None, [bot, label.format(one)])), found, scale)
            for slot, one in enumerate(of)
            for side, bot in self._sides.items()
            if (found := figures.get((measure, bot, one)))
        ]

    def _rows(
        self, measure: str, title: str, note: str, names: Iterable[str], unit: str = "%"
    ) -> Rows:
        scale = 100 if unit else 1
        rows = {
            name: [self._marks(one, measure, [name], "{}", scale) for _, one in self._variants]
            for name in names
        }
        rows = {name: cells for name, cells in rows.items() if any(cells)}
        marks = (cell for cells in rows.values() for cell in cells)
        return Rows(measure, title, note, rows, Scale([*_spans(marks), (0, 0)], ticks=3), unit)


def _mark(side: str, slot: int, label: str, figure: Sequence[float], scale: int = 100) -> Mark:
    value, low, high = figure
    text = "{}: {} ({})".format(label, *with_interval(value, (low, high), percent=scale > 1))
    return Mark(side, slot, scale * value, scale * low, scale * high, text)


def _spans(cells: Iterable[list[Mark]]) -> Iterator[tuple[float, float]]:
    return ((mark.low, min(mark.high, 1e18)) for marks in cells for mark in marks)


def _plot(name: str, title: str, note: str, cells: list[Cell], shown: Iterable[float]) -> Plot:
    """Its scale holds the values that are to be `shown`, too."""
    fair = [cell.fair for cell in cells if cell.fair is not None]
    spans = [*_spans(cell.marks for cell in cells), *((one, one) for one in (*fair, *shown))]
    return Plot(name, title, note, cells, Scale(spans))
