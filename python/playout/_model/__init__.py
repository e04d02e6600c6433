"""Games, states, records and results."""
