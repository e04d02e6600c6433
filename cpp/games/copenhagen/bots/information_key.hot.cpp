// All that a seat's view holds, in the state's own packed words: a quarter of the view's size.
#include "core/hash.hpp"
#include "games/copenhagen/bots/heuristic.hpp"

namespace playout::copenhagen {
namespace {

// Each number must be from -128 to 127.
constexpr std::uint64_t bytes_of(auto... numbers) {
  static_assert(sizeof...(numbers) <= sizeof(std::uint64_t));
  std::uint64_t word = 0;
  ((word = (word << 8) | static_cast<std::uint8_t>(numbers)), ...);
  return word;
}

std::uint64_t key_of(const Player& player, std::uint64_t key_so_far) {
  const auto& [one, two, three, four, five] = player.facade.by_colour;
  const int unknown = (player.hand - player.known).total();
  return hash_of(std::array<std::uint64_t, 10>{
      one, two, three, four, five, player.facade.filled, player.facade.windows,
      player.known.bytes(),
      bytes_of(unknown, player.score, player.owned, player.ready, player.used_ready_all),
      key_so_far});
}

}  // namespace

std::uint64_t Heuristic::information_key(const State& state, int seat) const {
  std::uint64_t key = state.turn;
  Counts unseen;
  for (int other = 0; other < game_.players(); ++other) {
    const Player& player = state.players[other];
    if (other != seat) unseen += player.hand - player.known;
    key = key_of(player, key);
  }
  const Counts pile = state.pile.cards();
  std::uint64_t harbour = 0;
  for (int slot = 0; slot < kSlots; ++slot) harbour = (harbour << 8) | (state.card_in(slot) + 1);
  return hash_of(std::array<std::uint64_t, 8>{
      key, hash_of(state.supply), harbour, state.players[seat].hand.bytes(), state.discards.bytes(),
      state.reshuffled ? pile.bytes() : 0, (state.reshuffled ? unseen : unseen + pile).bytes(),
      bytes_of(seat, state.mover, state.phase, state.bonuses, state.colour_to_pay, state.price,
               state.white_tiles, state.reshuffled)});
}

}  // namespace playout::copenhagen
