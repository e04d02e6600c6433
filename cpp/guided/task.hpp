// A function that may have to wait for answers from outside the engine. It is a coroutine, which
// runs as soon as it is called, and as far as it can. So several that are started one after another
// wait side by side, and with nothing to wait for, a Task is an ordinary call.
#pragma once

#include <coroutine>
#include <exception>
#include <utility>

namespace playout::guided {

class [[nodiscard]] Task {
 public:
  struct Promise;
  using promise_type = Promise;  // NOLINT(readability-identifier-naming)
  using Handle = std::coroutine_handle<Promise>;

  struct Ending : std::suspend_always {
    static std::coroutine_handle<> await_suspend(Handle ended) noexcept {
      return ended.promise().waiter;
    }
  };

  struct Promise {
    std::coroutine_handle<> waiter = std::noop_coroutine();
    std::exception_ptr failure;

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    static std::suspend_never initial_suspend() { return {}; }
    static Ending final_suspend() noexcept { return {}; }
    static void return_void() {}
    void unhandled_exception() { failure = std::current_exception(); }
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (handle_) handle_.destroy();
  }

  // Throws what it has thrown, if anything.
  bool is_done() const {
    if (handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
    return handle_.done();
  }

  bool await_ready() const { return handle_.done(); }
  void await_suspend(std::coroutine_handle<> waiter) const { handle_.promise().waiter = waiter; }
  void await_resume() const { is_done(); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace playout::guided
