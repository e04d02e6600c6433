// A built-in bot behind the interface that has its types erased.
#pragma once

#include <cassert>
#include <memory>
#include <optional>

#include "run/bot.hpp"

namespace playout {

template <Game G, BotFor<G> B>
class BotOf final : public Bot {
 public:
  // NOLINTNEXTLINE(modernize-pass-by-value)
  BotOf(const G& game, const Reader& options, const std::optional<CompiledValue>& value)
      : Bot(kPolicyOf<B>, MovesInPlace<B, G>), game_(game), bot_(make(game_, options, value)) {}

  Action choose(const void* view, int /*seat*/, Actions legal, Rng& rng) const override {
    assert(!legal.empty());
    try {
      return bot_(typed(view), legal, rng);
    } catch (const GuideFailed&) {
      return kNoAction;
    }
  }

  Action choose_aloud(const void* view, int seat, Actions legal, Rng& rng,
                      Advice& opinions) const override {
    if constexpr (MovesAloud<B, G>) {
      try {
        return bot_(typed(view), legal, rng, &opinions);
      } catch (const GuideFailed&) {
        return kNoAction;
      }
    } else {
      Rng same = rng;
      opinions = advise(view, seat, legal, same);
      return choose(view, seat, legal, rng);
    }
  }

  Action choose_in(const void* state, int seat, Rng& rng, Advice* opinions) const override {
    if constexpr (MovesInPlace<B, G>) {
      return bot_.move_in(*static_cast<const typename G::State*>(state), seat, rng, opinions);
    } else {
      return Bot::choose_in(state, seat, rng, opinions);
    }
  }

  Advice advise(const void* view, int seat, Actions legal, Rng& rng) const override {
    if constexpr (Advises<B, G>) {
      try {
        return bot_.advise(typed(view), legal, rng);
      } catch (const GuideFailed&) {
        return {};
      }
    } else {
      return Bot::advise(view, seat, legal, rng);
    }
  }

  Measures measure(const void* view, int seat, Actions legal, Actions moves,
                   Rng& rng) const override {
    if constexpr (MeasuresMoves<B, G>) {
      return bot_.measure(typed(view), legal, moves, rng);
    } else {
      return measures_in(advise(view, seat, legal, rng), moves);
    }
  }

  Measures play_out(const void* view, int seat, Actions legal, Actions moves,
                    Rng& rng) const override {
    return MeasuresMoves<B, G> ? Measures{} : measure(view, seat, legal, moves, rng);
  }

  std::unique_ptr<Deliberation> deliberate(const void* view, int seat, Actions legal, Rng& rng,
                                           Purpose purpose) const override {
    if constexpr (TakesValue<B, G>) {
      return bot_.deliberate(typed(view), legal, rng);
    } else {
      return Bot::deliberate(view, seat, legal, rng, purpose);
    }
  }

  std::string_view objective() const override {
    if constexpr (requires { bot_.objective(); }) return bot_.objective();
    return {};
  }

 private:
  static const typename G::View& typed(const void* view) {
    return *static_cast<const typename G::View*>(view);
  }

  static B make(const G& game, const Reader& options,
                [[maybe_unused]] const std::optional<CompiledValue>& value) {
    if constexpr (TakesValue<B, G>) {
      return B(game, options, value);
    } else {
      return B(game, options);
    }
  }

  G game_;  // its own copy, to which the bot may refer
  B bot_;
};

}  // namespace playout
