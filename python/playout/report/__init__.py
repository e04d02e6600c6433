"""Self-contained HTML pages. `Tournament.report` and `Record.save_html` write them."""
