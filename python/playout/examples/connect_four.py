"""A grid of seats, and a helper method."""

from playout.rules import Chance, Offer, Rules, Seat, action

ROWS, COLUMNS = 6, 7
EMPTY = -1
SLOPES = [(0, 1), (1, 0), (1, 1), (1, -1)]


class ConnectFour(Rules):
    """Drop discs into a grid, and be the first with four in a line."""

    grid = Seat(start=EMPTY)[ROWS, COLUMNS]  # row 0 is the top
    winner = Seat(start=EMPTY)

    def legal(self, seat: int, offer: Offer) -> None:
        for column in range(COLUMNS):
            if self.grid[0][column] == EMPTY:
                offer.drop(column)

    @action(column=range(COLUMNS))
    def drop(self, seat: int, column: int, chance: Chance) -> None:
        row = ROWS - 1
        while self.grid[row][column] != EMPTY:
            row -= 1
        self.grid[row][column] = seat
        for down, right in SLOPES:
            ahead = self.discs_beyond(seat, row, column, down, right)
            behind = self.discs_beyond(seat, row, column, -down, -right)
            if behind + 1 + ahead >= 4:
                self.winner = seat
        self.over = self.winner == seat or EMPTY not in self.grid[0]
        self.turn = 1 - seat

    def discs_beyond(self, seat: int, row: int, column: int, down: int, right: int) -> int:
        """How many of the seat's discs follow this place without a gap."""
        for found in range(3):
            row, column = row + down, column + right
            if not (0 <= row < ROWS and 0 <= column < COLUMNS) or self.grid[row][column] != seat:
                return found
        return 3

    def score(self, seat: int) -> int:
        return 1 if seat == self.winner else 0
