"""Plays what the variants still lack, a few variants at a time."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from playout._balance.budget import Budget
from playout._balance.claims import doubtful_seats
from playout._balance.experiments import Experiment, ExperimentTask, Failure, kinds_in
from playout._balance.ladder import GREEDY, PUPILS, RANDOM, SECOND, TRAINED, YARDSTICK, Ladder
from playout._balance.ledger import Ledger
from playout._balance.suspects import suspects_in
from playout._balance.training import USEFUL_THREADS, Pupil, games_of, trained
from playout._balance.variant import Variant
from playout._bots.ref import BotRef
from playout._execution.executor import TaskExecutor
from playout._model.game_ref import GameRef
from playout._model.trained import Model

LEAST_HANDICAP_GAMES = 1000
YARDSTICK_GAMES = 600
USUAL_KINDS = 16  # more share the games of so many
# For the progress: what a game costs, about.
QUICK_GAME, GAME, GAME_OF_TRAINING = 1, 30, 100


@dataclasses.dataclass
class Schedule:
    executor: TaskExecutor
    ladder: Ladder
    refs: Mapping[Variant, Mapping[str, BotRef]]  # of the bots that are not trained
    budget: Budget
    ledger: Ledger
    folder: Path | None
    progress: Callable[[int, int], object] | None

    def run(self, variants: Sequence[Variant]) -> None:
        self._steps = {one: self._expected_steps(one) for one in variants}
        self._done = Counter({one: self._steps[one] for one in variants if not self._lacks(one)})
        due = [one for one in variants if one not in self._done]
        self._done.update({one: self._steps_so_far(one) for one in due})
        self._report()
        size = self.executor.workers if self.executor.workers > USEFUL_THREADS else 1
        try:
            for first in range(0, len(due), size):
                self._study(due[first : first + size])
        finally:
            self.ledger.write()

    def _study(self, variants: Sequence[Variant]) -> None:
        refs = {
            one: {YARDSTICK: BotRef.of(YARDSTICK, one.game), **self.refs[one]} for one in variants
        }
        models: dict[Pupil, Model] = {}
        for experiments in self._first_experiments, self._further_experiments:
            wanted = [
                (one, each)
                for one in variants
                if not one.failure
                for each in experiments(one)
                if self._missing(one, each)
            ]
            needed = ((one, name) for one, each in wanted for name in self._pupils(each))
            pupils = [one for one in dict.fromkeys(needed) if one not in models]
            models |= trained(
                self.executor, pupils, self.budget.training, self.folder, self._on_training
            )
            for variant, name in pupils:
                refs[variant][name] = BotRef.of(models[variant, name].bot, variant.game, name)
            self._play(wanted, refs, models)
        for variant in variants:
            if variant.failure:
                self.ledger.add_failure(variant, self.ladder.bots)
            self._advance(variant, self._steps[variant])

    def _play(
        self,
        wanted: Sequence[tuple[Variant, Experiment]],
        refs: Mapping[Variant, Mapping[str, BotRef]],
        models: Mapping[Pupil, Model],
    ) -> None:
        by_game = {GameRef.of(variant.game): variant for variant in refs}
        wholes = [
            ExperimentTask(
                dataclasses.replace(self.executor.settings, game_ref=GameRef.of(variant.game)),
                tuple(refs[variant][name] for name in experiment.bots),
                self._missing(variant, experiment),
                experiment,
                variant.meddling._replace(slips=0.0)
                if RANDOM in experiment.bots
                else variant.meddling,
                models.get((variant, TRAINED)) if experiment.purpose == "self" else None,
            )
            for variant, experiment in wanted
        ]

        def is_wanted(task: ExperimentTask) -> bool:
            return not by_game[task.settings.game_ref].failure

        for task, outcome in self.executor.play(wholes, in_order=True, is_wanted=is_wanted):
            variant = by_game[task.settings.game_ref]
            if isinstance(outcome, Failure):
                variant.failure = variant.failure or outcome
            elif not variant.failure:
                self.ledger.add(variant, task.experiment, outcome.counts)
                self._advance(variant, len(task.deals) * _steps_of_deal(variant, task.experiment))

    def _pupils(self, experiment: Experiment) -> list[str]:
        is_judged = experiment.purpose == "self" and self.ladder.has_judge
        return [
            name for name in PUPILS if name in experiment.bots or (name == TRAINED and is_judged)
        ]

    def _first_experiments(self, variant: Variant) -> Iterator[Experiment]:
        yield from (Experiment("self", bot) for bot in self.ladder.sides)
        yield from (Experiment("ladder", *pair) for pair in self.ladder.pairs)

    def _further_experiments(self, variant: Variant) -> list[Experiment]:
        """They depend on what the first have shown."""
        game, kinds = variant.game, kinds_in(variant.game)
        suspects = suspects_in(game, variant.self_play(self.ladder.strong))
        experiments = []
        for bot in self.ladder.sides:
            for kind, name in enumerate(kinds.names):
                if variant.self_play(bot).usage_of(len(game.actions) + kind).offers:
                    experiments.append(Experiment("forbid", bot, name, kinds.actions_of(kind)))
            experiments += (each for one in suspects for each in one.experiments(bot))
        for suspect in suspects:
            experiments += suspect.members_forced(game, self.ladder.weak)
        if self.ladder.strong == TRAINED and variant.is_quick_to_search():
            experiments.append(Experiment("ladder", TRAINED, YARDSTICK))
        if doubtful_seats(variant, self.ladder):
            experiments.append(Experiment("self", SECOND))
        return list(dict.fromkeys(experiments))

    def _lacks(self, variant: Variant) -> bool:
        return not variant.failure and any(
            self._missing(variant, experiment)
            for experiments in (self._first_experiments, self._further_experiments)
            for experiment in experiments(variant)
        )

    def _missing(self, variant: Variant, experiment: Experiment) -> range:
        first = experiment.first_deal
        done = variant.counts[experiment].deals
        return range(first + done, first + self._deals(variant, experiment))

    def _deals(self, variant: Variant, experiment: Experiment) -> int:
        games = self.budget.games
        if experiment.purpose == "self":
            return games
        if experiment.purpose != "ladder":
            kinds = len(kinds_in(variant.game).names)
            games = max(games // 8, min(games, LEAST_HANDICAP_GAMES))
            games = games * USUAL_KINDS // max(kinds, USUAL_KINDS)
        elif experiment.subject == YARDSTICK and YARDSTICK not in self.ladder.bots:
            games = min(games, YARDSTICK_GAMES)
        return max(1, -(-games // variant.game.players))

    def _expected_steps(self, variant: Variant) -> int:
        kinds = len(kinds_in(variant.game).names)
        handicaps = [Experiment("forbid", bot) for bot in self.ladder.sides] * (kinds + 1)
        experiments = [*self._first_experiments(variant), *handicaps]
        pupils = {name for one in experiments for name in self._pupils(one)}
        training = sum(games_of(name, self.budget.training) for name in pupils)
        return training * GAME_OF_TRAINING + sum(
            self._deals(variant, one) * _steps_of_deal(variant, one) for one in experiments
        )

    def _steps_so_far(self, variant: Variant) -> int:
        counted = variant.counts.items()
        return sum(counts.deals * _steps_of_deal(variant, one) for one, counts in counted)

    def _on_training(self, variant: Variant, games: int) -> None:
        self._advance(variant, games * GAME_OF_TRAINING)

    def _advance(self, variant: Variant, steps: int) -> None:
        self._done[variant] = min(self._steps[variant], self._done[variant] + steps)
        self._report()

    def _report(self) -> None:
        if self.progress is not None:
            self.progress(self._done.total(), sum(self._steps.values()))


def _steps_of_deal(variant: Variant, experiment: Experiment) -> int:
    steps = QUICK_GAME if {RANDOM, GREEDY}.issuperset(experiment.bots) else GAME
    is_alone = experiment.purpose == "ladder" and experiment.subject in (RANDOM, GREEDY)
    return steps * (1 if is_alone or experiment.purpose == "self" else variant.game.players)
