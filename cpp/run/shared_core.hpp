// Keeps a very quick program on the core of the thread that asks it. The two take turns anyway, and
// to wake another core for each of them takes many times as long as such a move.
#pragma once

#include <sched.h>

namespace playout {

class SharedCore {
 public:
  explicit SharedCore(int process) : process_(process) {}

  bool is_shared() const { return core_ != kNone; }
  void follow();  // before a question
  // With the time since the question, until it is answered. A program that needs longer gets all
  // its cores back.
  void note(double seconds, bool is_answered);

 private:
  static constexpr int kNone = -1;

  void release();

  int process_;
  int core_ = kNone;
  int quick_answers_ = 0;  // in a row
#ifdef __linux__
  cpu_set_t own_cores_{};  // as the program had them
#endif
};

}  // namespace playout
