// The rules of Copenhagen. docs/copenhagen.md states them in words.
#pragma once

#include <string>
#include <string_view>

#include "core/field_set.hpp"
#include "core/game.hpp"
#include "games/copenhagen/rules/choices.hpp"

namespace playout::copenhagen {

// The purposes of chance.
inline constexpr int kCardDrawn = 0;
inline constexpr int kEndCardTurned = 1;

class Game {
 public:
  using State = copenhagen::State;
  using View = copenhagen::View;
  using ActionInfo = copenhagen::ActionInfo;

  static constexpr std::string_view kName = "copenhagen";
  static constexpr std::string_view kSummary = "Copenhagen: collect cards, build a facade of tiles";
  static constexpr int kRulesVersion = 1;
  static constexpr bool kStopsBeforeLuck = true;

  static Options options();
  explicit Game(const Reader& options);
  int players() const { return players_; }
  Rules rules() const { return rules_; }
  int target() const { return target_; }
  int hand_limit() const { return hand_limit_; }
  const Coats& coats() const { return coats_; }
  Counts deck() const { return Counts::each(cards_per_colour(players_)); }

  State start(ChanceSource auto& chance) const {
    State state = boxed_;
    for (int seat = 0; seat < players_; ++seat) {
      for (int card = 0; card < kStartingCards[seat]; ++card) {
        state.players[seat].hand += draw(state, chance);
      }
    }
    for (int slot = 0; slot < kSlots; ++slot) state.harbour[slot] = draw(state, chance);
    return state;
  }

  static Seats to_act(const State& state) {
    return state.phase == Phase::kOver ? 0 : bit(state.mover);
  }

  void legal(const State& state, int seat, ActionList& actions) const {
    const Player& player = state.players[seat];
    if (state.phase == Phase::kDiscard)
      return actions.push_members(discards(player).set, kFirstDiscard);
    if (!may_build(state)) {
      return step_choices(state).for_each([&](Action action) { actions.push_back(action); });
    }
    if (state.phase == Phase::kTurn) takes(player).add_to(actions);
    Builds(state, player).add_to(actions);
    if (state.phase == Phase::kSecondAction) actions.push_back(kEndTurn);
  }

  bool is_legal(const State& state, int seat, Action action) const {
    const Player& player = state.players[seat];
    if (state.phase == Phase::kDiscard) return discards(player).contains(action);
    if (!may_build(state)) return step_choices(state).contains(action);
    if (action < kFirstBuild) {
      return state.phase == Phase::kTurn && (kTakeOf[action].spends & ~player.ready) == 0;
    }
    if (action >= kEndTurn) return action == kEndTurn && state.phase == Phase::kSecondAction;
    const Placement tile = placement_of(action);
    const Cells filled = player.facade.filled;
    return (tile.cells & filled) == 0 && (tile.cells & supported(filled)) != 0 &&
           state.supply.left(tile.colour, tile.size) > 0 &&
           price(player.facade, tile) <= means(player)[tile.colour];
  }

  Action random_action(const State& state, int seat, Rng& rng) const {
    // Drawn first, so that a mispredicted branch further down does not have to wait for it.
    const std::uint32_t bits = rng.bits();
    const auto rank_among = [bits](int count) { return static_cast<int>(share_of(bits, count)); };
    const Player& player = state.players[seat];
    if (state.phase == Phase::kTurn) {
      const Takes& sets = takes(player);
      const Builds builds(state, player);
      const int rank = rank_among(sets.size + builds.size());
      return rank < sets.size ? sets.actions[rank] : builds[rank - sets.size];
    }
    if (state.phase == Phase::kSecondAction) [[unlikely]] {
      const Builds builds(state, player);
      const int rank = rank_among(builds.size() + 1);
      return rank < builds.size() ? builds[rank] : kEndTurn;
    }
    if (state.phase == Phase::kDiscard) {
      Pile colours(player.hand.at_least(1));
      return kFirstDiscard + (lowest(colours.draw(rank_among(colours.size())).bytes()) / 8);
    }
    const Choices choices = step_choices(state);
    return choices[rank_among(choices.size())];
  }

  // Each step goes on to the next one that has a choice to make.
  void apply(State& state, int seat, Action action, ChanceSource auto& chance) const {
    Player& player = state.players[seat];
    bool asks = false;
    if (action < kFirstBuild) {
      take(state, player, kTakeOf[action], chance);
      asks = ask_after_taking(state, player);
    } else if (action < kEndTurn) {
      asks = build(state, player, placement_of(action));
    } else if (action >= kFirstWhite) {
      take_bonus(state, player, action);
      asks = ask_bonus(state, player);
    } else if (action >= kFirstPayment) {
      give_up(state, player, pay(state, player, payment_of(action)));
      asks = ask_bonus(state, player);
    } else if (action >= kFirstDiscard) {
      give_up(state, player, Counts::of(action - kFirstDiscard));
      asks = ask_after_taking(state, player);
    }
    if (!asks) end_turn(state, chance);
  }

  // Most points win, and then fewest empty cells (one source).
  Outcome outcome(const State& state) const {
    Outcome outcome;
    ByPlayer<int> merits{};
    for (int seat = 0; seat < players_; ++seat) {
      const Player& player = state.players[seat];
      outcome.scores[seat] = player.score;
      merits[seat] = (outcome.scores[seat] * (kCells + 1)) + count_of(player.facade.filled);
    }
    outcome.rank_by(merits, players_);
    outcome.length = length(state);
    return outcome;
  }

  static int length(const State& state) { return state.turn; }

  // io/view_fields.cpp and io/view.hot.cpp
  static Fields view_fields();
  void observe(const State& state, int seat, View& view) const;
  void observe(const State& state, int seat, View& view, const FieldSet& wanted) const;
  bool can_sample(const View& view) const;
  State sample(const View& view, Rng& rng) const;
  // With no guess: the others hold their known cards, and all unseen ones lie in the first pile.
  State public_state(const View& view) const;

  // io/action_text.cpp and io/drawing.cpp
  static int action_count() { return kActions; }
  static Fields action_fields();
  static ActionInfo action_info(Action action);
  static std::string action_name(Action action);
  std::string render(const State& state, int viewer) const;

  // io/position.cpp
  Value::Map write(const State& state) const;
  State read(const Reader& position, Chance& chance) const;

  static bool may_build(const State& state) {
    return state.phase == Phase::kTurn || state.phase == Phase::kSecondAction;
  }

  // The options of a discard, a payment or a bonus.
  Choices step_choices(const State& state) const {
    const Player& player = state.players[state.mover];
    if (state.phase == Phase::kDiscard) return discards(player);
    if (state.phase == Phase::kPay) return payments(player, state.colour_to_pay, state.price);
    return bonuses(state, player, rules_);
  }

  // With two players it is in the first pile (one source), and with more in the second.
  bool end_card_is_in_pile(const State& state) const {
    return rules_ == Rules::kEndCard && (players_ == 2 || state.reshuffled);
  }

 private:
  friend class Queues;  // it joins a game at the steps below

  static Counts draw(State& state, ChanceSource auto& chance) {
    return state.pile.draw(chance.below(kCardDrawn, state.pile.size()));
  }

  // Returns false if the end card is turned up. It has no stored place: if it has not come yet,
  // each of the places that are left is equally likely.
  bool refill(State& state, ChanceSource auto& chance) const {
    if (is_withheld(chance)) return true;
    for (; state.gaps != 0; state.gaps &= state.gaps - 1) {
      if (state.pile.size() <= cards_to_mind_) {
        if (state.pile.size() == 0 && !end_card_is_in_pile(state)) reshuffle(state);
        if (end_card_is_in_pile(state) && state.pile.size() <= kMostUnderEndCard &&
            chance.below(kEndCardTurned, state.pile.size() + 1) == 0) {
          return false;
        }
      }
      state.harbour[lowest(state.gaps)] = draw(state, chance);
    }
    return true;
  }

  static void reshuffle(State& state) {
    state.pile = Pile(state.discards);
    state.discards = {};
    state.reshuffled = true;
  }

  void take(State& state, Player& player, const Take& take, ChanceSource auto& chance) const {
    const Counts cards = state.cards_of(take);
    player.hand += cards;
    player.known += cards;
    player.ready &= ~take.spends;
    state.gaps = take.slots;
    if (rules_ == Rules::kRace) refill(state, chance);
  }

  static void give_up(State& state, Player& player, Counts cards) {
    player.hand -= cards;
    player.known -= player.known.common(cards);
    state.discards += cards;
  }

  bool must_discard(const Player& player) const { return player.hand.total() > hand_limit_; }

  static bool ask(State& state, Phase phase) {
    state.phase = phase;
    return true;
  }

  // This and the other steps that return a bool say whether the turn waits for a decision.
  bool ask_after_taking(State& state, Player& player) const {
    while (must_discard(player)) {
      survey_if_due(state, player);
      const Choices choices = discards(player);
      if (choices.several()) return ask(state, Phase::kDiscard);
      give_up(state, player, Counts::of(choices.front() - kFirstDiscard));
    }
    return ask_second_action(state, player);
  }

  static bool ask_second_action(State& state, const Player& player) {
    return player.is_ready(kBothActions) && Builds(state, player).size() > 0 &&
           ask(state, Phase::kSecondAction);
  }

  void place(State& state, Player& player, int colour, Cells cells, Cells bricks) const {
    Facade& facade = player.facade;
    facade.add(colour, cells, bricks);
    state.room_is_certain = false;
    player.placeless = 0;
    player.is_survey_due = count_of(facade.filled) >= crowded_;
    if (((in_full_lines(facade.filled) | coats_.cells) & cells) == 0) return;
    state.bonuses += coats_.earned(facade.filled) - coats_.earned(facade.filled & ~cells);
    player.score = facade.score();
  }

  bool build(State& state, Player& player, Placement tile) const {
    if (state.phase == Phase::kSecondAction) player.ready &= ~bit(kBothActions);
    state.colour_to_pay = tile.colour;
    state.price = price(player.facade, tile);
    state.supply.remove(tile.colour, tile.size);
    place(state, player, tile.colour, tile.cells, tile.brick());
    Payment payment;
    if (player.is_ready(kDiscount) || player.is_ready(kChangeOfColours)) [[unlikely]] {
      const Choices choices = payments(player, tile.colour, state.price);
      if (choices.several()) return ask(state, Phase::kPay);
      payment = payment_of(choices.front());
    }
    give_up(state, player, pay(state, player, payment));
    return ask_bonus(state, player);
  }

  // Settles the price, and returns the cards that it takes.
  static Counts pay(State& state, Player& player, Payment payment) {
    const Counts cards = payment.cards(state.colour_to_pay, state.price);
    player.ready &= ~payment.spends();
    state.colour_to_pay = kNoColour;
    state.price = 0;
    return cards;
  }

  bool ask_bonus(State& state, Player& player) const {
    while (player.score < target_) {
      if (state.bonuses == 0) return false;
      const Choices choices = bonuses(state, player, rules_);
      if (choices.several()) return ask(state, Phase::kBonus);
      take_bonus(state, player, choices.size() == 1 ? choices.front() : kSkipBonus);
    }
    finish(state, Ending::kPoints);
    return false;
  }

  void take_bonus(State& state, Player& player, Action bonus) const {
    --state.bonuses;
    if (bonus < kFirstGain) {
      --state.white_tiles;
      place(state, player, kNoColour, bit<Cells>(bonus - kFirstWhite), 0);
    } else if (bonus < kReadyAll) {
      player.set_status(ability_of(bonus), Status::kReady);
    } else if (bonus == kReadyAll) {
      player.ready = player.owned;
      player.used_ready_all = rules_ == Rules::kRace;
    }
  }

  void end_turn(State& state, ChanceSource auto& chance) const {
    if (state.phase == Phase::kOver) return;
    if (rules_ == Rules::kEndCard) {
      // The refill comes last, after a second action too (one source).
      if (!refill(state, chance)) return finish(state, Ending::kEndCard);
    } else if (!state.room_is_certain) {
      if (!anyone_has_room(state)) return finish(state, Ending::kNoPlace);
      state.room_is_certain = true;
    }
    // Under `end_card` the cards run out long before, unless a position was typed in that way.
    if (state.turn == kTurnLimit) return finish(state, Ending::kTurns);
    ++state.turn;
    state.mover = seat_after(state.mover, 1, players_);
    state.phase = Phase::kTurn;
  }

  bool anyone_has_room(const State& state) const {
    for (int seat = 0; seat < players_; ++seat) {
      if (has_room(state, state.players[seat].facade)) return true;
    }
    return false;
  }

  static void finish(State& state, Ending ending) {
    state.phase = Phase::kOver;
    state.ending = ending;
    state.bonuses = 0;
  }

  int players_;
  Rules rules_;
  int target_;
  int hand_limit_;
  int cards_to_mind_;  // a larger pile is simply drawn from
  int crowded_;        // the filled cells from which a survey pays; never in a short game
  Coats coats_;
  State boxed_;  // before the deal
};

}  // namespace playout::copenhagen
