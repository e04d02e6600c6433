"""How GOPS is shown."""

MOVES_ARE_PUBLIC = True
