"""Self-contained HTML pages: the report of a tournament, and the viewer of one game."""
