#include "run/rows.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "guided/judge.hpp"
#include "run/observation.hpp"

namespace playout {
namespace {

template <class Run>
void add_bounds(const Field& field, int least, int most, std::vector<Run>& runs) {
  using Number = typename decltype(Run::least)::value_type;
  using Limits = std::numeric_limits<Number>;
  if (runs.empty() ||
      runs.back().offset + (runs.back().least.size() * sizeof(Number)) != field.offset) {
    runs.push_back({field.offset, {}, {}});
  }
  Run& run = runs.back();
  run.least.insert(run.least.end(), field.numbers(), std::max<int>(least, Limits::min()));
  run.most.insert(run.most.end(), field.numbers(), std::min<int>(most, Limits::max()));
}

// It has no branch, so that it becomes vector code.
template <class Run>
bool is_within(const void* view, const Run& run) {
  using Number = typename decltype(Run::least)::value_type;
  const auto* numbers =
      reinterpret_cast<const Number*>(static_cast<const std::byte*>(view) + run.offset);
  Number strays = 0;
  for (std::size_t index = 0; index < run.least.size(); ++index) {
    strays |= numbers[index] < run.least[index];
    strays |= numbers[index] > run.most[index];
  }
  return strays == 0;
}

}  // namespace

RowReader::RowReader(EnginePtr engine)
    : engine_(std::move(engine)), is_field_(engine_->info().view_size) {
  Fields fields = engine_->info().view_fields;
  std::ranges::sort(fields, {}, &Field::offset);
  for (const Field& field : fields) {
    std::fill_n(&is_field_[field.offset], field.bytes(), 0xff);
    const auto [least, most] = bounds_of(*engine_, field);
    field.is_byte ? add_bounds(field, least, most, bytes_) : add_bounds(field, least, most, words_);
    if (field.name == "seat") seat_offset_ = field.offset;
  }
}

bool RowReader::is_in_range(const void* view) const {
  const auto is_fine = [&](const auto& run) { return is_within(view, run); };
  return std::ranges::all_of(words_, is_fine) && std::ranges::all_of(bytes_, is_fine);
}

int RowReader::read(const void* row, void* state, Storage& views) const {
  auto* const view = static_cast<std::uint8_t*>(views.at(0));
  const std::span given(static_cast<const std::uint8_t*>(row), is_field_.size());
  std::ranges::transform(is_field_, given, view, std::bit_and());
  if (is_in_range(view) && engine_->adds_up(view)) {
    std::int32_t seat = 0;
    std::memcpy(&seat, view + seat_offset_, sizeof seat);
    Rng any;  // a model reads nothing that it decides
    engine_->sample(view, any, state);
    engine_->observe(state, seat, views.at(1));
    if (std::memcmp(view, views.at(1), is_field_.size()) == 0) return seat;
  }
  Observation::of_row(engine_, reinterpret_cast<const std::byte*>(view));  // which names the cause
  throw InputError("the row is no view of this game");
}

ModelOnViews::ModelOnViews(std::shared_ptr<const RowReader> reader, Model model)
    : reader_(std::move(reader)),
      model_(std::move(model)),
      state_(reader_->engine().info().state_size),
      views_(reader_->engine().info().view_size, 2) {}

Viewpoint ModelOnViews::read(const void* row) {
  return {state_.at(), reader_->read(row, state_.at(), views_)};
}

Worth ModelOnViews::worth(Viewpoint seen) {
  const Engine& engine = reader_->engine();
  if (engine.to_act(seen.state) == 0) return guided::final_worth(engine, seen.state, seen.seat);
  if (!value_) value_ = std::make_unique<ModelValue>(*model_.learner, *model_.network);
  ModelValue::Answer answer{};
  value_->estimate(seen.state, seen.seat, answer);
  return {static_cast<float>(answer.lead), answer.share};
}

void ModelOnViews::policy(Viewpoint seen, std::span<double> by_id) {
  const Engine& engine = reader_->engine();
  ActionList legal;
  if (has(engine.to_act(seen.state), seen.seat)) engine.legal(seen.state, seen.seat, legal);
  if (legal.empty()) return;
  if (!prior_) prior_.emplace(*model_.learner, *model_.network);
  weights_.resize(legal.size());
  prior_->weigh(seen.state, seen.seat, legal, weights_);
  const double scale = 1 / std::accumulate(weights_.begin(), weights_.end(), 0.0);
  for (int index = 0; const Action action : legal) by_id[action] = weights_[index++] * scale;
}

}  // namespace playout
