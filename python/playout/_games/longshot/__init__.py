"""How Long Shot is shown."""

MOVES_ARE_PUBLIC = True
