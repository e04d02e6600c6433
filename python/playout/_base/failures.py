"""The ways in which a bot can fail."""

from typing import Literal, TypeAlias

Cause: TypeAlias = Literal["error", "illegal", "timeout", "crash", "memory"]

OVERRUNS = ("timeout", "memory")  # they depend on more than the game


class NamedFailure(Exception):
    """One that is no Python error of the bot's. `problem` says it in words that follow the bot's
    name, and `details` stand in for a traceback."""

    def __init__(self, cause: Cause, problem: str, details: str = "") -> None:
        super().__init__(cause, problem, details)
        self.cause = cause
        self.problem = problem
        self.details = details

    def __str__(self) -> str:
        return f"it {self.problem}\n{self.details}".rstrip()
