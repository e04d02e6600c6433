// The time that a move may take, and the point at which a search must stop.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "core/options.hpp"

namespace playout {

inline constexpr double kForEver = std::numeric_limits<double>::infinity();

double seconds_now();  // from some fixed point

// In seconds. A move may take `limit`, and then goes on into its seat's `reserve`.
struct Allowance {
  double limit = 0;
  double reserve = 0;
  double first_reserve = reserve;  // at the start of the game

  double total() const { return limit + reserve; }
};

// How long a thread has been ready to run without getting a core. Only Linux tells.
class QueueTime {
 public:
  QueueTime() = default;  // of the thread that uses it
  explicit QueueTime(int process) : path_("/proc/" + std::to_string(process) + "/schedstat") {}

  // Asking takes longer than many a move, so a mark stands for a small part of the allowance.
  void mark(double now, Allowance allowance);
  double since_mark() const { return read() - marked_; }

 private:
  double read() const;

  std::string path_ = "/proc/thread-self/schedstat";
  double marked_ = 0;
  double marked_at_ = -kForEver;
};

// While it lives, it times the move that this thread is making.
class MoveClock {
 public:
  explicit MoveClock(Allowance allowance);
  ~MoveClock();
  MoveClock(const MoveClock&) = delete;
  MoveClock& operator=(const MoveClock&) = delete;

  static MoveClock* current();  // null if the move has no limit

  Allowance allowance() const { return allowance_; }
  double began() const { return began_; }
  void restart();  // what has happened so far is not the bot's doing
  void stop();     // nor is what happens from here on
  // For a bot in another process: all the time for which that has waited for a core in this move.
  void excuse(double seconds) { excused_ = seconds; }

  double elapsed() const { return (stopped_ ? *stopped_ : seconds_now()) - began_; }
  double charged() const;  // without any wait for a core, once it is past the limit

  // Whether the move depends on the time, so that no seed repeats it.
  void note_reading() { was_read_ = true; }
  bool was_read() const { return was_read_; }

 private:
  Allowance allowance_;
  MoveClock* outer_;
  double began_ = 0;
  std::optional<double> stopped_;
  double excused_ = 0;
  bool was_read_ = false;
};

// What a bot is told. It counts as a reading.
std::optional<double> time_left();

// When a search must stop. While its work fits easily, none of the answers depends on the time.
class Deadline {
 public:
  Deadline() = default;  // never
  // After so many seconds, unless they are 0, and well within what the move's clock allows.
  static Deadline of_move(double own_seconds = 0);

  bool is_set() const { return end_ < kForEver; }
  bool has_passed() const { return is_within(0); }
  bool is_within(double seconds) const { return is_set() && comes_before(seconds_now() + seconds); }
  // After one of so many equal parts of the time that is left.
  Deadline first_of(int parts) const;
  // As much of the `wanted` work as there is time for, at the pace of what is `done` so far.
  std::int64_t affordable(std::int64_t done, std::int64_t wanted) const;
  // The same for a first guess at the pace, which is not trusted to tell a near miss.
  std::int64_t roughly_affordable(std::int64_t done, std::int64_t wanted) const;

 private:
  bool comes_before(double time) const;
  double room(std::int64_t done) const;

  double end_ = kForEver;
  double worked_before_ = 0;  // the thread's processor time, which a busy machine does not stretch
};

// A search's budget: a count of something, or seconds, or whichever runs out first.
struct Budget {
  // With seconds, a count that was left at its `usual` value does not bind.
  static Budget of(int count, int usual, const Reader& options);
  static Option seconds_option();

  int count = 0;
  double seconds = 0;
  bool is_open_ended = false;

  int most() const { return is_open_ended ? 1'000'000'000 : count; }
};

}  // namespace playout
