"""What knows nothing of games: messages, numbers, specs, files, text and the terminal."""
