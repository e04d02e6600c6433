#include "games/longshot/rules/stable.hpp"

#include <string>
#include <string_view>

namespace playout::longshot {
namespace {

constexpr int kFormat = 1;
constexpr std::array<std::string_view, 4> kStableNames{"a", "b", "c", "plain"};
constexpr int kStableC = 2;
constexpr int kPlain = 3;
constexpr ByHorse<std::string_view> kNumbers{"1", "2", "3", "4", "5", "6", "7", "8"};

constexpr Horses numbered(auto... numbers) { return (bit(numbers - 1) | ...); }

// The prices and the marks have one source.
constexpr Stable kPlainStable{{
    {.price = 10, .odds = {5, 4, 3}, .marks = numbered(6)},
    {.price = 10, .odds = {5, 4, 3}, .marks = numbered(5)},
    {.price = 8, .odds = {6, 5, 4}, .marks = numbered(1)},
    {.price = 8, .odds = {6, 5, 4}, .marks = numbered(2)},
    {.price = 6, .odds = {7, 6, 5}, .marks = numbered(1, 4)},
    {.price = 6, .odds = {7, 6, 5}, .marks = numbered(2, 3)},
    {.price = 4, .odds = {9, 8, 7}, .marks = numbered(1, 3)},
    {.price = 4, .odds = {9, 8, 7}, .marks = numbered(2, 4)},
}};

Stable built_in(int index) {
  Stable stable = kPlainStable;
  if (index == kPlain) return stable;
  for (int horse = 0; horse < kHorses; ++horse) {
    stable[horse].ability = static_cast<Ability>(1 + (index * kHorses) + horse);
  }
  if (index == kStableC) stable[1].price = 4;  // Pie in the Sky is a handicap
  return stable;
}

void read_card(const Reader& table, HorseCard& card) {
  table.allow_keys({"ability", "price", "odds", "marks"});
  for (const std::string& key : table.keys()) {
    table[key].require(table[key].given(),
                       "is None: leave it out to keep the base's, or use 'none' for no ability");
  }
  card.ability =
      static_cast<Ability>(table["ability"].choice(kAbilityNames, static_cast<int>(card.ability)));
  card.price = table["price"].integer(0, kMostOnCard, card.price);
  const auto odds = table["odds"].items(kPlaces, kPlaces);
  for (int place = 0; place < kPlaces; ++place) {
    card.odds[place] = odds[place].integer(0, kMostOnCard, card.odds[place]);
  }
  if (table["marks"].given()) card.marks = table["marks"].set(1, kHorses);
}

void require_different_abilities(const Reader& horses, const Stable& stable) {
  for (int horse = 0; horse < kHorses; ++horse) {
    const Reader given = horses[kNumbers[horse]]["ability"];
    const Ability ability = stable[horse].ability;
    if (!given.given() || ability == Ability::kNone) continue;
    for (int other = 0; other < kHorses; ++other) {
      if (other == horse || stable[other].ability != ability) continue;
      given.fail("is " + std::string(name_of(ability, kAbilityNames)) + ", which horse " +
                 std::to_string(other + 1) + " has too; give one of them another ability, or none");
    }
  }
}

// Spells out every card, so that a stored game needs neither the file nor the base.
Value complete_table(const Reader& table) {
  const Stable stable = read_stable(table);
  Value::Map horses;
  for (int horse = 0; horse < kHorses; ++horse) {
    const HorseCard& card = stable[horse];
    horses.push_back(
        {std::string(kNumbers[horse]), Value::Map{{"ability", name_of(card.ability, kAbilityNames)},
                                                  {"price", card.price},
                                                  {"odds", list_of(card.odds, kPlaces)},
                                                  {"marks", list_of_set(card.marks, 1)}}});
  }
  return Value::Map{{"format", kFormat}, {"horses", horses}};
}

}  // namespace

Option stable_option() {
  return choice_option("stable", kStableNames,
                       "the horses' cards: built in, or a TOML file of yours", complete_table);
}

Stable read_stable(const Reader& stable) {
  if (!stable.is_map()) return built_in(stable.choice(kStableNames));
  stable.require(!stable.keys().empty(), "is empty: give `base`, `horses` or both");
  stable["format"].integer(kFormat, kFormat, kFormat);
  stable.allow_keys({"format", "base", "horses"});
  Stable cards = built_in(stable["base"].choice(kStableNames, kPlain));
  const Reader horses = stable["horses"];
  horses.allow_keys(kNumbers);
  for (int horse = 0; horse < kHorses; ++horse) read_card(horses[kNumbers[horse]], cards[horse]);
  require_different_abilities(horses, cards);
  return cards;
}

}  // namespace playout::longshot
