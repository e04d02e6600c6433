"""A grid of seats, and a helper method."""

from playout.rules import Chance, Offer, Rules, Seat, action

ROWS, COLUMNS = 6, 7
EMPTY = -1
SLOPES = [(0, 1), (1, 0), (1, 1), (1, -1)]


class ConnectFour(Rules):
    """Drop discs into a grid, and be the first with four in a line."""

    grid = Seat(start=EMPTY)[COLUMNS, ROWS]  # row 0 is the bottom
    winner = Seat(start=EMPTY)

    def legal(self, seat: int, offer: Offer) -> None:
        for column in range(COLUMNS):
            if self.grid[column][ROWS - 1] == EMPTY:
                offer.drop(column)

    @action(column=range(COLUMNS))
    def drop(self, seat: int, column: int, chance: Chance) -> None:
        row = ROWS - self.grid[column].count(EMPTY)
        self.grid[column][row] = seat
        for right, up in SLOPES:
            ahead = self.discs_beyond(seat, column, row, right, up)
            behind = self.discs_beyond(seat, column, row, -right, -up)
            if behind + 1 + ahead >= 4:
                self.winner = seat
        self.over = self.winner == seat or all(discs[ROWS - 1] != EMPTY for discs in self.grid)
        self.turn = 1 - seat

    def discs_beyond(self, seat: int, column: int, row: int, right: int, up: int) -> int:
        """How many of the seat's discs follow this place without a gap."""
        for found in range(3):
            column, row = column + right, row + up
            if not (0 <= column < COLUMNS and 0 <= row < ROWS) or self.grid[column][row] != seat:
                return found
        return 3

    def score(self, seat: int) -> int:
        return 1 if seat == self.winner else 0
