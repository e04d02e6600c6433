#include "games/gops/rules/rules.hpp"

namespace playout::gops {
namespace {

// In the order of the enums.
constexpr std::array<std::string_view, 2> kTies{"carry", "discard"};
constexpr std::array<std::string_view, 3> kPrizes{"shuffled", "ascending", "descending"};
constexpr std::array<std::string_view, 2> kWinner{"highest", "highest_unique"};
constexpr std::array<std::string_view, 2> kSeries{"points", "wins"};

}  // namespace

Options Game::options() {
  return {
      integer_option("cards", kMaxCards, 1, kMaxCards, "cards in each hand and in the prize deck"),
      integer_option("players", 2, 2, kMaxPlayers, "seats at the table"),
      choice_option("ties", kTies, "a tied pot stays for the next round, or is thrown away"),
      choice_option("prizes", kPrizes, "the order of the prize deck"),
      choice_option("winner", kWinner, "with highest_unique, equal bids cancel (three players)"),
      integer_option("deals", 1, 1, kMaxDeals, "deals in a series"),
      choice_option("series", kSeries, "the score is total points, or deals won outright"),
      integer_option("extra_deals", 0, 0, kMaxDeals, "most deals added while the lead is shared"),
  };
}

Game::Game(const Reader& options)
    : settings_{
          .cards = options["cards"].integer(1, kMaxCards),
          .players = options["players"].integer(2, kMaxPlayers),
          .ties = static_cast<Ties>(options["ties"].choice(kTies)),
          .prizes = static_cast<Prizes>(options["prizes"].choice(kPrizes)),
          .winner = static_cast<Winner>(options["winner"].choice(kWinner)),
          .deals = options["deals"].integer(1, kMaxDeals),
          .series = static_cast<Series>(options["series"].choice(kSeries)),
          .extra_deals = options["extra_deals"].integer(0, kMaxDeals),
      } {}

}  // namespace playout::gops
