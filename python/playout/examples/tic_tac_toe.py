"""An action with two parameters."""

from playout.rules import Chance, Offer, Rules, Seat, action

EMPTY = -1


class TicTacToe(Rules):
    """Mark three squares in a line."""

    grid = Seat(start=EMPTY)[3, 3]
    winner = Seat(start=EMPTY)

    def legal(self, seat: int, offer: Offer) -> None:
        for row in range(3):
            for column in range(3):
                if self.grid[row][column] == EMPTY:
                    offer.mark(row, column)

    @action(row=range(3), column=range(3))
    def mark(self, seat: int, row: int, column: int, chance: Chance) -> None:
        grid = self.grid
        grid[row][column] = seat
        if (
            grid[row].count(seat) == 3
            or all(grid[i][column] == seat for i in range(3))
            or all(grid[i][i] == seat for i in range(3))
            or all(grid[i][2 - i] == seat for i in range(3))
        ):
            self.winner = seat
        self.over = self.winner == seat or not any(EMPTY in line for line in grid)
        self.turn = 1 - seat

    def score(self, seat: int) -> int:
        return 1 if seat == self.winner else 0
