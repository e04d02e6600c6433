#include "run/channel.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <string_view>
#include <thread>
#include <utility>

namespace playout {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

std::string_view without_leading_blanks(std::string_view text) {
  return text.substr(std::min(text.size(), text.find_first_not_of(kBlanks)));
}

}  // namespace

Channel::Channel(int process, int to_program, int from_program)
    : to_program_(to_program), from_program_(from_program), queue_time_(process), core_(process) {}

void Channel::remember(bool is_sent, std::string text) {
  if (history_.size() == kKeptLines) history_.pop_front();
  history_.push_back({is_sent, std::move(text)});
}

void Channel::tell(std::string line) {
  unsent_ += line;
  remember(true, std::move(line));
}

void Channel::flush() {
  if (unsent_.empty()) return;
  const ssize_t written = write(to_program_, unsent_.data(), unsent_.size());
  if (written > 0) unsent_.erase(0, written);
}

Channel::Heard Channel::ask(std::string line, double patience) {
  // Whatever is there already must not pass for the answer. It may be there before a greeting.
  if (!history_.empty()) {
    receive();
    if (!received_.empty()) return Heard::kUnasked;
  }
  tell(std::move(line));
  asked_at_ = seconds_now();
  if (const MoveClock* clock = MoveClock::current())
    queue_time_.mark(asked_at_, clock->allowance());
  core_.follow();
  return listen(patience);
}

Channel::Heard Channel::listen(double patience) {
  const double until = seconds_now() + patience;
  while (true) {
    flush();
    const Heard heard = receive();
    const double now = seconds_now();
    core_.note(now - asked_at_, heard == Heard::kLine);
    if (heard == Heard::kLine) return take_line();
    if (heard != Heard::kNothing || now >= until) return heard;
    if (core_.is_shared()) {
      std::this_thread::yield();
    } else {
      wait(until - now);
    }
  }
}

Channel::Heard Channel::receive() {
  std::array<char, 4096> buffer;  // NOLINT(*-member-init)
  while (received_.size() + skipped_ <= kLongestLine) {
    const ssize_t size = read(from_program_, buffer.data(), buffer.size());
    if (size < 0) return errno == EAGAIN || errno == EINTR ? Heard::kNothing : Heard::kClosed;
    if (size == 0) return Heard::kClosed;
    std::string_view more(buffer.data(), size);
    if (received_.empty()) more = without_leading_blanks(more);
    skipped_ += size - more.size();
    received_ += more;
    if (more.find('\n') != std::string_view::npos) return Heard::kLine;
  }
  return Heard::kTooLong;
}

Channel::Heard Channel::take_line() {
  const std::size_t end = received_.find('\n');
  if (end > kLongestLine) return Heard::kTooLong;
  remember(false, received_.substr(0, received_.find_last_not_of(kBlanks, end) + 1));
  received_ = std::string(without_leading_blanks(std::string_view(received_).substr(end)));
  skipped_ = 0;
  return Heard::kLine;
}

void Channel::wait(double seconds) const {
  std::array<pollfd, 2> pipes{{{from_program_, POLLIN, 0}, {to_program_, POLLOUT, 0}}};
  poll(pipes.data(), unsent_.empty() ? 1 : 2, static_cast<int>(std::ceil(seconds * 1000)));
}

}  // namespace playout
