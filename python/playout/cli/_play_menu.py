"""Asks a person for a move, one short question after another."""

import difflib
import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from rich.columns import Columns
from rich.text import Text

from playout._base import streams
from playout._base.messages import shown
from playout._base.terminal import console
from playout._base.text import printable
from playout._games.menu import Choice, Route, Routes
from playout._model.game import Game
from playout.cli._records import show, tinted
from playout.errors import BotError, InputError

HELP = """\
Type what stands before a choice, or the start of its name. Several answers may
share a line. A move's full name, such as {example!r}, works at any step.
  back        the question before          board   the position again
  undo        take back your last move     help    this text
  hint [BOT]  the moves that a bot likes   quit    leave the game
  save FILE   keep the game, to go on"""

_LONGEST_LABEL = 6  # in words
_MOST_WORDS = 50
_MOST_UNSEEN_QUESTIONS = 100  # for one move


class QuitError(Exception):
    """The person does not want to play on."""


class _UnclearError(Exception):
    """What was typed names no choice; the message says so."""


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("_", " ").replace(",", " ").replace("$", "").split())


def _spending(names: Iterable[str]) -> str:
    return "spends " + " and ".join(sorted(names))


def _notes(choice: Choice) -> str:
    spending = _spending(choice.spends) if choice.spends else ""
    return ", ".join(filter(None, [choice.note, spending]))


def _typed_lines() -> Iterator[str]:
    """Once nobody reads the questions, only a script goes on, and only while it makes moves."""
    for asked in itertools.count():
        sys.stdout.flush()
        if streams.has_reader_left() and (sys.stdin.isatty() or asked >= _MOST_UNSEEN_QUESTIONS):
            raise QuitError
        yield input("> ")


class Menu:
    """Each of the `commands` gets the rest of the line that starts with its name."""

    def __init__(
        self, game: Game, routes: Routes, board: str, commands: Mapping[str, Callable[[str], None]]
    ) -> None:
        self._commands = commands
        self._game = game
        self._routes = routes
        self._board = board
        self._by_name = {_plain(game.action_name(move)): route for route, move in routes.items()}

    def ask(self) -> int:
        """The action that the person chooses."""
        route = self._chosen_route()
        if spent := [name for choice in route for name in choice.spends]:
            print(f"That {_spending(spent)}.")  # who types a whole move sees no notes
        return self._routes[route]

    def _chosen_route(self) -> Route:
        answers = self._past_forced(())
        self._show(answers)
        lines = _typed_lines()
        while True:
            typed = next(lines).strip()
            line = _plain(typed)
            if line in self._by_name:
                return self._by_name[line]
            if line in ("q", "quit", "exit"):
                raise QuitError
            if line in ("?", "help"):
                print(HELP.format(example=self._game.action_name(min(self._routes.values()))))
            elif command := self._commands.get(line.partition(" ")[0]):
                try:
                    command(" ".join(typed.split(maxsplit=1)[1:]))
                except (InputError, BotError, OSError) as error:  # the game must not be lost
                    print(printable("; ".join(str(error).splitlines())))
                    continue
                except KeyboardInterrupt:
                    print(" Stopped.")
            elif line == "board":
                show(tinted(self._game, f"{self._board}\n"))
            elif line == "back":
                if (earlier := self._question_before(answers)) is None:
                    print("This is the first question; undo takes back your last move.")
                else:
                    answers = earlier
            elif line:
                try:
                    answers = self._answered(answers, line.split()[:_MOST_WORDS])
                except _UnclearError as error:
                    print(printable(str(error)))
                    continue
                if answers in self._routes:
                    return answers
            self._show(answers)

    def _choices(self, answers: Route) -> dict[str, Choice]:
        depth = len(answers)
        routes = (route for route in self._routes if route[:depth] == answers)
        found = dict.fromkeys(route[depth] for route in routes if len(route) > depth)
        ordered = sorted(found, key=lambda choice: (len(choice.key), choice.key))
        return {choice.key or str(number): choice for number, choice in enumerate(ordered, start=1)}

    def _past_forced(self, answers: Route) -> Route:
        """Skips questions with one answer, unless it has a picture or a note to be seen."""
        while len(choices := list(self._choices(answers).values())) == 1:
            if choices[0].picture or _notes(choices[0]):
                break
            answers += (choices[0],)
        return answers

    def _matching(self, answers: Route, text: str, is_seen: bool = True) -> list[Choice]:
        """In a list that was not shown, `play 3` is the card 3h, and never the third card."""
        choices = self._choices(answers)
        has_digits = any(choice.label[:1].isdigit() for choice in choices.values())
        if text in choices and (is_seen or choices[text].key or not has_digits):
            return [choices[text]]
        named = [choice for choice in choices.values() if _plain(choice.label) == text]
        return named or [one for one in choices.values() if _plain(one.label).startswith(text)]

    def _answered(self, answers: Route, words: list[str]) -> Route:
        """Reads the words as the next answers, or failing that as a move from its start."""
        try:
            return self._follow(answers, words)
        except _UnclearError:
            if words[0].isdigit() or not answers or not self._matching((), words[0]):
                raise
            return self._follow((), words)

    def _follow(self, answers: Route, words: list[str]) -> Route:
        shown_at = answers
        while words:
            for count in range(min(len(words), _LONGEST_LABEL), 0, -1):
                matches = self._matching(answers, " ".join(words[:count]), answers == shown_at)
                if len(matches) == 1:
                    answers, words = (*answers, matches[0]), words[count:]
                    break
            else:
                if words[0].isdigit() or self._past_forced(answers) == answers:
                    raise self._unclear(answers, words, answers == shown_at)
                answers = self._past_forced(answers)
        return self._past_forced(answers)

    def _question_before(self, answers: Route) -> Route | None:
        earlier = (answers[:depth] for depth in reversed(range(len(answers))))
        return next((route for route in earlier if self._past_forced(route) == route), None)

    def _unclear(self, answers: Route, words: Sequence[str], is_seen: bool) -> _UnclearError:
        choices = self._choices(answers)
        if not choices:
            return _UnclearError(f"The move was complete before {shown(' '.join(words))}.")
        named = (key if is_seen else one.key or one.label or key for key, one in choices.items())
        keys = ", ".join(named) + ", or help"
        if self._matching(answers, words[0], is_seen):
            return _UnclearError(f"{shown(words[0])} fits several choices; type {keys}.")
        labels = [choice.label for choice in choices.values()]
        nearest = difflib.get_close_matches(words[0][:80], labels, n=1)
        hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
        return _UnclearError(f"{shown(' '.join(words))} is not a choice{hint}; type {keys}.")

    def _show(self, answers: Route) -> None:
        choices = self._choices(answers)
        question = next(iter(choices.values())).question
        if not any(choice.label or choice.picture or _notes(choice) for choice in choices.values()):
            show(Text.assemble((question, "bold"), " ", (printable(" ".join(choices)), "cyan")))
            return
        show(question, "bold")
        width = max(map(len, choices))
        entries = [self._entry(key.rjust(width), choice) for key, choice in choices.items()]
        has_pictures = any(choice.picture for choice in choices.values())
        if has_pictures or len(entries) > 10:
            screen = console()
            columns = Columns(entries, padding=(has_pictures, 3), column_first=not has_pictures)
            screen.print(columns, width=min(screen.width, 100))
        else:
            show(Text("\n").join(entries))

    def _entry(self, key: str, choice: Choice) -> Text:
        label = tinted(self._game, printable(choice.label))
        entry = Text.assemble((f" {printable(key)})", "cyan"), " ", label)
        if notes := _notes(choice):
            entry.append(f" ({notes})", "dim")
        for line in choice.picture.splitlines():
            entry += tinted(self._game, f"\n {line}")
        return entry
