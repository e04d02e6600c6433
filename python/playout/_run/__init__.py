"""The calls that play games outside the arena: `simulate`, `collect`, `replay` and `advise`."""
