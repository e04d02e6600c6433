// The features of a game that has none of its own: each number of the view, by its encoding.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/hooks.hpp"
#include "learn/efforts.hpp"
#include "learn/move_description.hpp"
#include "search/spread.hpp"

namespace playout {

template <Game G>
class ViewFeatures {
 public:
  static constexpr int kVersion = 1;  // raised when an input changes its meaning
  // Its policy knows nothing of a move but its number, so it is trusted to leave out only the
  // worst.
  static constexpr Efforts kEfforts{.width = kMaxActions,
                                    .positions = 20'000,
                                    .depth = 2,
                                    .pickiness = 0.5F,
                                    .table = 256,
                                    .training_width = 16,
                                    .overlap = 10};

  explicit ViewFeatures(const G& game)
      : game_(game),
        fields_(std::make_shared<Fields>(game.view_fields())),
        spread_(spread_of(game)) {
    std::size_t inputs = 0;
    for (const Field& field : *fields_) inputs += most_inputs_set(field);
    if (inputs > kMostSet) {
      throw InputError("a network takes at most " + std::to_string(kMostSet) +
                       " inputs at a time, and this game's view needs " + std::to_string(inputs));
    }
  }

  // As a share of the win.
  float point_worth() const { return kSpreadWorth / spread_; }

  // Returns the number of inputs, which is the same for every state and under all options.
  int describe(const typename G::State& state, int seat, Description& description) const {
    Describer out(description);
    out.begin(Role::kOwn);
    describe_view(state, seat, out);
    return out.finish({.spread = spread_, .unit = spread_});
  }

  // Nothing is known of a move but which it is, so each has an output of its own.
  PolicyShape describe_moves(const typename G::State& state, int seat, Actions moves,
                             MoveDescription& description) const {
    MoveDescriber out(description, moves.size());
    describe_view(state, seat, out);
    if constexpr (NumbersActions<G>) {
      for (const Action move : moves) out.begin_move(game_.action_number(seat, move));
      return out.finish(game_.action_numbers());
    } else {
      for (const Action move : moves) out.begin_move(move);
      return out.finish(game_.action_count());
    }
  }

 private:
  static constexpr std::size_t kMostSet = Description::kMostInputs - 2;
  static constexpr int kKnots = 17;
  static constexpr int kRangedKnots = 33;  // on each side of 0
  static constexpr float kSpreadWorth = 0.05F;

  void describe_view(const typename G::State& state, int seat, InputWriter& out) const {
    typename G::View view;
    write_view(game_, state, seat, view);
    for (const Field& field : *fields_) {
      const auto* bytes = reinterpret_cast<const std::int8_t*>(&view) + field.offset;
      if (!field.is_learned) continue;
      if (field.encoding.kind == Encoding::Kind::kTallied) {
        tally({bytes, field.numbers()}, field.encoding, out);
        continue;
      }
      for (std::size_t index = 0, count = field.numbers(); index < count; ++index) {
        const auto* words = reinterpret_cast<const std::int32_t*>(bytes);
        encode(field.is_byte ? bytes[index] : words[index], field.encoding, out);
      }
    }
  }

  static std::size_t most_inputs_set(const Field& field) {
    const Encoding& encoding = field.encoding;
    if (encoding.kind == Encoding::Kind::kTallied) {
      return std::min<std::size_t>(field.numbers(), encoding.total);
    }
    return field.numbers() *
           (encoding.kind == Encoding::Kind::kOneHot || encoding.scale() == 1 ? 1 : 2);
  }

  // Play mostly keeps to the small numbers of a wide range, so the knots lie closer there.
  static Blend place_in_range(int number, const Encoding& encoding) {
    const auto steps = [](int end) { return std::min(std::abs(end), kRangedKnots - 1); };
    const int end = number < 0 ? encoding.first : encoding.last;
    auto along = static_cast<float>(std::abs(number));
    if (std::abs(end) > steps(end)) {
      along = std::min(along, std::sqrt(along / static_cast<float>(std::abs(end))) *
                                  static_cast<float>(steps(end)));
    }
    const int below = steps(encoding.first);
    return {static_cast<float>(below) + (number < 0 ? -along : along),
            below + steps(encoding.last) + 1};
  }

  // Eight at a time, since most are 0.
  static void tally(std::span<const std::int8_t> counts, const Encoding& encoding,
                    InputWriter& out) {
    const float each = 1 / static_cast<float>(encoding.last);
    for (std::size_t first = 0; first < counts.size(); first += 8) {
      std::uint64_t eight = 0;
      if (first + 8 <= counts.size()) {
        std::memcpy(&eight, &counts[first], 8);
      } else {
        std::memcpy(&eight, &counts[first], counts.size() - first);
      }
      while (eight != 0) {
        const int place = lowest(eight) / 8;
        out.put(static_cast<int>(first) + place, each * counts[first + place]);
        eight &= ~(std::uint64_t{0xff} << (8 * place));
      }
    }
    out.pass(static_cast<int>(counts.size()));
  }

  static void encode(int number, const Encoding& encoding, InputWriter& out) {
    const auto real = static_cast<float>(number);
    const auto last = static_cast<float>(encoding.last);
    if (encoding.kind == Encoding::Kind::kOneHot) {
      out.one_of(number - encoding.first, encoding.width(), number >= encoding.first);
    } else if (encoding.kind == Encoding::Kind::kSquashed) {
      constexpr int kBothWays = (2 * kKnots) - 1;
      out.between({(1 + (real / (std::abs(real) + last))) * (kKnots - 1), kBothWays});
    } else if (encoding.scale() == 1) {
      out.number(real / static_cast<float>(encoding.scale()));
    } else if (encoding.kind == Encoding::Kind::kRanged) {
      out.between(place_in_range(number, encoding));
    } else {
      const int knots = std::min(encoding.last + 1, kKnots);
      out.between({real / last * static_cast<float>(knots - 1), knots});
    }
  }

  const G& game_;
  std::shared_ptr<const Fields> fields_;
  float spread_;
};

template <Game G>
using Features = std::conditional_t<HasFeatures<G>, typename FeaturesOf<G>::type, ViewFeatures<G>>;

}  // namespace playout
