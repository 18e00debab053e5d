// Web Locks.

#include "runtime/threads/lock.h"

namespace gyre::bindings {
namespace {

constexpr engine::Export kExports[] = {
    engine::function<runtime::LockRequest::make>("request"),
    engine::function<&runtime::LockRequest::was_stolen>("wasStolen"),
    engine::function<runtime::LockRequest::describe_all>("describeAll"),
};
const engine::Binding kBinding("lock", kExports);

}  // namespace
}  // namespace gyre::bindings
