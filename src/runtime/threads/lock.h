#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "io/loop_hold.h"
#include "runtime/realm.h"

namespace gyre::runtime {

// A request for one of the process's Web Locks. Destroying it releases the lock or leaves the
// queue.
class LockRequest final : public Resource {
 public:
  enum class Manner { kWait, kIfAvailable, kSteal, kLast = kSteal };
  enum class Event { kGranted, kUnavailable, kStolen };
  using Listener = CallbackOf<Event>;
  // Its name, whether it is shared, whether it is held, and who asked.
  using Description = std::tuple<std::string, bool, bool, std::string>;

  static ResourceId make(Realm& realm, std::string name, std::string client, bool shared,
                         Manner manner, Listener listener);
  static std::vector<Description> describe_all();

  LockRequest(Realm& realm, std::string name, std::string client, bool shared, Listener listener);
  ~LockRequest() override;

  bool was_stolen() const { return stolen_; }

 private:
  struct Queue;
  static void grant_next(Queue& queue);
  void enqueue(Manner manner);
  // From any thread, with the table locked.
  void tell(Event event);

  Realm& realm_;
  const std::string name_;
  const std::string client_;
  const bool shared_;
  std::atomic<bool> stolen_ = false;
  Listener listener_;
  io::LoopHold hold_;
};

}  // namespace gyre::runtime
