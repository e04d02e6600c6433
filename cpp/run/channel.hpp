// The two pipes to a program. Nothing that the program does can block it for long.
#pragma once

#include <cstddef>
#include <deque>
#include <string>

#include "core/clock.hpp"
#include "run/shared_core.hpp"

namespace playout {

class Channel {
 public:
  static constexpr std::size_t kLongestLine = 1 << 20;
  static constexpr std::size_t kKeptLines = 5;

  enum class Heard {
    kLine,
    kNothing,  // so far
    kUnasked,  // it has written more than its answers
    kTooLong,
    kClosed,
  };

  struct Line {
    bool is_sent;
    std::string text;
  };

  // The descriptors do not block, and stay the caller's.
  Channel(int process, int to_program, int from_program);

  // It goes out with the next question, or with `flush`.
  void tell(std::string line);
  void flush();  // as much as the pipe takes
  // Sends a line that needs an answer, and listens.
  Heard ask(std::string line, double patience);
  Heard listen(double patience);

  const std::string& answer() const { return history_.back().text; }  // after kLine
  const std::string& unread() const { return received_; }
  const std::deque<Line>& history() const { return history_; }
  // Since the last question.
  double time_in_queue() const { return queue_time_.since_mark(); }

 private:
  void remember(bool is_sent, std::string text);
  Heard receive();
  Heard take_line();
  void wait(double seconds) const;

  int to_program_;
  int from_program_;
  QueueTime queue_time_;
  SharedCore core_;
  std::string unsent_;
  std::string received_;     // it begins with no blank
  std::size_t skipped_ = 0;  // blanks before it
  double asked_at_ = 0;
  std::deque<Line> history_;
};

}  // namespace playout
