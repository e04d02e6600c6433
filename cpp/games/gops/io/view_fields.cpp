// The fields of a view, and how each enters its tensor.
#include "games/gops/rules/rules.hpp"

namespace playout::gops {

Fields Game::view_fields() {
  return {
      field("seat", &View::seat, one_hot(0, kMaxPlayers - 1)),
      field("players", &View::players, scaled(kMaxPlayers)),
      field("prize", &View::prize, one_hot(1, kMaxCards)),
      field("pot", &View::pot, squashed(kMaxCards)),
      field("round", &View::round, scaled(kMaxCards)),
      field("deal", &View::deal, squashed(5)),
      field("bid", &View::bid, scaled(kMaxCards)),
      field_by_player("scores", &View::scores, squashed(45)),
      field_by_player("deal_scores", &View::deal_scores, scaled(91)),
      field_by_player("deals_won", &View::deals_won, squashed(5)),
      field("past_prizes", &View::past_prizes, scaled(kMaxCards)),
      field_by_player("past_bids", &View::past_bids, scaled(kMaxCards)),
      field_by_player("hands", &View::hands),
      field("prizes_left", &View::prizes_left),
  };
}

}  // namespace playout::gops
