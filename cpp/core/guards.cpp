#include "core/guards.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <iterator>
#include <limits>

#include "core/interrupt.hpp"
#include "core/meminfo.hpp"

namespace playout {
namespace {

// Blocks of memory that have not been freed. Most are freed soon, and are then found at once.
class Ledger {
 public:
  void add(void* block) { added_.push_back(block); }

  void remove(void* block) {
    if (!added_.empty() && added_.back() == block) return added_.pop_back();
    remove_older(block);
  }

  bool is_empty() const { return added_.empty(); }

  std::vector<void*> take() {
    std::ranges::sort(added_);
    std::ranges::sort(removed_);
    std::vector<void*> left;
    std::ranges::set_difference(added_, removed_, std::back_inserter(left));
    added_.clear();
    removed_.clear();
    return left;
  }

 private:
  [[gnu::noinline]] void remove_older(void* block) {
    constexpr std::ptrdiff_t kRecent = 16;
    const auto last = added_.rbegin() + std::min(kRecent, std::ssize(added_));
    if (const auto found = std::find(added_.rbegin(), last, block); found != last) {
      *found = added_.back();
      added_.pop_back();
      return;
    }
    removed_.push_back(block);
    if (2 * removed_.size() > added_.size()) added_ = take();
  }

  std::vector<void*> added_;
  std::vector<void*> removed_;
};

void (*free_for_numba)(void*) = nullptr;
void (*destroy_for_numba)(void*) = nullptr;

// Before a call that may recurse, the machine code counts its frame here, and sees that it lies in
// a window that is known to leave room. There is one for each MiB of addresses, and so for each
// thread, which the code finds far sooner than a thread's variable. stopping.py repeats the sizes.
struct alignas(64) Allowance {
  static constexpr std::uintptr_t kWindow = 32 << 10;
  std::atomic<std::uintptr_t> window;  // its lowest address
  std::atomic<std::int64_t> calls;     // until it must poll
};

constinit std::array<Allowance, 1 << 16> allowances{};

void release(void* object, void* ledger) noexcept {
  static_cast<Ledger*>(ledger)->remove(object);
  free_for_numba(object);
}

MemInfo& object_at(void* block) { return *static_cast<MemInfo*>(block); }

struct Guards {
  Guards() noexcept = default;

  Ledger objects;  // of MemInfo
  Ledger buffers;
  bool is_stopped = false;
  std::exception_ptr interruption;
  std::int64_t steps = 1;  // between two polls
  std::chrono::steady_clock::time_point last_poll;
};

thread_local Guards own_guards;
// It is quicker to reach than `own_guards`, which has to be constructed, and so it leads there.
constinit thread_local NumbaAllocator own_releaser{nullptr, nullptr, release, nullptr};

// The margin is for the frames that check nothing: those of numba's functions, and of the engine.
std::uintptr_t find_stack_floor() {
  constexpr std::size_t kMargin = std::size_t{256} << 10;
  constexpr std::size_t kMostUsed = std::size_t{256} << 20;  // a stack may have no limit
  std::size_t size = 0;
#ifdef __APPLE__
  size = pthread_get_stacksize_np(pthread_self());
  const auto top = reinterpret_cast<std::uintptr_t>(pthread_get_stackaddr_np(pthread_self()));
#else
  void* bottom = nullptr;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
    return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - kMargin;
  }
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  const auto top = reinterpret_cast<std::uintptr_t>(bottom) + size;
#endif
  return top - std::min(size, kMostUsed) + std::min(size / 2, kMargin);
}

// The call fails, whatever the code goes on to catch or to return.
void stop() noexcept { own_guards.is_stopped = true; }

std::int64_t may_go_on() noexcept { return !own_guards.is_stopped; }

// Returns the steps that the code may take until it polls again, or 0 if it must fail.
std::int64_t poll() noexcept {
  constexpr std::int64_t kMostSteps = 4096;
  if (!call_nested(checkpoint)) return 0;  // a checkpoint may run Python, and so other code
  Guards& own = own_guards;
  const auto now = std::chrono::steady_clock::now();
  const bool is_slow = now - std::exchange(own.last_poll, now) > std::chrono::milliseconds(10);
  own.steps = is_slow ? 1 : std::min(2 * own.steps, kMostSteps);
  return own.steps;
}

// As `poll`, once an allowance is used up or its window is left.
std::int64_t renew(Allowance* allowance, std::uintptr_t frame) noexcept {
  thread_local const std::uintptr_t stack_floor = find_stack_floor();
  if (frame < stack_floor) stop();
  const std::int64_t calls = poll();
  allowance->window.store(frame - Allowance::kWindow / 2, std::memory_order_relaxed);
  allowance->calls.store(calls, std::memory_order_relaxed);
  return calls;
}

MemInfo* adopt(MemInfo* object) noexcept {
  if (object == nullptr) return nullptr;
  object->allocator = &own_releaser;
  if (object->allocator->context == nullptr) own_releaser.context = &own_guards.objects;
  static_cast<Ledger*>(object->allocator->context)->add(object);
  return object;
}

void* allocate_buffer(std::size_t size) noexcept {
  void* buffer = std::malloc(size);
  if (buffer != nullptr) own_guards.buffers.add(buffer);
  return buffer;
}

void free_buffer(void* buffer) noexcept {
  own_guards.buffers.remove(buffer);
  std::free(buffer);
}

// In place of numba's own state for `random` and `np.random`, which belongs to the caller.
void* generator() noexcept {
  constinit thread_local std::array<std::uint64_t, 512> state{};  // more than an rnd_state_t
  return state.data();
}

// Python is about to see the call's objects, and may keep them.
void disown() noexcept {
  for (void* block : own_guards.objects.take()) object_at(block).allocator = nullptr;
  own_guards.buffers = {};
}

// numba drops no references on the way of an exception. The objects may refer to each other, so
// all are emptied before any is freed.
void free_leftovers() {
  const std::vector<void*> left = own_guards.objects.take();
  for (void* block : left)
    object_at(block).references = std::numeric_limits<std::size_t>::max() / 2;
  for (void* block : left) {
    MemInfo& object = object_at(block);
    if (const auto destructor = std::exchange(object.destructor, nullptr)) {
      destructor(object.data, object.size, object.info);
    }
  }
  for (void* block : left) destroy_for_numba(block);
  for (void* buffer : own_guards.buffers.take()) std::free(buffer);
}

// Ends a call, and returns whether it was stopped.
std::int64_t finish() noexcept {
  Guards& own = own_guards;
  if (!own.objects.is_empty() || !own.buffers.is_empty()) free_leftovers();
  return std::exchange(own.is_stopped, false);
}

}  // namespace

bool call_nested(const std::function<void()>& task) noexcept {
  if (own_guards.is_stopped) return false;
  Guards own = std::exchange(own_guards, {});
  try {
    task();
  } catch (...) {
    own.interruption = std::current_exception();
    own.is_stopped = true;
  }
  own_guards = std::move(own);
  return !own_guards.is_stopped;
}

void rethrow_interruption() {
  if (!own_guards.interruption) return;
  own_guards.is_stopped = false;
  std::rethrow_exception(std::exchange(own_guards.interruption, {}));
}

void use_numba(void (*free_block)(void*), void (*destroy)(void*)) {
  free_for_numba = free_block;
  destroy_for_numba = destroy;
}

Addresses guard_functions() {
  const auto address = [](auto* function) { return reinterpret_cast<std::uintptr_t>(function); };
  return {{"allowances", address(allowances.data())},
          {"stop", address(stop)},
          {"may_go_on", address(may_go_on)},
          {"poll", address(poll)},
          {"renew", address(renew)},
          {"adopt", address(adopt)},
          {"allocate_buffer", address(allocate_buffer)},
          {"free_buffer", address(free_buffer)},
          {"generator", address(generator)},
          {"disown", address(disown)},
          {"finish", address(finish)}};
}

}  // namespace playout
