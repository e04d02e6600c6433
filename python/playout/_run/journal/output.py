"""What each bot of a run has printed."""

from pathlib import Path

from playout._base.text import file_stem


def output_file(out: Path, bot: str) -> Path:
    return out / "output" / f"{file_stem(bot)}.txt"
