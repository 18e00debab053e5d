#include "runtime/resource.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace gyre::runtime {

ResourceId ResourceTable::add(std::unique_ptr<Resource> resource) {
  if (++count_ * 2 > slots_.size()) {
    // Ids that differ in their low bits still do with one bit more.
    for (auto& moved : std::exchange(slots_, decltype(slots_)(slots_.size() * 2))) {
      if (moved) slots_[slot(moved->id_)] = std::move(moved);
    }
  }
  do {
    last_id_ = last_id_ == INT32_MAX ? 1 : last_id_ + 1;
  } while (slots_[slot(last_id_)]);
  resource->id_ = last_id_;
  slots_[slot(last_id_)] = std::move(resource);
  return last_id_;
}

std::unique_ptr<Resource> ResourceTable::remove(ResourceId id) {
  if (!find(id)) return nullptr;
  count_--;
  return std::move(slots_[slot(id)]);
}

void ResourceTable::clear() {
  std::vector<ResourceId> ids;
  for_each([&](const Resource& resource) { ids.push_back(resource.id()); });
  std::ranges::sort(ids, std::greater());
  for (const ResourceId id : ids) remove(id);
}

}  // namespace gyre::runtime
