"""What knows nothing of games: errors, numbers, specs, files, text and the terminal."""
