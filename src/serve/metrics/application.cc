#include "serve/metrics/application.h"

#include <algorithm>

namespace gyre::serve {
namespace {

// New code may give a name another type, or a histogram other buckets.
bool can_add(const Family& one, const Family& other) {
  return one.type == other.type && one.is_summed == other.is_summed &&
         (one.bounds == other.bounds || one.bounds.empty() || other.bounds.empty());
}

// False if `all` has a metric of that name to which it cannot be added.
bool merge(Families& all, const std::string& name, const Family& family) {
  const auto [found, is_new] = all.try_emplace(name, family);
  if (is_new) return true;
  Family& sum = found->second;
  if (!can_add(sum, family)) return false;
  if (sum.bounds.empty()) sum.bounds = family.bounds;
  for (const auto& [series, value] : family.samples) sum.add(series, value);
  return true;
}

}  // namespace

std::string ApplicationMetrics::update(int pid, int loop, std::string_view text) {
  auto publisher = std::ranges::find(publishers_, pid, &Publisher::pid);
  if (publisher == publishers_.end())
    publisher = publishers_.emplace(publishers_.begin(), pid, loop);
  Exposition exposition = parse_exposition(text, loop);
  publisher->families = std::move(exposition.families);
  return std::move(exposition.first_bad_line);
}

void ApplicationMetrics::on_end(int pid) {
  const auto publisher = std::ranges::find(publishers_, pid, &Publisher::pid);
  if (publisher == publishers_.end()) return;
  for (const auto& [name, family] : publisher->families) {
    if (family.accumulates() && !merge(ended_, name, family)) ended_[name] = family;
  }
  publishers_.erase(publisher);

  size_t kept = 0;
  std::erase_if(ended_, [&](const auto& entry) {
    const size_t size = entry.second.samples.size() + 1;
    if (kept + size > kMostKeptSeries) return true;
    kept += size;
    return false;
  });
}

bool ApplicationMetrics::is_silent(int pid) const {
  const auto publisher = std::ranges::find(publishers_, pid, &Publisher::pid);
  return publisher != publishers_.end() && publisher->families.empty();
}

std::string ApplicationMetrics::text() const {
  Families all;
  std::set<int> loops;
  for (const Publisher& publisher : publishers_) {
    const bool is_newest = loops.insert(publisher.loop).second;
    for (const auto& [name, family] : publisher.families) {
      if (is_newest || family.accumulates()) merge(all, name, family);
    }
  }
  // A metric that the running code no longer has is left out.
  const bool is_any_running = !all.empty();
  for (const auto& [name, family] : ended_) {
    if (!is_any_running || all.contains(name)) merge(all, name, family);
  }
  return write_exposition(all);
}

}  // namespace gyre::serve
