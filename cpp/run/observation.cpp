#include "run/observation.hpp"

#include <algorithm>
#include <bitset>
#include <cstring>
#include <utility>

#include "core/error.hpp"

namespace playout {
namespace {

// NumPy keeps no promise about the bytes between fields.
Storage without_padding(const GameInfo& info, const std::byte* row) {
  Storage view(info.view_size);
  for (const Field& field : info.view_fields) {
    std::memcpy(static_cast<std::byte*>(view.at()) + field.offset, row + field.offset,
                field.bytes());
  }
  return view;
}

int number_in(const Storage& view, const Field& field, std::size_t index = 0) {
  const void* first = static_cast<const std::byte*>(view.at()) + field.offset;
  return field.is_byte ? static_cast<const std::int8_t*>(first)[index]
                       : static_cast<const std::int32_t*>(first)[index];
}

// Returns the seat whose view it is.
int check_ranges(const Engine& engine, const Storage& view) {
  int seat = 0;
  for (const Field& field : engine.info().view_fields) {
    const auto [least, most] = bounds_of(engine, field);
    for (std::size_t index = 0; index < field.numbers(); ++index) {
      const int number = number_in(view, field, index);
      if (field.name == "seat") seat = number;
      if (number >= least && number <= most) continue;
      throw InputError(std::string(field.name) + " cannot be " + std::to_string(number));
    }
  }
  return seat;
}

void require_same(const GameInfo& info, const Storage& given, const Storage& rebuilt) {
  for (const Field& field : info.view_fields) {
    for (std::size_t index = 0; index < field.numbers(); ++index) {
      if (number_in(given, field, index) == number_in(rebuilt, field, index)) continue;
      throw InputError(std::string(field.name) +
                       " does not agree with the other fields and the options");
    }
  }
}

std::string name_of_number(const Field& field, std::size_t index) {
  std::string name(field.name);
  for (std::size_t inner = field.numbers(); const int length : field.shape) {
    inner /= length;
    name.append("[").append(std::to_string(index / inner % length)).append("]");
  }
  return name;
}

}  // namespace

std::pair<int, int> bounds_of(const Engine& engine, const Field& field) {
  if (field.name == "seat") return {0, engine.players() - 1};
  if (field.name == "players") return {engine.players(), engine.players()};
  return field.encoding.bounds();
}

Observation::Observation(EnginePtr engine, const void* state, int seat)
    : engine_(std::move(engine)),
      view_(engine_->info().view_size),
      legal_(legal_actions(*engine_, state, seat)),
      seat_(seat) {
  engine_->observe(state, seat, view_.at());
}

void Observation::show(const void* state, int seat) {
  ActionList actions;
  engine_->legal(state, seat, actions);
  legal_.assign(actions.begin(), actions.end());
  seat_ = seat;
  engine_->observe(state, seat, view_.at());
}

// The game's own reader of positions is the judge, so no rule is stated twice.
Observation Observation::of_row(const EnginePtr& engine, const std::byte* row,
                                std::optional<Observation> expected) {
  const Storage view = without_padding(engine->info(), row);
  if (expected && expected->engine_ == engine && expected->view_ == view)
    return *std::move(expected);
  try {
    const int seat = check_ranges(*engine, view);
    if (!engine->can_sample(view.at())) throw InputError("its fields contradict each other");
    Storage state(engine->info().state_size);
    Rng any;
    engine->sample(view.at(), any, state.at());
    const Value written = engine->write(state.at());
    Observation rebuilt(engine, Position(engine, {}, Reader(written)).state(), seat);
    require_same(engine->info(), view, rebuilt.view_);
    return rebuilt;
  } catch (const InputError& error) {
    throw InputError(std::string("the row is no view of this game: ") + error.what());
  }
}

Observation Observation::offering(std::vector<Action> actions) const {
  std::bitset<kMaxActions> is_on_offer;
  for (const Action action : legal_) is_on_offer.set(action);
  for (const Action action : actions) {
    if (action >= 0 && action < kMaxActions && is_on_offer[action]) continue;
    require_legal(*engine_, legal_, seat_, action);
  }
  Observation narrowed = *this;
  narrowed.legal_ = std::move(actions);
  return narrowed;
}

Observation Observation::for_built_in_bots() const {
  if (legal_.empty()) throw InputError("there is no legal action to choose from");
  Observation tidy = *this;
  std::vector<Action>& legal = tidy.legal_;
  std::ranges::sort(legal);
  // NOLINTNEXTLINE(modernize-use-ranges): Clang 14 cannot compile libstdc++'s subrange
  legal.erase(std::unique(legal.begin(), legal.end()), legal.end());
  return tidy;
}

Position Observation::sample(Rng& rng) const {
  Position position(engine_);
  position.chance_.key = rng.new_key();
  engine_->sample(view(), rng, position.state_.at());
  return position;
}

void Observation::after(HowFar how_far, Rng& rng, void* views) const {
  engine_->after(view(), legal_, how_far, rng, views);
}

std::vector<double> Observation::evaluate(int playouts, Rng& rng) const {
  if (legal_.empty()) return {};
  std::vector<std::int64_t> totals(legal_.size());
  engine_->evaluate(view(), legal_, playouts, rng, totals);
  std::vector<double> shares(totals.begin(), totals.end());
  for (double& share : shares) share /= static_cast<double>(playouts) * kWholeWin;
  return shares;
}

Action Observation::ask(const Bot& bot, Rng& rng) const {
  const Observation tidy = for_built_in_bots();
  // `random` draws from the list as it is, like `rng.choice`.
  const Actions among = bot.policy() == kUniformPolicy ? legal_ : tidy.legal_;
  const Action action = bot.choose(view(), seat_, among, rng);
  return contains(among, action) ? action : kNoAction;
}

Advice Observation::advice(const Bot& bot, Rng& rng) const {
  return bot.advise(view(), seat_, for_built_in_bots().legal_, rng);
}

std::string Observation::render() const {
  Rng any;
  return engine_->render(sample(any).state(), seat_);
}

std::string Observation::changes_since(const Observation* earlier) const {
  std::string text;
  for (const Field& field : engine_->info().view_fields) {
    for (std::size_t index = 0, count = field.numbers(); index < count; ++index) {
      const int number = number_in(view_, field, index);
      if (number == (earlier != nullptr ? number_in(earlier->view_, field, index) : 0)) continue;
      if (!text.empty()) text += ' ';
      text += name_of_number(field, index) + "=" + std::to_string(number);
    }
  }
  return text;
}

}  // namespace playout
