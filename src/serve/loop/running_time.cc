#include "serve/loop/running_time.h"

#include <fcntl.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace gyre::serve {
namespace {

// The observer asks to be woken every few milliseconds. If it is much later, it could not run.
constexpr Millis kLongestTick = 20;
constexpr int64_t kNanosInAMilli = 1'000'000;

}  // namespace

RunningTime::RunningTime()
    : statistics_(open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC)) {
  pthread_getcpuclockid(pthread_self(), &clock_);
}

RunningTime::Usage RunningTime::read_usage() const {
  timespec used{};
  clock_gettime(clock_, &used);
  // Nanoseconds on a core, and then in the queue for one. Some kernels do not have the file.
  std::array<char, 96> text{};
  std::ignore = pread(statistics_.get(), text.data(), text.size() - 1, 0);
  int64_t skipped = 0;
  int64_t queued = 0;
  std::istringstream(text.data()) >> skipped >> queued;
  return {used.tv_sec * 1000 + used.tv_nsec / kNanosInAMilli, queued / kNanosInAMilli};
}

void RunningTime::add(Millis elapsed) {
  auto& [first, unfrozen, total] = callback_;
  const Usage usage = read_usage();
  first = first.value_or(usage);
  unfrozen += std::min(elapsed, kLongestTick);
  // The time on a core is certain, and covers an observer that alone was kept waiting.
  total =
      std::max({total, unfrozen - (usage.queued - first->queued), usage.on_core - first->on_core});
}

}  // namespace gyre::serve
