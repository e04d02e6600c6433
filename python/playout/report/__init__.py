"""Self-contained HTML pages. A result's `report` and `Record.save_html` write them."""
