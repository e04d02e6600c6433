#include "games/gops/solver/matrix_game.hpp"

#include <cstdint>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "games/gops/solver/plain_matrix.hpp"

namespace playout::gops::solver {
namespace {

using Indexes = decltype(Lanes{} < Lanes{});

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kLeastGain = 1e-12;
constexpr double kLeastPivot = 1e-9;
constexpr int kMostPivots = 64;

Lanes all(double value) { return Lanes{} + value; }
Lanes lesser(Lanes a, Lanes b) { return a < b ? a : b; }
Lanes greater(Lanes a, Lanes b) { return a > b ? a : b; }

bool any(Indexes mask) {
  std::int64_t bits = 0;
  for (int lane = 0; lane < kLanes; ++lane) bits |= mask[lane];
  return bits != 0;
}

// The least of the values offered, and the first index that had it.
struct Least {
  void offer(Lanes candidate, Indexes at) {
    index = candidate < value ? at : index;
    value = lesser(candidate, value);
  }

  Lanes value;
  Indexes index;
};

// The simplex method on: maximise sum(y) subject to A y <= 1, with the payoffs scaled into [1, 2]
// as A. The last row is the objective and the last column the right-hand side. Each lane picks its
// own pivots, without a branch; one that has finished makes pivots that change nothing.
template <int Rows>
class Tableau {
 public:
  // Starts on the column whose worst case is best, so that a saddle point takes one pivot.
  void load(const MatrixGames& games) {
    columns_ = games.columns;
    Lanes low = all(kInfinity);
    Lanes high = all(-kInfinity);
    Least safest{all(kInfinity), Indexes{}};
    for (int j = 0; j < columns_; ++j) {
      Lanes column_low = games.payoff[0][j];
      Lanes column_high = column_low;
      for (int i = 1; i < Rows; ++i) {
        column_low = lesser(column_low, games.payoff[i][j]);
        column_high = greater(column_high, games.payoff[i][j]);
      }
      safest.offer(column_high, Indexes{} + j);
      low = lesser(low, column_low);
      high = greater(high, column_high);
    }
    column_ = safest.index;

    const Lanes scale = 1.0 / greater(high - low, all(kMostGap));
    for (int i = 0; i < Rows; ++i) {
      for (int j = 0; j < columns_; ++j) cells_[i][j] = (games.payoff[i][j] - low) * scale + 1.0;
      cells_[i][columns_] = all(1);
    }
    for (int j = 0; j < columns_; ++j) cells_[Rows][j] = all(-1);
    cells_[Rows][columns_] = Lanes{};
    labels_.fill(kFirstLabels);
  }

  // Whether any lane can still improve.
  bool choose_column() {
    Least cost{all(-kLeastGain), Indexes{} + columns_};
    for (int j = 0; j < columns_; ++j) cost.offer(cells_[Rows][j], Indexes{} + j);
    column_ = cost.index;
    return any(column_ != columns_);
  }

  void choose_row() {
    const Indexes column = column_;
    const auto entry_of = [&](int i) {
      Lanes entry{};
      for (int lane = 0; lane < kLanes; ++lane) entry[lane] = cells_[i][column[lane]][lane];
      return entry;
    };
    // The largest entry per unit of slack is the tightest row. The tiny term spares a division by
    // zero, and among rows with no slack it prefers the largest pivot.
    Least tightest{Lanes{}, Indexes{} + Rows};
    for (int i = 0; i < Rows; ++i) {
      const Lanes entry = factors_[i] = entry_of(i);
      const Lanes slack = greater(cells_[i][columns_], all(1e-15));
      tightest.offer((entry > kLeastPivot ? -entry : Lanes{}) / slack, Indexes{} + i);
    }
    factors_[Rows] = entry_of(Rows);
    const Indexes moves = (column != columns_) & (tightest.index != Rows);
    row_ = moves ? tightest.index : Indexes{} + Rows;
    column_ = moves ? column : Indexes{} + columns_;
  }

  // With 1 added to the pivot in its row and taken from it in its column, one outer product also
  // turns that row and column into those of the exchanged variables.
  void pivot() {
    const Indexes row = row_;
    const Indexes column = column_;
    const int columns = columns_;
    Lanes pivot{};
    for (int lane = 0; lane < kLanes; ++lane) {
      pivot[lane] = factors_[row[lane]][lane];
      std::swap(labels_[lane].of_row[row[lane]], labels_[lane].of_column[column[lane]]);
    }
    const Lanes inverse = row != Rows ? 1.0 / pivot : Lanes{};
    std::array<Lanes, Rows + 1> factors;
    for (int i = 0; i <= Rows; ++i) factors[i] = factors_[i] - (row == i ? all(1) : Lanes{});
    for (int j = 0; j <= columns; ++j) {
      Lanes entry{};
      for (int lane = 0; lane < kLanes; ++lane) entry[lane] = cells_[row[lane]][j][lane];
      entry = (entry + (column == j ? all(1) : Lanes{})) * inverse;
      for (int i = 0; i <= Rows; ++i) cells_[i][j] -= factors[i] * entry;
    }
  }

  // The right-hand side holds the column player's weights, and the objective the row player's.
  void read_mixes(MatrixGames& games) const {
    std::array<Lanes, 2 * kSize> in_rows;
    std::array<Lanes, 2 * kSize> in_columns;
    for (int i = 0; i < Rows; ++i) in_columns[i] = Lanes{};
    for (int j = 0; j < columns_; ++j) in_rows[kSize + j] = Lanes{};
    for (int i = 0; i < Rows; ++i) {
      for (int lane = 0; lane < kLanes; ++lane) {
        in_rows[labels_[lane].of_row[i]][lane] = cells_[i][columns_][lane];
      }
    }
    for (int j = 0; j < columns_; ++j) {
      for (int lane = 0; lane < kLanes; ++lane) {
        in_columns[labels_[lane].of_column[j]][lane] = cells_[Rows][j][lane];
      }
    }
    for (int i = 0; i < Rows; ++i) games.row_mix[i] = in_columns[i];
    for (int j = 0; j < columns_; ++j) games.column_mix[j] = in_rows[kSize + j];
  }

 private:
  static constexpr int kSize = kMaxCards + 1;

  // Which variable each line stands for: row i's slack is i, and column j's weight kSize + j.
  struct Labels {
    std::array<std::uint8_t, kSize> of_row;
    std::array<std::uint8_t, kSize> of_column;
  };
  static constexpr Labels kFirstLabels = [] {
    Labels labels{};
    for (int i = 0; i < kSize; ++i) {
      labels.of_row[i] = i;
      labels.of_column[i] = kSize + i;
    }
    return labels;
  }();

  std::array<std::array<Lanes, kSize>, Rows + 1> cells_;
  std::array<Lanes, Rows + 1> factors_;  // the pivot's column
  Indexes row_;
  Indexes column_;
  std::array<Labels, kLanes> labels_;
  int columns_;
};

// Makes probabilities of weights. With no positive weight they are not numbers, and fail the check.
void normalise(ByCard<Lanes>& mix, int count) {
  Lanes total{};
  for (int i = 0; i < count; ++i) total += mix[i] = greater(mix[i], Lanes{});
  const Lanes inverse = 1.0 / total;
  for (int i = 0; i < count; ++i) mix[i] *= inverse;
}

// Works out what each mix guarantees, from the payoffs alone. Returns the lanes that fail.
Indexes check(MatrixGames& games) {
  normalise(games.row_mix, games.rows);
  normalise(games.column_mix, games.columns);
  Lanes lower = all(kInfinity);
  Lanes upper = all(-kInfinity);
  Lanes total{};  // keeps a NaN, which `lesser` and `greater` may drop
  for (int j = 0; j < games.columns; ++j) {
    Lanes mean{};
    for (int i = 0; i < games.rows; ++i) mean += games.row_mix[i] * games.payoff[i][j];
    lower = lesser(lower, mean);
    total += mean;
  }
  for (int i = 0; i < games.rows; ++i) {
    Lanes mean{};
    for (int j = 0; j < games.columns; ++j) mean += games.column_mix[j] * games.payoff[i][j];
    upper = greater(upper, mean);
    total += mean;
  }
  games.lower = lower;
  games.upper = upper;
  return ~(upper - lower + total * 0.0 <= kMostGap);
}

// On a copy, so that the lanes which passed keep every bit of their answers.
void solve_again(MatrixGames& games, int lane) {
  PlainMatrix game{games.rows, games.columns};
  for (int i = 0; i < games.rows; ++i) {
    for (int j = 0; j < games.columns; ++j) game.payoff[i][j] = games.payoff[i][j][lane];
  }
  solve_exactly(game);
  MatrixGames copy = games;
  for (int i = 0; i < games.rows; ++i) copy.row_mix[i][lane] = game.row_mix[i];
  for (int j = 0; j < games.columns; ++j) copy.column_mix[j][lane] = game.column_mix[j];
  if (check(copy)[lane] != 0) {
    throw InputError("a matrix game cannot be solved: the values that it is made of are damaged");
  }
  for (int i = 0; i < games.rows; ++i) games.row_mix[i][lane] = copy.row_mix[i][lane];
  for (int j = 0; j < games.columns; ++j) games.column_mix[j][lane] = copy.column_mix[j][lane];
  games.lower[lane] = copy.lower[lane];
  games.upper[lane] = copy.upper[lane];
}

template <int Rows>
void find_mixes(std::span<MatrixGames> groups) {
  std::array<Tableau<Rows>, kGroups> tableaus;
  std::array<bool, kGroups> open{};
  for (std::size_t g = 0; g < groups.size(); ++g) {
    tableaus[g].load(groups[g]);
    open[g] = true;
  }
  for (int pivots = 0; pivots < kMostPivots && open != decltype(open){}; ++pivots) {
    for (int g = 0; g < kGroups; ++g) {
      if (open[g]) tableaus[g].choose_row();
    }
    for (int g = 0; g < kGroups; ++g) {
      if (open[g]) tableaus[g].pivot();
    }
    for (int g = 0; g < kGroups; ++g) open[g] = open[g] && tableaus[g].choose_column();
  }
  for (std::size_t g = 0; g < groups.size(); ++g) tableaus[g].read_mixes(groups[g]);
}

// With the number of rows known, the loops over them unroll and a pivot's column stays in
// registers.
template <int... Less>
constexpr auto finders_by_rows(std::integer_sequence<int, Less...> /*rows_less_one*/) {
  return std::array{&find_mixes<Less + 1>...};
}

}  // namespace

void solve(std::span<MatrixGames> groups) {
  static constexpr auto kFinders = finders_by_rows(std::make_integer_sequence<int, kMaxCards>{});
  kFinders[groups.front().rows - 1](groups);
  for (MatrixGames& games : groups) {
    const Indexes failed = check(games);
    if (!any(failed)) continue;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (failed[lane] != 0) solve_again(games, lane);
    }
  }
}

template <int Number>
void solve_in_a_lane(OnPath<Number> /*path*/, PlainMatrix& game) {
  MatrixGames games{};
  games.rows = game.rows;
  games.columns = game.columns;
  for (int i = 0; i < game.rows; ++i) {
    for (int j = 0; j < game.columns; ++j) games.payoff[i][j] = all(game.payoff[i][j]);
  }
  solve(std::span(&games, 1));
  for (int i = 0; i < game.rows; ++i) game.row_mix[i] = games.row_mix[i][0];
  for (int j = 0; j < game.columns; ++j) game.column_mix[j] = games.column_mix[j][0];
}

template void solve_in_a_lane(ThisPath, PlainMatrix&);

}  // namespace playout::gops::solver
