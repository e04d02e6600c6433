"""From whatever a user gives as a bot to a player that is ready for a game."""
