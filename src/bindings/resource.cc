// What every resource can do. An id that is already closed is ignored.

#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

void close(runtime::Realm& realm, runtime::ResourceId id) { realm.resources().remove(id); }

void set_referenced(runtime::Realm& realm, runtime::ResourceId id, bool referenced) {
  if (runtime::Resource* resource = realm.resources().find(id))
    resource->set_referenced(referenced);
}

constexpr engine::Export kExports[] = {
    engine::function<close>("close"),
    engine::function<set_referenced>("setReferenced"),
};
const engine::Binding kBinding("resource", kExports);

}  // namespace
}  // namespace gyre::bindings
