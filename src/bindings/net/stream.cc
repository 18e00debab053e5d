// Reading and writing on any stream.

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>

#include "connection/connection.h"
#include "connection/outgoing.h"
#include "io/descriptors.h"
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

double write_pair(Connection& handle, engine::Value first, engine::Value second, bool watched) {
  return write_all(handle, std::array{first, second}, false, watched);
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
  Fd copy = io::duplicate(fd);
  if (!copy) return io::system_error(errno, "write");
  stream->attach_descriptor(std::move(copy));
  return {};
}

constexpr engine::Export kExports[] = {
    engine::enumeration<connection::StreamEvent>("StreamEvent"),
    // 0 if all is sent; a negative errno; or a count of queued bytes, and then a Drain event
    // follows.
    engine::alias("WriteStatus: number"),
    // Takes over a connected socket, pipe or terminal. All but a socket block unless O_NONBLOCK is
    // set.
    engine::function<open>("open(fd)"),
    // The listener runs in the async context of this call.
    engine::function<&Connection::listen>("listen(id, listener(event, value))"),
    // Returns 0 or a negative errno.
    engine::function<set_reading>("setReading(id, reading)"),
    // A string is sent as UTF-8 unless `latin1` is set. Unless it is `watched`, 0 may mean held for
    // a run.
    engine::function<write>(
        "write(id, data: string | ArrayBufferView, latin1, watched): WriteStatus"),
    // A header and its payload, without the cost of reading an array.
    engine::function<write_pair>("writePair(id, first: string | ArrayBufferView, "
                                 "second: string | ArrayBufferView, watched): WriteStatus"),
    engine::function<writev>(
        "writev(id, pieces: (string | ArrayBufferView)[], watched): WriteStatus"),
    // Ends the writing side once the queue is sent.
    engine::function<shutdown>("shutdown(id): WriteStatus"),
    // Sends what is held for a run, and gives the status of all that has been written.
    engine::function<confirm>("confirm(id): WriteStatus"),
    // Sends what any stream has held for a run.
    engine::function<send_held>("sendHeld()"),
    // Before the realm ends: gives the kernel what it will take of every stream's queue.
    engine::function<Connection::send_all_queued>("sendAllQueued()"),
    engine::function<descriptor>("descriptor(id)"),
    engine::function<queued>("queued(id)"),
    engine::function<bytes_read>("bytesRead(id)"),
    // Includes what is still queued.
    engine::function<bytes_written>("bytesWritten(id)"),
    // Blocks until the queue is sent or the reader is gone.
    engine::function<flush_blocking>("flushBlocking(id)"),
    // Unix sockets only. Until this is on, a descriptor that arrives is closed.
    engine::function<receive_descriptors>("receiveDescriptors(id, receive)"),
    // Unix sockets only. Sends a copy of `fd` with the next write, which must not be empty.
    engine::function<attach_descriptor>("attachDescriptor(id, fd)"),
};
const engine::Binding kBinding("stream", kExports);

}  // namespace
}  // namespace gyre::bindings
