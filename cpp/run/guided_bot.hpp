// The guided search behind the interface of a bot.
#pragma once

#include <memory>
#include <utility>

#include "guided/search.hpp"
#include "run/guides.hpp"

namespace playout {

class GuidedBot final : public Bot {
 public:
  struct Parts {
    EnginePtr engine;
    guided::Settings settings;
    GivenGuides guides{};
    float spread = 1;
    // A review needs shares of the win, and cannot wait for Python. So it goes by the bot's model
    // alone, which plays as `learned` usually does. A bot with no model has another measure for it.
    GivenGuides of_model{};
    guided::Effort usual{};
    std::shared_ptr<const Bot> measurer{};
  };

  explicit GuidedBot(Parts parts) : Bot(kUnknownPolicy), parts_(std::move(parts)) {}

  Action choose(const void* view, int seat, Actions legal, Rng& rng) const override;
  Action choose_aloud(const void* view, int seat, Actions legal, Rng& rng,
                      Advice& opinions) const override;
  Advice advise(const void* view, int seat, Actions legal, Rng& rng) const override;
  Measures measure(const void* view, int seat, Actions legal, Actions moves,
                   Rng& rng) const override;
  Measures play_out(const void* view, int seat, Actions legal, Actions moves,
                    Rng& rng) const override;
  std::unique_ptr<Deliberation> deliberate(const void* view, int seat, Actions legal, Rng& rng,
                                           Purpose purpose) const override;
  std::string_view objective() const override;

 private:
  guided::Guides made_of(const GivenGuides& given) const;
  // kNoAction if a guide fails, or lives outside the engine.
  Action think(const void* view, int seat, Actions legal, Rng& rng, Purpose purpose,
               Advice* opinions) const;
  guided::Settings settings_to_measure() const;
  Action usual_move(guided::Judge& judge, const void* state, int seat, Rng& rng) const;

  Parts parts_;
};

}  // namespace playout
