#include "runtime/brief.h"

#include "io/loop_hold.h"

namespace gyre::runtime {
namespace {

// SHA-256 gets through this in about the time of a trip to the pool.
constexpr size_t kLargestJob = 16 * 1024;
constexpr size_t kMostBetweenPolls = 256 * 1024;

// The realm owns the tasks, because they hold V8's handles, and a mailbox may outlive its isolate.
struct BriefWork {
  size_t bytes_since_poll = 0;
  std::vector<io::Task> completions;
  std::optional<io::LoopHold> hold;
};

void complete_all(BriefWork& work) {
  work.bytes_since_poll = 0;
  work.hold->set(false);
  // Those that these add wait for the next poll.
  for (io::Task& complete : std::exchange(work.completions, {})) complete();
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
  work.completions.push_back(std::move(task));
  if (work.completions.size() > 1) return;
  if (!work.hold) work.hold.emplace(realm.loop());
  work.hold->set(true);
  realm.loop().mailbox()->post([&work] { complete_all(work); });
}

}  // namespace gyre::runtime
