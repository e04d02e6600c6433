#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace playout {

using RangeBody = std::function<void(int worker, std::uint64_t begin, std::uint64_t end)>;

// Calls `body` on ranges that cover [0, count) once, from workers numbered below `threads`.
// Ranges grow, up to `max_grain`, until one takes about a millisecond. The calling thread is
// worker 0 and keeps reaching checkpoints; an exception in any worker stops all, and is rethrown.
// Threads are started for each call, because a pool would hang after a fork.
// Once `enough` is set no further range is begun; ranges are begun in ascending order.
void parallel_for(std::uint64_t count, int threads, std::uint64_t max_grain, const RangeBody& body,
                  const std::atomic<bool>& enough = false);

}  // namespace playout
