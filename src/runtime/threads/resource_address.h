#pragma once

#include "runtime/realm.h"

namespace gyre::runtime {

// How any thread reaches a resource that is in its realm's table. It may outlive both.
template <class T>
class ResourceAddress {
 public:
  ResourceAddress(Realm& realm, const T& resource)
      : mailbox_(realm.loop().mailbox()), realm_(&realm), id_(resource.id()) {}

  // Calls `task` with the resource, from the top of its loop, unless it has been closed by then.
  void post(auto task) const {
    mailbox_->post([realm = realm_, id = id_, task = std::move(task)] mutable {
      if (auto* resource = dynamic_cast<T*>(realm->resources().find(id))) task(*resource);
    });
  }

 private:
  std::shared_ptr<io::Mailbox> mailbox_;
  Realm* realm_;  // Alive whenever its mailbox runs a task.
  ResourceId id_;
};

}  // namespace gyre::runtime
