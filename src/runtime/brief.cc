#include "runtime/brief.h"

#include <deque>

#include "io/loop_hold.h"

namespace gyre::runtime {
namespace {

// SHA-256 gets through this in about the time of a trip to the pool.
constexpr size_t kLargestJob = 16 * 1024;
constexpr size_t kMostBetweenPolls = 256 * 1024;

struct Completion {
  uint64_t turn;  // Of the loop, when it was added.
  io::Task task;
};

// The realm owns the tasks, because they hold V8's handles, and a mailbox may outlive its isolate.
struct BriefWork {
  size_t bytes_since_poll = 0;
  std::deque<Completion> completions;
  bool is_posted = false;
  std::optional<io::LoopHold> hold;
};

void complete_after_poll(io::Loop& loop, BriefWork& work) {
  if (std::exchange(work.is_posted, true)) return;
  if (!work.hold) work.hold.emplace(loop);
  work.hold->set(true);
  loop.mailbox()->post([&loop, &work] {
    work.bytes_since_poll = 0;
    work.is_posted = false;
    work.hold->set(false);
    // Other mail may have woken the mailbox in the very turn that added one, which then waits.
    const uint64_t turn = loop.statistics().turns;
    while (!work.completions.empty() && work.completions.front().turn < turn) {
      io::Task complete = std::move(work.completions.front().task);
      work.completions.pop_front();
      complete();
    }
    if (!work.completions.empty()) complete_after_poll(loop, work);
  });
}

}  // namespace

bool admit_brief_work(Realm& realm, size_t bytes) {
  size_t& done = realm.state<BriefWork>().bytes_since_poll;
  if (bytes > kLargestJob || done + bytes > kMostBetweenPolls) return false;
  done += bytes;
  return true;
}

void run_when_polled(Realm& realm, io::Task task) {
  auto& work = realm.state<BriefWork>();
  work.completions.emplace_back(realm.loop().statistics().turns, std::move(task));
  complete_after_poll(realm.loop(), work);
}

}  // namespace gyre::runtime
