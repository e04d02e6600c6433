#include "guided/search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "guided/race.hpp"
#include "guided/sealed.hpp"

namespace playout::guided {
namespace {

constexpr int kSolverIterations = 200;  // of the solver of a joint move
constexpr int kPositionsOfLine = 8;     // about
constexpr float kHopeless = 0.12F;      // less merit than the best, by a model that needs no worlds
constexpr float kPriorWorth = 0.05F;    // the merit that a weight may stand for, without a value
constexpr double kRunners = 0.6;        // times the root of the number of lines
constexpr float kClearGap = 3;
constexpr double kSecondsToSolve = 0.002;  // an ending, at most
constexpr double kSecondsOfCell = 1e-6;    // of a table, for each seat
constexpr std::size_t kMostMeasured = 8;
constexpr int kWorldsToMeasure = 32;
constexpr int kWorldsToCompare = 4;
constexpr int kMostWorldsToAsk = 256;  // rivals who move at the same time, before any line

std::vector<Moves> plans_of(std::span<const Candidate> candidates) {
  std::vector<Moves> plans;
  for (const Candidate& one : candidates) plans.push_back(one.plan);
  return plans;
}

}  // namespace

Search::Search(Judge& judge, const void* view, int seat, Actions legal, const Settings& settings,
               Rng& rng)
    : judge_(judge),
      game_(judge.game()),
      view_(view),
      seat_(seat),
      legal_(legal),
      settings_(settings),
      rng_(rng),
      state_(arena_.take(game_.traits().state_size)),
      lone_(judge),
      joint_(judge) {
  game_.sample(view, rng, state_);
}

Task Search::decide(Purpose purpose) {
  if (searches()) deadline_ = Deadline::of_move(settings_.budget.seconds);
  const bool is_by_policy = judge_.goes_by_policy(state_);
  if (is_by_policy && !can_ask_for_the_unknown()) {
    co_await follow_policy(purpose);
    co_return;
  }
  const int cells = is_by_policy ? 0 : cells_of_table();
  const bool is_joint = cells > 0;
  const PriorGuide* prior = judge_.guides().prior.get();
  // Its own shortlist meets all of the rivals' moves, so the mixture is safe against each.
  const bool is_narrowed =
      prior != nullptr && settings_.first.least > 0 && cells > settings_.first.table / 2;
  const bool heeds_prior = is_narrowed || (prior != nullptr && prior->may_rule_out);
  const Menu menu = !is_joint || heeds_prior ? judge_.weigh(state_, seat_, legal_, arena_) : Menu();
  co_await judge_.answers();
  if (judge_.has_value() && !judge_.has_model()) co_await judge_.find_offset(state_);
  const float least = is_narrowed ? settings_.first.least : 0;
  const Actions own = heeds_prior ? judge_.allowed(menu, least, arena_) : legal_;
  if (!follow_exact_advice(own)) {
    Task rest = is_joint ? decide_together(own, purpose) : decide_alone(menu, purpose);
    co_await rest;
  }
  if (purpose != Purpose::kMove) add_the_rest(advice_, legal_);
}

// 0 if the seat is to decide by itself.
int Search::cells_of_table() {
  is_mixed_ = count_of(game_.to_act(state_)) > 1;
  if (is_mixed_ || !settings_.hides_only_sealed_moves) {
    const int cells = joint_.cells_if_it_fits(state_, seat_, settings_.first, rng_);
    const int seats = count_of(game_.to_act(state_));
    return seats > 2 && deadline_.is_within(cells * seats * kSecondsOfCell) ? 0 : cells;
  }
  const std::size_t most = game_.players() == 2 ? JointMove::kMostCells / legal_.size() : 1;
  std::vector<Storage> sealed = possible_states(game_, view_, most, rng_);
  is_mixed_ = sealed.size() > 1;
  return is_mixed_ ? joint_.face(std::move(sealed), static_cast<int>(legal_.size())) : 0;
}

// A sampled secret ignores what its owner's moves have betrayed, which the policy has learned.
bool Search::can_ask_for_the_unknown() const {
  const bool is_open =
      !game_.traits().has_secrets ||
      (settings_.hides_only_sealed_moves && count_of(game_.to_act(state_)) == game_.players());
  return judge_.asks_rivals() && is_open;
}

Task Search::follow_policy(Purpose purpose) {
  const Menu menu = judge_.weigh(state_, seat_, legal_, arena_);
  co_await judge_.answers();
  choice_ = Judge::likeliest_action(menu);
  if (purpose == Purpose::kMove) co_return;
  Worth worth;
  Tally(judge_).add(state_, seat_, 1, worth);
  advice_ = {opinion_of(choice_, worth)};
  advice_.front().probability = 1;
  add_the_rest(advice_, legal_);
}

bool Search::follow_exact_advice(Actions own) {
  if (judge_.responds()) return false;  // such advice is for perfect rivals
  if (!searches() || !judge_.has_model() || deadline_.is_within(kSecondsToSolve)) return false;
  advice_ = exact_advice(judge_, view_, own);
  if (!advice_.empty()) choice_ = draw_from(advice_, rng_);
  return !advice_.empty();
}

Advice exact_advice(Judge& judge, const void* view, Actions legal) {
  return judge.game().exact_advice(view, legal, [&](const void* state, int seat) {
    Worth worth;
    Tally(judge).add(state, seat, 1, worth);
    return double{worth.share};
  });
}

Task Search::decide_alone(Menu menu, Purpose purpose) {
  Effort effort = settings_.first;
  effort.needs_worth = purpose != Purpose::kMove;
  if (judge_.asks_rivals() && count_of(game_.to_act(state_)) > 1)
    effort.worlds = std::clamp(settings_.budget.count, effort.worlds, kMostWorldsToAsk);
  co_await lone_.judge(state_, seat_, menu, effort, rng_);
  std::vector<Candidate>& candidates = lone_.candidates();
  if (!judge_.has_value()) {
    for (Candidate& one : candidates)
      one.worth.share = kPriorWorth * std::sqrt(std::sqrt(one.weight));
  }
  const std::size_t runners = pick_runners(candidates);
  if (runners > 1) co_await halve(candidates, runners);

  choice_ = candidates.front().action();
  if (purpose == Purpose::kMove && !is_mixed_) co_return;
  advise_alone(candidates);
  if (purpose == Purpose::kAdvice && searches()) co_await measure_afresh(candidates);
  if (!is_mixed_) co_return;
  std::vector<double> probabilities;
  for (const Opinion& one : advice_) probabilities.push_back(one.probability);
  advice_ = best_first(advice_, probabilities);
  choice_ = draw_from(advice_, rng_);
}

// Moves those that are to be played on to the front, and returns how many they are.
std::size_t Search::pick_runners(std::vector<Candidate>& candidates) {
  const bool is_sure = judge_.judges_before_luck();
  if (left() <= 0 || (is_sure && judge_.is_won(candidates.front().worth))) return 0;
  const bool counts_lines = settings_.unit == Settings::Unit::kLines;
  const std::int64_t done = judge_.positions() / (counts_lines ? kPositionsOfLine : 1);
  const std::int64_t to_come = deadline_.roughly_affordable(done, left());
  expected_ = spent() + to_come;
  if (!judge_.has_value() && judge_.order() == Judge::Order::kNone) return candidates.size();
  const double lines = static_cast<double>(to_come) / (counts_lines ? 1 : kPositionsOfLine);
  const auto most = static_cast<std::size_t>(std::max(4.0, kRunners * std::sqrt(lines)));
  std::size_t runners = std::min(most, candidates.size());
  while (is_sure && candidates[runners - 1].merit < candidates.front().merit - kHopeless) --runners;
  if (judge_.has_value() && !judge_.has_model() && judge_.order() != Judge::Order::kNone) {
    // A function may judge worse than the prior or the ratings, so they fill half of the places.
    std::sort(candidates.begin() + static_cast<std::ptrdiff_t>(runners / 2), candidates.end(),
              [](const Candidate& one, const Candidate& other) {
                return is_better({one.weight, one.action()}, {other.weight, other.action()});
              });
  }
  return runners;
}

// Sequential halving (Karnin, Koren and Somekh, 2013): each stage gets an equal part of the budget,
// and drops the worse half. The candidates end in a new order, with new worths.
Task Search::halve(std::vector<Candidate>& candidates, std::size_t runners) {
  Race race(judge_, candidates, runners);
  while (race.size() > 1) {
    const auto stages = static_cast<int>(std::bit_width(race.size() - 1));
    const std::int64_t kept = std::max<std::int64_t>(0, left() - ((left() + stages - 1) / stages));
    const std::size_t half = (race.size() + 1) / 2;
    const Deadline stage = deadline_.first_of(stages);
    while (left() > kept && race.size() > half && !stage.has_passed()) {
      const int worlds = worlds_for(race.size(), left() - kept, stage);
      co_await sweeps().play(race.openings(), worlds, bit(seat_));
      if (deadline_.has_passed()) break;
      race.add(sweeps().results(), seat_);
      if (!sweeps().is_certain()) race.drop_those_behind(clear_gap());
    }
    race.keep(half);
  }
  race.finish();
}

// In standard errors: a move so far behind gets no more lines. A larger budget can afford more.
float Search::clear_gap() const {
  const float plenty = static_cast<float>(expected_) / static_cast<float>(settings_.usual_budget);
  const float caution = settings_.caution;
  return kClearGap * std::clamp(caution * std::sqrt(std::sqrt(plenty)), caution, 1.0F);
}

// As many as fill the leaves, and no more than use up `allowance`. Where only the tree can tell
// more, lines gain little from being played before it has grown.
int Search::worlds_for(std::size_t openings, std::int64_t allowance, const Deadline& by) {
  const std::int64_t lines = sweeps().lines();
  if (lines == 0) return 1;
  const auto count = static_cast<std::int64_t>(openings);
  std::int64_t most = settings_.sweeps.leaves / count;
  if (sweeps().is_certain()) most = std::min(most, sweeps().worlds() / 16);
  const std::int64_t cost = std::max<std::int64_t>(1, (spent() - spent_before_) * count / lines);
  const std::int64_t wanted = std::min(most, (allowance + cost - 1) / cost);
  return static_cast<int>(std::max<std::int64_t>(1, by.affordable(spent(), wanted * cost) / cost));
}

void Search::advise_alone(std::span<const Candidate> candidates) {
  const float best = judge_.merit(candidates.front().worth);
  double total = 0;
  for (const Candidate& one : candidates) {
    const float behind = judge_.merit(one.worth) - best;
    Opinion& opinion = advice_.emplace_back(opinion_of(one.action(), one.worth));
    if (is_mixed_) {
      const bool is_by_prior = judge_.order() == Judge::Order::kByPrior;
      opinion.probability = mixed_weight(is_by_prior ? one.weight : 1, behind);
    } else {
      opinion.probability = advice_.size() == 1;
      if (searches()) opinion.preference = preference_of(advice_.size() == 1, behind);
    }
    total += opinion.probability;
  }
  for (Opinion& opinion : advice_) opinion.probability /= total;
}

// The lines that make a move look best also flatter it, so the first few moves are measured again,
// in new worlds and with a new budget. The others keep their distance from the first.
Task Search::measure_afresh(std::span<const Candidate> candidates) {
  const auto openings = plans_of(candidates.first(std::min(candidates.size(), kMostMeasured)));
  std::vector<Average> shares(openings.size());
  std::vector<Average> leads(openings.size());
  const std::int64_t enough = spent() + settings_.budget.count;
  deadline_ = {};
  while (leads.front().samples < kWorldsToMeasure || spent() < enough) {
    co_await sweeps().play(openings, worlds_for(openings.size(), settings_.budget.count, {}),
                           bit(seat_));
    for (std::size_t line = 0; const BySeat& worths : sweeps().results()) {
      shares[line % openings.size()].add(std::clamp(worths[seat_].share, 0.0F, 1.0F));
      leads[line++ % openings.size()].add(worths[seat_].lead);
    }
  }
  const Worth first{static_cast<float>(leads[0].mean), static_cast<float>(shares[0].mean)};
  const auto basis =
      judge_.has_model() ? Figure::Basis::kFreshEstimates : Figure::Basis::kFreshSamples;
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    Opinion& one = advice_[place];
    const Opinion moved =
        opinion_of(one.action, first + (candidates[place].worth - candidates[0].worth));
    std::tie(one.lead, one.win_share) = std::tie(moved.lead, moved.win_share);
    if (place >= openings.size()) {
      if (!judge_.has_value()) one = {one.action, one.probability};
      continue;
    }
    one.lead = {basis, leads[place]};
    one.lead->average.mean += judge_.offset();
    if (one.win_share) one.win_share = {basis, shares[place]};
  }
}

Task Search::decide_together(Actions own, Purpose purpose) {
  co_await joint_.judge(state_, seat_, own, settings_.first, rng_);
  if (left() > 0) co_await sweep_the_table();
  joint_.solve(kSolverIterations, seat_, settings_.adapt);
  choice_ = joint_.draw(seat_, rng_);
  if (purpose == Purpose::kMove) co_return;
  std::vector<std::pair<float, float>> merits;
  double total = 0;  // in double precision, the probabilities are a little off
  for (const float probability : joint_.mixture(seat_)) total += probability;
  for (int choice = 0; const Action action : joint_.actions(seat_)) {
    const float probability = joint_.mixture(seat_)[choice];
    const Worth worth = joint_.expected(seat_, choice++);
    advice_.push_back(opinion_of(action, worth));
    advice_.back().probability = probability / total;
    merits.emplace_back(probability, judge_.merit(worth));
  }
  advice_ = best_first(advice_, merits);
}

// Every cell gets as many lines, unless the budget allows too few to tell their noise.
Task Search::sweep_the_table() {
  std::vector<Moves> openings(joint_.cells());
  for (int cell = 0; Moves& opening : openings) opening = joint_.moves_of(cell++);
  std::vector<const void*> starts(joint_.faces_sealed_move() ? openings.size() : 0);
  for (int cell = 0; const void*& start : starts) start = joint_.start_of(cell++);
  const bool is_mirrored = game_.players() == 2 && (judge_.has_model() || !judge_.has_value());
  const Seats seats = is_mirrored ? bit(seat_) : joint_.seats();
  std::int64_t cost = std::ssize(openings);
  int least = judge_.has_value() ? 2 : 0;
  if (settings_.unit == Settings::Unit::kPositions) {
    least = kWorldsToCompare;
    co_await sweeps().play(std::span(openings).first(1), 1, seats);
    cost *= spent() - spent_before_;
  }
  if (left() < cost * least || deadline_.roughly_affordable(spent(), cost * least) < cost * least)
    co_return;
  std::vector<Evidence> by_seat;
  for (const int seat : Members(seats)) by_seat.emplace_back(judge_, joint_.worths(seat));
  int worlds = 0;
  do {
    const int more = worlds_for(openings.size(), left(), deadline_);
    co_await sweeps().play(openings, more, seats, starts);
    if (deadline_.has_passed()) {
      if (worlds < std::max(1, least)) co_return;
      break;
    }
    worlds += more;
    for (int place = 0; const int seat : Members(seats))
      by_seat[place++].add(sweeps().results(), seat);
  } while (left() >= cost);
  for (int place = 0; const int seat : Members(seats)) {
    Evidence& evidence = by_seat[place++];
    evidence.weigh();
    std::ranges::transform(evidence.entries(), joint_.worths(seat).begin(),
                           &Evidence::Entry::worth);
  }
  if (is_mirrored) joint_.mirror(seat_);
}

Measures Search::measure(Actions moves, std::int64_t positions) {
  if (cells_of_table() > 0 || is_mixed_) return {};
  std::vector<Moves> openings;
  for (const Action move : moves) {
    float weight = 1;
    lone_.judge(state_, seat_, {{&move, 1}, {&weight, 1}}, settings_.first, rng_).is_done();
    openings.push_back(lone_.candidates().front().plan);
  }
  PairedShares shares(moves.size());
  while (sweeps().worlds() < kWorldsToCompare || judge_.positions() < positions) {
    sweeps().play(openings, 1, bit(seat_)).is_done();
    for (std::size_t move = 0; const BySeat& worths : sweeps().results()) {
      shares.add(move++, std::clamp(worths[seat_].share, 0.0F, 1.0F));
    }
  }
  return shares.measures();
}

// A function tells no share of the win.
Opinion Search::opinion_of(Action action, Worth worth) const {
  const auto judged = [](double mean) { return Figure{Figure::Basis::kJudged, {.mean = mean}}; };
  Opinion opinion{.action = action, .lead = judged(worth.lead + judge_.offset())};
  if (judge_.has_model() || !judge_.has_value()) {
    opinion.win_share = judged(std::clamp(worth.share, 0.0F, 1.0F));
  }
  return opinion;
}

Sweeps& Search::sweeps() {
  if (!sweeps_) {
    spent_before_ = spent();
    SweepSettings settings = settings_.sweeps;
    if (judge_.asks_rivals()) settings.lines.asked = first_bits(game_.players()) & ~bit(seat_);
    sweeps_ = std::make_unique<Sweeps>(judge_, view_, state_, settings, deadline_, rng_);
  }
  return *sweeps_;
}

std::int64_t Search::spent() const {
  if (settings_.unit == Settings::Unit::kPositions) return judge_.positions();
  return sweeps_ ? sweeps_->lines() : 0;
}

}  // namespace playout::guided
