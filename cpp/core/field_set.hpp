// The fields of a view that will be read. Writing the others can be skipped.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "core/fields.hpp"

namespace playout {

// Each is asked as `wanted(view, view.hand, view.scores)`: is any of these members read?
struct EveryField {
  constexpr bool operator()(const auto&... /*view_and_members*/) const { return true; }
  static constexpr bool has_arrays() { return true; }
};

class FieldSet {
 public:
  FieldSet(const Fields& fields, std::size_t view_size)
      : begins_here_(view_size), is_empty_(fields.empty()) {
    for (const Field& field : fields) {
      begins_here_[field.offset] = 1;
      if (!field.shape.empty()) runs_.push_back({field.offset, field.offset + field.bytes()});
    }
    join_runs();
  }

  bool operator()(const auto& view, const auto&... members) const {
    const auto* const first = reinterpret_cast<const std::byte*>(&view);
    return (begins_here_[reinterpret_cast<const std::byte*>(&members) - first] | ...) != 0;
  }

  bool is_empty() const { return is_empty_; }
  bool has_arrays() const { return !runs_.empty(); }

  // Zeroes the arrays among these fields, and perhaps others that lie between them.
  void clear(void* view) const {
    for (const auto [begin, end] : runs_) {
      std::memset(static_cast<std::byte*>(view) + begin, 0, end - begin);
    }
  }

 private:
  struct Run {
    std::size_t begin;
    std::size_t end;
  };

  // Clearing this many bytes more costs less than another call.
  static constexpr std::size_t kWidestGap = 256;

  void join_runs() {
    std::ranges::sort(runs_, {}, &Run::begin);
    std::vector<Run> joined;
    for (const Run& run : runs_) {
      if (joined.empty() || run.begin > joined.back().end + kWidestGap) joined.push_back(run);
      joined.back().end = run.end;
    }
    runs_ = std::move(joined);
  }

  std::vector<std::uint8_t> begins_here_;  // by offset
  std::vector<Run> runs_;
  bool is_empty_;
};

}  // namespace playout
