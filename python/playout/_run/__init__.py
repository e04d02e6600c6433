"""Playing games: at tables in this process, and as jobs in others."""
