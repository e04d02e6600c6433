"""What `playout.balance` gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from playout._balance import wording
from playout._base.paths import PathLike
from playout._base.pickling import pickled_as
from playout._model.game import Game
from playout._model.notebooks import HtmlTable, notebook_html
from playout.arena._plain_data import plain, plain_result
from playout.arena._results import Highlight

if TYPE_CHECKING:
    from playout._balance.figures import Figures

_COLUMNS = "measure", "bot", "of", "number", "value", "low", "high"


@pickled_as("playout:Finding")
@dataclass(frozen=True, kw_only=True)
class Finding:
    """Something about one variant that its designer should know."""

    # "seat", "luck", "runaway", "unused_action", "dominant_action", "draws", "stall" or "rules"
    kind: str
    options: dict[str, Any]  # the variant's values of the options that vary
    text: str  # in plain sentences, with the figures
    subject: str = ""  # the seat, kind, actions or error that it is about, if any
    agrees: bool | None = None  # whether the weak bot shows it too; None if none could be asked
    position: dict[str, Any] | None = None  # in which the rules have failed, for `game.from_dict`

    def __str__(self) -> str:
        return self.text


@pickled_as("playout:Study")
@dataclass(frozen=True, repr=False, kw_only=True)
class Study:
    """How balanced a game is. Get one from `playout.balance`, and print it for its findings."""

    game: Game  # as it was given
    variants: list[dict[str, Any]]  # for each, its values of the options that vary
    bots: tuple[str, ...]  # the names of those on the ladder, the weakest first
    weak: str  # the name of the weak bot
    strong: str  # and of the strong one, which the findings go by
    seed: int  # the same seed gives the same study
    games: int  # of each bot against itself, in each variant
    training: int  # the games from which the model of each variant has learned
    findings: list[Finding]  # by kind, the gravest first
    notes: list[str]  # on how the figures came about, where that is not as usual
    highlights: list[Highlight]  # of each variant, a few games of the strong bot against itself
    _games: list[Game]  # by variant
    _figures: list[Figures]  # by variant; one whose rules fail has none

    def table(self) -> list[dict[str, Any]]:
        """A row for each figure, as `pandas.DataFrame` takes them.

        It has the options that vary, the `measure`, the `bot`, the name that it is `of` or else a
        `number`, its `value`, and the `low` and `high` ends of a 95 % interval. An option of such
        a name gets "option_" in front.
        """
        rows: list[dict[str, Any]] = []
        for options, figures in zip(self.variants, self._figures, strict=True):
            own = {"option_" * (name in _COLUMNS) + name: one for name, one in options.items()}
            for (measure, bot, about), figure in figures.items():
                of, number = (about, None) if isinstance(about, str) else (None, about)
                cells = measure, bot, of, number, *map(float, figure)
                rows.append(own | dict(zip(_COLUMNS, cells, strict=True)))
        return rows

    def report(self, path: PathLike) -> None:
        """Writes one self-contained HTML page, with the findings, plots and replays."""
        from playout.report._balance import write_study  # a later layer

        write_study(self, path)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, which `playout balance --json` prints."""
        return plain_result(self, without=["highlights"]) | {"table": plain(self.table())}

    def _repr_html_(self) -> str:
        table = HtmlTable(*wording.summary_table(self))
        return notebook_html(wording.title(self), table, notes=wording.verdicts(self))

    def __str__(self) -> str:
        return "\n".join([wording.title(self), *(f"- {one}" for one in wording.verdicts(self))])

    def __repr__(self) -> str:
        found = wording.counted(len(self.findings), "finding")
        variants = wording.counted(len(self.variants), "variant")
        return f"<playout.Study of {self.game}: {found} in {variants}, seed {self.seed}>"
