// Reading and writing on any stream.

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "bindings/net/outgoing.h"
#include "bindings/net/stream_handle.h"
#include "io/error.h"
#include "io/fd_stream.h"

namespace gyre::bindings {
namespace {

using Kind = io::FdStream::Kind;

Result<std::unique_ptr<StreamHandle>> open(runtime::Realm& realm, int fd) {
  struct stat status{};
  if (fstat(fd, &status) < 0) return io::system_error(errno, "open");
  const Kind kind = S_ISSOCK(status.st_mode) ? Kind::kSocket : Kind::kOther;
  return std::make_unique<StreamHandle>(realm,
                                        std::make_unique<io::FdStream>(realm.loop(), Fd(fd), kind));
}

int set_reading(StreamHandle& handle, bool reading) { return handle.stream().set_reading(reading); }

double write_all(StreamHandle& handle, std::span<const engine::Value> pieces, bool latin1) {
  Outgoing& outgoing = handle.realm().state<Outgoing>().start();
  for (const engine::Value piece : pieces) {
    if (!outgoing.add(handle.realm().isolate(), piece, latin1)) return -EINVAL;
  }
  return handle.report_write(
      outgoing.finish([&](auto chunks) { return handle.stream().write(chunks); }));
}

double write(StreamHandle& handle, engine::Value data, bool latin1) {
  return write_all(handle, {&data, 1}, latin1);
}

double writev(StreamHandle& handle, const std::vector<engine::Value>& pieces) {
  return write_all(handle, pieces, false);
}

double shutdown(StreamHandle& handle) { return handle.report_write(handle.stream().shutdown()); }

int descriptor(StreamHandle& handle) { return handle.stream().fd(); }
size_t queued(StreamHandle& handle) { return handle.stream().queued(); }
uint64_t bytes_read(StreamHandle& handle) { return handle.stream().bytes_read(); }
uint64_t bytes_written(StreamHandle& handle) { return handle.stream().bytes_written(); }

Result<io::FdStream*> unfiltered(StreamHandle& handle) {
  if (auto* stream = dynamic_cast<io::FdStream*>(&handle.stream())) return stream;
  return io::system_error(ENOTSUP, "write");
}

Result<void> flush_blocking(StreamHandle& handle) {
  GYRE_TRY(unfiltered(handle))->flush_blocking();
  return {};
}

Result<void> receive_descriptors(StreamHandle& handle, bool receive) {
  GYRE_TRY(unfiltered(handle))->receive_descriptors(receive);
  return {};
}

Result<void> attach_descriptor(StreamHandle& handle, int fd) {
  io::FdStream* stream = GYRE_TRY(unfiltered(handle));
  Fd copy(fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!copy) return io::system_error(errno, "write");
  stream->attach_descriptor(std::move(copy));
  return {};
}

constexpr engine::Export kExports[] = {
    engine::function<open>("open"),
    engine::function<&StreamHandle::listen>("listen"),
    engine::function<set_reading>("setReading"),
    engine::function<write>("write"),
    engine::function<writev>("writev"),
    engine::function<shutdown>("shutdown"),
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
