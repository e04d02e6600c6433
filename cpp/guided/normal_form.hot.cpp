#include "guided/normal_form.hpp"

#include <algorithm>
#include <numeric>

namespace playout {
namespace {

constexpr int kStep = 8;  // rows are padded to a multiple of this, for whole vectors
constexpr float kLeastShare =
    2e-3F;  // of the likeliest; a rarer choice is left over from the solver

void normalise(std::vector<float>& weights) {
  const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight = sum > 0 ? weight / sum : 1.0F / weights.size();
}

class Matcher {
 public:
  Matcher(const NormalForm& form, int player)
      : choices_(form.choices[player]),
        padded_((choices_ + kStep - 1) / kStep * kStep),
        rows_(form.cells() / choices_ * padded_),
        regrets_(choices_),
        payoffs_(padded_) {
    const int stride = form.stride(player);
    auto payoff = form.payoffs[player].begin();
    for (int higher = 0; higher < form.cells() / choices_; higher += stride) {
      for (int choice = 0; choice < choices_; ++choice) {
        for (int row = higher; row < higher + stride; ++row) {
          rows_[(row * padded_) + choice] = *payoff++;
        }
      }
    }
  }

  // `chances` are of the others' joint moves.
  void update(const std::vector<float>& chances, std::vector<float>& mixture) {
    for (int first = 0; first < padded_; first += kStep) {
      std::array<float, kStep> sums{};
      const float* row = &rows_[first];
      for (const float chance : chances) {
        for (int lane = 0; lane < kStep; ++lane) sums[lane] += chance * row[lane];
        if (&chance != &chances.back()) row += padded_;
      }
      std::ranges::copy(sums, &payoffs_[first]);
    }
    const float usual = std::inner_product(mixture.begin(), mixture.end(), payoffs_.begin(), 0.0F);
    for (int choice = 0; choice < choices_; ++choice) {
      const float regret = payoffs_[choice] - usual;
      regrets_[choice] = std::max(0.0F, regrets_[choice] + regret);
      mixture[choice] = std::max(0.0F, regrets_[choice] + regret);  // as if it came again
    }
    if (std::ranges::max(mixture) == 0) {  // nothing is regretted, so any of the best will do
      const float best = *std::max_element(payoffs_.begin(), payoffs_.begin() + choices_);
      for (int choice = 0; choice < choices_; ++choice) mixture[choice] = payoffs_[choice] == best;
    }
    normalise(mixture);
  }

 private:
  int choices_;
  int padded_;
  std::vector<float> rows_;  // by the others' joint move, then by the player's own choice
  std::vector<float> regrets_;
  std::vector<float> payoffs_;
};

}  // namespace

void joint_chances(const NormalForm& form, const Mixtures& mixtures, int left_out,
                   std::vector<float>& chances) {
  chances.assign(1, 1);
  for (int player = 0; player < form.players; ++player) {
    if (player == left_out) continue;
    const std::size_t lower = chances.size();
    chances.resize(lower * form.choices[player]);
    for (int choice = form.choices[player] - 1; choice >= 0; --choice) {
      for (std::size_t index = 0; index < lower; ++index) {
        chances[(choice * lower) + index] = chances[index] * mixtures[player][choice];
      }
    }
  }
}

void tidy(std::vector<float>& mixture) {
  normalise(mixture);
  const float least = kLeastShare * std::ranges::max(mixture);
  for (float& share : mixture) share = share < least ? 0 : share;
  normalise(mixture);
}

template <int Number>
void solve_by_regrets(OnPath<Number> /*path*/, const NormalForm& form, int iterations,
                      Mixtures& average) {
  std::vector<Matcher> matchers;
  matchers.reserve(form.players);
  Mixtures current;
  for (int player = 0; player < form.players; ++player) {
    matchers.emplace_back(form, player);
    average[player].assign(form.choices[player], 0);
    normalise(current[player] = average[player]);
  }
  std::vector<float> chances;
  for (int iteration = 1; iteration <= iterations; ++iteration) {
    const auto weight = static_cast<float>(iteration * iteration);
    for (int player = 0; player < form.players; ++player) {
      joint_chances(form, current, player, chances);
      matchers[player].update(chances, current[player]);
      for (int choice = 0; float& sum : average[player]) sum += weight * current[player][choice++];
    }
  }
  for (std::vector<float>& mixture : std::span(average).first(form.players)) tidy(mixture);
}

template void solve_by_regrets(ThisPath, const NormalForm&, int, Mixtures&);

}  // namespace playout
