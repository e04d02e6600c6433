"""The ways in which a bot can fail."""

from typing import Literal, TypeAlias

Cause: TypeAlias = Literal["error", "illegal", "timeout", "crash", "memory"]


class NamedFailure(Exception):
    """One that is no Python error of the bot's. `problem` says it in words that follow the bot's
    name, and `details` stand in for a traceback."""

    def __init__(self, cause: Cause, problem: str, details: str = "") -> None:
        super().__init__(cause, problem, details)
        self.cause = cause
        self.problem = problem
        self.details = details

    @property
    def is_void(self) -> bool:
        """Whether the move may not fail again: a program's fault may lie in an earlier game."""
        return self.cause != "illegal"

    def __str__(self) -> str:
        return f"it {self.problem}\n{self.details}".rstrip()
