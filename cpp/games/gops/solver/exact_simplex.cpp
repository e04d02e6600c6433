// The fallback for a matrix game that the fast simplex gets wrong. It pivots in whole numbers, so
// nothing is rounded, and by Bland's rule, so it cannot cycle.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "games/gops/solver/big_integer.hpp"
#include "games/gops/solver/plain_matrix.hpp"

namespace playout::gops::solver {
namespace {

// Payoffs become multiples of 1 / kUnit, which moves them by far less than kMostGap. Every cell is
// then a determinant of at most 630 bits, and the product of two fits a BigInteger.
constexpr double kUnit = 0x1p36;
constexpr double kWidestRange = 1000;

// By long division, for a fraction of at most 1.
double quotient(BigInteger rest, const BigInteger& divisor) {
  if (!rest.is_positive()) return 0;
  std::uint64_t bits = 0;
  int places = -1;
  for (; bits >> 63 == 0; ++places) {
    const BigInteger less = rest - divisor;
    bits = bits << 1 | (less.is_negative() ? 0 : 1);
    rest = BigInteger(2) * (less.is_negative() ? rest : less);
  }
  return std::ldexp(static_cast<double>(bits), -places);
}

// The same linear program as the fast simplex, with every cell over one denominator. Labels below
// `columns_` are the columns' weights, and the others the rows' slacks.
class ExactTableau {
 public:
  ExactTableau(int rows, int columns) : rows_(rows), columns_(columns) {
    for (int i = 0; i < rows_; ++i) cells_[i][columns_] = BigInteger(1);
    std::fill_n(cells_[rows_].begin(), columns_, BigInteger(-1));
    std::iota(column_labels_.begin(), column_labels_.end(), 0);
    std::iota(row_labels_.begin(), row_labels_.end(), columns_);
  }

  // False for payoffs that no game has.
  bool load(const PlainMatrix& game) {
    double low = game.payoff[0][0];
    for (int i = 0; i < rows_; ++i) {
      for (int j = 0; j < columns_; ++j) low = std::min(low, game.payoff[i][j]);
    }
    for (int i = 0; i < rows_; ++i) {
      for (int j = 0; j < columns_; ++j) {
        const double excess = game.payoff[i][j] - low;
        if (!(excess <= kWidestRange)) return false;
        cells_[i][j] = BigInteger(static_cast<std::int64_t>(std::round(excess * kUnit) + kUnit));
      }
    }
    return true;
  }

  void optimise() {
    for (int column = entering_column(); column >= 0; column = entering_column()) {
      pivot(leaving_row(column), column);
    }
  }

  void read_mixes(PlainMatrix& game) const {
    for (int i = 0; i < rows_; ++i) game.row_mix[i] = 0;
    for (int j = 0; j < columns_; ++j) {
      game.column_mix[j] = 0;
      const int row = column_labels_[j] - columns_;
      if (row >= 0) game.row_mix[row] = quotient(cells_[rows_][j], denominator_);
    }
    for (int i = 0; i < rows_; ++i) {
      const int column = row_labels_[i];
      if (column >= columns_) continue;
      game.column_mix[column] = quotient(cells_[i][columns_], denominator_);
    }
  }

 private:
  int entering_column() const {
    int best = -1;
    for (int j = 0; j < columns_; ++j) {
      if (!cells_[rows_][j].is_negative()) continue;
      if (best < 0 || column_labels_[j] < column_labels_[best]) best = j;
    }
    return best;
  }

  // There is one, because positive payoffs bound the program.
  int leaving_row(int column) const {
    const auto is_tighter = [&](int a, int b) {
      const BigInteger gap =
          cells_[a][columns_] * cells_[b][column] - cells_[b][columns_] * cells_[a][column];
      return gap == BigInteger() ? row_labels_[a] < row_labels_[b] : gap.is_negative();
    };
    int best = -1;
    for (int i = 0; i < rows_; ++i) {
      if (cells_[i][column].is_positive() && (best < 0 || is_tighter(i, best))) best = i;
    }
    return best;
  }

  // The old denominator divides each new cell exactly (Bareiss).
  void pivot(int row, int column) {
    const int twos = denominator_.trailing_zeros();
    const BigInteger inverse = (denominator_ >> twos).inverse();
    const BigInteger pivot = std::exchange(cells_[row][column], denominator_);
    for (int i = 0; i <= rows_; ++i) {
      if (i == row) continue;
      const BigInteger factor = std::exchange(cells_[i][column], BigInteger());
      for (int j = 0; j <= columns_; ++j) {
        cells_[i][j] = ((pivot * cells_[i][j] - cells_[row][j] * factor) >> twos) * inverse;
      }
    }
    denominator_ = pivot;
    std::swap(row_labels_[row], column_labels_[column]);
  }

  int rows_;
  int columns_;
  std::array<std::array<BigInteger, kMaxCards + 1>, kMaxCards + 1> cells_{};
  BigInteger denominator_{1};
  ByCard<int> row_labels_{};
  ByCard<int> column_labels_{};
};

}  // namespace

void solve_exactly(PlainMatrix& game) {
  ExactTableau tableau(game.rows, game.columns);
  if (tableau.load(game)) tableau.optimise();
  tableau.read_mixes(game);
}

}  // namespace playout::gops::solver
