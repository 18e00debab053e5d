// Web Locks.

#include "runtime/threads/lock.h"

namespace gyre::bindings {
namespace {

constexpr engine::Export kExports[] = {
    engine::enumeration<runtime::LockRequest::Manner>("Manner"),
    engine::enumeration<runtime::LockRequest::Event>("LockEvent"),
    // Closing the resource releases the lock, or leaves the queue.
    engine::function<runtime::LockRequest::make>(
        "request(name, client, shared, manner, listener(event)): ResourceId"),
    engine::function<&runtime::LockRequest::was_stolen>("wasStolen(request)"),
    engine::function<runtime::LockRequest::describe_all>(
        "describeAll() -> [name, shared, held, client]"),
};
const engine::Binding kBinding("lock", kExports);

}  // namespace
}  // namespace gyre::bindings
