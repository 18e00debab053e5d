#include "engine/generations.h"

#include <v8-initialization.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <ctime>
#include <string>
#include <utility>

namespace gyre::engine {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double kMegabyte = 1 << 20;

// Code caches are valid only while a flag has its usual value, so it has another only for the
// length of a collection. It is the whole process's: at worst, one thread spoils another's turn.
struct SteeredFlag {
  void set(int value) const {
    if (is_users) return;
    v8::V8::SetFlagsFromString(("--" + std::string(name) + '=' + std::to_string(value)).c_str());
  }
  void reset() const { set(usual); }

  std::string_view name;
  int usual;
  std::atomic<bool> is_users = false;
};

constinit SteeredFlag young_growth{"semi-space-growth-factor", 1};
constinit SteeredFlag old_growth{"heap-growing-percent", 0};

v8::HeapSpaceStatistics new_space_of(v8::Isolate* isolate) {
  constexpr size_t kNewSpace = 1;
  v8::HeapSpaceStatistics space;
  isolate->GetHeapSpaceStatistics(&space, kNewSpace);
  return space;
}

double young_megabytes(v8::Isolate* isolate) {
  v8::HeapSpaceStatistics space = new_space_of(isolate);
  return static_cast<double>(space.space_used_size() + space.space_available_size()) / kMegabyte;
}

double old_megabytes(v8::Isolate* isolate) {
  v8::HeapStatistics heap;
  isolate->GetHeapStatistics(&heap);
  const size_t young = std::min(new_space_of(isolate).space_used_size(), heap.used_heap_size());
  return static_cast<double>(heap.used_heap_size() - young) / kMegabyte;
}

// Unlike the wall clock, this does not count a pause in which another process had the core.
Seconds thread_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// Doubles when the scavenges of a window took too much of its time.
class Young {
 public:
  void before_scavenge(v8::Isolate* isolate) {
    scavenge_began_ = thread_time();
    if (window_.scavenges >= kScavengesInWindow) {
      const double share = window_.paused / window_.length();
      const double megabytes = young_megabytes(isolate);
      window_ = {.megabytes = megabytes, .may_grow = share > megabytes * kShareWorthAMegabyte};
    }
    if (window_.may_grow) young_growth.set(2);
  }

  void after_scavenge(v8::Isolate* isolate) {
    window_.paused += thread_time() - scavenge_began_;
    window_.scavenges++;
    if (!window_.may_grow) return;
    young_growth.reset();
    if (young_megabytes(isolate) > window_.megabytes * 1.5) window_ = {};
  }

 private:
  static constexpr int kScavengesInWindow = 16;
  // Twice the room saves at most half of the share, and each doubling costs twice the last.
  static constexpr double kShareWorthAMegabyte = 0.005;

  // A thread that works for less of the time than this is better off with the memory.
  static constexpr double kLeastLoad = 0.25;

  struct Window {
    // In CPU time, so that a process which shares its core, or has a quota, is sized like any
    // other.
    Seconds length() const {
      return std::max<Seconds>(thread_time() - worked_before, (Clock::now() - began) * kLeastLoad);
    }

    Clock::time_point began = Clock::now();
    Seconds worked_before = thread_time();
    Seconds paused{};
    int scavenges = 0;
    double megabytes = 0;
    // V8 picks the scavenge at which it grows, so it may do so once at any in the window.
    bool may_grow = false;
  };

  Window window_;
  Seconds scavenge_began_{};
};

// Gets room in proportion to the rate at which it filled with garbage last time. V8 itself gives it
// four times what is alive until it has measurements, and whenever that rate is high.
class Old {
 public:
  void before_collection(v8::Isolate* isolate) {
    megabytes_before_ = old_megabytes(isolate);
    if (megabytes_alive_ > kMostMegabytesSteered) return;
    const double percent = 100 * garbage_a_second_ * kSecondsToMarkAMegabyte / kShareOfTime;
    old_growth.set(static_cast<int>(std::clamp(percent, kLeastPercent, kMostPercent)));
  }

  void after_collection(v8::Isolate* isolate) {
    old_growth.reset();
    megabytes_alive_ = old_megabytes(isolate);
    const Clock::time_point now = Clock::now();
    const Seconds cycle = now - std::exchange(last_collection_, now);
    garbage_a_second_ = (megabytes_before_ - megabytes_alive_) / std::max(cycle.count(), 0.001);
  }

 private:
  // A collection's cost grows with what is alive, as its room does, so that size cancels out.
  static constexpr double kSecondsToMarkAMegabyte = 0.002;
  static constexpr double kShareOfTime = 0.02;
  // With 40%, full collections cost a Fastify server a tenth of its time, for 15 MB.
  static constexpr double kLeastPercent = 120;
  static constexpr double kMostPercent = 300;
  // A heap that is still being filled is marked less often under V8's own rule.
  static constexpr double kMostMegabytesSteered = 96;

  Clock::time_point last_collection_ = Clock::now();
  double megabytes_before_ = 0;
  double megabytes_alive_ = 0;
  double garbage_a_second_ = 0;
};

thread_local Young young;
thread_local Old old;

void before(v8::Isolate* isolate, v8::GCType type, v8::GCCallbackFlags) {
  type == v8::kGCTypeScavenge ? young.before_scavenge(isolate) : old.before_collection(isolate);
}

void after(v8::Isolate* isolate, v8::GCType type, v8::GCCallbackFlags) {
  type == v8::kGCTypeScavenge ? young.after_scavenge(isolate) : old.after_collection(isolate);
}

}  // namespace

void grow_generations_while_it_pays(v8::Isolate* isolate) {
  young_growth.reset();  // Each new isolate puts the flag back to 2.
  young = {};
  old = {};
  const auto types = static_cast<v8::GCType>(v8::kGCTypeScavenge | v8::kGCTypeMarkSweepCompact);
  isolate->AddGCPrologueCallback(before, types);
  isolate->AddGCEpilogueCallback(after, types);
}

void respect_heap_flags(std::string_view flags) {
  std::string spelled(flags);
  std::ranges::replace(spelled, '_', '-');
  for (SteeredFlag* flag : {&young_growth, &old_growth}) {
    if (spelled.contains(flag->name)) flag->is_users = true;
  }
}

}  // namespace gyre::engine
