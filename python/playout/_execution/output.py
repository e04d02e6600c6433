"""What the bots of a run print in their processes: kept apart, and bounded."""

import contextlib
import sys
import threading
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from playout._base.text import file_stem, printable

OnOutput: TypeAlias = Callable[[str, bytes], object]  # the bot's name, and what it has printed

OUTPUT_FILES = "output/*.txt"  # within a run's folder
MAX_OUTPUT_BYTES = 2**16  # for each bot
_CUT = f"\n[only the first {MAX_OUTPUT_BYTES // 1024} KiB of output are kept]\n".encode()


class Printed:
    """Keeps what a task's bots print elsewhere, to send along with its result."""

    def __init__(self) -> None:
        self._by_bot: dict[str, bytes] = {}
        self._lock = threading.Lock()

    def add(self, bot: str, more: bytes) -> None:
        with self._lock:
            if len(kept := self._by_bot.get(bot, b"")) <= MAX_OUTPUT_BYTES:
                self._by_bot[bot] = kept + more

    def take(self) -> dict[str, bytes]:
        with self._lock:
            taken, self._by_bot = self._by_bot, {}
        return taken


def output_file(out: Path, bot: str) -> Path:
    return out / OUTPUT_FILES.replace("*", file_stem(bot))


class Output:
    """Writes it to a file for each bot in `folder`, or else to stderr after the bot's name."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self._sizes: Counter[str] = Counter()
        self._open_lines: dict[str, bytes] = {}
        self._lock = threading.Lock()

    def add(self, bot: str, printed: bytes) -> None:
        # No bot is to blame for a full disk or a closed stream, and no result depends on this.
        with self._lock, contextlib.suppress(OSError, ValueError):
            path = self.folder and output_file(self.folder, bot)
            if path and bot not in self._sizes and path.exists():
                self._sizes[bot] = path.stat().st_size
            room = MAX_OUTPUT_BYTES - self._sizes[bot]
            self._sizes[bot] += len(printed)
            if room < 0:
                return
            kept = printed[:room] + _CUT if len(printed) > room else printed
            if path:
                path.parent.mkdir(exist_ok=True)
                with path.open("ab") as file:
                    file.write(kept)
            else:
                *lines, self._open_lines[bot] = (self._open_lines.get(bot, b"") + kept).split(b"\n")
                _show(bot, lines)

    def close(self) -> None:
        with self._lock, contextlib.suppress(OSError, ValueError):
            for bot, line in self._open_lines.items():
                _show(bot, [line] if line else [])


def _show(bot: str, lines: list[bytes]) -> None:
    texts = (f"[{bot}] {line.decode(errors='replace').rstrip()}".expandtabs() for line in lines)
    if sys.stderr is not None:
        sys.stderr.write("".join(f"{printable(text)}\n" for text in texts))
