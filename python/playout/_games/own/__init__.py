"""How the games that users write are shown: all of it follows from what they declare."""
