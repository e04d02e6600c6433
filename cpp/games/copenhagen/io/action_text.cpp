// What each action id means: for programs, and as a name.
#include "games/copenhagen/io/grid.hpp"
#include "games/copenhagen/io/notation.hpp"
#include "games/copenhagen/rules/rules.hpp"

namespace playout::copenhagen {
namespace {

enum class Kind { kTake, kBuild, kEnd, kDiscard, kPay, kWhite, kGain, kReady, kSkip };
constexpr std::array<std::string_view, 9> kKindNames{
    "take", "build", "end_turn", "discard", "pay", "white", "gain", "ready_all", "skip_bonus"};
constexpr std::array<Action, 9> kFirstOfKind{
    0,           kFirstBuild, kEndTurn,  kFirstDiscard, kFirstPayment,
    kFirstWhite, kFirstGain,  kReadyAll, kSkipBonus};

int kind_of(Action action) {
  return static_cast<int>(std::ranges::upper_bound(kFirstOfKind, action) - kFirstOfKind.begin()) -
         1;
}

}  // namespace

Fields Game::action_fields() {
  return {
      field("kind", &ActionInfo::kind, labelled(kKindNames)),
      field("slots", &ActionInfo::slots),
      field("colour", &ActionInfo::colour, labelled(kColourNames)),
      field("size", &ActionInfo::size),
      field("cells", &ActionInfo::cells),
      field("brick", &ActionInfo::brick),
      field("discount", &ActionInfo::discount),
      field("changed", &ActionInfo::changed),
      field("ability", &ActionInfo::ability, labelled(kAbilityNames)),
  };
}

ActionInfo Game::action_info(Action action) {
  ActionInfo info{.kind = kind_of(action)};
  const auto kind = static_cast<Kind>(info.kind);
  if (kind == Kind::kTake) {
    for (const int slot : Members(kTakeOf[action].slots)) info.slots[slot] = 1;
  } else if (kind == Kind::kBuild) {
    const Placement tile = placement_of(action);
    info.colour = tile.colour;
    info.size = tile.size;
    write_grid<1>({tile.cells}, info.cells);
    write_grid<1>({tile.brick()}, info.brick);
  } else if (kind == Kind::kDiscard) {
    info.colour = action - kFirstDiscard;
  } else if (kind == Kind::kPay) {
    const Payment payment = payment_of(action);
    info.discount = payment.discount;
    info.changed = payment.changed;
    if (payment.changed > 0) info.colour = payment.other;
  } else if (kind == Kind::kWhite) {
    info.size = 1;
    write_grid<1>({bit<Cells>(action - kFirstWhite)}, info.cells);
  } else if (kind == Kind::kGain) {
    info.ability = ability_of(action);
  }
  return info;
}

std::string Game::action_name(Action action) {
  const ActionInfo info = action_info(action);
  const auto kind = static_cast<Kind>(info.kind);
  std::string name(kKindNames[info.kind]);
  const auto add = [&](std::string_view word) { (name += ' ') += word; };
  for (int slot = 0; slot < kSlots; ++slot) {
    if (info.slots[slot] != 0) add(std::to_string(slot));
  }
  if (info.changed > 0) add("with " + std::to_string(info.changed));
  if (info.colour != kNoColour) add(kColourNames[info.colour]);
  if (info.discount != 0) add(info.changed > 0 ? "and discount" : "with discount");
  if (kind == Kind::kBuild) {
    const Placement tile = placement_of(action);
    add(cell_name(tile.brick_cell));
    for (const int cell : Members(tile.cells & ~tile.brick())) add(cell_name(cell));
  }
  if (kind == Kind::kWhite) add(cell_name(action - kFirstWhite));
  if (kind == Kind::kGain) add(kAbilityNames[info.ability]);
  std::ranges::replace(name, '_', ' ');
  return name;
}

}  // namespace playout::copenhagen
