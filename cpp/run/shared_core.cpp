#include "run/shared_core.hpp"

#include <filesystem>
#include <string>

namespace playout {
namespace {

constexpr double kQuickSeconds = 3e-4;
constexpr int kQuickAnswers = 64;

}  // namespace

void SharedCore::note(double seconds, bool is_answered) {
  if (seconds > kQuickSeconds) {
    if (is_shared()) release();
    quick_answers_ = 0;
  } else if (is_answered && quick_answers_ < kQuickAnswers) {
    ++quick_answers_;
  }
}

#ifdef __linux__

void SharedCore::follow() {
  if (quick_answers_ < kQuickAnswers) return;
  const int here = sched_getcpu();
  if (here == core_ || here < 0) return;
  if (!is_shared()) sched_getaffinity(process_, sizeof(own_cores_), &own_cores_);
  cpu_set_t cores{};
  CPU_SET(here, &cores);
  if (CPU_ISSET(here, &own_cores_) && sched_setaffinity(process_, sizeof(cores), &cores) == 0) {
    core_ = here;
    return;
  }
  if (is_shared()) release();
  quick_answers_ = 0;
}

// Also for the threads that the program has begun meanwhile, which have inherited its one core.
void SharedCore::release() {
  core_ = kNone;
  std::error_code ended;
  std::filesystem::directory_iterator thread("/proc/" + std::to_string(process_) + "/task", ended);
  for (; thread != end(thread); thread.increment(ended)) {
    sched_setaffinity(std::stoi(thread->path().filename()), sizeof(own_cores_), &own_cores_);
  }
}

#else

void SharedCore::follow() {}
void SharedCore::release() {}

#endif

}  // namespace playout
