// The simplex method, on the condensed tableau of "maximise the sum of y, with A y <= 1". With
// payoffs A from 1 to 2, y is the rival's mixture, and the prices of the rows are the player's.
#include <algorithm>
#include <numeric>
#include <vector>

#include "guided/normal_form.hpp"

namespace playout {
namespace {

constexpr double kNothing = 1e-9;
constexpr int kLanes = 4;  // rows are padded to a multiple of this, for whole vectors

class Tableau {
 public:
  // The last row has the prices, and the last column the bounds.
  Tableau(int rows, int columns, const auto& payoff)
      : rows_(rows),
        columns_(columns),
        stride_((columns + kLanes) / kLanes * kLanes),
        numbers_((rows + 1) * stride_),
        labels_(rows + columns) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) at(row, column) = payoff(row, column);
      at(row, columns) = 1 + (1e-7 * (row + 1) / rows);  // unequal, so that it cannot cycle
    }
    std::fill_n(&at(rows, 0), columns, -1);
    std::iota(labels_.begin(), labels_.end(), 0);
  }

  void solve() {
    for (int left = 50 * (rows_ + columns_); left > 0; --left) {
      const double* prices = &at(rows_, 0);
      const auto column = static_cast<int>(std::min_element(prices, prices + columns_) - prices);
      if (prices[column] > -kNothing) return;
      int tightest = -1;
      for (int row = 0; row < rows_; ++row) {
        if (at(row, column) > kNothing &&
            (tightest < 0 ||
             at(row, columns_) * at(tightest, column) < at(tightest, columns_) * at(row, column))) {
          tightest = row;
        }
      }
      if (tightest < 0) return;
      pivot(tightest, column);
    }
  }

  void read(std::vector<float>& of_rows, std::vector<float>& of_columns) {
    of_rows.assign(rows_, 0);
    of_columns.assign(columns_, 0);
    for (int row = 0; row < rows_; ++row) {
      if (labels_[row] >= rows_)
        of_columns[labels_[row] - rows_] = static_cast<float>(at(row, columns_));
    }
    for (int column = 0; column < columns_; ++column) {
      const int label = labels_[rows_ + column];
      if (label < rows_) of_rows[label] = static_cast<float>(at(rows_, column));
    }
  }

 private:
  double& at(int row, int column) { return numbers_[(row * stride_) + column]; }

  void pivot(int row, int column) {
    double* __restrict const own = &at(row, 0);
    const double inverse = 1 / own[column];
    for (int place = 0; place < stride_; ++place) own[place] *= inverse;
    own[column] = 1 + inverse;  // so that the one subtraction below is right for that column too
    for (int other = 0; other <= rows_; ++other) {
      if (other == row) continue;
      double* __restrict const numbers = &at(other, 0);
      const double factor = numbers[column];
      for (int first = 0; first < stride_; first += kLanes) {
        for (int lane = 0; lane < kLanes; ++lane)
          numbers[first + lane] -= factor * own[first + lane];
      }
    }
    own[column] = inverse;
    std::swap(labels_[row], labels_[rows_ + column]);
  }

  int rows_;
  int columns_;
  int stride_;
  std::vector<double> numbers_;
  std::vector<int> labels_;  // of the rows, and then of the columns
};

}  // namespace

template <int Number>
void solve_zero_sum(OnPath<Number> /*path*/, const NormalForm& form, int player,
                    Mixtures& mixtures) {
  const int rival = 1 - player;
  const std::vector<float>& payoffs = form.payoffs[player];
  const auto [least, most] = std::ranges::minmax(payoffs);
  if (least == most) {
    for (const int one : {0, 1}) mixtures[one].assign(form.choices[one], 0);
  } else {
    const double scale = 1 / (double{most} - least);
    const int down = form.stride(player);
    const int across = form.stride(rival);
    Tableau tableau(form.choices[player], form.choices[rival],
                    [&, base = double{least}](int row, int column) {
                      return 1 + ((payoffs[(row * down) + (column * across)] - base) * scale);
                    });
    tableau.solve();
    tableau.read(mixtures[player], mixtures[rival]);
  }
  for (const int one : {0, 1}) tidy(mixtures[one]);
}

template void solve_zero_sum(ThisPath, const NormalForm&, int, Mixtures&);

}  // namespace playout
