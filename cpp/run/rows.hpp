// Rows of views that come back from a user, and what a model says of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "run/guides.hpp"

namespace playout {

// A quicker check than Observation::of_row, which also admits the views before luck. It is enough
// for a model, which only describes a state, but not for the rules to play on.
class RowReader {
 public:
  explicit RowReader(EnginePtr engine);

  const Engine& engine() const { return *engine_; }
  // Makes a state that has this view, and returns the seat, or throws InputError. `views` is room
  // for two.
  int read(const void* row, void* state, Storage& views) const;

 private:
  bool is_in_range(const void* view) const;

  // Numbers of one size that lie side by side.
  template <class Number>
  struct Run {
    std::size_t offset;
    std::vector<Number> least;
    std::vector<Number> most;
  };

  EnginePtr engine_;
  std::vector<std::uint8_t> is_field_;  // 0xff for each byte that is no padding
  std::vector<Run<std::int32_t>> words_;
  std::vector<Run<std::int8_t>> bytes_;
  std::size_t seat_offset_ = 0;
};

// For one thread.
class ModelOnViews {
 public:
  ModelOnViews(std::shared_ptr<const RowReader> reader, Model model);

  // The state is good until the next call.
  Viewpoint read(const void* row);
  Worth worth(Viewpoint seen);
  // Writes the probability of each legal action into a row that is zeroed.
  void policy(Viewpoint seen, std::span<double> by_id);

 private:
  std::shared_ptr<const RowReader> reader_;
  Model model_;
  Storage state_;
  Storage views_;
  std::unique_ptr<ModelValue> value_;
  std::optional<ModelPrior> prior_;
  std::vector<float> weights_;
};

}  // namespace playout
