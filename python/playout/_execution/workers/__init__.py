"""Jobs, and the processes that do them so that a bot's crash or hang costs one game."""
