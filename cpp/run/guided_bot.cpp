#include "run/guided_bot.hpp"

#include <algorithm>
#include <optional>

#include "core/interrupt.hpp"

namespace playout {
namespace {

class GuidedDeliberation final : public Deliberation {
 public:
  GuidedDeliberation(const Engine& engine, guided::Guides guides, const guided::Settings& settings,
                     const void* view, int seat, Actions legal, Rng& rng, Purpose purpose)
      : judge_(engine, std::move(guides)),
        search_(judge_, view, seat, legal, settings, rng),
        purpose_(purpose),
        bytes_(bytes_for(engine, settings)) {
    assert(judge_.guides().questions);
  }

  const Questions& think() override {
    if (task_) {
      judge_.resume(*task_);
    } else {
      task_.emplace(search_.decide(purpose_));
    }
    task_->is_done();
    return *judge_.guides().questions;
  }

  Action choice() override { return search_.choice(); }
  Advice advice() override { return search_.advice(); }
  std::size_t bytes() const override { return bytes_; }

 private:
  static std::size_t bytes_for(const Engine& engine, const guided::Settings& settings) {
    constexpr std::size_t kOfOpinion = 2 * guided::Tally::kMostBytes;
    const std::size_t of_line =
        (64 << 10) + (engine.info().state_size * (settings.sweeps.lines.by_value ? 64 : 2));
    const std::size_t of_tree =
        std::min(guided::Tree::kMostBytes, std::size_t{256} * settings.budget.most());
    return kOfOpinion +
           (settings.budget.count > 0 ? (settings.sweeps.leaves * of_line) + of_tree : 0);
  }

  guided::Judge judge_;
  guided::Search search_;
  Purpose purpose_;
  std::size_t bytes_;
  std::optional<guided::Task> task_;
};

bool is_exact(const std::optional<Figure>& figure) {
  return figure && figure->basis == Figure::Basis::kExact;
}

}  // namespace

guided::Guides GuidedBot::made_of(const GivenGuides& given) const {
  guided::Guides guides = given.for_one_thread(*parts_.engine);
  guides.spread = parts_.spread;
  return guides;
}

Action GuidedBot::think(const void* view, int seat, Actions legal, Rng& rng, Purpose purpose,
                        Advice* opinions) const {
  if (legal.size() == 1 && purpose != Purpose::kAdvice) return forced(legal.front(), opinions);
  guided::Judge judge(*parts_.engine, made_of(parts_.guides));
  if (judge.guides().questions) return kNoAction;
  guided::Search search(judge, view, seat, legal, parts_.settings, rng);
  try {
    search.decide(purpose).is_done();
  } catch (const GuideFailed&) {
    return kNoAction;
  }
  if (opinions != nullptr) *opinions = search.advice();
  return search.choice();
}

Action GuidedBot::choose(const void* view, int seat, Actions legal, Rng& rng) const {
  return think(view, seat, legal, rng, Purpose::kMove, nullptr);
}

Action GuidedBot::choose_aloud(const void* view, int seat, Actions legal, Rng& rng,
                               Advice& opinions) const {
  return think(view, seat, legal, rng, Purpose::kMoveAloud, &opinions);
}

Advice GuidedBot::advise(const void* view, int seat, Actions legal, Rng& rng) const {
  Advice advice;
  think(view, seat, legal, rng, Purpose::kAdvice, &advice);
  return advice;
}

std::unique_ptr<Deliberation> GuidedBot::deliberate(const void* view, int seat, Actions legal,
                                                    Rng& rng, Purpose purpose) const {
  guided::Guides guides = made_of(parts_.guides);
  if (!guides.questions) return nullptr;
  return std::make_unique<GuidedDeliberation>(*parts_.engine, std::move(guides), parts_.settings,
                                              view, seat, legal, rng, purpose);
}

std::string_view GuidedBot::objective() const {
  const auto* model = std::get_if<Model>(&parts_.guides.value);
  if (model == nullptr) return {};
  return model->network->aim().for_points ? "points" : "win";
}

// A narrow line misses long turns that win at once, and then blames the wrong move.
guided::Settings GuidedBot::settings_to_measure() const {
  guided::Settings settings = parts_.settings;
  settings.first.needs_worth = true;
  settings.sweeps.lines = {true, parts_.usual, parts_.usual};
  return settings;
}

// The errors of a model make a move look best, so each is played on before it is judged again.
Measures GuidedBot::measure(const void* view, int seat, Actions legal, Actions moves,
                            Rng& rng) const {
  if (parts_.measurer) return parts_.measurer->measure(view, seat, legal, moves, rng);
  guided::Judge judge(*parts_.engine, made_of(parts_.of_model));
  guided::Settings settings = settings_to_measure();
  guided::Search search(judge, view, seat, legal, settings, rng);
  Measures measures = search.measure(moves, std::ssize(moves) * settings.budget.count / 2);
  if (!measures.empty()) return measures;
  // Where seats move at once, the moves are judged together, and none may be left out.
  settings.first.width = kMaxActions;
  settings.first.least = 0;
  search.decide(Purpose::kAdvice).is_done();
  return measures_in(search.advice(), moves);
}

// A search for each move would take too long, so all seats do without, except in endings.
Measures GuidedBot::play_out(const void* view, int seat, Actions legal, Actions moves,
                             Rng& rng) const {
  if (parts_.measurer) return {};
  const Engine& engine = *parts_.engine;
  guided::Judge judge(engine, made_of(parts_.of_model));
  if (parts_.settings.budget.count > 0) {
    const Advice ending = guided::exact_advice(judge, view, legal);
    if (!ending.empty() && is_exact(ending.front().win_share)) return measures_in(ending, moves);
  }
  const std::uint64_t key = rng.new_key();
  Storage start(engine.info().state_size);
  engine.sample(view, rng, start.at());
  PairedShares shares(moves.size());
  Storage state = start;
  for (std::size_t move = 0; move < moves.size(); ++move, state = start) {
    SharedStream stream{{key}, {key, kJudgeOrigin}};
    engine.apply(state.at(), seat, moves[move], stream.chance);
    while (const Seats seats = engine.to_act(state.at())) {
      // However much a move draws, the next one gets the same numbers after each measured move.
      Rng own(stream.moves.new_key(), kJudgeOrigin);
      const Action action = usual_move(judge, state.at(), lowest(seats), own);
      engine.apply(state.at(), lowest(seats), action, stream.chance);
      checkpoint();
    }
    shares.add(move, engine.outcome(state.at()).share(seat) / double{kWholeWin});
  }
  return shares.measures();
}

Action GuidedBot::usual_move(guided::Judge& judge, const void* state, int seat, Rng& rng) const {
  const Engine& engine = *parts_.engine;
  ActionList legal;
  engine.legal(state, seat, legal);
  if (legal.size() == 1) return legal[0];
  Storage view(engine.info().view_size);
  engine.observe(state, seat, view.at());
  const guided::Settings settings{
      .first = parts_.usual,
      .sweeps = {},
      .hides_only_sealed_moves = parts_.settings.hides_only_sealed_moves};
  guided::Search search(judge, view.at(), seat, legal, settings, rng);
  search.decide(Purpose::kMove).is_done();
  return search.choice();
}

}  // namespace playout
