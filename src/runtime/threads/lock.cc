#include "runtime/threads/lock.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/guarded.h"
#include "runtime/threads/resource_address.h"

namespace gyre::runtime {

struct LockRequest::Queue {
  static Guarded<std::map<std::string, Queue>>& all() {
    static auto& queues = *new Guarded<std::map<std::string, Queue>>;
    return queues;
  }

  bool admits(const LockRequest& request) const {
    return holders.empty() || (request.shared_ && holders.front()->shared_);
  }

  std::deque<LockRequest*> holders;
  std::deque<LockRequest*> waiting;
};

LockRequest::LockRequest(Realm& realm, std::string name, std::string client, bool shared,
                         Listener listener)
    : realm_(realm),
      name_(std::move(name)),
      client_(std::move(client)),
      shared_(shared),
      listener_(std::move(listener)),
      hold_(realm.loop()) {}

ResourceId LockRequest::make(Realm& realm, std::string name, std::string client, bool shared,
                             Manner manner, Listener listener) {
  auto owned = std::make_unique<LockRequest>(realm, std::move(name), std::move(client), shared,
                                             std::move(listener));
  LockRequest& request = *owned;
  realm.resources().add(std::move(owned));
  request.enqueue(manner);
  return request.id();
}

void LockRequest::enqueue(Manner manner) {
  const auto queues = Queue::all().lock();
  Queue& queue = (*queues)[name_];
  if (manner == Manner::kIfAvailable && !(queue.waiting.empty() && queue.admits(*this)))
    return tell(Event::kUnavailable);
  if (manner == Manner::kSteal) {
    for (LockRequest* holder : std::exchange(queue.holders, {})) holder->tell(Event::kStolen);
    queue.waiting.push_front(this);
  } else {
    // Another thread can release it at any time. This one would need a reason of its own to run.
    const LockRequest* ahead = !queue.waiting.empty()   ? queue.waiting.back()
                               : !queue.holders.empty() ? queue.holders.back()
                                                        : this;
    hold_.set(&ahead->realm_ != &realm_);
    queue.waiting.push_back(this);
  }
  grant_next(queue);
}

LockRequest::~LockRequest() {
  const auto queues = Queue::all().lock();
  const auto found = queues->find(name_);
  if (found == queues->end()) return;
  Queue& queue = found->second;
  if (const auto held = std::ranges::find(queue.holders, this); held != queue.holders.end()) {
    queue.holders.erase(held);
  } else {
    std::erase(queue.waiting, this);
  }
  grant_next(queue);
  if (queue.holders.empty()) queues->erase(found);
}

void LockRequest::grant_next(Queue& queue) {
  while (!queue.waiting.empty() && queue.admits(*queue.waiting.front())) {
    queue.holders.push_back(queue.waiting.front());
    queue.waiting.pop_front();
    queue.holders.back()->tell(Event::kGranted);
  }
}

void LockRequest::tell(Event event) {
  if (event == Event::kStolen) stolen_ = true;
  if (realm_.isolate() == v8::Isolate::TryGetCurrent()) hold_.set(true);
  ResourceAddress(realm_, *this).post([event](LockRequest& request) {
    request.hold_.set(false);
    request.realm_.enter(request.listener_, event);
  });
}

std::vector<LockRequest::Description> LockRequest::describe_all() {
  const auto queues = Queue::all().lock();
  std::vector<Description> all;
  for (const auto& [name, queue] : *queues) {
    for (const auto* each : queue.holders)
      all.emplace_back(name, each->shared_, true, each->client_);
    for (const auto* each : queue.waiting)
      all.emplace_back(name, each->shared_, false, each->client_);
  }
  return all;
}

}  // namespace gyre::runtime
