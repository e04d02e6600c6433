// Where the value cannot tell the best move, since rivals move at the same time or hold secrets,
// the learner plays by its policy. That sees the learner's view alone, and learns the mean merit of
// each move there.
#include "learn/responder.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace playout {
namespace {

using guided::Candidate;
using guided::Moves;
using guided::Task;

constexpr int kSampledWorlds = 4;      // in which rivals who move at the same time are asked
constexpr int kWorldsInHindsight = 6;  // of luck

class RivalsGuide final : public guided::RolloutGuide {
 public:
  RivalsGuide(const Rivals& rivals, Questions& questions)
      : rivals_(rivals), questions_(questions) {}

  // One that fails inside the engine is asked outside too, where it can say why.
  void choose(const void* state, int seat, Rng rng, Action& move) override {
    const Opponent& opponent = *rivals_.by_seat[seat];
    move = opponent.inside ? opponent.inside(state, seat, rng) : kNoAction;
    if (move == kNoAction) questions_.moves.push_back({{state, seat}, rng, &move});
  }

 private:
  const Rivals& rivals_;
  Questions& questions_;
};

guided::Guides guides_for(const Rivals& rivals) {
  auto questions = std::make_unique<Questions>();
  auto guide = std::make_unique<RivalsGuide>(rivals, *questions);
  return {.rollout = std::move(guide), .questions = std::move(questions)};
}

bool any_remembers(const Rivals& rivals) {
  return std::ranges::any_of(rivals.by_seat,
                             [](const Opponent* one) { return one != nullptr && one->remembers; });
}

Action other_than(Action best, Actions legal, Rng& rng) {
  const Action drawn = legal[rng.below(legal.size() - 1)];
  return drawn == best ? legal.back() : drawn;
}

}  // namespace

Rivals draw_rivals(std::span<const Opponent> opponents, int players, std::uint64_t key) {
  if (opponents.empty()) return {};
  Rng rng(key, kCompanyOrigin);
  Rivals rivals{.learner = static_cast<int>(rng.below(players))};
  for (const int seat : Members(first_bits(players) & ~bit(rivals.learner))) {
    rivals.by_seat[seat] = &opponents[rng.below(opponents.size())];
  }
  return rivals;
}

Responder::Responder(const AnyGame& game, const Learner& learner, const Network& network,
                     const Rivals& rivals)
    : Mover(game, learner, network, guides_for(rivals)),
      seat_(rivals.learner),
      may_branch_(!any_remembers(rivals)) {}

Task Responder::step(void* state, SharedStream& stream, int stray_at,
                     std::vector<MoveLesson>* lessons, Step& step) {
  if (!has(step.movers, seat_)) return play_rivals_turn(state, stream.chance, step);
  if (!judge_.goes_by_policy(state)) return Mover::step(state, stream, stray_at, lessons, step);
  return move_by_policy(state, stream, stray_at != kNever, lessons, step);
}

Task Responder::play_rivals_turn(void* state, Chance& chance, Step& step) {
  Horizon turn(game_, state, 1);
  do {
    Moves made;
    co_await move_rival(state, lowest(game_.to_act(state)), chance, step, made);
  } while (game_.traits().stops_before_luck && game_.to_act(state) != 0 &&
           !turn.is_reached(game_, state));
}

Task Responder::move_rival(void* state, int seat, Chance& chance, Step& step, Moves& made) {
  Action action = kNoAction;
  judge_.choose(state, seat, decision_rng(chance.key, 1, seat, decisions_[seat]++), action);
  co_await judge_.answers();
  made.add(seat, action);
  apply(state, Moves(seat, action), chance, step);
}

// Seats move in their order, as in any other game, and so each sees what it would see there.
Task Responder::move_by_policy(void* state, SharedStream& stream, bool strays,
                               std::vector<MoveLesson>* lessons, Step& step) {
  Storage at_own_move = step.during;
  Moves of_rivals;
  Action best = kNoAction;
  Action chosen = kNoAction;
  for (const int seat : Members(step.movers)) {
    if (!has(game_.to_act(state), seat)) continue;
    if (seat != seat_) {
      co_await move_rival(state, seat, stream.chance, step, of_rivals);
      continue;
    }
    game_.copy(state, at_own_move.at());
    arena_.clear();
    const guided::Menu menu = judge_.weigh(state, seat_, arena_);
    step.decisions = menu.actions.size() > 1;
    best = guided::Judge::likeliest_action(menu);
    chosen = strays && step.decisions > 0 ? other_than(best, menu.actions, stream.moves) : best;
    apply(state, Moves(seat_, chosen), stream.chance, step);
  }
  step.expected[seat_] = worth(step.after.at(), seat_);
  if (lessons == nullptr || step.decisions == 0) co_return;

  // A bot that remembers its game cannot be asked in sampled worlds, so its real move must do.
  const bool in_hindsight = step.movers == bit(seat_) || !may_branch_;
  Storage start = step.during;
  EvenLuck luck({stream.moves.new_key()}, 0, 1);
  if (in_hindsight) of_rivals.make(game_, start.at(), luck);
  if (!has(game_.to_act(start.at()), seat_)) co_return;
  co_await judge_moves(start.at(), in_hindsight, stream.moves);
  teach_merits(at_own_move.at(), *lessons);
  const auto of_best = std::ranges::find(lone_.candidates(), best, &Candidate::action);
  if (of_best != lone_.candidates().end()) step.expected[seat_] = of_best->worth;
}

Task Responder::judge_moves(const void* state, bool in_hindsight, Rng& rng) {
  guided::Effort effort = effort_;
  effort.least = 0;
  effort.worlds = in_hindsight ? kWorldsInHindsight : kSampledWorlds;
  effort.in_hindsight = in_hindsight;
  arena_.clear();
  co_await lone_.judge(state, seat_, judge_.weigh(state, seat_, arena_), effort, rng);
}

void Responder::teach_merits(const void* state, std::vector<MoveLesson>& lessons) {
  std::vector<Action> moves;
  std::vector<float> merits;
  for (const Candidate& one : lone_.candidates()) {
    if (!game_.is_legal(state, seat_, one.action())) continue;
    moves.push_back(one.action());
    merits.push_back(judge_.merit(one.worth));
  }
  if (moves.size() < 2) return;
  lessons.emplace_back(prior_->describe(state, seat_, moves), std::move(merits)).has_merits = true;
}

}  // namespace playout
