// The features of a game that has none of its own: each number of the view, by its encoding.
#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/hooks.hpp"
#include "learn/description.hpp"
#include "search/evaluator.hpp"

namespace playout {

template <Game G>
class ViewFeatures {
 public:
  static constexpr int kVersion = 1;  // raised when an input changes its meaning
  static constexpr int kWidth = 32;   // the moves that are judged at each decision
  static constexpr int kTrainingWidth = 16;
  static constexpr int kSearchPositions = 20'000;  // these two are the defaults of `expert`
  static constexpr int kSearchDepth = 2;

  explicit ViewFeatures(const G& game)
      : game_(game), fields_(std::make_shared<Fields>(G::view_fields())), spread_(spread_of(game)) {
    std::size_t numbers = 0;
    for (const Field& field : *fields_) numbers += field.numbers();
    if (numbers > kMostNumbers) {
      throw InputError("a view of more than " + std::to_string(kMostNumbers) +
                       " numbers needs features of its own to be learned from");
    }
  }

  // As a share of the win.
  float point_worth() const { return kSpreadWorth / spread_; }

  // Returns the number of inputs, which is the same for every state and under all options.
  int describe(const typename G::State& state, int seat, Description& description) const {
    typename G::View view;
    write_view(game_, state, seat, view);
    Describer out(description);
    out.begin(Role::kOwn);
    for (const Field& field : *fields_) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(&view) + field.offset;
      for (std::size_t index = 0, count = field.numbers(); index < count; ++index) {
        const auto* words = reinterpret_cast<const std::int32_t*>(bytes);
        encode(field.is_byte ? bytes[index] : words[index], field.encoding, out);
      }
    }
    return out.finish({.spread = spread_, .unit = spread_});
  }

 private:
  static constexpr std::size_t kMostNumbers = (Description::kMostInputs / 2) - 1;
  static constexpr int kKnots = 17;
  static constexpr float kSpreadWorth = 0.05F;

  static void encode(int number, const Encoding& encoding, Describer& out) {
    const auto real = static_cast<float>(number);
    const auto last = static_cast<float>(encoding.last);
    if (encoding.kind == Encoding::Kind::kOneHot) {
      out.one_of(number - encoding.first, encoding.width(), number >= encoding.first);
    } else if (encoding.kind == Encoding::Kind::kSquashed) {
      constexpr int kBothWays = (2 * kKnots) - 1;
      out.between({(1 + (real / (std::abs(real) + last))) * (kKnots - 1), kBothWays});
    } else if (encoding.last == 1) {
      out.number(real);
    } else {
      const int knots = std::min(encoding.last + 1, kKnots);
      out.between({real / last * static_cast<float>(knots - 1), knots});
    }
  }

  // The root mean square of the lead, in a few random games that are always the same.
  static float spread_of(const G& game) {
    constexpr int kGames = 64;
    double squares = 0;
    for (int deal = 0; deal < kGames; ++deal) {
      const std::uint64_t key = deal_key(0, deal);
      SharedStream stream{{key}, {key, seat_origin(0, 0)}};
      typename G::State state = game.start(stream.chance);
      rollout(game, state, UniformPolicy<G>{game}, stream);
      const double lead = lead_of(game.outcome(state), 0, game.players());
      squares += lead * lead;
    }
    return static_cast<float>(std::max(0.5, std::sqrt(squares / kGames)));
  }

  const G& game_;
  std::shared_ptr<const Fields> fields_;
  float spread_;
};

template <Game G>
using Features = std::conditional_t<HasFeatures<G>, typename FeaturesOf<G>::type, ViewFeatures<G>>;

}  // namespace playout
