// Reading and writing on any stream.

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "connection/connection.h"
#include "connection/outgoing.h"
#include "io/error.h"
#include "io/fd_stream.h"

namespace gyre::bindings {
namespace {

using connection::Connection;
using connection::Outgoing;
using Kind = io::FdStream::Kind;

Result<std::unique_ptr<Connection>> open(runtime::Realm& realm, int fd) {
  struct stat status{};
  if (fstat(fd, &status) < 0) return io::system_error(errno, "open");
  const Kind kind = S_ISSOCK(status.st_mode) ? Kind::kSocket : Kind::kOther;
  return std::make_unique<Connection>(realm,
                                      std::make_unique<io::FdStream>(realm.loop(), Fd(fd), kind));
}

int set_reading(Connection& handle, bool reading) { return handle.stream().set_reading(reading); }

double write_all(Connection& handle, std::span<const engine::Value> pieces, bool latin1,
                 bool watched) {
  Outgoing& outgoing = handle.realm().state<Outgoing>().start();
  for (const engine::Value piece : pieces) {
    if (!outgoing.add(handle.realm().isolate(), piece, latin1)) return -EINVAL;
  }
  const int status = outgoing.finish([&](auto chunks) { return handle.stream().write(chunks); });
  return watched ? handle.report_write(status) : handle.report_unwatched_write(status);
}

double write(Connection& handle, engine::Value data, bool latin1, bool watched) {
  return write_all(handle, {&data, 1}, latin1, watched);
}

double writev(Connection& handle, const std::vector<engine::Value>& pieces, bool watched) {
  return write_all(handle, pieces, false, watched);
}

double shutdown(Connection& handle) { return handle.report_write(handle.stream().shutdown()); }

double confirm(Connection& handle) { return handle.report_write(0); }
void send_held(runtime::Realm& realm) { realm.loop().send_list().flush(); }

int descriptor(Connection& handle) { return handle.stream().fd(); }
size_t queued(Connection& handle) {
  handle.stream().confirm();
  return handle.stream().queued();
}
uint64_t bytes_read(Connection& handle) { return handle.stream().bytes_read(); }
uint64_t bytes_written(Connection& handle) { return handle.stream().bytes_written(); }

Result<io::FdStream*> unfiltered(Connection& handle) {
  if (auto* stream = dynamic_cast<io::FdStream*>(&handle.stream())) return stream;
  return io::system_error(ENOTSUP, "write");
}

Result<void> flush_blocking(Connection& handle) {
  GYRE_TRY(unfiltered(handle))->flush_blocking();
  return {};
}

Result<void> receive_descriptors(Connection& handle, bool receive) {
  GYRE_TRY(unfiltered(handle))->receive_descriptors(receive);
  return {};
}

Result<void> attach_descriptor(Connection& handle, int fd) {
  io::FdStream* stream = GYRE_TRY(unfiltered(handle));
  Fd copy(fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!copy) return io::system_error(errno, "write");
  stream->attach_descriptor(std::move(copy));
  return {};
}

constexpr engine::Export kExports[] = {
    engine::function<open>("open"),
    engine::function<&Connection::listen>("listen"),
    engine::function<set_reading>("setReading"),
    engine::function<write>("write"),
    engine::function<writev>("writev"),
    engine::function<shutdown>("shutdown"),
    engine::function<confirm>("confirm"),
    engine::function<send_held>("sendHeld"),
    engine::function<Connection::send_all_queued>("sendAllQueued"),
    engine::function<descriptor>("descriptor"),
    engine::function<queued>("queued"),
    engine::function<bytes_read>("bytesRead"),
    engine::function<bytes_written>("bytesWritten"),
    engine::function<flush_blocking>("flushBlocking"),
    engine::function<receive_descriptors>("receiveDescriptors"),
    engine::function<attach_descriptor>("attachDescriptor"),
};
const engine::Binding kBinding("stream", kExports);

}  // namespace
}  // namespace gyre::bindings
