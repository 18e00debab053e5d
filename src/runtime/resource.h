#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace gyre::runtime {

using ResourceId = int32_t;

// A socket, watcher, child process or the like. The Realm owns it until close() or teardown; the
// garbage collector never ends one. JavaScript holds only its id, so use after close is an error
// and not a dangling pointer. A binding returns a unique_ptr to add one, and takes a reference to
// use one.
//
// Closing destroys it at once, even inside its own callback (see Lifetime). The destructor must not
// call JavaScript.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  virtual ~Resource() = default;

  ResourceId id() const { return id_; }
  // Whether this keeps the process running.
  virtual void set_referenced(bool) {}
  // Node's name for it in process.getActiveResourcesInfo(). Empty if it holds nothing open.
  virtual std::string_view kind() const { return {}; }

  bool unreferenced_by_script = false;

 private:
  friend class ResourceTable;
  ResourceId id_ = 0;
};

// Ids count upwards, so a stale one finds nothing. An id's low bits are its slot.
class ResourceTable {
 public:
  ResourceId add(std::unique_ptr<Resource> resource);

  Resource* find(ResourceId id) const {
    Resource* resource = slots_[slot(id)].get();
    return resource && resource->id_ == id ? resource : nullptr;
  }
  // Takes the resource out, or returns null if there is none. Dropping the result closes it.
  std::unique_ptr<Resource> remove(ResourceId id);
  // Closes all, the newest first.
  void clear();

  void for_each(auto visit) const {
    for (const std::unique_ptr<Resource>& resource : slots_) {
      if (resource) visit(*resource);
    }
  }

 private:
  size_t slot(ResourceId id) const { return static_cast<size_t>(id) & (slots_.size() - 1); }

  std::vector<std::unique_ptr<Resource>> slots_{64};
  size_t count_ = 0;
  ResourceId last_id_ = 0;
};

}  // namespace gyre::runtime
