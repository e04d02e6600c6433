#include "games/gops/solver/problem.hpp"

#include <algorithm>
#include <string>

#include "core/error.hpp"
#include "games/gops/rules/rules.hpp"

namespace playout::gops::solver {
namespace {

CardSet set_of(const ByCard<std::uint8_t>& flags) {
  CardSet cards = 0;
  for (int index = 0; index < kMaxCards; ++index) cards |= flags[index] != 0 ? bit(index) : 0;
  return cards;
}

}  // namespace

Rules rules_of(const Settings& settings) {
  if (settings.players != 2) {
    throw InputError("GOPS can be solved only with players=2: with three, no play is the best");
  }
  if (settings.deals != 1 || settings.extra_deals != 0) {
    throw InputError(
        "GOPS can be solved for one deal only, not a series: use deals=1, extra_deals=0");
  }
  return {settings.cards, settings.ties, settings.prizes};
}

std::string spec_of(const Rules& rules) {
  const Options options = Game::options();
  const auto choice = [&](std::string_view name, auto index) {
    const Names choices = std::ranges::find(options, name, &Option::name)->choices;
    return std::string(",").append(name).append("=").append(choices[static_cast<int>(index)]);
  };
  return "gops:cards=" + std::to_string(rules.cards) + choice("ties", rules.ties) +
         (rules.order == Prizes::kShuffled ? "" : choice("prizes", rules.order));
}

Position position_of(const View& view) {
  const std::int64_t lead = std::int64_t{view.deal_scores[0]} - view.deal_scores[1];
  return {set_of(view.hands[0]), set_of(view.hands[1]), set_of(view.prizes_left), view.pot,
          static_cast<int>(std::clamp<std::int64_t>(lead, -kDecisiveLead, kDecisiveLead))};
}

Problem endgame(const Rules& rules, Objective objective, const View& view) {
  Position start = position_of(view);
  validate(start, rules);
  if (objective == Objective::kPoints) start.lead = 0;
  return {rules, objective, start};
}

void validate(const Position& position, const Rules& rules) {
  const int cards = position.cards();
  if (cards == 0) throw InputError("the game is over: there is no bid left to solve");
  const CardSet used = position.mine | position.theirs | position.prizes_left;
  if ((used & ~first_bits(rules.cards)) != 0 || count_of(position.theirs) != cards ||
      count_of(position.prizes_left) != cards - 1 || position.pot < 1 ||
      position.pot > worth(first_bits(rules.cards) & ~position.prizes_left) ||
      position.lead < -kDecisiveLead || position.lead > kDecisiveLead) {
    throw InputError("this is no position of a game of " + std::to_string(rules.cards) + " cards");
  }
}

void validate(const Problem& problem) {
  const Rules& rules = problem.rules;
  if (rules.cards < 1 || rules.cards > kMaxCards || rules.ties > Ties::kDiscard ||
      rules.order > Prizes::kDescending || problem.objective > Objective::kWin) {
    throw InputError("these are not rules of GOPS");
  }
  if (!problem.is_whole_game()) validate(problem.start, rules);
  if (problem.objective == Objective::kWin && rules.order == Prizes::kShuffled &&
      problem.cards_left() > kMostCardsToWin) {
    throw InputError("the objective 'win' reaches " + std::to_string(kMostCardsToWin) +
                     " cards with shuffled prizes, not " + std::to_string(problem.cards_left()) +
                     ": solve for 'points', a smaller game, or a later view");
  }
}

}  // namespace playout::gops::solver
