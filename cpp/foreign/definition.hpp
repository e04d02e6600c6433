// A user's game before its options are chosen: what its class declares, laid out in bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "foreign/table.hpp"
#include "run/engine.hpp"

namespace playout::foreign {

inline constexpr int kPlayersAxis = 0;  // as the length of an axis
inline constexpr int kMostCard = 4095;
inline constexpr int kMostCards = 4096;  // of a deck

struct Deck {
  std::vector<int> cards;
  std::vector<int> copies;  // by number
  Names labels;

  int span() const { return static_cast<int>(copies.size()); }
  int total() const { return static_cast<int>(cards.size()); }
  int words() const { return (span() + 63) / 64; }
  int counted() const;
};

// A declared field. It has room for the most players.
struct Slot {
  enum class Kind : std::uint8_t { kNumber, kOption, kDie, kSeat, kCards, kPile };
  enum class SeenBy : std::uint8_t { kEveryone, kOwner, kNobody };

  std::string_view name;
  Kind kind = Kind::kNumber;
  SeenBy seen_by = SeenBy::kEveryone;
  std::vector<int> shape;
  int low = 0;
  int high = 0;
  int start = 0;
  Names labels;
  int deck = 0;
  bool is_full = false;
  int first_aside = 0;  // if cards can be set aside here: the number of its first zone, from 1

  int offset = 0;
  int item_bytes = 0;
  int known_offset = 0;  // of what the seats know of a hidden zone
  int known_bytes = 0;
  // In the view. A zone has its cards at `shown`, then its size, and a pile its top card.
  int shown = -1;  // unless nobody sees it
  int shown_width = 0;
  int shown_size = 0;
  int shown_top = 0;
  int shown_aside = 0;

  bool is_zone() const { return kind == Kind::kCards || kind == Kind::kPile; }
  bool has_notes() const { return kind == Kind::kCards && seen_by == SeenBy::kOwner; }
  bool is_secret() const { return seen_by != SeenBy::kEveryone; }
};

struct Parameter {
  int column = 0;
  std::vector<int> values;  // none for a seat
  std::vector<std::string_view> labels;
};

struct Method {
  std::string_view name;
  std::vector<Parameter> parameters;
};

// It is never destroyed, since engines, bots and machine code all refer to it.
class Definition : public GameInfo {
 public:
  // `declared` is as python/playout/rules/_declaration.py describes it.
  explicit Definition(const Reader& declared);
  Definition(const Definition&) = delete;
  Definition& operator=(const Definition&) = delete;
  ~Definition() = default;

  int most_players() const { return player_counts.back(); }
  std::vector<int> room_of(const Slot& slot) const;  // its shape, for the most players
  void install(const Table& functions);

  std::vector<int> player_counts;
  int max_moves = 0;
  int ratings_version = 0;  // 0 without `rate`
  bool imagines = false;
  bool chooses_movers = false;  // it has an `acts` of its own
  bool has_secrets = false;
  std::vector<Deck> decks;
  std::vector<Slot> slots;  // the first two are `turn` and `over`
  std::vector<Method> methods;
  int asides = 0;                // the zones where cards can be set aside
  std::size_t known_offset = 0;  // the rules read nothing from here on
  Table table;

 private:
  std::string_view kept(const std::string& text);
  Names kept_names(const Reader& list);
  void read_deck(const Reader& deck);
  void read_slot(const Reader& field);
  void read_methods(const Reader& actions);
  void lay_out_state();
  void lay_out_view();
  int show(std::string_view shown_name, const Slot& slot, int length, bool is_byte,
           Encoding encoding);

  std::deque<std::string> texts_;
  std::deque<std::vector<std::string_view>> lists_;
};

}  // namespace playout::foreign
