#include "run/census.hpp"

#include <algorithm>

#include "search/evaluator.hpp"

namespace playout {
namespace {

std::int64_t in_four_digits(std::int64_t number) {
  std::int64_t unit = 1;
  while (number >= 10'000 * unit) unit *= 10;
  return unit == 1 ? number : (number + (unit / 2)) / unit * unit;
}

int margin_of(const Outcome& outcome, int players) {
  for (int seat = 0; seat < players; ++seat) {
    if (outcome.share(seat) == kWholeWin) return lead_of(outcome, seat, players);
  }
  return 0;
}

}  // namespace

void Usage::add_game(const Usage& counts) {
  *this += counts;
  offer_squares += counts.offers * counts.offers;
  take_squares += counts.takes * counts.takes;
  forced_squares += counts.forced * counts.forced;
  products += counts.offers * counts.takes;
}

void Usage::operator+=(const Usage& other) {
  offers += other.offers;
  takes += other.takes;
  forced += other.forced;
  offer_squares += other.offer_squares;
  take_squares += other.take_squares;
  forced_squares += other.forced_squares;
  products += other.products;
  at_random += other.at_random;
}

void Specimen::consider(std::int64_t its_merit, std::uint64_t its_deal,
                        std::span<const CountedMove> played) {
  if (its_merit < merit || (its_merit == merit && its_deal >= deal)) return;
  *this = {its_merit, its_deal, {played.begin(), played.end()}};
}

void Census::add_ending(const Outcome& outcome, int players, std::uint64_t deal,
                        std::span<const CountedMove> moves) {
  const std::int64_t margin = margin_of(outcome, players);
  ++lengths[in_four_digits(outcome.length)];
  ++margins[in_four_digits(margin)];
  specimens[kFirst].consider(0, deal, moves);
  specimens[kLongest].consider(outcome.length, deal, moves);
  specimens[kWidest].consider(margin, deal, moves);
}

void Census::operator+=(const Census& other) {
  for (const auto& [length, games] : other.lengths) lengths[length] += games;
  for (const auto& [margin, games] : other.margins) margins[margin] += games;
  stalled += other.stalled;
  choices += other.choices;
  usage.resize(std::max(usage.size(), other.usage.size()));
  for (std::size_t item = 0; const Usage& more : other.usage) usage[item++] += more;
  judged += other.judged;
  for (int stage = 0; stage < kStages; ++stage) favourites[stage] += other.favourites[stage];
  for (int trait = 0; const Specimen& one : other.specimens) {
    specimens[trait++].consider(one.merit, one.deal, one.moves);
  }
}

UsageCounter::UsageCounter(std::span<const int> kinds)
    : kinds_(kinds), on_offer_(1 + std::ranges::max(kinds)) {
  of_game_.resize(kinds.size() + on_offer_.size());
}

void UsageCounter::add(Actions offered, Action taken) {
  const int first_kind = static_cast<int>(kinds_.size());
  const int taken_kind = first_kind + kinds_[taken];
  if (offered.size() == 1) {
    ++counts_of(taken).forced;
    ++counts_of(taken_kind).forced;
    return;
  }
  ++choices_;
  const std::int64_t chance =
      static_cast<int>(Usage::kWholeChance) / static_cast<int>(offered.size());
  kinds_on_offer_.clear();
  for (const Action action : offered) {
    Usage& counts = counts_of(action);
    ++counts.offers;
    counts.at_random += chance;
    if (on_offer_[kinds_[action]]++ == 0) kinds_on_offer_.push_back(kinds_[action]);
  }
  ++of_game_[taken].takes;
  if (kinds_on_offer_.size() == 1) {
    ++counts_of(taken_kind).forced;
  } else {
    for (const int kind : kinds_on_offer_) {
      Usage& counts = counts_of(first_kind + kind);
      ++counts.offers;
      counts.at_random += chance * on_offer_[kind];
    }
    ++of_game_[taken_kind].takes;
  }
  for (const int kind : kinds_on_offer_) on_offer_[kind] = 0;
}

void UsageCounter::end_game(Census& census) {
  census.usage.resize(of_game_.size());
  census.choices += choices_;
  for (const int item : seen_) census.usage[item].add_game(of_game_[item]);
  drop_game();
}

void UsageCounter::drop_game() {
  for (const int item : seen_) of_game_[item] = {};
  seen_.clear();
  choices_ = 0;
}

}  // namespace playout
