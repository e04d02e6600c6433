"""The `playout` command. Its flags are promised; the Python names in this package are not."""

from playout.cli._app import main

__all__ = ["main"]
