// What every resource can do. An id that is already closed is ignored.

#include "runtime/pooled.h"

namespace gyre::bindings {
namespace {

void close(runtime::Realm& realm, runtime::ResourceId id) { realm.resources().remove(id); }

void set_referenced(runtime::Realm& realm, runtime::ResourceId id, bool referenced) {
  runtime::Resource* resource = realm.resources().find(id);
  if (!resource) return;
  resource->unreferenced_by_script = !referenced;
  resource->set_referenced(referenced);
}

bool is_referenced(runtime::Realm& realm, runtime::ResourceId id) {
  const runtime::Resource* resource = realm.resources().find(id);
  return resource && !resource->unreferenced_by_script;
}

std::vector<std::string_view> referenced_kinds(runtime::Realm& realm) {
  std::vector<std::string_view> kinds = runtime::pending_requests(realm);
  realm.resources().for_each([&](const runtime::Resource& resource) {
    const std::string_view kind = resource.kind();
    if (!kind.empty() && !resource.unreferenced_by_script) kinds.push_back(kind);
  });
  return kinds;
}

constexpr engine::Export kExports[] = {
    // Stands for a socket, watcher, child process or the like. It is never 0.
    engine::alias("ResourceId: number"),
    // Ends the resource at once; its callbacks never run again. A closed id is ignored.
    engine::function<close>("close(id: ResourceId)"),
    // Says whether the resource keeps the process running. A closed id is ignored.
    engine::function<set_referenced>("setReferenced(id: ResourceId, referenced)"),
    // It is open, and has not been unreferenced.
    engine::function<is_referenced>("isReferenced(id: ResourceId)"),
    // Node's name for each pending request, and each open resource that has not been unreferenced.
    engine::function<referenced_kinds>("referencedKinds()"),
};
const engine::Binding kBinding("resource", kExports);

}  // namespace
}  // namespace gyre::bindings
