#include "serve/loop_table.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "io/error.h"

namespace gyre::serve {
namespace {

// Not min_element(), which reads a record again for each comparison: other processes change them.
const ProcessRecord* best_of(std::span<const ProcessRecord> processes, auto is_eligible,
                             auto cost_of) {
  const ProcessRecord* best = nullptr;
  decltype(cost_of(processes.front())) least{};
  for (const ProcessRecord& process : processes) {
    if (!is_eligible(process)) continue;
    const auto cost = cost_of(process);
    if (best && cost >= least) continue;
    best = &process;
    least = cost;
  }
  return best;
}

}  // namespace

void LoopRecord::count_request(Millis latency) {
  size_t bucket = 0;
  while (bucket < kLatencyBounds.size() && latency > kLatencyBounds[bucket]) bucket++;
  latencies[bucket]++;
  if (latency > 0) latency_ms += latency;
}

bool FileIdentity::is_at(const char* path) const {
  struct stat status{};
  return inode != 0 && lstat(path, &status) == 0 && status.st_ino == inode &&
         status.st_dev == device && S_ISSOCK(status.st_mode);
}

bool ProcessRecord::enter(Phase phase) {
  Phase seen = phase_;
  while (seen != Phase::kGone && seen < phase) {
    if (phase_.compare_exchange_weak(seen, phase)) return true;
  }
  return false;
}

Result<std::unique_ptr<LoopTable>> LoopTable::create(int loops) {
  Fd memory(memfd_create("gyre-loops", MFD_CLOEXEC));
  if (!memory || ftruncate(memory.get(), sizeof(Page)) < 0) {
    return io::system_error(errno, "memfd_create");
  }
  std::unique_ptr<LoopTable> table = GYRE_TRY(join(std::move(memory)));
  table->set_loop_count(loops);
  return table;
}

Result<std::unique_ptr<LoopTable>> LoopTable::join(Fd memory) {
  void* page = mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
  if (page == MAP_FAILED) return io::system_error(errno, "mmap");
  return std::unique_ptr<LoopTable>(new LoopTable(std::move(memory), static_cast<Page*>(page)));
}

LoopTable::~LoopTable() { munmap(page_, sizeof(Page)); }

ProcessRecord* LoopTable::occupy(int loop) {
  const auto record = std::ranges::find(page_->processes, Phase::kGone, &ProcessRecord::phase);
  if (record == page_->processes.end()) return nullptr;
  std::construct_at(record);
  record->loop = loop;
  record->phase_ = Phase::kStarting;
  page_->process_count =
      std::max<size_t>(page_->process_count, record - page_->processes.begin() + 1);
  return record;
}

const ProcessRecord* LoopTable::process_of(int loop) const {
  const ProcessRecord* found = nullptr;
  for (const ProcessRecord& process : processes()) {
    const Phase phase = process.phase();
    if (phase == Phase::kGone || process.loop != loop) continue;
    if (phase == Phase::kServing) return &process;
    found = &process;
  }
  return found;
}

const ProcessRecord* LoopTable::with_room(int port, const ProcessRecord* except) const {
  const auto has_room = [&](const ProcessRecord& process) {
    return process.takes(port) && !process.behind && !process.reserved &&
           !(except && process.loop == except->loop);
  };
  return best_of(processes(), has_room,
                 [&](const ProcessRecord& process) { return load(process); });
}

int LoopTable::connections_on(int port) const {
  int count = 0;
  for (const ProcessRecord& process : processes()) {
    const Phase phase = process.phase();
    if (phase != Phase::kGone && phase != Phase::kExiting) count += process.connections_on[port];
  }
  for (const LoopRecord& loop : loops()) count += loop.queued_admitted[port];
  return count;
}

const ProcessRecord* LoopTable::emptiest(int port, double limit) const {
  const auto count = [&](const ProcessRecord& process) {
    return process.connections_on[port] + loop(process.loop).queued_admitted[port];
  };
  const auto has_room = [&](const ProcessRecord& process) {
    return process.takes(port) && count(process) < limit;
  };
  return best_of(processes(), has_room, count);
}

double LoopTable::expected_wait(const ProcessRecord& process, double request_ms) const {
  constexpr Millis kRiskOfBlocking = 50;
  return static_cast<double>(process.in_callback + (process.reserved ? kRiskOfBlocking : 0)) +
         (process.backlog + loop(process.loop).queued) * request_ms;
}

const ProcessRecord* LoopTable::soonest(int port, const ProcessRecord& from) const {
  const auto is_other = [&](const ProcessRecord& process) {
    return process.takes(port) && process.loop != from.loop;
  };
  return best_of(processes(), is_other, [&](const ProcessRecord& process) {
    return std::pair(expected_wait(process, from.request_ms), load(process));
  });
}

const ProcessRecord* LoopTable::soonest_in_bulkhead(int port) const {
  const auto is_inside = [&](const ProcessRecord& process) {
    return process.takes(port) && loop(process.loop).in_bulkhead;
  };
  // A slow request often waits for something before it blocks, so those in flight count too.
  return best_of(processes(), is_inside, [&](const ProcessRecord& process) {
    return std::pair(process.in_flight + process.backlog + loop(process.loop).queued,
                     process.behind.load());
  });
}

}  // namespace gyre::serve
