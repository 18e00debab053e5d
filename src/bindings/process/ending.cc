// What a process does first when it is about to end, and may have to wait for the reader of its
// output.

#include "connection/serving_host.h"
#include "io/process/hang_up.h"
#include "io/process/stdio.h"
#include "io/send_list.h"
#include "runtime/threads/worker.h"

namespace gyre::bindings {
namespace {

// Stops the workers and closes every port and connection.
void stop_serving(runtime::Realm& realm) {
  io::SendList::send_held();
  auto* host = connection::ServingHost::of(realm);
  const bool is_supervised = host && host->membership().settings().loops > 0;
  if (host) host->leave_for_good();
  // The supervisor keeps the ports open, and a loop that lingers holds its memory and its locks.
  if (is_supervised) io::limit_waiting();
  realm.resources().for_each([](runtime::Resource& resource) {
    if (auto* worker = dynamic_cast<runtime::Worker*>(&resource)) worker->terminate();
  });
  io::hang_up_sockets(is_supervised);
}

constexpr engine::Export kExports[] = {
    // Stops the workers and closes every port and connection.
    engine::function<stop_serving>("stopServing()"),
    // From now on, writes to stdout and stderr give up on a reader that has stalled.
    engine::function<io::limit_waiting>("limitWaiting()"),
};
const engine::Binding kBinding("ending", kExports);

}  // namespace
}  // namespace gyre::bindings
