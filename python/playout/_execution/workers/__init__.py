"""The processes in which Python bots play, so that a crash or a hang costs one game."""
