"""Self-contained HTML pages. `Tournament.report` and `Record.save_html` write them."""

from ._report import write_report

__all__ = ["write_report"]
