#include "inspector/roster.h"

#include <ranges>

#include "inspector/debuggee.h"

namespace gyre::inspector::roster {
namespace {

struct Roster {
  bool holds_new_workers() const {
    return std::ranges::contains(watchers | std::views::values, true);
  }

  std::shared_ptr<Target> main;
  Targets workers;
  std::map<int, bool> watchers;  // Whether each session holds new workers.
};

// It is never destroyed, because threads may use it while the process ends.
Guarded<Roster>& shared() {
  static auto* roster = new Guarded<Roster>;
  return *roster;
}

}  // namespace

bool add(const std::shared_ptr<Target>& target) {
  const auto roster = shared().lock();
  if (target->is_main()) {
    roster->main = target;
    return false;
  }
  roster->workers.push_back(target);
  const bool is_held = roster->holds_new_workers();
  for (const int id : roster->watchers | std::views::keys) {
    roster->main->post([id, target, is_held](Debuggee& main) {
      if (const auto session = main.agent().find(id)) session->workers().add(target, is_held);
    });
  }
  return is_held;
}

void remove(const Target& target) {
  const auto roster = shared().lock();
  std::erase_if(roster->workers, [&](const auto& each) { return each.get() == &target; });
}

std::shared_ptr<Target> main_target() { return shared().lock()->main; }

Targets workers() { return shared().lock()->workers; }

Targets watch(int session, bool holds_new_workers) {
  const auto roster = shared().lock();
  roster->watchers[session] = holds_new_workers;
  return roster->workers;
}

void unwatch(int session) { shared().lock()->watchers.erase(session); }

bool holds_new_workers() { return shared().lock()->holds_new_workers(); }

}  // namespace gyre::inspector::roster
