#include "core/clock.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>

namespace playout {
namespace {

constexpr double kMostSeconds = 1'000'000;
constexpr double kUsedPart = 0.8;       // of its time; the rest is for last steps and hiccups
constexpr double kMovesToCome = 20;     // over which a search spreads its reserve
constexpr double kShortestWait = 2e-4;  // that is worth asking about
constexpr double kRoughness = 8;

thread_local MoveClock* running_clock = nullptr;

double seconds_worked() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) * 1e-9);
}

QueueTime& own_queue_time() {
  thread_local QueueTime queue_time;
  return queue_time;
}

void note_reading() {
  if (running_clock != nullptr) running_clock->note_reading();
}

std::int64_t cut_to(double room) {
  note_reading();
  return static_cast<std::int64_t>(std::max(0.0, room));
}

}  // namespace

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void QueueTime::mark(double now, Allowance allowance) {
  if (now - marked_at_ < std::max(2 * kShortestWait, allowance.limit / 50)) return;
  marked_ = read();
  marked_at_ = now;
}

double QueueTime::read() const {
  std::int64_t running = 0;
  std::int64_t waiting = 0;
  std::ifstream(path_) >> running >> waiting;
  return static_cast<double>(waiting) * 1e-9;
}

MoveClock::MoveClock(Allowance allowance) : allowance_(allowance), outer_(running_clock) {
  running_clock = this;
  restart();
}

MoveClock::~MoveClock() { running_clock = outer_; }

MoveClock* MoveClock::current() { return running_clock; }

void MoveClock::restart() {
  began_ = seconds_now();
  own_queue_time().mark(began_, allowance_);
}

void MoveClock::stop() {
  if (!stopped_) stopped_ = seconds_now();
}

double MoveClock::charged() const {
  const double taken = elapsed();
  if (taken <= std::max(allowance_.limit, kShortestWait)) return taken;
  return std::clamp(taken - own_queue_time().since_mark() - excused_, 0.0, taken);
}

std::optional<double> time_left() {
  if (running_clock == nullptr) return std::nullopt;
  note_reading();
  return std::max(0.0, running_clock->allowance().total() - running_clock->elapsed());
}

Deadline Deadline::of_move(double own_seconds) {
  Deadline deadline;
  if (own_seconds > 0) {
    deadline.end_ = seconds_now() + own_seconds;
    note_reading();
  }
  if (running_clock != nullptr) {
    const auto [limit, reserve, first_reserve] = running_clock->allowance();
    const double spare = std::max(0.0, reserve - ((1 - kUsedPart) * first_reserve));
    const double seconds = (kUsedPart * limit) + (spare / kMovesToCome);
    deadline.end_ = std::min(deadline.end_, running_clock->began() + seconds);
  }
  if (deadline.is_set()) deadline.worked_before_ = seconds_worked();
  return deadline;
}

bool Deadline::comes_before(double time) const {
  if (time < end_) return false;
  note_reading();
  return true;
}

Deadline Deadline::first_of(int parts) const {
  Deadline part = *this;
  if (is_set()) part.end_ -= std::max(0.0, end_ - seconds_now()) * (parts - 1) / parts;
  return part;
}

double Deadline::room(std::int64_t done) const {
  if (!is_set()) return kForEver;
  const double worked = std::max(1e-9, seconds_worked() - worked_before_);
  return (end_ - seconds_now()) * static_cast<double>(std::max<std::int64_t>(1, done)) / worked;
}

std::int64_t Deadline::affordable(std::int64_t done, std::int64_t wanted) const {
  const double fits = room(done);
  return static_cast<double>(wanted) <= fits ? wanted : cut_to(fits);
}

std::int64_t Deadline::roughly_affordable(std::int64_t done, std::int64_t wanted) const {
  const double fits = room(done);
  return static_cast<double>(wanted) <= kRoughness * fits ? wanted : cut_to(fits);
}

Budget Budget::of(int count, int usual, const Reader& options) {
  const double seconds = options["seconds"].real(0, kMostSeconds);
  return {count, seconds, seconds > 0 && count == usual};
}

Option Budget::seconds_option() {
  return real_option("seconds", 0, 0, kMostSeconds, "above 0: how long it thinks for each move");
}

}  // namespace playout
