"""`simulate`, `collect`, `replay` and `advise`, and the tasks that judge or replay games."""
