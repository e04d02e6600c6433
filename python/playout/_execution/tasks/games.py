"""Games with the same bots in the same seats, for `simulate`, `collect` and `tune`."""

from dataclasses import dataclass
from typing import ClassVar

from playout._execution.host import Host
from playout._execution.play.simulation import Simulated, Simulation
from playout._execution.task import Attempt, DealsTask


@dataclass(frozen=True, kw_only=True)
class GamesTask(DealsTask[Simulated]):
    """Its bots are by seat. The flags say what is kept of each game."""

    deals_per_thread: ClassVar[int] = 4
    uses_threads: ClassVar[bool] = True

    per_game: bool = False
    final_views: bool = False
    moves: bool = False

    def do(self, host: Host, attempt: Attempt) -> Simulated:
        run, game = self.settings, self.settings.game
        kept = self.per_game, self.final_views, self.moves
        simulation = Simulation(game, run.seed, run.start, *kept, run.explore)
        seated = host.players(self.bots, game)
        threads = host.threads if self.uses_threads else 1
        return simulation.play(seated, self.deals, threads, host.progress)
