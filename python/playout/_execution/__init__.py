"""The one road to games: tasks, and the executor that gets them done."""
