"""How Copenhagen is shown."""

MOVES_ARE_PUBLIC = True
