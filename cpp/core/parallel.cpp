#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "core/interrupt.hpp"

namespace playout {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

struct Abandoned : std::exception {};

// More would gain nothing, and starve the calling thread, which alone hears Ctrl-C.
constexpr unsigned kMostThreadsPerCore = 16;

int useful_threads(std::uint64_t wanted) {
  if (wanted <= kMostThreadsPerCore) return static_cast<int>(wanted);
  const std::uint64_t cores = std::max(1U, std::thread::hardware_concurrency());
  return static_cast<int>(std::min(wanted, cores * kMostThreadsPerCore));
}

class ThreadGroup {
 public:
  ThreadGroup(std::uint64_t count, std::uint64_t max_grain, const RangeBody& body,
              const std::atomic<bool>& enough)
      : count_(count), max_grain_(max_grain), body_(body), enough_(enough) {}

  void run(int threads) {
    std::vector<std::thread> helpers;
    helpers.reserve(threads);
    guarded([&] {
      for (int worker = 1; worker < threads && start(helpers, worker); ++worker) checkpoint();
      work(0);
      std::unique_lock lock(mutex_);
      while (!done_.wait_for(lock, milliseconds(10), [&] { return finished_ == helpers.size(); })) {
        lock.unlock();
        checkpoint();
        lock.lock();
      }
    });
    for (std::thread& helper : helpers) helper.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  bool start(std::vector<std::thread>& helpers, int worker) {
    try {
      helpers.emplace_back([this, worker] { help(worker); });
      return true;
    } catch (const std::system_error&) {
      return false;  // the system has no more threads, and fewer give the same results
    }
  }

  void help(int worker) {
    guarded([&] {
      const InterruptScope scope([this] {
        if (failed_) throw Abandoned();
      });
      work(worker);
    });
    const std::scoped_lock lock(mutex_);
    ++finished_;
    done_.notify_one();
  }

  void work(int worker) {
    for (std::uint64_t grain = 1; !failed_ && !enough_;) {
      const std::uint64_t begin = next_.fetch_add(grain);
      if (begin >= count_) return;
      const auto started = Clock::now();
      body_(worker, begin, std::min(begin + grain, count_));
      const auto taken = Clock::now() - started;
      if (taken < milliseconds(1)) grain = std::min(grain * 2, max_grain_);
      if (taken > milliseconds(4)) grain = (grain + 1) / 2;
      checkpoint();
    }
  }

  template <class Task>
  void guarded(const Task& task) {
    try {
      safe_at_exit(task);  // a compiled bot takes the GIL to print
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  std::uint64_t count_;
  std::uint64_t max_grain_;
  const RangeBody& body_;
  const std::atomic<bool>& enough_;
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable done_;
  std::size_t finished_ = 0;
};

}  // namespace

void parallel_for(std::uint64_t count, int threads, std::uint64_t max_grain, const RangeBody& body,
                  const std::atomic<bool>& enough) {
  assert(threads >= 1 && max_grain >= 1);
  ThreadGroup(count, max_grain, body, enough)
      .run(useful_threads(std::min<std::uint64_t>(threads, count)));
}

}  // namespace playout
