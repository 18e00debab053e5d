#pragma once

#include <atomic>
#include <optional>
#include <string_view>

#include "serve/limit/route_limits.h"
#include "serve/loop/round_watch.h"
#include "serve/loop_table.h"

namespace gyre::serve {

// Decides, at a request's head, whether the loop refuses it: for --max-in-flight, because it has
// waited too long for an overloaded loop, or because its route's dependency is full. This runs for
// every request, so it takes no lock, reads no clock and allocates nothing.
class Shedder {
 public:
  // The arguments must outlive it.
  Shedder(const Settings& settings, const LoopTable& table, const ProcessRecord& process);

  // From the loop. `may_be_late` says that the sentinel would not have refused it for its wait.
  // Returns the request's shape, for limits(), or nothing if it is refused.
  std::optional<uint64_t> admit(std::string_view method, std::string_view target, bool may_be_late,
                                Millis time);
  // So many requests have been read from one connection at once.
  void note_batch(size_t requests);
  // Null without --shed.
  RouteLimits* limits() { return limits_ ? &*limits_ : nullptr; }

  // From the sentinel.
  void publish(Rounds rounds) { rounds_.store(rounds, std::memory_order_relaxed); }
  // See BatchWatch.
  bool is_outgrown(uint64_t round) const { return outgrown_round_ == round; }
  // The adaptive limit that has just refused a request, or else --max-in-flight, or 0.
  int limit_in_force(Millis time) const;
  // Whether a request that begins with these bytes is, or may prove to be, for a spared path.
  bool may_spare(std::string_view start) const;

 private:
  bool spares(std::string_view target) const;

  const Settings& settings_;
  const LoopTable& table_;
  const ProcessRecord& process_;
  std::optional<RouteLimits> limits_;
  BatchWatch batches_;

  std::atomic<Rounds> rounds_;
  std::atomic<uint64_t> outgrown_round_ = UINT64_MAX;
  std::atomic<int> last_limit_ = 0;
  std::atomic<Millis> last_limited_ = 0;
};

}  // namespace gyre::serve
